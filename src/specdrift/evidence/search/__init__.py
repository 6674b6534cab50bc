"""Finding the code of a requirement."""
