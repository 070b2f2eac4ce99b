"""Checks of everything that a crawl depends on, each with a remedy."""
