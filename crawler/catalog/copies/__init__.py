"""Copy detection: which videos and stills show the same footage."""
