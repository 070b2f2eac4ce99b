"""Measures `framecrawl keyframes` beside PySceneDetect and ffmpeg.

    FOOTAGE_DIR=... .venv/bin/python scripts/bench/keyframes.py [SECTION...]

Needs Linux, and `ffmpeg` and `uv` on PATH. The first run builds its videos in the user's cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import geometric_mean, median

import print_cost
import sharpness
import tools
import videos
from bytecode import compile_checkout
from usage import measure

# Ratios of sharpness closer to 1 than this cannot be seen.
VISIBLE_RATIO = 1.05
# Otherwise a few blank middle frames would flatter the mean.
LARGEST_RATIO = 2


@dataclass
class Bench:
    footage: Path
    out: Path
    with_peers: bool
    runs: int
    sheet: Path | None

    @cached_property
    def clips(self) -> list[Path]:
        return sorted([*self.footage.glob("edited/*"), *self.footage.glob("single/*")])

    @cached_property
    def results(self) -> list[tools.Result]:
        return tools.framecrawl_results(self.clips, self.out)


def report_cpu(bench: Bench) -> None:
    video = videos.cost_video(bench.footage)
    commands = {
        "framecrawl": tools.framecrawl([video], bench.out),
        "bare decode": tools.bare_decode(video),
    }
    if bench.with_peers:
        commands["PySceneDetect"] = tools.scenedetect(video, bench.out, "save-images", "-n", "1")
        commands["ffmpeg"] = tools.ffmpeg(video, bench.out)
    # Taking turns spreads any change in the machine's load over all of them.
    rounds = [{n: measure(c).cpu_s for n, c in commands.items()} for _ in range(bench.runs)]
    cpu_s = {name: median(times[name] for times in rounds) for name in commands}
    _heading("3 minutes of 720p30", "CPU s", "Times a bare decode", "Times framecrawl")
    for name, used_s in cpu_s.items():
        ratios = (f"{used_s / cpu_s[base]:.2f}" for base in ("bare decode", "framecrawl"))
        _row(name, f"{used_s:.1f}", *ratios)


def report_prints(bench: Bench) -> None:
    share = print_cost.added_share(videos.cost_video(bench.footage), bench.out)
    _heading("3 minutes of 720p30", "Added CPU")
    _row("Taking prints, as jobs do", f"{share:.1%}")


def report_memory(bench: Bench) -> None:
    short, long = videos.memory_videos(bench.footage)
    _heading("Peak memory at 1080p", "Largest process, MB", "All processes, MB")
    for name, video in (("40 s", short), ("Ten times as long", long)):
        usage = measure(tools.framecrawl([video], bench.out))
        _row(name, f"{usage.largest_mb:.0f}", f"{usage.tree_mb:.0f}")


def report_accuracy(bench: Bench) -> None:
    results = {"framecrawl": bench.results}
    if bench.with_peers:
        results["PySceneDetect"] = [tools.scenedetect_result(c, bench.out) for c in bench.clips]
        results["ffmpeg"] = [tools.ffmpeg_result(clip, bench.out) for clip in bench.clips]
    scores = {name: _score(bench.footage, found) for name, found in results.items()}
    _heading("Accuracy", *scores)
    for figure in scores["framecrawl"]:
        _row(figure, *(f"{score[figure]:.3f}" for score in scores.values()))


def report_sharpness(bench: Bench) -> None:
    pairs = [pair for result in bench.results for pair in sharpness.pairs(result)]
    ratios = [pair.ratio for pair in pairs]
    _heading("Sharpness over the middle frame's", f"{len(ratios)} stills")
    capped = [min(ratio, LARGEST_RATIO) for ratio in ratios]
    _row(f"Geometric mean, each ratio at most {LARGEST_RATIO}", f"{geometric_mean(capped):.2f}")
    _row("Median", f"{median(ratios):.2f}")
    _row("Over 5% sharper", f"{sum(r > VISIBLE_RATIO for r in ratios) / len(ratios):.0%}")
    _row("Over 5% softer", f"{sum(r < 1 / VISIBLE_RATIO for r in ratios) / len(ratios):.0%}")
    if bench.sheet:
        sharpness.draw_sheet(pairs, bench.sheet)


SECTIONS = {
    "cpu": report_cpu,
    "prints": report_prints,
    "memory": report_memory,
    "accuracy": report_accuracy,
    "sharpness": report_sharpness,
}


def _score(footage: Path, results: list[tools.Result]) -> dict[str, float]:
    lines = "\n".join(map(json.dumps, results))
    output = subprocess.check_output([sys.executable, footage / "score.py"], input=lines, text=True)
    return dict(json.loads(output))


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--no-peers", action="store_true", help="skip PySceneDetect and ffmpeg")
    parser.add_argument("--runs", type=int, default=1, help="report the median CPU of this many")
    parser.add_argument("--sheet", type=Path, help="draw picks beside middle frames in this image")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    compile_checkout()
    if not os.environ.get("FOOTAGE_DIR"):
        parser.error("set FOOTAGE_DIR to the folder that holds edited/, single/ and score.py")
    with tempfile.TemporaryDirectory() as out:
        footage = Path(os.environ["FOOTAGE_DIR"])
        bench = Bench(footage, Path(out), not args.no_peers, max(1, args.runs), args.sheet)
        for name in args.sections or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
