"""framecrawl: from a search to sharp, timestamped stills.

`__init__.pyi` lists the public names. Each is imported on first use, which keeps start-up fast.
"""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def _module_of() -> dict[str, str]:
    import ast
    from pathlib import Path

    imports = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    return {alias.name: line.module for line in imports for alias in line.names}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return sorted(_module_of())
    if name not in _module_of():
        raise AttributeError(f"module 'crawler' has no attribute {name!r}")
    return getattr(import_module(_module_of()[name]), name)


def __dir__() -> list[str]:
    return [*_module_of(), *(name for name in globals() if name.startswith("__"))]
