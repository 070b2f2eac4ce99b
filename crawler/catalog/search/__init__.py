"""Finds stills by words or by a photo."""
