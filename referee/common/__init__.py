"""Small things that every stage uses."""
