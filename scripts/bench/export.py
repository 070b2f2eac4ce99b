"""Shows that an export's memory does not grow with the number of frames.

    .venv/bin/python scripts/bench/export.py [--frames N] [FORMAT...]

Each format exports N frames and then ten times as many, with a split. A figure is the peak
resident size of the command. PostgreSQL, which sorts on disk beyond `work_mem`, is not counted.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import get_args

import history
import psycopg
import rig
import usage

from crawler import Client
from crawler.local.services import open_services
from crawler.models.catalog import ExportFormat
from crawler.settings import load_settings

MOST_RATIO = 1.25
STILL_BYTES = 8000  # an export never decodes a still, so noise will do


def stock(database_url: str, folder: Path, frames: int) -> None:
    history.fill(database_url, jobs=max(history.FEWEST_JOBS, frames // 10), frames=frames)
    with psycopg.connect(database_url) as connection:
        connection.execute("INSERT INTO collection_videos SELECT 'all', id FROM videos")
        for (path,) in connection.execute("SELECT path FROM frames"):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(os.urandom(STILL_BYTES))


def peak_mb(kind: str, out: Path, frames: int) -> float:
    command = [Path(sys.executable).with_name("framecrawl"), "export", "--collection", "all"]
    command += ["--format", kind, "--splits", "80/20", "--keep-duplicates", "--out", out, "--json"]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        megabytes = 0.0
        while process.poll() is None:  # getrusage would count this process, from before the exec
            megabytes = usage.process_mb(process.pid, "status", "VmHWM:") or megabytes
            time.sleep(0.05)
        output = process.stdout.read()
    if process.returncode or json.loads(output)["keyframe_count"] != frames:
        sys.exit(f"The {kind} export did not write all {frames:,} frames.")
    took_s = time.monotonic() - started
    print(f"{kind:12}{frames:>10,} frames{megabytes:6.0f} MB{took_s:7.1f} s", flush=True)
    shutil.rmtree(out)
    return megabytes


def peaks_mb(kinds: list[str], frames: int) -> list[float]:
    with rig.empty_data_dir(), open_services(settings := load_settings()) as services:
        with Client(settings) as client:
            client.migrate()
        stock(services.database_url, settings.data_dir / "frames", frames)
        return [peak_mb(kind, settings.data_dir / "out", frames) for kind in kinds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--frames", type=int, default=5000)
    parser.add_argument("formats", nargs="*", default=list(get_args(ExportFormat)))
    options = parser.parse_args()
    few, many = (peaks_mb(options.formats, options.frames * times) for times in (1, 10))
    ratios = [large / small for small, large in zip(few, many, strict=True)]
    for kind, ratio in zip(options.formats, ratios, strict=True):
        print(f"{kind:12}{ratio:.2f} times the memory (at most {MOST_RATIO})")
    sys.exit(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    main()
