"""Opening, checking and decoding a file."""
