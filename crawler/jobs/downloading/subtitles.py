"""Gets a video's subtitles in a child of their own, so that no fault of theirs costs the video."""

import asyncio
from functools import partial
from pathlib import Path

from crawler.db.catalog.videos import HeldVideo
from crawler.errors import NotNowError, PermanentError, ThrottledError, TransientError
from crawler.jobs.downloading.download import DownloadTry
from crawler.models.candidates import Candidate, Download
from crawler.models.speech import NOTE, Offer, Subtitles
from crawler.util.concurrency import in_stoppable_thread


async def subtitles_for_download(
    attempt: DownloadTry, download: Download, wanted: list[str]
) -> Subtitles | None:
    if not wanted:
        return None
    try:
        return await _fetch(attempt, download.video, download.offers, download.file, wanted)
    except (NotNowError, PermanentError, TransientError) as error:  # waiting would lose the file
        return failed(error)


async def subtitles_for_held(
    attempt: DownloadTry, held: HeldVideo, video: Candidate, wanted: list[str]
) -> Subtitles:
    store, file = attempt.job.resources.storage.videos, None
    if video.direct and held.path and any(await asyncio.to_thread(store.existing, [held.path])):
        file = await in_stoppable_thread(partial(store.fetch, held.path, attempt.folder))
    try:
        return await _fetch(attempt, video, None, file, held.lacks_subtitles(wanted))
    except ThrottledError:
        raise  # of the video's page, and no track: the site does want a pause
    except (PermanentError, TransientError) as error:
        return failed(error)


def failed(error: Exception) -> Subtitles:
    cause = error.stored_message if isinstance(error, PermanentError | TransientError) else error
    return Subtitles(notes=[f"{NOTE}none were read; ask for them again later. {cause}"])


async def _fetch(
    attempt: DownloadTry,
    video: Candidate,
    offers: list[Offer] | None,
    file: Path | None,
    wanted: list[str],
) -> Subtitles:
    visit = attempt.visit
    return await attempt.permit.subtitles(
        attempt.platform, video, wanted, offers, file, take_turn=visit.take_turn, robots=visit
    )
