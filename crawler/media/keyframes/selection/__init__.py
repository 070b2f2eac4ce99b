"""Which frames become stills."""
