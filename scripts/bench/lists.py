"""Measures `--from-file` on long lists, and a range beside the whole of its video.

    .venv/bin/python scripts/bench/lists.py [--rows N]... [--video FILE]

No worker runs, so nothing is fetched. FILE should last ten minutes.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

import rig

from crawler import Client, KeyframeOptions, extract_keyframes

PEER = "import csv, sys; rows = list(csv.DictReader(open(sys.argv[1])))"


def cost(*command: object) -> tuple[float, float]:
    """Seconds, and peak MB."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([*map(str, command)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def long_lists(sizes: list[int], folder: Path) -> None:
    rig.heading("A list like Kinetics", "Rows", "Jobs", "Seconds", "Peak MB", "MB for csv's rows")
    with Client() as client:
        client.migrate()
        for size in sizes:
            with (file := folder / f"{size}.csv").open("w") as out:
                out.write("label,youtube_id,time_start,time_end,split\n")
                for n in range(size):
                    video = n * 7919 % (size * 9 // 10)
                    out.write(f"label {n % 400},v{video:010},{n % 300},{n % 300 + 10},train\n")
            before = len(client.jobs(limit=None).jobs)
            seconds, peak_mb = cost(rig.BIN / "framecrawl", "crawl", "--from-file", file)
            jobs = len(client.jobs(limit=None).jobs) - before
            peer_mb = cost(rig.BIN / "python", "-c", PEER, file)[1]
            rig.row(f"{size:,}", str(jobs), f"{seconds:.0f}", f"{peak_mb:.0f}", f"{peer_mb:.0f}")


def one_range(video: Path, folder: Path) -> float:
    cpu_s = []
    for ranges in ([(0, 0.1)], [], [(300, 310)], [(585, 595)]):  # the first only warms up
        began = time.process_time()
        extract_keyframes(video, folder / "stills", KeyframeOptions(ranges=ranges))
        cpu_s.append(time.process_time() - began)
    share = max(cpu_s[2:]) / cpu_s[1]
    rig.heading("Ten seconds of a video", "CPU s, whole", "The dearer of two ranges", "Share")
    rig.row(f"{cpu_s[1]:.1f}", f"{max(cpu_s[2:]):.2f}", f"{share:.3f}")
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=rig.positive, action="append", default=[])
    parser.add_argument("--video", type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    with rig.scratch():
        if options.rows or not options.video:
            long_lists(options.rows or [100_000, 1_000_000], Path.cwd())
        if options.video and (share := one_range(options.video, Path.cwd())) > 0.1:
            rig.fail_on([f"A range costs {share:.2f} of the whole, and should cost 0.1 at most."])


if __name__ == "__main__":
    main()
