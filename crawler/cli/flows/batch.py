"""Runs the extractor over many files, reporting each in the order given.

Results stay plain JSON here: this process loads neither pydantic nor a decoder.
"""

import asyncio
import json
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from crawler.errors import FramecrawlError, InvalidInputError, PermanentError
from crawler.media.keyframes.output.folders import Folders, drafting_in, folder_name
from crawler.media.pool import media_pool
from crawler.storage.folders import expand_folders, make_folder
from crawler.util.concurrency import task_group, usable_cores
from crawler.util.processes.link import explained
from crawler.util.processes.pool import ProcessPool
from crawler.util.text import plural, printable

Result = dict[str, Any]


def extract_files(
    paths: list[Path], out: Path, options: dict[str, Any], *, timeout_s: float, as_json: bool
) -> int:
    """Return the exit code."""
    files = expand_folders(paths)
    with closing(media_pool()) as pool:
        batch = _Batch(pool, options, timeout_s, as_json)
        asyncio.run(batch.run(files, out))
    if batch.stills and not as_json:
        print(f"{plural(batch.stills, 'still')} in {printable(str(out.resolve()))}")
    if len(batch.error_types) < len(files):
        return 3 if batch.error_types else 0
    return 2 if set(batch.error_types) == {"file_not_found"} else 1


class _Batch:
    def __init__(
        self, pool: ProcessPool, options: dict[str, Any], timeout_s: float, as_json: bool
    ) -> None:
        self._pool, self._options, self._timeout_s = pool, options, timeout_s
        self._as_json = as_json
        self._cores = asyncio.Semaphore(usable_cores())
        self._here = Path.cwd()
        self.stills = 0
        self.error_types: list[str] = []

    async def run(self, files: list[Path], out: Path) -> None:
        if self._options:
            try:
                await self._pool.call("check_options", self._options, timeout_s=60)
            except PermanentError as error:
                raise InvalidInputError(str(error)) from None
        out = make_folder(out, setting="--out")
        with ExitStack() as stack:
            try:
                drafts = stack.enter_context(drafting_in(out))
            except OSError as error:
                raise InvalidInputError(
                    f"Cannot use the folder {out} ({error.strerror}); choose another --out."
                ) from None
            await self._run_all(files, drafts, Folders(out))

    async def _run_all(self, files: list[Path], drafts: Path, folders: Folders) -> None:
        async def one(file: Path, draft: Path, namesake: asyncio.Task[Result] | None) -> Result:
            try:
                result = await self._extract(file, draft)
                if namesake:  # files of one name take their folders in the order given
                    await asyncio.wait([namesake])
                return folders.publish(draft, result)
            except (FramecrawlError, OSError) as cause:
                shutil.rmtree(draft, ignore_errors=True)
                error = explained(cause)
                reason = {"error_type": error.error_type, "message": str(error)}
                return {"file": str(file), "error": reason}
            finally:
                advance()

        with _progress_bar(len(files)) as advance:
            async with task_group() as group:
                tasks: deque[asyncio.Task[Result]] = deque()
                latest: dict[str, asyncio.Task[Result]] = {}
                for number, file in enumerate(files):
                    name = folder_name(file).casefold()
                    work = one(self._here / file, drafts / str(number), latest.get(name))
                    latest[name] = group.create_task(work)
                    tasks.append(latest[name])
                latest.clear()  # or every result would stay in memory
                for file in files:
                    self._report(file, await tasks.popleft())

    async def _extract(self, file: Path, draft: Path) -> Result:
        order = {"file": str(file), "out_dir": str(draft), "options": self._options}
        async with self._cores:
            return dict(await self._pool.call("draft", order, timeout_s=self._timeout_s))

    def _report(self, file: Path, result: Result) -> None:
        if self._as_json:
            print(json.dumps(result), flush=True)
        if error := result.get("error"):
            self.error_types.append(error["error_type"])
            subject = "" if file.name in error["message"] else f"{file}: "
            print(printable(subject + error["message"]), file=sys.stderr)
            return
        self.stills += len(result["keyframes"])
        if not self._as_json:
            shots, stills = len(result["shots"]), len(result["keyframes"])
            found = f"{plural(shots, 'shot')}, {plural(stills, 'still')}"
            remarks = [found, result["sheet"]]
            print(printable(f"{file}: {', '.join(filter(None, remarks))}"), flush=True)
            for note in result["notes"]:
                print(f"  {note}", flush=True)


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """Off a terminal, the line for each file is the progress."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(style="cyan"),
        progress.BarColumn(complete_style="cyan"),
        progress.TextColumn("{task.completed}/{task.total} videos"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, markup=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
