"""Times every page of the web UI, over HTTP, on a long history."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

import history
import httpx
import rig

from crawler import Client, Settings
from crawler.local.services import open_services

FLOOR_MS = 300
TOTALS = "The gallery's totals"  # no page waits for them


@contextmanager
def server() -> Iterator[httpx.Client]:
    command = [rig.BIN / "framecrawl", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = (re.search(r"API: (http://\S+)", line) for line in process.stderr)
            if not (address := next(filter(None, said), None)):
                raise SystemExit("The server did not start; run `framecrawl serve` to see why.")
            with httpx.Client(base_url=address[1], trust_env=False, timeout=60) as http:
                yield http
        finally:
            process.terminate()
            process.communicate()


def pages(http: httpx.Client) -> dict[str, list[str]]:
    """Each kind of page, and the addresses that stand for it."""
    large = http.get(f"/api/jobs/{history.LARGEST}").json()
    frame = http.get("/api/frames?limit=1").json()["frames"][0]
    kinds = ["", "type=full", "type=crawl", "type=extract"]
    states = ["pending", "running", "completed", "failed", "cancelled"]
    filters = ["", "platform=vimeo", "query=topic+1", "query=none", f"job_id={history.LARGEST}"]
    sorts = ["oldest", "sharpest", "darkest", "text_cards"]
    refined = ["sets=all", "rejected=only", "tags=none", "distinct=true", "max_per_video=2"]
    later = large["next"].get("videos", "videos.0")
    return {
        "Jobs": ["/"],
        "Jobs, filtered": [
            f"/?{kind}&{status}"
            for kind, status in product(kinds, ["", *(f"status={state}" for state in states)])
        ],
        f"A crawl of {history.SMALL_CHILDREN} videos": [f"/jobs/{history.SMALL}"],
        f"A crawl of {large['counts']['videos']:,} videos": [
            f"/jobs/{history.LARGEST}",
            f"/jobs/{history.LARGEST}?cursor={later}",
        ],
        "One of its children": [f"/jobs/{large['child_job_id']}"],
        "Frames": [f"/frames?{chosen}" for chosen in filters],
        "Frames, sorted": [f"/frames?{chosen}&sort={s}" for chosen in filters for s in sorts],
        "Frames, refined": [f"/frames?{chosen}" for chosen in refined],
        TOTALS: [f"/frame-totals?{chosen}" for chosen in (*filters, *refined)],
        "Videos": [f"/videos?{chosen}" for chosen in filters],
        "One frame": [f"/frames/{frame['frame_id']}?sort={sort}" for sort in ("newest", *sorts)],
        "One video": [f"/videos/{frame['platform']}/{frame['video_id']}"],
        "New job": ["/new-job"],
        "Finding a job": ["/job-choices?text=topic+1", "/job-choices?text=none"],
    }


def milliseconds(http: httpx.Client, path: str) -> float:
    started = time.perf_counter()
    http.get(path).raise_for_status()
    return (time.perf_counter() - started) * 1000


def measure(repeats: int) -> Iterator[str]:
    """Print a row for each kind of page, and yield the misses."""
    with server() as http:
        rig.heading("Milliseconds for a whole page", "Page", "Median", "Longest", "Slowest address")
        for name, paths in pages(http).items():
            times = {path: [milliseconds(http, path) for _ in range(repeats)] for path in paths}
            median, slowest = max((statistics.median(ms), path) for path, ms in times.items())
            rig.row(name, f"{median:.0f}", f"{max(map(max, times.values())):.0f}", f"`{slowest}`")
            if median > FLOOR_MS and name != TOTALS:
                yield f"{slowest} took {median:.0f} ms, and the floor is {FLOOR_MS} ms."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=rig.positive, default=100_000)
    parser.add_argument("--repeats", type=rig.positive, default=15)
    parser.add_argument("--data-dir", type=os.path.abspath, help="keep the history here for reuse")
    arguments = parser.parse_args()
    with rig.scratch() as folder:
        os.environ["DATA_DIR"] = arguments.data_dir or str(folder)
        with open_services(Settings()) as services, Client() as client:
            if not client.jobs(limit=1).jobs:
                history.fill(services.database_url, jobs=arguments.jobs, frames=10 * arguments.jobs)
            rig.fail_on(measure(arguments.repeats))


if __name__ == "__main__":
    main()
