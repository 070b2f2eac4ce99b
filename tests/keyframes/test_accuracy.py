"""Scores the extractor on labelled footage, which cannot be shipped: set FOOTAGE_DIR to run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from crawler import extract_keyframes

FOOTAGE = Path(os.environ["FOOTAGE_DIR"]) if os.environ.get("FOOTAGE_DIR") else None
EDITS_SCRIPT = Path(__file__).parents[2] / "scripts" / "bench" / "edits.py"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(FOOTAGE is None, reason="FOOTAGE_DIR is not set"),
]


def score(files, truth, out_dir, scorer="score.py"):
    lines = [extract_keyframes(file, out_dir / file.name).model_dump_json() for file in files]
    command = [sys.executable, FOOTAGE / scorer, "--truth", truth, "--per-clip"]
    return json.loads(subprocess.check_output(command, input="\n".join(lines), text=True))


def test_accuracy_holds_on_real_footage(tmp_path):
    files = [*FOOTAGE.glob("edited/*"), *FOOTAGE.glob("single/*")]

    figures = score(files, FOOTAGE / "truth.json", tmp_path)

    assert figures["f1"] >= 0.915
    assert figures["gradual_recall"] >= 0.85
    assert figures["shots_with_a_keyframe"] >= 0.97
    assert figures["keyframes_per_shot"] <= 1.5
    assert figures["keyframes_in_transitions"] <= 0.01


def test_the_moments_of_calm_footage_get_their_stills(tmp_path):
    figures = score(FOOTAGE.glob("calm/*"), FOOTAGE / "moments.json", tmp_path, "score_moments.py")

    assert figures["found"] >= 0.96
    assert int(figures["camera"].partition("/")[0]) >= 15
    assert figures["excess"] <= 0.02


def test_accuracy_holds_on_assembled_edits(tmp_path):
    edits = tmp_path / "edits"
    subprocess.run([sys.executable, EDITS_SCRIPT, edits, "--seed", "3"], check=True)

    figures = score(edits.glob("*.mp4"), edits / "truth.json", tmp_path)

    assert figures["f1"] >= 0.92
    assert figures["gradual_recall"] >= 0.85
