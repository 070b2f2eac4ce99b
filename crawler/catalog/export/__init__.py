"""Writes stills and their provenance as a dataset that other tools read."""
