"""Log lines, and the files that hold them."""
