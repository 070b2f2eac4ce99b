"""Times a page of `frames` under each filter that chooses among stills, in a large library.

    .venv/bin/python scripts/bench/filters.py [--frames N]

The stills are made up and already assessed: a tenth have a flaw, half are in groups of five
look-alikes, and one in a thousand is rejected, tagged or about the phrase.
"""

import argparse
import time
from statistics import median

import history
import psycopg
import rig

from crawler import Client
from crawler.local.services import open_services
from crawler.settings import load_settings
from crawler.vision.models import WORDS

MOST_MS = 300
CASES = [
    {},
    {"rejected": "only"},
    {"tags": ["rare"]},
    {"clean": True},
    {"clean": True, "collection": "all"},
    {"max_per_video": 3},
    {"clean": True, "max_per_video": 3},
    {"about": "rare"},
    {"about": "rare", "clean": True, "max_per_video": 3},
    {"tags": ["none"], "clean": True, "max_per_video": 3},
]
_ASSESSED = f"""
UPDATE extractions SET assessed_with = 0;
UPDATE frames SET flaw = CASE WHEN random() < 0.1 THEN 'blurred' END, standing = -position,
       look = CASE WHEN position % 10 < 5 THEN position / 10 END, rejected = random() < 0.001,
       tags = CASE WHEN random() < 0.001 THEN '{{rare}}' ELSE '{{}}' END::text[];
INSERT INTO collection_videos SELECT 'all', id FROM videos;
INSERT INTO still_vectors (extraction_id, model, positions, first, stills, vectors)
SELECT extraction_id, '{WORDS.name}', array_agg(position), min(position), count(*), ''
  FROM frames GROUP BY extraction_id, position / 16;
INSERT INTO phrases (phrase, batches)
SELECT 'rare', string_agg(int8send(id), '') FROM still_vectors;
INSERT INTO phrase_matches
SELECT id, extraction_id, position
  FROM phrases, (SELECT * FROM frames WHERE random() < 0.001) f
"""


def page_ms(client: Client, filters: dict[str, object]) -> float:
    started = time.perf_counter()
    client.frames(limit=60, **filters)
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--frames", type=rig.positive, default=1_000_000)
    frames, misses = parser.parse_args().frames, []
    with (
        rig.scratch(),
        rig.empty_data_dir(),
        open_services(load_settings()) as services,
        Client() as client,
    ):
        client.migrate()
        jobs = max(history.FEWEST_JOBS, frames // 100)
        history.fill(services.database_url, jobs=jobs, frames=frames)
        with psycopg.connect(services.database_url, autocommit=True) as connection:
            connection.execute(_ASSESSED)
            connection.execute("VACUUM ANALYZE")
        rig.heading(f"A page of 60 among {frames:,} stills", "Filters", "Median ms")
        for filters in CASES:
            took_ms = median(page_ms(client, filters) for _ in range(15))
            rig.row(", ".join(filters) or "none", f"{took_ms:.0f}")
            misses += [f"{filters} takes more than {MOST_MS} ms."] * (took_ms > MOST_MS)
    rig.fail_on(misses)


if __name__ == "__main__":
    main()
