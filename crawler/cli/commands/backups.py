"""Commands that copy the whole library to a file, and back."""

from pathlib import Path
from typing import Annotated

import typer

from crawler.cli import views
from crawler.cli.options import Client, Json


async def backup(
    client: Client,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, best on another disk.")],
    as_json: Json = False,
) -> None:
    """Copy the database, videos and stills into one file. Workers can go on meanwhile.

    Example: framecrawl backup library.tar
    """
    with views.bar.progress("Copying", "file") as on_progress:
        report = await client.backup(file, on_progress=on_progress)
    views.console.result(report, as_json, views.backups.saved(report))


async def restore(
    client: Client,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    as_json: Json = False,
) -> None:
    """Fill an empty DATA_DIR from a backup.

    Example: framecrawl restore library.tar
    """
    with views.bar.progress("Unpacking", "file") as on_progress:
        report = await client.restore(file, on_progress=on_progress)
    views.console.result(report, as_json, views.backups.restored(report))
