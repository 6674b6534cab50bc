"""Markdown as blocks under headings, before any format gives them a meaning."""
