"""Measures `similar` with screenshots of random moments, among made-up frames if asked."""

import random
import time
from pathlib import Path

import altered
import av
import cv2
import numpy as np
import psycopg
import rig

from crawler import AsyncClient, Settings
from crawler.errors import InvalidInputError
from crawler.media.keyframes.output.render import render
from crawler.media.video.geometry import display_geometry

SLOWEST_MS = 200
STILLS_PER_VIDEO = 50
# This share of the made-up prints lies within a few bits of a real one, as re-uploads do.
NEAR_COPIES = 0.05
CHUNK = 200_000
_ROW = np.dtype(
    [
        ("columns", ">i2"),
        *[("n1", ">i4"), ("extraction", ">i8"), ("n2", ">i4"), ("position", ">i4")],
        *[("n3", ">i4"), ("time_s", ">f4"), ("n4", ">i4"), ("hash", ">i8")],
        *[("n5", ">i4"), ("picture", "u1", 256)],
    ]
)
_LIBRARY = """
INSERT INTO videos (platform, video_id) SELECT 'made-up', n FROM generate_series(1, {videos}) n;
INSERT INTO extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s,
                         partial, keyframe_count, size_bytes) OVERRIDING SYSTEM VALUE
SELECT 1000000 + video_id::integer, id, '', '{{}}', '', video_id, {stills}, false, {stills}, 0
  FROM videos WHERE platform = 'made-up';
INSERT INTO shots SELECT id, 0, 0, duration_s FROM extractions WHERE id > 1000000;
INSERT INTO frames (extraction_id, position, shot, path, time_s, width, height, sharpness,
                    brightness, text_card, content_box, phash)
SELECT id, n, 0, '', n, 0, 0, 0, 0, 0, '{{}}', ''
  FROM extractions, generate_series(0, {stills} - 1) n WHERE id > 1000000
"""


def skewed_hashes(real: np.ndarray, count: int, chance: np.random.Generator) -> np.ndarray:
    """Hashes whose bits are as biased and as correlated as real ones, with crowds around those."""
    signs = (real[:, None] >> np.arange(63) & 1) * 2.0 - 1
    # The signs of normal variables with this covariance have the correlation that was seen.
    values, vectors = np.linalg.eigh(np.sin(np.pi / 2 * np.corrcoef(signs.T)))
    mixer = (vectors * np.sqrt(values.clip(0))).T.astype(np.float32)
    normal = chance.standard_normal((count, 63), np.float32) @ mixer
    bits = normal + signs.mean(axis=0) * np.sqrt(np.pi / 2) > 0
    drawn = bits @ (1 << np.arange(63))
    crowd = np.flatnonzero(chance.random(count) < NEAR_COPIES)
    flips = np.bitwise_or.reduce(1 << chance.integers(0, 63, (len(crowd), 6)), axis=1)
    drawn[crowd] = real[(chance.random(len(crowd)) ** 3 * len(real)).astype(int)] ^ flips
    return drawn


def pad(url: str, frames: int) -> None:
    """Add frames, with as many prints to each as the real ones have."""
    chance = np.random.default_rng(0)
    with psycopg.connect(url, autocommit=True) as db:
        real = np.array(db.execute("SELECT hash FROM fingerprints WHERE hash >= 0").fetchall())
        real = chance.permutation(real.ravel())
        per_still = len(real) / db.execute("SELECT count(*) FROM frames").fetchone()[0]
        videos, per_video = frames // STILLS_PER_VIDEO, round(per_still * STILLS_PER_VIDEO)
        indexes = db.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexname LIKE 'prints_by_%'"
        ).fetchall()
        # Loading is several times quicker without the log, the indexes and the foreign keys.
        db.execute("SET session_replication_role = replica; SET maintenance_work_mem = '1GB'")
        db.execute("ALTER TABLE fingerprints SET UNLOGGED")
        db.execute("; ".join(f"DROP INDEX {name}" for name, _ in indexes))
        db.execute(_LIBRARY.format(videos=videos, stills=STILLS_PER_VIDEO))
        with db.cursor().copy("COPY fingerprints FROM STDIN (FORMAT binary)") as copy:
            copy.write(b"PGCOPY\n\xff\r\n\0" + bytes(8))
            rows = np.zeros(CHUNK, _ROW)
            rows[["columns", "n1", "n2", "n3", "n4", "n5"]] = (5, 8, 4, 4, 8, 256)
            rows["picture"] = chance.integers(0, 256, (CHUNK, 256), np.uint8)
            for start in range(0, videos * per_video, CHUNK):
                video, rows["position"] = divmod(np.arange(start, start + CHUNK), per_video)
                rows["extraction"] = 1_000_001 + video
                rows["hash"] = skewed_hashes(real, CHUNK, chance)
                copy.write(rows[video < videos].tobytes())
            copy.write(b"\xff\xff")
        for _, definition in indexes:
            db.execute(definition)
        db.execute("VACUUM ANALYZE")
        size = db.execute("SELECT pg_total_relation_size('fingerprints')").fetchone()[0]
    print(f"\nAdded {frames:,} frames and {videos * per_video:,} prints: {size / 1e9:.1f} GB.")


def screenshots(file: Path, count: int) -> list[tuple[float, bytes]]:
    """JPEGs of moments from anywhere in a video, with their times."""
    with av.open(file) as source:
        stream = source.streams.video[0]
        wanted = random.Random(file.parent.name).sample(range(stream.frames), count)
        return [
            (frame.time, cv2.imencode(".jpg", render(frame, display_geometry(stream, frame)))[1])
            for number, frame in enumerate(source.decode(stream))
            if number in wanted
        ]


async def report(url: str, parts: dict[str, list[Path]], cache: Path, *, frames: int) -> list[str]:
    if frames:
        pad(url, frames)
    print()
    rig.heading(
        "Screenshots", "Clips", "Of", "Original found", "Within 1 s", "Other clips", "Median", "p95"
    )
    misses = []
    async with AsyncClient(Settings(database_url=url)) as client:
        await client.migrate()
        for part, clips in parts.items():
            for version in ("watermarked", "combined"):
                found = timely = strangers = 0
                took_ms = []
                for clip in clips:
                    for time_s, jpeg in screenshots(altered.versions(clip, cache)[version], 3):
                        started = time.perf_counter()
                        try:
                            matches = (await client.similar(jpeg.tobytes())).matches
                        except InvalidInputError:  # too plain, which counts as not found
                            matches = []
                        took_ms.append((time.perf_counter() - started) * 1000)
                        strangers += sum(match.video_id != clip.name for match in matches)
                        for match in matches:
                            if (match.platform, match.video_id) == (altered.ORIGINAL, clip.name):
                                found += 1
                                timely += abs(match.time_s - time_s) <= 1
                median, p95 = np.percentile(took_ms, [50, 95])
                rig.row(
                    part,
                    version,
                    f"{found / len(took_ms):.2f} of {len(took_ms)}",
                    f"{timely / len(took_ms):.2f}",
                    str(strangers),
                    f"{median:.0f} ms",
                    f"{p95:.0f} ms",
                )
                if p95 > SLOWEST_MS:
                    misses.append(f"`similar` is too slow for the {part} clips, {version}.")
    return misses
