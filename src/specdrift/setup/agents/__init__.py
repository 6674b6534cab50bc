"""Putting our hooks and skills into the settings of coding agents, and taking them out."""
