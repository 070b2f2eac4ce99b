"""The largest and longest video that is accepted."""

from pathlib import Path

from crawler.errors import PermanentError

MAX_PIXELS = 8192 * 4352  # 8K, with the padding that decoders add
MAX_DURATION_H = 12
MAX_DURATION_S = MAX_DURATION_H * 3600


def require_small_enough(file: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PermanentError(
            f"{file} is {width}x{height}, over the limit of 8K "
            f"({MAX_PIXELS // 10**6} megapixels); scale it down first.",
            error_type="video_too_large",
        )


def require_short_enough(file: Path, time_s: float) -> None:
    if time_s > MAX_DURATION_S:
        raise PermanentError(
            f"{file} runs for over the limit of {MAX_DURATION_H} hours; split it first.",
            error_type="video_too_long",
        )
