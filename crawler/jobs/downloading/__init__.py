"""The one way in which a job downloads a video: politely, once, and under the right id."""
