"""Measures copy detection on altered copies of FOOTAGE_DIR. docs/benchmarks.md defines the scores.

FOOTAGE_DIR=... python scripts/bench/copies.py [--part tuning|held-out] [--frames 1000000]
FOOTAGE_DIR=... python scripts/bench/copies.py [--part tuning|held-out] --lookalikes
"""

import argparse
import asyncio
import hashlib
import json
import os
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import combinations
from pathlib import Path

import altered
import cv2
import lookalikes
import rig
import screenshots

import crawler.media.keyframes
from crawler import Settings
from crawler.catalog.copies.marking import mark_copies
from crawler.catalog.export.run import Exporter
from crawler.db.catalog import copies, extractions
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database
from crawler.db.migrate import migrate
from crawler.local.services import open_services
from crawler.media.keyframes.extract import extract
from crawler.models.keyframes import Extraction, KeyframeOptions
from crawler.storage.store import Store

CACHE = Path(tempfile.gettempdir()) / "framecrawl-copies"
LEAST_RECALL, LEAST_PRECISION = 0.95, 0.99
PARTS = ("tuning", "held-out")
SOURCES = sorted(Path(crawler.media.keyframes.__file__).parent.rglob("*.py"))
EXTRACTOR = hashlib.sha256(b"".join(map(Path.read_bytes, SOURCES))).hexdigest()[:10]


def extracted(file: Path) -> tuple[Extraction, bytes]:
    """What the extractor gives, kept until its source changes."""
    stills = file.with_suffix(f".{EXTRACTOR}")
    result, prints = stills / "extraction.json", stills / "prints"
    if not result.exists():
        extraction = extract(file, stills, KeyframeOptions(), prints_file=prints)
        result.write_text(extraction.model_dump_json())
    return Extraction.model_validate_json(result.read_text()), prints.read_bytes()


async def add(db: Database, clip: Path, version: str, file: Path, collection: str) -> None:
    """Record and mark one video, as an extract job does. An original was published first."""
    extraction, prints = extracted(file)
    async with db.transaction() as tx:
        ref = await tx.value(
            """INSERT INTO videos (platform, video_id, published_at)
               VALUES (%(version)s, %(clip)s, %(date)s) RETURNING id""",
            version=version,
            clip=clip.name,
            date="2020-01-01" if version == altered.ORIGINAL else "2021-01-01",
        )
        await tx.run(
            "INSERT INTO collection_videos VALUES (%(name)s, %(ref)s)", name=collection, ref=ref
        )
        stored = await extractions.record(
            tx,
            ref,
            extraction,
            recipe="",
            version="",
            options=KeyframeOptions(),
            folder=str(file),
            size_bytes=0,
        )
        await copies.await_marking(tx, stored.id, prints)
    await mark_copies(db, stored.id)


async def exported(
    db: Database, collection: str, *, keep_duplicates: bool = False
) -> dict[str, dict]:
    """The rows of a real export, by frame id."""
    store, filters = Store(CACHE, setting="TMPDIR"), StillFilters(collection=collection)
    exporter = Exporter(store, filters, "jsonl", keep_duplicates=keep_duplicates)
    with tempfile.TemporaryDirectory() as out:
        await exporter.run(db, out)
        table = await asyncio.to_thread(Path(out, "frames.jsonl").read_text)
    rows = map(json.loads, table.splitlines())
    return {r["frame_id"]: r | {"version": r["platform"], "clip": r["video_id"]} for r in rows}


async def score_export(db: Database, part: str, is_right) -> tuple[Counter, Counter, list[bool]]:
    """As `score`, for what the export leaves out, and the still that it keeps instead."""
    kept, every = await exported(db, part), await exported(db, part, keep_duplicates=True)
    right = {
        name: is_right(row, kept[row["duplicate_of"]])
        for name, row in every.items()
        if name not in kept
    }
    wanted = Counter(row["version"] for row in every.values())
    found = Counter(every[name]["version"] for name in right if right[name])
    del wanted[altered.ORIGINAL], found[altered.ORIGINAL]
    return found, wanted, list(right.values())


def score(rows: list[dict], names: set[str], is_right) -> tuple[Counter, Counter, list[bool]]:
    """Found and wanted copies by alteration, and whether each marked pair is right."""
    groups = defaultdict(list)
    for row in rows:
        if row["copy_group"]:
            groups[row["copy_group"]].append(row)
    found, wanted = Counter(), Counter()
    for row in rows:
        if row["clip"] in names and row["version"] != altered.ORIGINAL:
            wanted[row["version"]] += 1
            found[row["version"]] += any(
                other["version"] == altered.ORIGINAL and is_right(row, other)
                for other in groups[row["copy_group"]]
            )
    pairs = (pair for group in groups.values() for pair in combinations(group, 2))
    return found, wanted, [is_right(a, b) for a, b in pairs if {a["clip"], b["clip"]} & names]


async def report(db: Database, parts: dict[str, list[Path]], truth: dict) -> list[str]:
    def same_clip(a: dict, b: dict) -> bool:
        return a["clip"] == b["clip"]

    def same_shot(a: dict, b: dict) -> bool:
        early_s, late_s = sorted((a["time_s"], b["time_s"]))
        cuts = truth[a["clip"]]["boundaries"]
        return same_clip(a, b) and not any(
            early_s < first_s - 0.01 and last_s - 0.01 <= late_s for first_s, last_s in cuts
        )

    named = "platform AS version, video_id AS clip, copy_group"
    videos = await db.all(f"SELECT {named} FROM videos LEFT JOIN video_copies ON video_ref = id")
    frames = await db.all(
        f"""SELECT {named}, time_s FROM frames
              LEFT JOIN frame_copies USING (extraction_id, position)
              JOIN extractions e ON e.id = extraction_id JOIN videos v ON v.id = video_ref"""
    )
    misses = []
    rig.heading("Marks", "Clips", "Per", "Recall", "Precision", *altered.ALTERATIONS)
    for part, clips in parts.items():
        names = {clip.name for clip in clips}
        scores = {
            "video": score(videos, names, same_clip),
            "frame": score(frames, names, same_shot),
            "frame left out": await score_export(db, part, same_shot),
        }
        for unit, (found, wanted, pairs) in scores.items():
            recall, precision = found.total() / wanted.total(), sum(pairs) / max(1, len(pairs))
            rig.row(
                f"{len(clips)} {part}",
                unit,
                f"{recall:.3f} of {wanted.total()}",
                f"{precision:.3f} of {len(pairs)}",
                *(f"{found[name] / wanted[name]:.2f}" for name in altered.ALTERATIONS),
            )
            if recall < LEAST_RECALL or precision < LEAST_PRECISION:
                misses.append(f"The {part} clips miss a floor per {unit}.")
    return misses


def clips_in(footage: Path) -> list[Path]:
    return sorted([*footage.glob("edited/*"), *footage.glob("single/*")])


@asynccontextmanager
async def storage(url: str) -> AsyncIterator[Database]:
    await migrate(url)
    db = Database(url)
    await db.open()
    try:
        yield db
    finally:
        await db.close()


async def measure(url: str, footage: Path, parts: dict[str, list[Path]], frames: int) -> list[str]:
    files = [
        (clip, version, file, part)
        for part, clips in parts.items()
        for clip in clips
        for version, file in altered.versions(clip, CACHE).items()
    ]
    random.Random(0).shuffle(files)  # a copy may well arrive before its original
    async with storage(url) as db:
        for file in files:
            await add(db, *file)
        misses = await report(db, parts, json.loads((footage / "truth.json").read_text()))
    return misses + await screenshots.report(url, parts, CACHE, frames=frames)


async def measure_lookalikes(url: str, parts: dict[str, list[Path]]) -> None:
    """Each kind of pair is a collection, of which an export should leave out nothing."""
    marked = """
        SELECT count(copy_group) - count(DISTINCT copy_group) FROM frame_copies
          JOIN collection_extractions USING (extraction_id) WHERE collection = %(name)s"""
    stills = """
        SELECT count(*) FROM frames
          JOIN collection_extractions USING (extraction_id) WHERE collection = %(name)s"""
    rig.heading("Look-alikes", "Clips", "Footage", "What differs", "Marked", "Left out")
    async with storage(url) as db:
        for part, clips in parts.items():
            names = {}
            for clip in clips:
                for kind, edit, *files in lookalikes.pairs(clip, CACHE):
                    name = names[kind, edit] = f"{part} {kind} {edit}"
                    for file in files:
                        await add(db, clip, file.stem, file, name)
            for (kind, edit), name in sorted(names.items()):
                lost = await db.value(stills, name=name) - len(await exported(db, name))
                rig.row(part, kind, edit, str(await db.value(marked, name=name)), str(lost))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--part", choices=PARTS, help="only these clips")
    parser.add_argument("--frames", type=int, default=0, help="made-up frames for `similar`")
    parser.add_argument("--lookalikes", action="store_true", help="different pictures instead")
    arguments = parser.parse_args()
    if not (folder := os.environ.get("FOOTAGE_DIR")):
        raise SystemExit("Set FOOTAGE_DIR to a folder with edited/, single/ and truth.json.")
    footage = Path(folder).absolute()
    clips = clips_in(footage)
    parts = {part: clips[n::2] for n, part in enumerate(PARTS) if arguments.part in (None, part)}
    cv2.setNumThreads(1)
    with rig.scratch(), rig.empty_data_dir(), open_services(Settings()) as services:
        url = services.database_url
        if arguments.lookalikes:
            asyncio.run(measure_lookalikes(url, parts))
        else:
            rig.fail_on(asyncio.run(measure(url, footage, parts, arguments.frames)))


if __name__ == "__main__":
    main()
