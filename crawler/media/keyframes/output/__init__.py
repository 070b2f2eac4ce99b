"""Turning a chosen frame into a measured image file."""
