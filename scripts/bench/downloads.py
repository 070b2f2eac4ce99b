"""Measures the CPU time of one small download, beside one cold `yt-dlp` for each URL.

    .venv/bin/python scripts/bench/downloads.py [--count N]

Needs Linux. framecrawl's figure is a whole `framecrawl run` (command, workers, children, and its
own PostgreSQL and Redis): the difference between a long and a short run, for each extra video.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import av
import numpy as np
from rig import BIN, empty_data_dir, heading, positive, row, scratch, serving
from usage import measure

MOST_CPU_S = 0.25
SHORT_RUN = 2
COLD_RUNS = 3


def write_site(folder: Path, count: int) -> None:
    with av.open(str(folder / "clip.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=25)
        stream.width, stream.height = 160, 96
        for image in np.random.default_rng(0).integers(0, 256, (20, 96, 160, 3), np.uint8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    for number in range(count):
        (folder / f"{number}.mp4").hardlink_to(folder / "clip.mp4")
        (folder / f"{number}.html").write_text(f'<html><video src="{number}.mp4"></video></html>')


def crawl_cpu_s(urls: list[str]) -> float:
    with empty_data_dir() as data_dir:
        usage = measure([BIN / "framecrawl", "run", "--crawl-only", *urls])
        if (held := len(list(data_dir.glob("videos/web/*.mp4")))) != len(urls):
            raise SystemExit(f"Only {held} of {len(urls)} videos arrived:\n{usage.output}")
    return usage.cpu_s


def cold_cpu_s(url: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        return measure([BIN / "yt-dlp", "--ignore-config", "-q", "-P", out, "--", url]).cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=positive, default=60, help="extra videos in the long run")
    count = parser.parse_args().count
    worst_s = 0.0
    with scratch() as folder, serving(folder) as site:
        write_site(folder, count + SHORT_RUN)
        title = f"CPU seconds for each {(folder / 'clip.mp4').stat().st_size / 1000:.0f} kB video"
        heading(title, "Address", "framecrawl", "Its start-up, once", "Cold yt-dlp")
        for kind, suffix in (("Direct file", "mp4"), ("Page", "html")):
            urls = [f"{site}/{number}.{suffix}" for number in range(count + SHORT_RUN)]
            short_s = crawl_cpu_s(urls[:SHORT_RUN])
            each_s = (crawl_cpu_s(urls) - short_s) / count
            cold_s = median(cold_cpu_s(url) for url in urls[:COLD_RUNS])
            row(kind, f"{each_s:.3f}", f"{short_s - SHORT_RUN * each_s:.1f}", f"{cold_s:.2f}")
            worst_s = max(worst_s, each_s)
    if worst_s > MOST_CPU_S:
        raise SystemExit(f"A download costs more than {MOST_CPU_S} CPU seconds.")


if __name__ == "__main__":
    main()
