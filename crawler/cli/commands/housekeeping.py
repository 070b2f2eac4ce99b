"""Commands that delete."""

from typing import Annotated

import typer

from crawler.cli.options import Json
from crawler.errors import InvalidInputError

DryRun = Annotated[bool, typer.Option("--dry-run", help="Only report what would be removed.")]


def prune(
    videos: Annotated[bool, typer.Option("--videos", help="Video files; stills stay.")] = False,
    unextracted: Annotated[
        bool, typer.Option("--unextracted", help="With --videos: also those with no stills yet.")
    ] = False,
    jobs: Annotated[bool, typer.Option("--jobs", help="Finished job trees.")] = False,
    logs: Annotated[bool, typer.Option("--logs", help="Log files that are not in use.")] = False,
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE", help="Required: 12h, 30d, 8w, or 0 for any age.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Delete old videos, jobs or logs, keeping stills and their provenance.

    Example: framecrawl prune --videos --older-than 30d --dry-run
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.housekeeping import pruned
    from crawler.models.periods import parse_age

    if unextracted and not videos:
        raise InvalidInputError("--unextracted only widens --videos; add that.")
    if not (videos or jobs or logs):
        raise InvalidInputError("Say what to prune: --videos, --jobs, --logs, or several of them.")
    if older_than is None:
        raise InvalidInputError("Give --older-than an age, such as 30d; 0 is any age.")
    age = parse_age(older_than)
    report = with_client(
        lambda client: client.prune(
            older_than=age,
            videos=videos,
            unextracted=unextracted,
            jobs=jobs,
            logs=logs,
            dry_run=dry_run,
        )
    )
    console.result(report, as_json, pruned(report, videos=videos, jobs=jobs, logs=logs))


def forget(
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
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.housekeeping import forgotten

    report = with_client(lambda client: client.forget(video, creator=creator, dry_run=dry_run))
    console.result(report, as_json, forgotten(report))


def blocks(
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
    from crawler.cli.running import with_client
    from crawler.cli.views import console, housekeeping

    if lift is None and lift_creator is None:
        listed = with_client(lambda client: client.blocks())
        console.result(listed, as_json, housekeeping.listing(listed.blocks))
    else:
        lifted = with_client(lambda client: client.lift_block(lift, creator=lift_creator))
        console.result(lifted, as_json, housekeeping.lifted(lifted.blocks))
