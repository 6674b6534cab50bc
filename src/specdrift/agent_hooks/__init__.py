"""What specdrift does when a coding agent calls it from one of its hooks."""
