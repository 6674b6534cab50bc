"""Fit the weights of the facts judge, and score them on repositories that were left out."""
