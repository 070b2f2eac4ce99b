"""Finds where one shot gives way to the next: one module per kind of transition."""
