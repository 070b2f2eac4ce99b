"""Tells from their pixels whether two stills show one picture. `confirm` gives the verdict."""
