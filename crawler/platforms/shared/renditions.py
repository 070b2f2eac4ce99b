"""How near a rendition of a video is to the resolution that was asked for."""

import math


def shorter_side(width: object, height: object) -> int:
    """0 where no size is stated. A width alone is taken for that of a 16:9 picture."""
    across, down = (int(str(side)) if str(side).isdecimal() else 0 for side in (width, height))
    return min(across or down, down) if down else across * 9 // 16


def distance(side: int, resolution: int) -> tuple[float, int]:
    """Sorts by ratio, and then the smaller first. An unknown size is last: it is often sound."""
    return max(side, resolution) / min(side, resolution) if side and resolution else math.inf, side
