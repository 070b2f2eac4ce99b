"""Subtitles as plain, timed lines: from a site's bytes, a sidecar or a track in a video."""

LARGEST_TRACK_BYTES = 20 * 10**6
