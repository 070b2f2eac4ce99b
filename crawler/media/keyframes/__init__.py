"""File in, stills out. Importing this package loads no native code."""

# Stills are reused per version, so change it whenever the same input gives other stills.
EXTRACTOR_VERSION: str = "2"
SHEET_NAME = "sheet.jpg"
