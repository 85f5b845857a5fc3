"""A referee's mistake as one file that can be sent to someone, and replayed to see whether it is still made."""
