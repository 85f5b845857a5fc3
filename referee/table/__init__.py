"""Finding the table in the picture, and turning each frame into an observation of it."""
