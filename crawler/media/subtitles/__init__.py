"""Subtitles as plain, timed lines: from a site's bytes, a sidecar or a track in a video."""
