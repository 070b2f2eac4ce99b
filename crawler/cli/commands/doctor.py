"""`doctor`: is everything in place for a crawl?"""

from typing import Annotated

import typer

from crawler.cli.options import Json
from crawler.errors import InvalidInputError
from crawler.util.urls import looks_like_url


def doctor(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET", help="For --live: one query, and URLs to try."),
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Also search and download once on each platform.")
    ] = False,
    platforms: Annotated[
        list[str] | None,
        typer.Option("--platform", "-p", metavar="P", help="For --live: only these; repeatable."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check the services, disks, yt-dlp and each platform's credentials.

    Example: framecrawl doctor --live -p youtube
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import checks, console

    if (targets or platforms) and not live:
        raise InvalidInputError("Targets and platforms are only tried with --live; add it.")
    urls = [target for target in targets or [] if looks_like_url(target)]
    query = " ".join(target for target in targets or [] if target not in urls) or None
    found = with_client(
        lambda client: client.doctor(live=live, platforms=platforms or [], query=query, urls=urls)
    )
    healthy = all(check.status != "failed" for check in found)
    console.result({"healthy": healthy, "checks": found}, as_json, checks.report(found))
    raise typer.Exit(0 if healthy else 1)
