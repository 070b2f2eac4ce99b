"""What the timed benchmarks share: clean settings, clips, a site, workers, and the verdict."""

import functools
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import numpy as np
from bytecode import compile_checkout

from crawler import Client, Settings

BIN = Path(sys.executable).parent
START_TIMEOUT_S = 120


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object, **fields: object) -> None: ...


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty working directory, with default settings but for loopback and no delays."""
    compile_checkout()
    for name in list(os.environ):
        key = name.lower().partition("__")[0]
        is_setting = key in Settings.model_fields and not key.startswith("server_")
        if is_setting or key.endswith("_proxy"):
            del os.environ[name]
    os.environ.update(ALLOW_PRIVATE_HOSTS="127.0.0.1", CRAWL_DELAY_MIN_S="0", CRAWL_DELAY_MAX_S="0")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield Path(folder)


@contextmanager
def empty_data_dir() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DATA_DIR"] = folder
        yield Path(folder)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # clients hang up once they have seen a file's head
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def running(*arguments: str, workers: int) -> Iterator[tuple[Client, int]]:
    """A client and the pid of a standing command, on an empty library, once its workers report."""
    with empty_data_dir(), Client() as client, started(client, *arguments, workers=workers) as pid:
        yield client, pid


@contextmanager
def started(
    client: Client, *arguments: str, workers: int, env: dict[str, str] | None = None
) -> Iterator[int]:
    with tempfile.TemporaryFile("w+") as log:
        client.migrate()
        process = subprocess.Popen(
            [BIN / "framecrawl", *arguments], stdout=log, stderr=log, env=env
        )
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while len(client.status().workers) < workers:
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise SystemExit(f"The workers did not start:\n{log.read()[-2000:]}")
                time.sleep(0.2)
            yield process.pid
        finally:
            process.terminate()
            process.wait()


def timed(*command: str | Path) -> float:
    """Run a command that has to succeed, and return its seconds on the clock."""
    began = time.perf_counter()
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ended.returncode:
        raise SystemExit(f"{command[0]} failed:\n{(ended.stdout + ended.stderr)[-2000:]}")
    return time.perf_counter() - began


def clips(folder: Path, count: int) -> tuple[list[Path], str]:
    """Put distinct videos in `folder`; return them, and words for what they are."""
    if not (footage := os.environ.get("FOOTAGE_DIR")):
        made = [write_clip(folder / f"{n}.mp4", seed=n) for n in range(count)]
        return made, f"{count} generated clips of 10 s at 360p (FOOTAGE_DIR is not set)"
    real = sorted([*Path(footage).glob("edited/*"), *Path(footage).glob("single/*")])
    if len(real) < count:
        raise SystemExit(
            f"FOOTAGE_DIR has only {len(real)} clips in edited/ and single/; "
            "give its absolute path, or lower --count."
        )
    links = []
    for n in range(count):
        clip = real[n * len(real) // count]
        links.append(folder / f"{n}{clip.suffix}")
        links[-1].symlink_to(clip)
    size_mb = sum(link.stat().st_size for link in links) / 1e6
    return links, f"{count} real clips from FOOTAGE_DIR, {size_mb:.0f} MB in all"


def write_clip(path: Path, *, seed: int, frames: int = 250, height: int = 360) -> Path:
    """Panning blocks of colour, with a cut every two seconds."""
    chance = np.random.default_rng(seed)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=25, options={"preset": "veryfast"})
        stream.width, stream.height = height * 16 // 9, height
        for number in range(frames):
            if number % 50 == 0:
                blocks = chance.integers(0, 256, (9, 16, 3), np.uint8)
                scene = blocks.repeat(height // 9, 0).repeat(height // 9, 1)
            frame = av.VideoFrame.from_ndarray(np.roll(scene, number, axis=1), "rgb24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_tiny_videos(folder: Path, count: int) -> list[str]:
    """The names of as many files, which cost next to nothing to fetch."""
    clip = write_clip(folder / "tiny.mp4", seed=0, frames=10, height=72).read_bytes()
    names = [f"{number}.mp4" for number in range(count)]
    for name in names:
        (folder / name).write_bytes(clip)
    return names


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def heading(title: str, *columns: str) -> None:
    print(f"{title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def fail_on(misses: Iterable[str]) -> None:
    if text := "\n".join(misses):
        raise SystemExit(f"\n{text}")
