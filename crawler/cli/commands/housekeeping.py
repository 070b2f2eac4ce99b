"""Commands that delete."""

from typing import Annotated

import typer

from crawler.cli import views
from crawler.cli.options import Client, Json
from crawler.errors import InvalidInputError

DryRun = Annotated[bool, typer.Option("--dry-run", help="Only report what would be removed.")]


async def prune(
    client: Client,
    videos: Annotated[bool, typer.Option("--videos", help="Video files; stills stay.")] = False,
    unextracted: Annotated[
        bool, typer.Option("--unextracted", help="With --videos: also those with no stills yet.")
    ] = False,
    superseded: Annotated[
        bool, typer.Option("--superseded", help="Replaced sets of stills that no collection uses.")
    ] = False,
    jobs: Annotated[bool, typer.Option("--jobs", help="Finished job trees.")] = False,
    logs: Annotated[bool, typer.Option("--logs", help="Log files that are not in use.")] = False,
    older_than: Annotated[
        str | None,
        typer.Option(metavar="AGE", help="12h, 30d, or 0 for any age. Optional for --superseded."),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Delete old videos, replaced stills, jobs or logs, keeping your dataset.

    Example: framecrawl prune --videos --older-than 30d --dry-run
    """
    if unextracted and not videos:
        raise InvalidInputError("--unextracted only widens --videos; add that.")
    if not (videos or superseded or jobs or logs):
        raise InvalidInputError(
            "Say what to prune: --videos, --superseded, --jobs, --logs, or several of them."
        )
    if older_than is None and (videos or jobs or logs):
        raise InvalidInputError("Give --older-than an age, such as 30d; 0 is any age.")
    what = {"videos": videos, "superseded": superseded, "jobs": jobs, "logs": logs}
    report = await client.prune(
        older_than=older_than, unextracted=unextracted, dry_run=dry_run, **what
    )
    views.console.result(report, as_json, views.housekeeping.pruned(report, **what))


async def forget(
    client: Client,
    video: Annotated[
        str | None, typer.Argument(metavar="VIDEO", help="Its URL, or PLATFORM:ID.")
    ] = None,
    creator: Annotated[
        str | None, typer.Option(metavar="PLATFORM:NAME", help="Every video of this creator.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Remove a video or a creator entirely, and block its return.

    Example: framecrawl forget youtube:dQw4w9WgXcQ --dry-run
    """
    report = await client.forget(video, creator=creator, dry_run=dry_run)
    views.console.result(report, as_json, views.housekeeping.forgotten(report))


async def blocks(
    client: Client,
    lift: Annotated[
        str | None, typer.Option(metavar="VIDEO", help="Let a video back in: URL or PLATFORM:ID.")
    ] = None,
    lift_creator: Annotated[
        str | None, typer.Option(metavar="PLATFORM:NAME", help="Let a creator back in.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the videos and creators that `forget` keeps out, or lift a block.

    Example: framecrawl blocks --lift youtube:dQw4w9WgXcQ
    """
    if lift is None and lift_creator is None:
        listed = await client.blocks()
        views.console.result(listed, as_json, views.housekeeping.listing(listed.blocks))
    else:
        lifted = await client.lift_block(lift, creator=lift_creator)
        views.console.result(lifted, as_json, views.housekeeping.lifted(lifted.blocks))
