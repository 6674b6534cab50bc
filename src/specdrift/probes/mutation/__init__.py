"""Breaks that are made by mutating the code."""
