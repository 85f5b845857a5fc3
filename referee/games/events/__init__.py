"""What the referee decides: events, their log, and the words for them."""
