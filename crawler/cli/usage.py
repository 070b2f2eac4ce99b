"""Makes commands of plain functions, and keeps the parser's vocabulary out of what users read."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from crawler.cli import flows


def add_command(app: typer.Typer, function: Callable[..., Any], panel: str | None = None) -> None:
    """A coroutine is given a `client`, and what it returns is the exit code.

    A parameter annotated with a dataclass of options shows as those, and gets their `fields()`.
    """
    parameters: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        group: Any = getattr(parameter.annotation, "__metadata__", [None])[0]
        if isinstance(group, type) and is_dataclass(group):
            groups[name] = group
            parameters += inspect.signature(group).parameters.values()
        elif name != "client":
            parameters.append(parameter)

    def command(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in fields(group)}).fields()
        call = functools.partial(function, **values)
        is_async = inspect.iscoroutinefunction(function)
        raise typer.Exit((flows.running.with_client(call) if is_async else call()) or 0)

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in parameters])
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    name, text = function.__name__.rstrip("_"), inspect.getdoc(function)
    app.command(name, cls=PlainCommand, help=text, rich_help_panel=panel)(command)


def _without_types(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = " "  # Typer would show <bool>, as if the flag took a value
    return parameters


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class PlainCommand(TyperCommand):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Typer's panel of arguments shows their Python types, so the text describes them instead.
        for argument in self.params:
            if isinstance(argument, TyperArgument):
                argument.hidden = True
                if argument.help:
                    self.help = f"{self.help}\n\n{argument.metavar}: {argument.help}"

    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.BadParameter as error:
            if error.message:
                examples = re.findall(r"Example: .*", self.help or "")
                error.message = "\n".join([error.message.removeprefix("Value error, "), *examples])
            raise
