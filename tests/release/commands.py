"""The command line, as its parser sees it."""

import typer

from crawler.cli.app import app


def _walk(command, path):
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from _walk(child, (*path, name))


COMMANDS = dict(_walk(typer.main.get_command(app), ("framecrawl",)))
"""Every command and group, by the words that name it."""


def named_by(words):
    return max((name for name in COMMANDS if tuple(words[: len(name)]) == name), key=len)


def parse(words):
    """Raise unless the words are a whole command line. Nothing is run."""
    name = named_by(words)
    assert not hasattr(COMMANDS[name], "commands"), "it names no command"
    COMMANDS[name].make_context(name[-1], list(words[len(name) :]))
