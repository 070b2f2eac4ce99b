"""How an export ended."""

from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.cli.views.jobs import hint
from crawler.models.catalog import Export
from crawler.models.results import UNFINISHED, Job
from crawler.util.text import plural, printable

_MISSING_SHOWN = 5
_REASONS = {
    "already_exported": "exported before",
    "duplicate": "with the same picture as another still (--keep-duplicates keeps them)",
    "not_compared": "not yet checked for copies (wait for their job, or retry it)",
    "license": "with another or an unknown licence",
    "ai_opt_out": "whose site opts out of AI use (--keep-ai-opt-out keeps them)",
    "too_small": "too small",
    "too_soft": "not sharp enough",
    "text_card": "of text or blank",
    "rejected": "rejected",
    "not_rejected": "not rejected",
    "tag": "without the tag",
    "not_indexed": "not indexed (`framecrawl index` does that)",
    "not_about": "not matching --about",
    "blank": "blank",
    "title_card": "of titles or logos",
    "blurred": "blurred",
    "look_alike": "much like a better one",
    "max_per_video": "beyond --max-per-video",
    "split_conflict": "that belong to another side of the split too",
    "no_side": "whose row names no side",
    "missing": "missing",
    "other_set": "from other sets of stills of the same videos",
}


def _why_no_stills(job: Job | None) -> str:
    if job is None:
        return "Wait for the collection's jobs, or extract its videos."
    if job.tree_status in UNFINISHED:
        return f"The job is still {job.tree_status}; export it when it has finished."
    if job.requested_type == "crawl" and job.counts.videos and not job.counts.children:
        return f"Extract the videos first: {hint('extract --job', job.job_id)}"
    return f"The job has none; see why: {hint('job', job.job_id)}"


def outcome(export: Export, job: Job | None = None) -> Lines:
    """`job` is the exported job, as it stood when the export began."""
    clips = plural(export.clips, "clip")
    if export.out:
        yield Text.assemble(
            words.mark("completed"),
            f" Exported {plural(export.keyframe_count, 'still')} "
            f"{f'and {clips} ' if export.clips else ''}from {plural(export.videos, 'video')} "
            f"to {printable(export.out)}",
        )
    elif "already_exported" in export.left_out and not export.missing:
        yield "Nothing new since the last export, so no folder was written."
    elif export.left_out:
        yield "No still is left to export, so no folder was written."
    else:
        yield f"There are no stills, so no folder was written. {_why_no_stills(job)}"
    if job and job.tree_status in UNFINISHED and (export.out or export.left_out):
        yield Text("The job had not finished, so more stills may follow.", "yellow")
    if export.out and export.splits:
        yield "Split: " + ", ".join(f"{n:,} {side}" for side, n in export.splits.items())
    if export.left_out:
        yield "Left out: " + ", ".join(
            f"{n:,} {_REASONS.get(r, f'by {r}')}" for r, n in export.left_out.items()
        )
    if export.license_conflicts:
        yield Text(
            f"Copies disagree about the licence of {plural(export.license_conflicts, 'still')}; "
            "see the column license_conflict, and ATTRIBUTION.txt.",
            "yellow",
        )
    if export.videos_with_newer_stills:
        yield Text(
            f"Newer stills of {plural(export.videos_with_newer_stills, 'video')} have other "
            "options, and are not in this collection. For those, repeat that extraction with "
            "--collection, which reuses them.",
            "yellow",
        )
    if job and "other_set" in export.left_out:
        refile = f"{hint('extract --job', job.job_id)} --collection NAME"
        yield Text(f"For another set, add its options to `{refile}`, and export NAME.", "dim")
    for problem in export.without_clips[:_MISSING_SHOWN]:
        yield Text(f"No clips of {printable(problem)}", "yellow")
    if len(export.without_clips) > _MISSING_SHOWN:
        yield Text("More videos have no clips; --json lists them.", "yellow")
    for path in export.missing[:_MISSING_SHOWN]:
        yield Text(f"Missing: {printable(path)}", "yellow")
    if export.missing:
        yield Text("Run the same crawl or extract again to remake missing stills.", "yellow")
