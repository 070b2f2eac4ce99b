"""The extract job: one video in, its stills stored."""
