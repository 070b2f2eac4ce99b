"""Keeps the parser's own vocabulary out of help pages and usage errors."""

import re
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption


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
