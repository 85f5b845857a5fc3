"""The start page, from which everything else is reached with no terminal."""
