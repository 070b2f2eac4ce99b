"""Measures search on real clips: what it finds, what indexing costs, and its speed at scale.

    FOOTAGE_DIR=… .venv/bin/python scripts/bench/search.py [--peer PYTHON] [--stills N]...

The footage needs a `queries.json`. PYTHON is one that has torch, transformers and Pillow.
"""

import argparse
import io
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import av
import httpx
import numpy as np
import psycopg
import rig
from usage import descendants, process_mb

from crawler import Client
from crawler.local.services import open_services
from crawler.vision import vectors
from crawler.vision.encoders import Encoders
from crawler.vision.models import MODELS, PHOTOS, SIDE, WORDS
from crawler.vision.pictures import read_picture
from crawler.vision.preparing import prepared

PEER_STILLS = 40
NOISE = 0.6  # of a copy's vector, against the length of the real one
# Each copy of the real library has the same files, so that verifying a photo does its real work.
COPY = """
WITH v AS (
    INSERT INTO videos (platform, video_id, title)
    SELECT 'web', id || '-' || %(n)s, 'Copy ' || %(n)s FROM extractions WHERE id <= %(real)s
    RETURNING id, split_part(video_id, '-', 1)::bigint AS original
), e AS (
    INSERT INTO extractions (video_ref, recipe, options, extractor_version, folder, duration_s,
                             partial, keyframe_count)
    SELECT v.id, recipe, options, extractor_version, folder || %(n)s, duration_s, partial,
           keyframe_count FROM v JOIN extractions ON extractions.id = original
    RETURNING id, video_ref
), pairs AS (SELECT e.id, original FROM e JOIN v ON v.id = video_ref), s AS (
    INSERT INTO shots
    SELECT id, shot, start_s, end_s FROM pairs JOIN shots ON extraction_id = original
), f AS (
    INSERT INTO frames (extraction_id, position, shot, path, time_s, width, height, sharpness,
                        brightness, text_card, content_box, phash)
    SELECT id, position, shot, path, time_s, width, height, sharpness, brightness, text_card,
           content_box, phash FROM pairs JOIN frames ON extraction_id = original
) SELECT original, id FROM pairs
"""


class Bench:
    def __init__(self, footage: Path, client: Client) -> None:
        self.client, self.misses = client, []
        self.queries = json.loads((footage / "queries.json").read_text())
        self.clips = {p.name: p for part in ("edited", "single") for p in footage.glob(f"{part}/*")}
        self.photos = [self._crop(**query) for query in self.queries["photo"]]
        self.encoders = Encoders(client.settings.model_dir, print)

    def report(self, name: str, value: float, *, least: float = 0, most: float = np.inf) -> None:
        floor = f"{least:g} or more" if least else f"{most:g} at most" if most < np.inf else ""
        rig.row(name, f"{value:.3g}" if value < 100 else f"{value:,.0f}", floor)
        if not least <= value <= most:
            self.misses.append(f"{name}: {value:g}, and should be {floor}.")

    def index(self, up: int) -> None:
        jobs = {self.client.extract(p, index=True)[0].job_id: n for n, p in self.clips.items()}
        self.clip_of = {self.client.wait(job).videos[0].video_id: n for job, n in jobs.items()}
        (worker,) = (
            pid
            for pid in descendants(up)
            if b"\0index\0" in Path(f"/proc/{pid}/cmdline").read_bytes()
        )
        self.report("Stills", len(self.client.frames(limit=None).frames))
        self.report("An index worker with its children, peak MB", peak_mb(worker), most=700)

    def accuracy(self) -> None:
        search, right = self.client.search, 0
        for query in self.queries["text"]:
            best = search(query["query"], within="pictures").matches[0]
            right += self.clip_of[best.video_id] in query["clips"]
        self.report("Phrases whose right clip comes first", right, least=56)
        fired = (search(words, within="pictures").matches[0] for words in self.queries["absent"])
        self.report(
            "Absent phrases with a confident match", sum(m.confident for m in fired), most=1
        )
        first = located = wrong = 0
        for query, photo in zip(self.queries["photo"], self.photos, strict=True):
            matches = search(image=photo).matches
            sure = {self.clip_of[match.video_id] for match in matches if match.confident}
            first += self.clip_of[matches[0].video_id] == query["clip"]
            located += query["clip"] in sure
            wrong += bool(sure - {query["clip"]})
        self.report("Photos whose right clip comes first", first, least=28)
        self.report("Photos located", located, least=20)
        self.report("Photos located in a wrong clip", wrong, most=0)

    def against(self, python: str) -> None:
        stills = [still.path for still in self.client.frames(limit=None).frames]
        files = stills[:: len(stills) // PEER_STILLS][:PEER_STILLS]
        phrases = [query["query"] for query in self.queries["text"][:10]]

        def encode(file: str) -> list[Any]:
            picture = read_picture(Path(file), side=SIDE)
            return [self.encoders.picture(model, picture) for model in (WORDS, PHOTOS)]

        encode(files[0])
        began = time.process_time()
        own = [encode(file) for file in files]
        cpu_s = (time.process_time() - began) / len(files)
        command = [python, Path(__file__).with_name("torch_peer.py")]
        order = json.dumps({"pictures": files, "phrases": phrases})
        peer = json.loads(subprocess.check_output(command, input=order, text=True, env=ENVIRONMENT))
        self.report("CPU s a still", cpu_s)
        self.report("Times cheaper than PyTorch", peer["cpu_s"] / cpu_s, least=1.5)
        for n, name in enumerate(("SigLIP 2", "DINOv2")):
            cosines = [a[n] @ b[n] for a, b in zip(own, peer["pictures"], strict=True)]
            self.report(f"Median cosine to its vectors, {name}", median(cosines), least=0.98)
        texts = zip(map(self.encoders.text, phrases), peer["phrases"], strict=True)
        self.report("The same, phrases", median(a @ b for a, b in texts), least=0.98)

    def at_scale(self, db: psycopg.Connection, stills: int) -> None:
        phrases = [query["query"] for query in self.queries["text"][::3]]
        with server() as (http, pid):

            def ask(words: str = "", photo: bytes | None = None, **more: Any) -> Any:
                began, how = time.perf_counter(), "POST" if photo else "GET"
                reply = http.request(how, "/api/search", params={"q": words, **more}, content=photo)
                return time.perf_counter() - began, reply.raise_for_status().json()["matches"]

            ask(phrases[0]), ask(photo=self.photos[0])
            size = max(stills / 100_000, 1)
            words_ms = 1000 * median(ask(words)[0] for words in phrases)
            self.report(f"At {stills:,} stills: a phrase, ms", words_ms, most=250 * size)
            photo_s = median(ask(photo=photo)[0] for photo in self.photos[::2])
            self.report("A photo, s", photo_s, most=2 * size)
            self.report("The server, peak MB", peak_mb(pid))
            unthinned = {"in": "pictures", "per_video": 10, "limit": 10}
            got = [{m["frame_id"] for m in ask(words, **unthinned)[1]} for words in phrases]
        exact = exact_first_ten(db, np.array([*map(self.encoders.text, phrases)]))
        share = np.mean([len(a & b) / 10 for a, b in zip(got, exact, strict=True)])
        self.report("Share of the exact first 10", share, least=0.95)
        cold_s = median(rig.timed(rig.BIN / "framecrawl", "search", words) for words in phrases[:3])
        self.report("The command, with no server, s", cold_s, most=4 * size)

    def _crop(self, clip: str, time_s: float, box: list[float], **_: object) -> bytes:
        with av.open(str(self.clips[clip])) as video:
            frames = video.decode(video=0)
            start_s = next(frames).time
            picture = next(f for f in frames if f.time - start_s >= time_s - 0.02).to_image()
        left, top, width, height = np.multiply(box, picture.size * 2)
        picture.crop((left, top, left + width, top + height)).save(file := io.BytesIO(), "JPEG")
        return file.getvalue()


def peak_mb(pid: int) -> float:
    """Each process's own peak, less what it shares with the others."""
    return sum(
        process_mb(each, "status", "VmHWM:")
        - process_mb(each, "smaps_rollup", "Rss:")
        + process_mb(each, "smaps_rollup", "Pss:")
        for each in [pid, *descendants(pid)]
    )


@contextmanager
def server() -> Iterator[tuple[httpx.Client, int]]:
    command = [rig.BIN / "framecrawl", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(m[1] for line in process.stderr if (m := re.search(r"API: (\S+)", line)))
            yield httpx.Client(base_url=url, timeout=600), process.pid
        finally:
            process.terminate()


def grow(db: psycopg.Connection, real: int, stills: int) -> None:
    """Add copies of the real library, whose vectors are the real ones with noise."""
    batches = db.execute(
        "SELECT extraction_id, model, positions, vectors FROM still_vectors"
        " WHERE extraction_id <= %s",
        [real],
    ).fetchall()
    each = sum(len(batch[2]) for batch in batches) // len(MODELS)
    (held,) = db.execute("SELECT count(*) FROM frames").fetchone()
    for n in range(held // each, -(-stills // each)):
        chance, ids = np.random.default_rng(n), dict(db.execute(COPY, {"n": n, "real": real}))
        columns = "extraction_id, model, positions, first, stills, vectors"
        with db.cursor().copy(f"COPY still_vectors ({columns}) FROM STDIN") as copy:
            for original, name, positions, packed in batches:
                records = vectors.unpack(model := MODELS[name], packed)
                noise = chance.standard_normal(records["steps"].shape, "f4") / model.dimensions**0.5
                moved = records["steps"] * records["scale"][:, None] + NOISE * noise
                place = ids[original], name, positions, positions[0], len(positions)
                copy.write_row((*place, vectors.pack(model, moved)))
    db.execute("VACUUM ANALYZE")


def exact_first_ten(db: psycopg.Connection, queries: Any) -> list[set[str]]:
    """The best still of each of the best ten shots, from a plain scan of the database."""
    places, scores = [], []
    rows = "SELECT extraction_id, positions, vectors FROM still_vectors WHERE model = %s"
    for extraction_id, positions, packed in db.cursor(binary=True).stream(rows, [WORDS.name]):
        steps = vectors.unpack(WORDS, packed)["steps"].astype(float)
        places += [(extraction_id, position) for position in positions]
        scores.append(steps @ queries.T / np.linalg.norm(steps, axis=1, keepdims=True))
    still = """
        SELECT (id, shot), frame_id(key, position)
          FROM frames JOIN extractions ON id = extraction_id WHERE (id, position) = (%s, %s)"""
    firsts = []
    for column in np.concatenate(scores).T:
        shots, order = {}, iter(np.argsort(-column))
        while len(shots) < 10:
            shots.setdefault(*db.execute(still, places[next(order)]).fetchone())
        firsts.append(set(shots.values()))
    return firsts


ENVIRONMENT = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}  # with the proxies, for the hub


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--stills", type=rig.positive, action="append", help="100,000 by default")
    options = parser.parse_args()
    for model in MODELS.values():
        prepared(model, Client().settings.model_dir, print)
    footage = Path(os.environ["FOOTAGE_DIR"]).resolve()
    with (
        rig.scratch(),
        rig.running("up", "--port", "0", "--extract-workers", "1", workers=5) as (client, up),
        open_services(client.settings) as services,
        psycopg.connect(services.database_url, autocommit=True) as db,
    ):
        bench = Bench(footage, client)
        rig.heading(f"{len(bench.clips)} real clips", "Measure", "Value", "Floor")
        bench.index(up)
        bench.accuracy()
        if options.peer:
            bench.against(options.peer)
        (real,) = db.execute("SELECT max(id) FROM extractions").fetchone()
        for stills in sorted(options.stills or [100_000]):
            grow(db, real, stills)
            bench.at_scale(db, stills)
    rig.fail_on(bench.misses)


if __name__ == "__main__":
    main()
