"""Judges finished stills: which are flawed, and which look alike."""
