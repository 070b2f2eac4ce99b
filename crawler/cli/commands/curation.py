"""Commands that reject and tag stills."""

from typing import Annotated

import typer

from crawler.cli import views
from crawler.cli.options import Client, Json

FrameIds = Annotated[
    list[str],
    typer.Argument(
        metavar="FRAME_ID", help="From a search, an extract job or an export.", show_default=False
    ),
]


async def reject(
    client: Client,
    frame_ids: FrameIds,
    undo: Annotated[bool, typer.Option("--undo", help="Restore them.")] = False,
    as_json: Json = False,
) -> None:
    """Keep stills and their copies out of exports and searches. The files stay.

    Example: framecrawl reject 3f9c1d0a77b2e845-00007 3f9c1d0a77b2e845-00012
    """
    done = await client.reject(*frame_ids, undo=undo)
    verb = "Restored" if undo else "Rejected"
    views.console.result(done, as_json, views.catalog.curated(done, verb))


async def tag(
    client: Client,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The tag.", show_default=False)],
    frame_ids: FrameIds,
    undo: Annotated[bool, typer.Option("--undo", help="Take the tag off.")] = False,
    as_json: Json = False,
) -> None:
    """Tag stills and their copies, for `export --tag` and `search --tag`.

    Example: framecrawl tag crema 3f9c1d0a77b2e845-00007
    """
    done = await client.tag(name, *frame_ids, undo=undo)
    verb = "Untagged" if undo else "Tagged"
    views.console.result(done, as_json, views.catalog.curated(done, verb))
