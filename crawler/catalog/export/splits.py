"""Reads the shares of a split."""

import math
import re
from itertools import accumulate

from crawler.errors import InvalidInputError
from crawler.util.text import one_line

SIDES = ("train", "validation", "test")
_UNNAMED = {2: ("train", "test"), 3: SIDES}
_SPELLINGS = {"val": "validation", "valid": "validation"}
_PART = re.compile(r"\s*(?:([a-z]+)\s*=\s*)?([0-9]*\.?[0-9]+)\s*%?\s*")


def parse_split(text: str) -> dict[str, float]:
    """Return where each side's range of draws begins, from 0 up."""
    parts = [_PART.fullmatch(part) for part in re.split("[,/:]", text.lower())]
    given = [(part[1], float(part[2])) for part in parts if part]
    names = [_SPELLINGS.get(name, name) for name, _ in given if name]
    shares = dict(zip(names or _UNNAMED.get(len(given), ()), (n for _, n in given), strict=False))
    total = sum(shares.values())
    adds_up = any(math.isclose(total, whole, rel_tol=0.011) for whole in (1, 100))
    if len(shares) != len(parts) or not shares.keys() <= set(SIDES) or not adds_up:
        raise InvalidInputError(
            f"Cannot read the split '{one_line(text, 80)}'; give shares that add up to 100 or 1, "
            "as in 80/20 (train, test), 80/10/10 (train, validation, test) or "
            "train=0.9,validation=0.1."
        )
    sides = [side for side in SIDES if shares.get(side)]
    starts = accumulate((shares[side] / total for side in sides[:-1]), initial=0.0)
    return {side: round(start, 9) for side, start in zip(sides, starts, strict=True)}
