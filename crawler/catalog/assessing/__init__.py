"""Looks at stills once, for the flaws and look-alikes that `clean` and `distinct` go by."""
