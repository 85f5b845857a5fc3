"""Games as they are stored: events and their log, what stands in them, the history and saved mistakes."""
