"""What a file offers its users, and the sets of names that it declares."""
