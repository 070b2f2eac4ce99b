"""The index job: one set of stills in, their vectors and matches stored."""
