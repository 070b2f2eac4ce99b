"""File in, frames out. Importing this package loads no native library."""

# Stills are reused per version, so change it whenever the same input gives other frames.
EXTRACTOR_VERSION: str = "1"
SHEET_NAME = "sheet.jpg"
