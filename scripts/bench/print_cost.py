"""How much CPU time an extraction spends on taking prints."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from crawler import KeyframeOptions
from crawler.media.keyframes.extract import extract
from crawler.media.keyframes.fingerprints.printer import Printer


def added_share(video: Path, out: Path) -> float:
    """Timed inside one run: two runs differ by more than the prints cost."""
    printing_s = 0.0

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            nonlocal printing_s
            started = time.thread_time()
            result = method(*arguments)
            printing_s += time.thread_time() - started
            return result

        return call

    started = time.process_time()
    with patch.multiple(Printer, add=timed(Printer.add), finish=timed(Printer.finish)):
        extract(video, out / "printed", KeyframeOptions(), prints_file=out / "prints")
    return printing_s / (time.process_time() - started - printing_s)
