"""The sides of a split: from shares, or from a list's own column."""

import asyncio
import math
import re
from itertools import accumulate

from crawler.catalog.export import balance
from crawler.db.catalog import export_sides, exports
from crawler.db.connection import Session, Sql
from crawler.errors import InvalidInputError
from crawler.util.text import one_line

SIDES = ("train", "validation", "test")
_UNNAMED = {2: ("train", "test"), 3: SIDES}
_SPELLINGS = {"training": "train", "testing": "test", "eval": "test"}
_SPELLINGS |= dict.fromkeys(["val", "valid", "validate", "dev"], "validation")
_PART = re.compile(r"\s*(?:([a-z]+)\s*=\s*)?([0-9]*\.?[0-9]+)\s*%?\s*")
_MOST_SPELLINGS = 200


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


async def draw_sides(sql: Session, bounds: list[float]) -> None:
    """For the videos that have none, once it is known how many stills each of them gives."""
    async with sql.transaction():
        await export_sides.take_stored(sql, bounds)  # another export may have drawn some by now
        families, loads = await export_sides.undrawn(sql), await export_sides.loads(sql)
        held, earlier = (
            tuple(loads.get(side + 1, {}).get(kind, 0) for side in range(len(bounds)))
            for kind in ("held", "earlier")
        )
        sizes = {family["name"]: family["stills"] for family in families}
        draws = await asyncio.to_thread(balance.draws, sizes, bounds, held, earlier)
        await export_sides.store(sql, {f["family"]: draws[f["name"]] for f in families}, bounds)


async def take_sides_from(sql: Sql, spelling: str) -> list[str]:
    """Return the sides that the column names, in the order of their numbers."""
    names = await exports.extra_names(sql)
    column = next((n for n in (spelling, spelling.strip().lower()) if n in names), None)
    if column is None:
        if None not in await exports.counts(sql):
            return []
        held = f"they have {one_line(', '.join(names), 200)}" if names else "they have none"
        raise InvalidInputError(f"No still has a list's column '{one_line(spelling, 80)}'; {held}.")
    named = {
        value: {_SPELLINGS.get(part, part) for part in value.strip().lower().split("; ")}
        for value in await exports.values_of(sql, column, limit=_MOST_SPELLINGS)
    }
    if odd := [value for value, parts in named.items() if not parts <= set(SIDES)]:
        raise InvalidInputError(
            f"The column '{column}' holds '{one_line(odd[0], 40)}', which is not train, validation "
            "or test; name another column, or give shares as --splits."
        )
    sides = [side for side in SIDES if {side} in named.values()]
    numbers = {
        v: sides.index(min(parts)) + 1 if len(parts) == 1 else None for v, parts in named.items()
    }
    await exports.take_sides(sql, column, numbers)
    return sides
