"""The list of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from crawler.cli.commands import (
    backups,
    catalog,
    curation,
    enqueue,
    housekeeping,
    inspect,
    operate,
    run,
    watch,
)
from crawler.cli.usage import PlainGroup, add_command

app = typer.Typer(
    cls=PlainGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings={"help_option_names": ["-h", "--help"]},
)

_PANELS: dict[str, list[Callable[..., object]]] = {
    "Get stills": [run.demo, run.run, enqueue.crawl, enqueue.extract, run.keyframes],
    "Follow jobs": [inspect.jobs, inspect.job, inspect.lineage, inspect.cancel, inspect.retry],
    "Find things": [catalog.search, enqueue.index, catalog.similar],
    "Build datasets": [
        catalog.collections,
        curation.reject,
        curation.tag,
        catalog.export,
        run.digest,
    ],
    "Run workers": [operate.up, operate.serve, operate.scale, inspect.status, operate.worker],
    "Tidy up": [housekeeping.prune, housekeeping.forget, housekeeping.blocks],
    "Back up": [backups.backup, backups.restore],
    "Set up": [operate.doctor, operate.update, operate.migrate],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        add_command(app, _command, _panel)
app.add_typer(watch.commands, name="watch", rich_help_panel="Build datasets")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("framecrawl"))
        raise typer.Exit


@app.callback()
def framecrawl(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, help="Show the version."),
    ] = False,
) -> None:
    """Search video platforms, download politely, and keep a sharp still of every shot.

    Example: framecrawl demo
    """
