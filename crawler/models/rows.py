"""What a row of a list says beside its URL: which part of the video, and its other columns."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from crawler.util.credentials import without_credentials_in
from crawler.util.text import one_line
from crawler.util.times import END_S, Range, read_range

MOST_COLUMNS = 100
LONGEST_NAME = 100
LONGEST_VALUE = 100_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def as_text(value: Any) -> str:
    """Nothing is empty text, and whatever else is not text is its JSON."""
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return _UNSTORABLE.sub("\ufffd", value)


def _as_columns(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    if len(given) > MOST_COLUMNS:
        raise ValueError(f"should have at most {MOST_COLUMNS} columns")
    columns = {one_line(str(name), LONGEST_NAME): as_text(value) for name, value in given.items()}
    if "" in columns or len(columns) < len(given):
        raise ValueError("should give each column a name of its own")
    if any(len(text) > LONGEST_VALUE for text in columns.values()):
        raise ValueError(f"should have values of at most {LONGEST_VALUE:,} characters")
    # They end up in exports, where a signed address does not belong.
    return {name: without_credentials_in(text) for name, text in columns.items() if text}


Extra = Annotated[dict[str, str], BeforeValidator(_as_columns)]


class ListRow(BaseModel):
    model_config = ConfigDict(frozen=True)

    start_s: float = 0
    end_s: float = Field(default=END_S, description="Default: the video's end")
    extra: Extra = Field(default={}, description="Goes with the stills of this row, as text")

    @model_validator(mode="before")
    @classmethod
    def _times_in_any_spelling(cls, fields: Any) -> Any:
        if not isinstance(fields, Mapping):
            return fields
        start_s, end_s = read_range((fields.get("start_s"), fields.get("end_s")))
        return {**fields, "start_s": start_s, "end_s": end_s, "extra": fields.get("extra") or {}}

    @property
    def span(self) -> Range:
        return self.start_s, self.end_s


def merged(extras: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Of rows that name the same moment. The database's `extra_at` joins them likewise."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for extra in extras:
        for name, text in extra.items():
            values[name].add(text)
    return {name: "; ".join(sorted(texts)) for name, texts in values.items()}
