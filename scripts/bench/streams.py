"""Times a submission over HTTP beside idle event streams, against one beside none."""

import argparse
import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import httpx
import pages
import rig

FLOOR = 2


def submit(http: httpx.Client) -> str:
    return http.post("/api/jobs", json={"queries": ["tea"]}).raise_for_status().json()["job_id"]


def submission_ms(http: httpx.Client, repeats: int) -> float:
    """The mean, since a median would hide a submission that met a poll."""
    times = []
    for _ in range(repeats):
        time.sleep(0.03)
        started = time.perf_counter()
        submit(http)
        times.append((time.perf_counter() - started) * 1000)
    return statistics.mean(times)


@contextmanager
def following(http: httpx.Client, job_ids: list[str]) -> Iterator[None]:
    with ExitStack() as streams:
        for job_id in job_ids:
            stream = socket.create_connection((http.base_url.host, http.base_url.port))
            request = f"GET /api/jobs/{job_id}/events HTTP/1.1\r\nHost: localhost\r\n\r\n"
            streams.enter_context(stream).sendall(request.encode())
            if b" 200 " not in stream.recv(4096):
                raise SystemExit("The server refused a stream.")
        time.sleep(2)
        yield
    time.sleep(2)


def measure(count: int, repeats: int) -> Iterator[str]:
    """Print a row for each way to spread the streams, and yield the misses."""
    with pages.server() as http:
        job_ids = [submit(http) for _ in range(count)]
        rig.heading("Milliseconds for a submission", f"{count} streams", "With", "Without", "Ratio")
        for name, followed in (("Of one job", job_ids[:1] * count), ("Of a job each", job_ids)):
            before = submission_ms(http, repeats)
            with following(http, followed):
                beside = submission_ms(http, repeats)
            alone = (before + submission_ms(http, repeats)) / 2
            rig.row(name, f"{beside:.1f}", f"{alone:.1f}", f"{beside / alone:.1f}")
            if beside > FLOOR * alone:
                yield f"{name}: {beside / alone:.1f} times as long, and the floor is {FLOOR}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=rig.positive, default=200)
    parser.add_argument("--repeats", type=rig.positive, default=100)
    arguments = parser.parse_args()
    with rig.scratch(), rig.empty_data_dir():
        rig.fail_on(measure(arguments.streams, arguments.repeats))


if __name__ == "__main__":
    main()
