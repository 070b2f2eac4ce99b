"""Times `backup` and `restore` beside pg_dump, pg_restore and tar, and shows that memory is flat.

    .venv/bin/python scripts/bench/backup.py [--frames N]

A library of N stills, and then one ten times as large, is saved and restored both ways. The peers
neither checksum nor flush their files; TMPDIR=/dev/shm leaves the disk out of the comparison.
Memory is the command's peak resident size, without PostgreSQL.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

import history
import psycopg
import rig
import usage

from crawler import Client
from crawler.local.services import open_services
from crawler.local.services.binaries import Binaries
from crawler.local.services.layout import ServiceLayout
from crawler.settings import load_settings

MOST_RATIO = 1.25
STILL_BYTES, VIDEO_BYTES = 8000, 100_000


def stock(database_url: str, folder: Path, frames: int) -> None:
    history.fill(database_url, jobs=max(history.FEWEST_JOBS, frames // 10), frames=frames)
    with psycopg.connect(database_url) as connection:
        for store, size in (("frames", STILL_BYTES), ("videos", VIDEO_BYTES)):
            for (path,) in connection.execute(f"SELECT path FROM {store}"):
                (file := folder / store / path).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(os.urandom(size))


def timed(*commands: list[str | Path]) -> tuple[float, float]:
    """Seconds, and the peak in megabytes."""
    started, megabytes = time.monotonic(), 0.0
    for command in commands:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                megabytes = usage.process_mb(run.pid, "status", "VmHWM:") or megabytes
                time.sleep(0.02)
        rig.fail_on([f"{command[0]} failed."] if run.returncode else [])
    return time.monotonic() - started, megabytes


def postgres_programs() -> Path:
    layout = ServiceLayout.create(load_settings().data_dir)
    return Binaries(layout, None, True, print).postgres(None).parent


def measure(frames: int) -> list[float]:
    framecrawl = rig.BIN / "framecrawl"
    with (
        rig.empty_data_dir() as old,
        open_services(load_settings()) as services,
        Client() as client,
    ):
        client.migrate()
        stock(url := services.database_url, old, frames)
        programs = postgres_programs()
        backup = timed([framecrawl, "backup", "ours.tar"])
        dump = timed(
            [programs / "pg_dump", "-Fc", "-f", "peer.dump", url],
            ["tar", "cf", "peer.tar", "-C", old, "videos", "frames"],
        )
    with rig.empty_data_dir():
        open_services(load_settings()).close()  # neither way is charged for initdb
        restore = timed([framecrawl, "restore", "ours.tar"])
    with rig.empty_data_dir() as new, open_services(load_settings()) as services:
        load = timed(
            [programs / "pg_restore", "-1", "-d", services.database_url, "peer.dump"],
            ["tar", "xf", "peer.tar", "-C", new],
        )
    size = f"{Path('ours.tar').stat().st_size / 1e6:,.0f} MB"
    for name, (ours_s, megabytes), (peer_s, _) in (
        ("backup", backup, dump),
        ("restore", restore, load),
    ):
        times = f"{ours_s:.1f} s", f"{peer_s:.1f} s", f"{ours_s / peer_s:.1f}"
        rig.row(name, f"{frames:,}", size, *times, f"{megabytes:.0f} MB")
    return [backup[1], restore[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--frames", type=rig.positive, default=4000)
    frames, peaks = parser.parse_args().frames, []
    rig.heading("Backups", "Command", "Stills", "Archive", "Time", "Peers", "Ratio", "Memory")
    for times in (1, 10):
        with rig.scratch():
            peaks.append(measure(frames * times))
    ratio = max(large / small for small, large in zip(*peaks, strict=True))
    rig.fail_on([f"Ten times the stills took {ratio:.2f} times the memory."] * (ratio > MOST_RATIO))


if __name__ == "__main__":
    main()
