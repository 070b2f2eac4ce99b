"""The dataset card: what an export holds, under which licences, and how to load it."""

from collections.abc import Iterable

from crawler.catalog.export.licensing import ATTRIBUTION_FILE
from crawler.models.catalog import Export, ExportFormat
from crawler.util.text import as_markdown, plural

CARD_FILE = "README.md"

_LOADERS: dict[ExportFormat, str] = {
    "imagefolder": 'load_dataset("imagefolder", data_dir=".")',
    "webdataset": 'load_dataset("webdataset", data_dir=".")',
    "parquet": 'load_dataset("parquet", data_dir=".")',
    "csv": 'load_dataset("csv", data_files="frames.csv", encoding="utf-8-sig")',
    "jsonl": 'load_dataset("json", data_files="frames.jsonl")',
}


def card(title: str, export: Export, columns: Iterable[str]) -> str:
    held = f"{plural(export.keyframe_count, 'still')} from {plural(export.videos, 'video')}"
    clips = f", with {plural(export.clips, 'clip')}" if export.clips else ""
    conflicts = plural(export.license_conflicts, "still")
    sections = [
        "---\ntags:\n- framecrawl\n---",  # the Hugging Face hub wants this block
        f"# {as_markdown(title)}",
        f"{held}{clips}, collected with framecrawl.",
        _table("Split", export.splits),
        "## Loading",
        "From this folder:",
        f"```python\nfrom datasets import load_dataset\n\nstills = {_LOADERS[export.format]}\n```",
        f"Its columns are {', '.join(map(as_markdown, columns))}.",
        "## Licences",
        _table("Licence", export.licenses),
        f"Each is what the video's site stated, and `unknown` grants no rights. {ATTRIBUTION_FILE} "
        "credits every video.",
        f"Copies of {conflicts} state another licence." if export.license_conflicts else "",
        "## Left out" if export.left_out else "",
        _table("Reason", export.left_out),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _table(heading: str, counts: dict[str, int]) -> str:
    rows = [f"| {as_markdown(name)} | {count:,} |" for name, count in counts.items()]
    return "\n".join([f"| {heading} | Stills |", "|---|---|", *rows]) if rows else ""
