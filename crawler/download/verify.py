"""Checks a download against its own headers, and against the length that its source declared."""

import hashlib
from pathlib import Path

from crawler.download.manifests import Manifest
from crawler.download.rules import CANNOT_JOIN
from crawler.errors import PermanentError, TransientError
from crawler.media.video.probe import probe_video, scan_video
from crawler.models.candidates import FileFacts
from crawler.util.text import clock


def verify_file(
    file: Path,
    *,
    had_length: bool = True,
    manifest: Manifest | None = None,
    listed_s: float | None = None,
) -> FileFacts:
    """A manifest's length is binding. A listing's is often a guess, so it only marks the video."""
    probe = probe_video(file, strict=not had_length)
    duration_s = probe.duration_s
    declared_s = (manifest and manifest.duration_s) or listed_s or 0
    if manifest or (declared_s and _falls_short(duration_s or 0, declared_s)):
        scan = scan_video(file)
        if manifest:
            _require_all_of(manifest, max(scan.duration_s, scan.sound_s), scan.is_seamless)
        duration_s = scan.duration_s
    notes = []
    if is_partial := _falls_short(duration_s or declared_s, declared_s):
        notes.append(f"The download holds {_share(duration_s or 0, declared_s)}.")
    with file.open("rb") as handle:
        content_hash = hashlib.file_digest(handle, "sha256").hexdigest()
    return FileFacts(
        size_bytes=file.stat().st_size,
        content_hash=content_hash,
        duration_s=duration_s,
        width=probe.width,
        height=probe.height,
        has_sound=probe.has_sound,
        partial=is_partial,
        notes=notes,
    )


def _falls_short(duration_s: float, declared_s: float) -> bool:
    """Listings round to the second, and count sound that outlasts the picture."""
    return declared_s - duration_s > max(1.5, 0.05 * declared_s)


def _require_all_of(manifest: Manifest, duration_s: float, is_seamless: bool) -> None:
    missing_s = manifest.duration_s - duration_s
    if manifest.periods > 1 and (missing_s > 0.5 or not is_seamless):
        raise PermanentError(periods_cannot_be_joined(manifest), error_type="unsupported_stream")
    if not is_seamless:
        raise PermanentError(
            f"The stream's timestamps or headers start again midway. {CANNOT_JOIN}",
            error_type="unsupported_stream",
        )
    # Packagers round each segment's length, and may state the last at the length of the others.
    if missing_s > max(0.5, 0.1 * manifest.duration_s, manifest.last_segment_s - 0.1):
        raise TransientError(
            f"The segments hold only {_share(duration_s, manifest.duration_s)}; "
            "retry the job later.",
            error_type="truncated",
        )


def periods_cannot_be_joined(manifest: Manifest) -> str:
    return f"The DASH manifest has {manifest.periods} periods that differ. {CANNOT_JOIN}"


def _share(duration_s: float, declared_s: float) -> str:
    return f"{clock(duration_s)} of the {clock(declared_s)} that its source declares"
