"""A worker's side of the extractor, which runs in a child process on one thread."""

from pathlib import Path

from crawler.media.pool import media_pool
from crawler.models.keyframes import Extraction, KeyframeOptions
from crawler.models.speech import Subtitles


class Extractor:
    def __init__(self, *, timeout_s: float) -> None:
        self.pool = media_pool()
        self._timeout_s = timeout_s

    async def extract(
        self,
        file: Path,
        out_dir: Path,
        options: KeyframeOptions,
        *,
        prints_file: Path | None = None,
    ) -> Extraction:
        """Write the stills of `file` into `out_dir` and validate them; write its prints too."""
        order = {
            "file": str(file),
            "out_dir": str(out_dir),
            "options": options.model_dump(),
            "prints_file": prints_file and str(prints_file),
        }
        return Extraction(**await self.pool.call("extract", order, timeout_s=self._timeout_s))

    async def subtitles(self, file: Path, own_path: str | None, wanted: list[str]) -> Subtitles:
        """Read the tracks in `file`, and the sidecars of the user's own copy."""
        order = {"file": str(file), "own_path": own_path, "wanted": wanted}
        return Subtitles(**await self.pool.call("subtitles", order, timeout_s=self._timeout_s))

    async def recognizes(
        self, file: Path, stills: list[tuple[float, str]], duration_s: float
    ) -> bool:
        """Whether `file` is the video of that length which gave these files at these times."""
        order = {"file": str(file), "stills": stills, "duration_s": duration_s}
        return bool(await self.pool.call("recognize", order, timeout_s=self._timeout_s))
