"""Files with their literals, constants and names, and sets of files to search for them."""
