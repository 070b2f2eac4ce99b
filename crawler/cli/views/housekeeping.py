"""What was deleted, and what is blocked."""

from rich.filesize import decimal

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.client import wording
from crawler.models.housekeeping import Block, Forgotten, Pruned, VideoName
from crawler.util.text import plural

_MOST_NAMED = 20


def pruned(report: Pruned, *, videos: bool, superseded: bool, jobs: bool, logs: bool) -> Lines:
    stills = f"{plural(report.keyframe_count, 'still')}, {decimal(report.set_bytes)}"
    parts = [
        (videos, f"{plural(report.videos, 'video file')} ({decimal(report.video_bytes)})"),
        (superseded, f"{plural(report.sets, 'superseded set')} ({stills})"),
        (jobs, plural(report.jobs, "job")),
        (logs, f"{plural(report.logs, 'log file')} ({decimal(report.log_bytes)})"),
    ]
    verb = "Dry run: would delete" if report.dry_run else "Deleted"
    yield f"{verb} {', '.join(text for asked, text in parts if asked)}."
    if report.kept_unextracted:
        kept = plural(report.kept_unextracted, "video")
        yield f"Kept {kept} with no stills yet; --unextracted includes such videos."
    if report.kept_sets:
        yield (
            f"Kept {plural(report.kept_sets, 'superseded set')}, since an unfinished job or an "
            "unsent event needs the video's stills, or files of the newer set are missing."
        )


def forgotten(report: Forgotten) -> Lines:
    if report.videos:
        yield (
            f"{'Dry run: would remove' if report.dry_run else 'Removed'} "
            f"{plural(len(report.videos), 'video')}, {plural(report.keyframe_count, 'still')} and "
            f"{plural(report.jobs, 'extract job')} ({decimal(report.size_bytes)}):"
        )
        yield from _names(report.videos)
    else:
        yield "No such video is held; if you expected one, check the spelling."
    for block in report.blocks:
        yield f"{'Would block' if report.dry_run else 'Blocked'} the {' '.join(_parts(block))}."
    if report.copies:
        yield "These are marked as copies, and stay until you forget them too:"
        yield from _names(report.copies)


def _names(videos: list[VideoName]) -> Lines:
    for video in videos[:_MOST_NAMED]:
        yield f"  {video.platform}:{video.video_id}  {video.title or ''}".rstrip()
    if len(videos) > _MOST_NAMED:
        yield f"  and {len(videos) - _MOST_NAMED:,} more"


def _parts(block: Block) -> tuple[str, str]:
    kind = "video" if block.video_id else "creator"
    host = f"@{block.host}" if block.host else ""
    return kind, f"{block.platform}:{block.video_id or block.creator}{host}"


def listing(blocks: list[Block]) -> Lines:
    table = words.table("KIND", "NAME", "BLOCKED")
    for block in blocks:
        table.add_row(*_parts(block), wording.ago(block.created_at) if block.created_at else "")
    yield table if blocks else "Nothing is blocked."


def lifted(blocks: list[Block]) -> Lines:
    for block in blocks:
        yield f"Lifted the block on the {' '.join(_parts(block))}."
