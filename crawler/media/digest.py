"""A set number of stills that stand for a whole video."""

from collections import defaultdict
from pathlib import Path

from crawler.media.assessing.assess import Assessor
from crawler.media.keyframes.extract import extract
from crawler.media.video.excerpts import read_timeline
from crawler.models.keyframes import Extraction, KeyframeOptions, Still

_CANDIDATES_EACH = 4
_SHORTEST_STEP_S = 0.01
# Where most of a video's time goes to cards, they are what it shows.
_MOSTLY = 0.6


def digest_stills(file: Path, out_dir: Path, count: int, max_side: int | None) -> Extraction:
    """Write `count` stills, or one of each frame where the video has fewer."""
    step_s = read_timeline(file).duration_s / (_CANDIDATES_EACH * count)
    while True:
        options = KeyframeOptions(every_s=max(step_s, _SHORTEST_STEP_S), max_side=max_side)
        found = extract(file, out_dir, options)
        is_enough = len(found.keyframes) >= count or step_s <= _SHORTEST_STEP_S
        kept = (
            _spread(_usable(found.keyframes, count), count, found.duration_s) if is_enough else []
        )
        for still in found.keyframes:
            if still not in kept:
                Path(still.path).unlink()
        if is_enough:
            for number, still in enumerate(kept):
                name = f"{number + 1:03}_{still.time_s:09.3f}s.jpg"
                still.path = str(Path(still.path).rename(out_dir / name))
            return found.model_copy(update={"keyframes": kept})
        step_s /= 8  # most of its frames come in a burst


def _usable(stills: list[Still], count: int) -> list[Still]:
    """The best kind of still, with as many of the next kinds as it takes to have enough."""
    assessor = Assessor()
    read = [s for s in stills if assessor.add(Path(s.path).read_bytes(), s.content_box)]
    flaws = list(zip(read, assessor.flaws(), strict=True))
    not_blank = [still for still, flaw in flaws if flaw != "blank"]
    pictures = [still for still, flaw in flaws if flaw is None]
    if len(pictures) < (1 - _MOSTLY) * len(not_blank):
        pictures = not_blank
    pool: list[Still] = []
    for kind in (pictures, not_blank, stills):
        rest = [still for still in kind if still not in pool]
        if len(pool) + len(rest) >= count:
            return _filled(pool, rest, count) if pool else rest
        pool += rest
    return pool


def _spread(stills: list[Still], count: int, duration_s: float) -> list[Still]:
    """The best of each equal share of the video; a share with none gives way to the others."""
    share_s, shares = duration_s / count, defaultdict(list)
    sharpest: defaultdict[int, float] = defaultdict(lambda: 0.01)
    for still in stills:
        shares[min(int(still.time_s / share_s), count - 1)].append(still)
        sharpest[still.shot] = max(sharpest[still.shot], still.sharpness)
    chosen: list[Still] = []

    def worth(still: Still) -> float:
        off_centre = abs(still.time_s / share_s % 1 - 0.5)
        is_repeat = any(still.shot == other.shot for other in chosen)
        return still.sharpness / sharpest[still.shot] - 0.5 * off_centre - 0.5 * is_repeat

    for share in sorted(shares):
        chosen.append(max(shares[share], key=worth))
    rest = [still for still in stills if still not in chosen]
    return sorted(_filled(chosen, rest, count), key=lambda still: still.time_s)


def _filled(chosen: list[Still], rest: list[Still], count: int) -> list[Still]:
    """Add, one by one, the still that is furthest from all that are chosen."""
    chosen, rest = list(chosen), list(rest)
    while rest and len(chosen) < count:
        rest.sort(key=lambda still: min(abs(still.time_s - other.time_s) for other in chosen))
        chosen.append(rest.pop())
    return chosen
