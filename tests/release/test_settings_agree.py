"""`.env.example`, docs/settings.md and the settings class give the same names and defaults."""

import re
import typing
from pathlib import Path

import pytest
from platformdirs.unix import Unix
from pydantic import TypeAdapter

from crawler import Settings

ROOT = Path(__file__).parents[2]
COMPOSE_ONLY = {"POSTGRES_PASSWORD", "IMAGE_YTDLP"}
# What the docs say of a setting that has no value of its own.
UNSET = {
    *("none", "unset", "all", "embedded", "boto3's own", "the general one", "the platform's own"),
    *("DATA_DIR/videos", "https_proxy and its kin", "the user's cache folder"),
}


def declared():
    fields = {name.upper(): field for name, field in Settings.model_fields.items()}
    _, per_platform = typing.get_args(fields.pop("PER_PLATFORM").annotation)
    for name, field in per_platform.model_fields.items():
        fields[f"PER_PLATFORM__NAME__{name.upper()}"] = field
    return fields


def in_the_example():
    """A value marked as an example claims no default."""
    text = (ROOT / ".env.example").read_text().replace("__YOUTUBE__", "__NAME__")
    for name, value in re.findall(r"(?m)^#? ?([A-Z][A-Z0-9_]+)=(.*)", text):
        if name not in COMPOSE_ONLY:
            yield name, "" if value.endswith("# example") else value


def in_the_docs():
    text = (ROOT / "docs" / "settings.md").read_text().replace("`…", "`PER_PLATFORM__NAME")
    for cell, shown in re.findall(r"(?m)^\| (`[A-Z].*?) \| (.*?) \|", text):
        names, values = re.findall(r"`(\w+)`", cell), shown.replace("`", "").split(", ")
        values *= len(names) if len(values) == 1 else 1
        for name, value in zip(names, values, strict=True):
            yield name, "" if value in UNSET else value


@pytest.mark.parametrize("listed", [in_the_example, in_the_docs])
def test_every_setting_is_listed_once(listed):
    assert sorted(name for name, _ in listed()) == sorted(declared())


@pytest.mark.parametrize("listed", [in_the_example, in_the_docs])
def test_every_default_shown_is_the_real_one(listed, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr("platformdirs.PlatformDirs", Unix)  # the paths shown are those of Linux
    fields, shown, real = declared(), {}, {}
    for name, text in listed():
        value = TypeAdapter(fields[name].annotation).validate_python(text) if text else None
        shown[name] = value.expanduser() if isinstance(value, Path) else value
        default = fields[name].get_default(call_default_factory=True)
        real[name] = None if default == "" else default
    assert shown == real
