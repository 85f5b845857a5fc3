"""A camera referee for Spit."""
