"""Measures how long `framecrawl --help` takes, and `framecrawl jobs` while `up` runs.

.venv/bin/python scripts/bench/commands.py [--runs N] [--jobs N]
"""

import argparse
from statistics import median

import rig

MOST_S = {"--help": 0.3, "jobs": 0.7}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=rig.positive, default=15, help="of each command")
    parser.add_argument("--jobs", type=rig.positive, default=50, help="finished jobs to list")
    options = parser.parse_args()
    misses = []
    with (
        rig.scratch() as folder,
        rig.serving(folder) as site,
        rig.running("up", "--extract-workers", "2", workers=6) as (client, _),
    ):
        names = rig.write_tiny_videos(folder, options.jobs)
        for job in [client.submit({"urls": [f"{site}/{name}"]}) for name in names]:
            client.wait(job.job_id)
        rig.heading(f"With {options.jobs} jobs", "Command", "Median s", "Longest s", "Floor s")
        for command, most_s in MOST_S.items():
            times_s = [rig.timed(rig.BIN / "framecrawl", command) for _ in range(options.runs)]
            rig.row(f"`{command}`", f"{median(times_s):.2f}", f"{max(times_s):.2f}", f"{most_s}")
            if median(times_s) > most_s:
                misses.append(f"`framecrawl {command}` takes more than {most_s} s.")
    rig.fail_on(misses)


if __name__ == "__main__":
    main()
