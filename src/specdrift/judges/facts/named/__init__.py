"""A constant or default that a requirement names, compared with the stated value in any run."""
