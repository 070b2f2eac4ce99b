"""What decodes video, as tasks for a child process, where a hang or a crash costs one video."""

import importlib
from pathlib import Path
from typing import Any

from crawler.media.clips import cut_clips
from crawler.media.digest import digest_stills
from crawler.media.keyframes.extract import draft_run
from crawler.media.keyframes.extract import extract as extract_file
from crawler.media.keyframes.output.stills import validate_stills
from crawler.media.keyframes.recognize import shows_stills
from crawler.models.keyframes import parse_keyframe_options
from crawler.util.processes.link import Link, Task


def warm_up() -> None:
    """Load what numpy and PyAV import only on first use, or every child would."""
    for module in ("numpy.ma", "av.subtitles.stream"):
        importlib.import_module(module)


def check_options(fields: dict[str, Any], _link: Link) -> None:
    parse_keyframe_options(fields)


def extract(order: dict[str, Any], _link: Link) -> dict[str, Any]:
    options = parse_keyframe_options(order["options"])
    prints_file = Path(order["prints_file"]) if order.get("prints_file") else None
    extraction = extract_file(
        Path(order["file"]), Path(order["out_dir"]), options, prints_file=prints_file
    )
    validate_stills(extraction)
    return extraction.model_dump()


def draft(order: dict[str, Any], _link: Link) -> dict[str, Any]:
    options = parse_keyframe_options(order["options"])
    return draft_run(Path(order["file"]), Path(order["out_dir"]), options).model_dump()


def recognize(order: dict[str, Any], _link: Link) -> bool:
    stills = {time_s: Path(path) for time_s, path in order["stills"]}
    return shows_stills(Path(order["file"]), stills, order["duration_s"])


def subtitles(order: dict[str, Any], _link: Link) -> dict[str, Any]:
    from crawler.media.subtitles.tracks import own_tracks  # which most children never need

    own_path = Path(order["own_path"]) if order["own_path"] else None
    return own_tracks(Path(order["file"]), own_path, order["wanted"]).model_dump()


def clips(order: dict[str, Any], _link: Link) -> None:
    cut_clips(Path(order["file"]), [(a, b, Path(out)) for a, b, out in order["clips"]])


def digest(order: dict[str, Any], _link: Link) -> dict[str, Any]:
    file, out_dir = Path(order["file"]), Path(order["out_dir"])
    return digest_stills(file, out_dir, order["count"], order["max_side"]).model_dump()


TASKS: dict[str, Task] = {
    task.__name__: task
    for task in (check_options, extract, draft, recognize, subtitles, clips, digest)
}
