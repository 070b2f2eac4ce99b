"""`watch`: crawls that repeat by themselves."""

from typing import Annotated

import typer

from crawler.cli import flows, views
from crawler.cli.options import Client, Json, Requests, Wait, Whole, only_request
from crawler.cli.usage import PlainGroup, add_command

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]


async def add(
    client: Client,
    name: Name,
    requests: Requests,
    every: Annotated[str, typer.Option(metavar="PERIOD", help="Such as 30min, 12h, 1d or 1w.")],
    wait: Wait = False,
    whole: Whole = False,
    as_json: Json = False,
) -> int:
    """Crawl now, and then fetch what is new in each period.

    The collection defaults to NAME, and the order to newest.

    Example: framecrawl watch add espresso "espresso machine" -p peertube --every 1w
    """
    watch = await client.add_watch(name, only_request(requests, "a watch"), every=every)
    if wait and (firing := watch.last_job):
        views.console.note(views.watches.schedule(watch))
        views.console.note(f"Job {firing.job_id}")
        return await flows.waiting.see_through(client, firing.job_id, whole=whole, as_json=as_json)
    views.console.result(watch, as_json, views.watches.added(watch))
    await _warn_if_unattended(client)
    return 0


async def list_(client: Client, as_json: Json = False) -> None:
    """List the watches, with their latest and next firings.

    Example: framecrawl watch list
    """
    found = await client.watches()
    views.console.result(found, as_json, views.watches.listing(found.watches))
    if any(not watch.paused for watch in found.watches):
        await _warn_if_unattended(client)


async def run(
    client: Client, name: Name, wait: Wait = False, whole: Whole = False, as_json: Json = False
) -> int:
    """Fire a watch now, even a paused one. Its schedule stays as it is.

    Example: framecrawl watch run espresso --wait
    """
    firing = await client.run_watch(name)
    if not firing.created:
        views.console.note("The last firing has not finished, so no other was started.")
    if wait:
        views.console.note(f"Job {firing.job_id}")
        return await flows.waiting.see_through(client, firing.job_id, whole=whole, as_json=as_json)
    views.console.result(firing, as_json, views.watches.fired(firing))
    await _warn_if_unattended(client)
    return 0


async def pause(client: Client, name: Name, as_json: Json = False) -> None:
    """Stop firing a watch. A firing that is under way goes on.

    Example: framecrawl watch pause espresso
    """
    watch = await client.pause_watch(name)
    views.console.result(watch, as_json, views.watches.schedule(watch))


async def resume(client: Client, name: Name, as_json: Json = False) -> None:
    """Put a paused watch back on its schedule.

    Example: framecrawl watch resume espresso
    """
    watch = await client.resume_watch(name)
    views.console.result(watch, as_json, views.watches.schedule(watch))


async def remove(client: Client, name: Name, as_json: Json = False) -> None:
    """Delete a watch. Its jobs and its collection stay.

    Example: framecrawl watch remove espresso
    """
    watch = await client.remove_watch(name)
    views.console.result(watch, as_json, views.watches.removed(watch))


async def _warn_if_unattended(client: Client) -> None:
    status = await client.status()
    unattended = "No worker is running, and watches need one; start `framecrawl up`."
    for warning in status.warnings if status.workers else [unattended]:
        views.console.note(warning)


commands = typer.Typer(
    cls=PlainGroup,
    no_args_is_help=True,
    help="""Repeat a crawl on a schedule, fetching only what is new.

    Example: framecrawl watch add espresso "espresso machine" --every 1w
    """,
)
for _command in (add, list_, run, pause, resume, remove):
    add_command(commands, _command)
