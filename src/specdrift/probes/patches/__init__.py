"""Breaks that users wrote as patch files."""
