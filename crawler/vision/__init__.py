"""Turns pictures and words into vectors, and locates objects. It knows no job or database."""
