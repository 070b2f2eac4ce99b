"""Reads the JSON file behind `--request`."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

from crawler.errors import InvalidInputError
from crawler.inputs.given import open_given
from crawler.inputs.json_text import json_values
from crawler.models.keyframes import KeyframeOptions
from crawler.models.requests import ExtractSource, JobRequest, UrlRow

_FIELDS = {
    name.replace("_", ""): name
    for model in (JobRequest, KeyframeOptions, ExtractSource, UrlRow)
    for name in model.model_fields
}
_CHOICES = ("job_type", "order", "format")


def read_request(path: Path) -> dict[str, Any]:
    with open_given(path) as file:
        values = list(islice(json_values(file, file.text()), 2))
    if not values or not isinstance(values[0][1], dict):
        raise InvalidInputError(
            f'{file.name} should hold one object, like {{"queries": ["…"]}}; '
            "a list goes to --from-file."
        )
    if len(values) > 1:
        raise file.problem(values[1][0], "a second value starts here; JSON Lines go to --from-file")
    request = _respelled(values[0][1], file.name)
    for name in ("keyframes", "source"):
        if isinstance(request.get(name), dict):
            request[name] = _respelled(request[name], file.name)
    if isinstance(urls := request.get("urls"), list):
        request["urls"] = [
            _respelled(url, file.name) if isinstance(url, dict) else url
            for url in urls
            if not isinstance(url, str) or url.strip()
        ]
    return request


def _respelled(fields: dict[str, Any], file_name: str) -> dict[str, Any]:
    """`numVideos` and `Num videos` are `num_videos`, and `Newest` is `newest`."""
    tidy: dict[str, Any] = {}
    for spelling, value in fields.items():
        name = _FIELDS.get(re.sub(r"[\s_-]", "", spelling), spelling)
        if name in tidy:
            raise InvalidInputError(f"{file_name} gives {name} in two spellings; keep one.")
        is_choice = name in _CHOICES and isinstance(value, str)
        tidy[name] = value.strip().lower() if is_choice else value
    return tidy


def extend(request: dict[str, Any], name: str, more: list[Any] | dict[str, Any]) -> None:
    present = request.get(name) or type(more)()
    if more and isinstance(present, type(more)):  # anything else is for validation to report
        request[name] = present | more if isinstance(present, dict) else [*present, *more]  # type: ignore[operator]
