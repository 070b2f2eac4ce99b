"""Where files live. Rows hold relative paths; this package makes them absolute."""
