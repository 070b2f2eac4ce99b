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
from usage import Command, measure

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
    def calm(self) -> list[Path]:
        return sorted(self.footage.glob("calm/*"))

    @cached_property
    def results(self) -> list[tools.Result]:
        return tools.framecrawl_results(self.clips, self.out)


def report_cpu(bench: Bench) -> None:
    inputs = {
        "Calm clips": bench.calm,
        "3 minutes of 720p30 slides with a speaker": [videos.slides_video(bench.footage)],
        "3 minutes of edited 720p30": [videos.cost_video(bench.footage)],
    }
    for title, files in inputs.items():
        _compare_cpu(bench, title, files)


def report_codecs(bench: Bench) -> None:
    for codec in ("VP9", "AV1"):
        video = videos.slides_video(bench.footage, codec)
        commands = {
            "framecrawl": [tools.framecrawl([video], bench.out)],
            "bare decode": [tools.bare_decode(video)],
        }
        _report_cpu(f"The slides in {codec}", commands, bench.runs)


def _compare_cpu(bench: Bench, title: str, files: list[Path]) -> None:
    commands = {"framecrawl": [tools.framecrawl(files, bench.out)]}
    if bench.with_peers:  # each takes one file at a time
        saving = ("save-images", "-n", "1")
        commands["PySceneDetect"] = [tools.scenedetect(f, bench.out, *saving) for f in files]
        commands["ffmpeg"] = [tools.ffmpeg(file, bench.out) for file in files]
    _report_cpu(title, commands, bench.runs)


def _report_cpu(title: str, commands: dict[str, list[Command]], runs: int) -> None:
    # Taking turns spreads any change in the machine's load over all of them.
    rounds = [
        {name: sum(measure(command).cpu_s for command in own) for name, own in commands.items()}
        for _ in range(runs)
    ]
    cpu_s = {name: median(times[name] for times in rounds) for name in commands}
    _heading(title, "CPU s", "Times framecrawl")
    for name, used_s in cpu_s.items():
        _row(name, f"{used_s:.1f}", f"{used_s / cpu_s['framecrawl']:.2f}")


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
    _compare_scores(bench, "Accuracy", "score.py", bench.clips, bench.results)


def report_moments(bench: Bench) -> None:
    ours = tools.framecrawl_results(bench.calm, bench.out)
    _compare_scores(bench, "Moments", "score_moments.py", bench.calm, ours)


def _compare_scores(
    bench: Bench, title: str, scorer: str, clips: list[Path], ours: list[tools.Result]
) -> None:
    results = {"framecrawl": ours}
    if bench.with_peers:
        results["PySceneDetect"] = [tools.scenedetect_result(clip, bench.out) for clip in clips]
        results["ffmpeg"] = [tools.ffmpeg_result(clip, bench.out) for clip in clips]
    scores = {name: _score(bench.footage / scorer, found) for name, found in results.items()}
    _heading(title, *scores)
    for figure in scores["framecrawl"]:
        _row(figure, *(str(score[figure]) for score in scores.values()))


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
    "codecs": report_codecs,
    "prints": report_prints,
    "memory": report_memory,
    "accuracy": report_accuracy,
    "moments": report_moments,
    "sharpness": report_sharpness,
}


def _score(scorer: Path, results: list[tools.Result]) -> dict[str, float | str]:
    lines = "\n".join(map(json.dumps, results))
    output = subprocess.check_output([sys.executable, scorer], input=lines, text=True)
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
        parser.error("set FOOTAGE_DIR to the folder that holds the clips and their scorers")
    with tempfile.TemporaryDirectory() as out:
        footage = Path(os.environ["FOOTAGE_DIR"])
        bench = Bench(footage, Path(out), not args.no_peers, max(1, args.runs), args.sheet)
        for name in args.sections or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
