"""Measures two extract workers against one.

    [FOOTAGE_DIR=...] .venv/bin/python scripts/bench/scaling.py [--count N] [--runs N]

Each run gives the same files to a warmed `framecrawl up` with an empty library, and lasts from the
first job's start to the last one's end.
"""

import argparse
import time
from pathlib import Path
from statistics import median

import rig

LEAST_RATIO = 1.8
OTHER_WORKERS = 3


def extraction_s(videos: list[Path], warm_ups: list[Path], workers: int) -> float:
    command = ("up", "--extract-workers", str(workers))
    with rig.running(*command, workers=workers + OTHER_WORKERS) as (client, _):
        for job in client.extract(*warm_ups):
            client.wait(job.job_id)
        time.sleep(3)  # the crawl worker warms up too, and would take a core
        submitted = client.extract(*videos)
        client.wait(submitted[-1].job_id)
        jobs = [client.wait(job.job_id) for job in submitted]
    if failed := [job for job in jobs if job.status != "completed"]:
        raise SystemExit(f"{failed[0].label} was not extracted: {failed[0].failures}")
    return (max(j.finished_at for j in jobs) - min(j.started_at for j in jobs)).total_seconds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=rig.positive, default=60, help="videos")
    parser.add_argument("--runs", type=rig.positive, default=3, help="for each number of workers")
    options = parser.parse_args()
    with rig.scratch() as folder:
        videos, kind = rig.clips(folder, options.count)
        warm_ups = [rig.write_clip(folder / f"warm{n}.mp4", seed=n, frames=50) for n in range(4)]
        # Taking turns spreads any change in the machine's load over both.
        runs = [[extraction_s(videos, warm_ups, n) for n in (1, 2)] for _ in range(options.runs)]
    one_s, two_s = map(median, zip(*runs, strict=True))
    rig.heading(kind, "Extract workers", "Median seconds", "Videos a minute")
    for name, took_s in (("1", one_s), ("2", two_s)):
        rig.row(name, f"{took_s:.1f}", f"{60 * options.count / took_s:.0f}")
    print(f"\nTwo are {one_s / two_s:.2f} times as fast.")
    if one_s / two_s < LEAST_RATIO:
        raise SystemExit(f"The floor is {LEAST_RATIO} times.")


if __name__ == "__main__":
    main()
