"""Benchmarks are run by hand, so nothing else notices when a rename breaks one."""

import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).parents[1] / "scripts" / "bench"
RUN_BY_ANOTHER_PYTHON = {"torch_peer"}


def test_every_benchmark_imports():
    names = sorted({script.stem for script in BENCH.glob("*.py")} - RUN_BY_ANOTHER_PYTHON)
    subprocess.run([sys.executable, "-c", f"import {', '.join(names)}"], cwd=BENCH, check=True)
