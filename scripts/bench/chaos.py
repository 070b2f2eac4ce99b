"""Runs crawls and both streams under random faults, and checks that nothing was lost or repeated.

    .venv/bin/python scripts/bench/chaos.py [--videos N] [--faults N] [SEED]...

Needs Linux and the environment that `scripts/test` builds. A run that fails keeps its folder.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.chaos.run import Chaos
from tests.support.tools import prepared_models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=range(1, 11))
    parser.add_argument("--videos", type=int, default=200)
    parser.add_argument("--faults", type=int, default=50)
    options = parser.parse_args()
    print("| Seed | Videos | Faults | Attempts interrupted | Needed `retry` | Seconds | Broken |")
    print("|---|---|---|---|---|---|---|", flush=True)
    failed, models = False, prepared_models()
    for seed in options.seeds:
        folder, began = Path(tempfile.mkdtemp(prefix="framecrawl-chaos-")), time.monotonic()
        got = Chaos(folder, seed, models).run(videos=options.videos, faults=options.faults)
        cells = (seed, got.videos, got.faults.total(), got.interrupted, got.retried)
        row = [*cells, round(time.monotonic() - began), len(got.broken)]
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if got.broken:
            failed = True
            print(*got.broken[:20], f"See {folder}; {dict(got.faults)}", sep="\n", file=sys.stderr)
        else:
            shutil.rmtree(folder)
    sys.exit(failed)


if __name__ == "__main__":
    main()
