"""A video file in, something out. Nothing here knows a job, the database or the network."""
