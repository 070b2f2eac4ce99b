"""Scores `--clean` on real clips against model-labelled stills.

    FOOTAGE_DIR=… .venv/bin/python scripts/bench/choosing.py [--index] [--errors]

`choosing_labels.json` gives the times of each clip's stills as `good`, as a flaw, or as one
`look` of which a dataset wants a single still. A still takes the nearest label in its shot. One
that finds none is rejected, so that it is neither scored nor stands in for a labelled one.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path

import rig

from crawler import Client, Frame, Settings

LABELS = json.loads(Path(__file__).with_name("choosing_labels.json").read_text())
KEPT_ASIDE = sorted(LABELS)[2::3]
FLAWS = ("blank", "title_card", "blurred")
FLOOR = 0.10
FARTHEST_S = 1.0


def labels_of(clip: str, stills: list[Frame]) -> dict[str, str]:
    """By frame id. Two stills have one label only if they are look-alikes, or have one flaw."""
    pairs = sorted(
        (abs(still.time_s - time_s), still.frame_id, time_s, label)
        for label, times_s in LABELS[clip].items()
        for time_s in times_s
        for still in stills
        if still.shot_start_s - 0.01 <= time_s < still.shot_end_s
    )
    labels, taken = {}, set()
    for apart_s, frame_id, time_s, label in pairs:
        if apart_s <= FARTHEST_S and frame_id not in labels and time_s not in taken:
            labels[frame_id] = f"good at {time_s}" if label == "good" else label
            taken.add(time_s)
    return labels


def score(client: Client, clip: str, job_id: str, *, errors: bool) -> Counter[str]:
    stills = client.frames(job_id=job_id, rejected="show", limit=None).frames
    labels = labels_of(clip, stills)
    if unlabelled := [still.frame_id for still in stills if still.frame_id not in labels]:
        client.reject(*unlabelled)
    kept = [labels[s.frame_id] for s in client.frames(job_id=job_id, clean=True, limit=None).frames]
    good = set(labels.values()) - set(FLAWS)
    lost, discards = good - set(kept), Counter(kept) - Counter(good)
    if errors and (lost or discards):
        print(f"{clip}: lost {sorted(lost)}, kept too many of {dict(discards)}", file=sys.stderr)
    sizes = {"stills": len(labels), "unlabelled": len(unlabelled), "good": len(good)}
    return Counter(sizes, kept=len(kept), lost=len(lost), discards=discards.total())


def report(client: Client, jobs: dict[str, str], how: str, *, errors: bool) -> list[str]:
    """Return the floors that are missed."""
    misses = []
    for name, clips in ("Tuning", sorted(jobs.keys() - KEPT_ASIDE)), ("Kept aside", KEPT_ASIDE):
        n = sum((score(client, clip, jobs[clip], errors=errors) for clip in clips), Counter())
        shares = [(n["stills"] - n["good"], n["stills"]), (n["discards"], n["kept"])]
        shares.append((n["lost"], n["good"]))
        cells = [f"{part / whole:.1%} ({part} of {whole})" for part, whole in shares]
        rig.row(name, how, *cells, str(n["unlabelled"]))
        if any(part > FLOOR * whole for part, whole in shares[1:]):
            misses.append(f"{name}, {how.lower()} the index: over the floor of {FLOOR:.0%}.")
        if n["unlabelled"] > n["stills"] / 2:
            misses.append(f"{name}: the extractor picks other stills now; label them again.")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--index", action="store_true", help="then index, and score again")
    parser.add_argument("--errors", action="store_true", help="list them for each clip")
    options = parser.parse_args()
    if not os.environ.get("FOOTAGE_DIR"):
        raise SystemExit("Set FOOTAGE_DIR to the folder that holds edited/.")
    footage, models = Path(os.environ["FOOTAGE_DIR"]).resolve() / "edited", Settings().model_dir
    up = ["up", "--extract-workers", "1", "--index-workers", "1", "--port", "0"]
    with rig.scratch():
        os.environ["MODEL_DIR"] = str(models)
        with rig.running(*up, workers=4) as (client, _):
            jobs = {clip: client.extract(footage / clip)[0].job_id for clip in LABELS}
            for job_id in jobs.values():
                client.wait(job_id)
            columns = "Discards before", "Discards after", "Good stills lost", "Unlabelled"
            rig.heading("--clean", "Clips", "Index", *columns)
            misses = report(client, jobs, "Without", errors=options.errors)
            if options.index:
                for job in client.index():
                    client.wait(job.job_id)
                misses += report(client, jobs, "With", errors=options.errors)
    rig.fail_on(misses)


if __name__ == "__main__":
    main()
