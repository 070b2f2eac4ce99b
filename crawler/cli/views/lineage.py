"""A job's tree: platforms, their videos, and each video's extract jobs."""

from collections import defaultdict

from rich.text import Text
from rich.tree import Tree

from crawler.cli.views.console import Lines
from crawler.cli.views.jobs import failure_line, tree_state
from crawler.models.keyframes import KeyframeOptions
from crawler.models.results import Job, Video
from crawler.util.text import one_line, plural, printable


def tree(root: Job, *, marked: str | None = None) -> Lines:
    drawing = Tree(_job_line(root, marked), guide_style="dim")
    if root.summary is None:
        drawing.add(_video_line(root.videos[0]))
        _add_jobs(drawing, root.children, marked)
    else:
        _add_platforms(drawing, root, marked)
    for remark in filter(None, (*root.notes, root.waiting_reason)):
        drawing.add(Text(remark, "yellow"))
    for failure in root.failures:
        if failure.job_id == root.job_id and (root.summary is None or not failure.platform):
            drawing.add(Text(failure.message, "red"))
    yield drawing
    if root.next:
        yield Text("The tree goes on; --all draws the whole of it.", "dim")


def _add_platforms(drawing: Tree, root: Job, marked: str | None) -> None:
    assert root.summary is not None
    children = defaultdict(list)
    for child in root.children:
        children[child.videos[0].platform, child.videos[0].video_id].append(child)
    for platform in root.summary.platforms_attempted:
        targets = [f"“{s.target}”" for s in root.searches if s.platform == platform]
        branch = drawing.add(
            Text.assemble((platform, "bold"), ("  " + one_line(", ".join(targets), 100), "dim"))
        )
        for video in (video for video in root.videos if video.platform == platform):
            leaf = branch.add(_video_line(video))
            for note in video.notes:
                leaf.add(Text(note, "yellow"))
            _add_jobs(leaf, children[platform, video.video_id], marked)
        for failure in root.failures:
            if failure.platform == platform and failure.job_id == root.job_id:
                branch.add(failure_line(failure.model_copy(update={"platform": None})))


def _add_jobs(branch: Tree, jobs: list[Job], marked: str | None) -> None:
    for job in jobs:
        twig = branch.add(_job_line(job, marked))
        for failure in job.failures:
            twig.add(Text(failure.message, "red"))
        for note in job.notes:
            if note not in job.videos[0].notes:
                twig.add(Text(note, "yellow"))
        _add_jobs(twig, job.children, marked)


def _job_line(job: Job, marked: str | None) -> Text:
    line = Text.assemble(
        (printable(job.job_id), "bold" if job.parent_job_id is None else ""), "  ", tree_state(job)
    )
    if not job.job_id.startswith(job.job_type):
        line.append(f"  {job.job_type} job", "dim")
    if job.watch:
        line.append(f"  watch {job.watch}", "dim")
    found = [plural(job.counts.videos, "video")] if job.summary else []
    found += [plural(job.counts.keyframes, "still")] if job.counts.keyframes else []
    if found:
        line.append(f"  {', '.join(found)}")
    if job.summary and job.counts.failures:
        line.append(f"  {plural(job.counts.failures, 'failure')}", "red")
    if job.keyframe_options and (flags := _as_flags(job.keyframe_options)):
        line.append(f"  {flags}", "cyan")
    if job.job_id == marked and job.parent_job_id:
        line.append("  ◀ this job", "bold magenta")
    return line


def _as_flags(options: KeyframeOptions) -> str:
    """The options that are not at their defaults, which tell a video's jobs apart."""
    return " ".join(
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in options.recipe.items()
    )


def _video_line(video: Video) -> Text:
    line = Text(one_line(video.title or video.url or video.video_id, 70))
    if video.keyframes:
        line.append(f"  {plural(len(video.keyframes), 'still')}")
    line.append(f"  {video.platform}:{video.video_id}", "dim")
    return line
