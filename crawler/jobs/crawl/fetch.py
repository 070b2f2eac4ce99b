"""Gets one candidate onto the disk, once, and records it together with its extract child."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Literal
from weakref import WeakValueDictionary

from crawler.db.catalog import blocks, cues, forgetting, pending_files, video_keys, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Transaction
from crawler.db.crawls import items, watches
from crawler.db.crawls.items import Item
from crawler.db.queue import leases
from crawler.db.queue.jobs import WakeUp
from crawler.errors import PermanentError, TransientError
from crawler.jobs.crawl.delivery import deliver
from crawler.jobs.crawl.filters import reason_to_skip
from crawler.jobs.downloading import identity
from crawler.jobs.downloading.download import (
    DownloadTry,
    download_unless,
    keep,
    may_be_larger,
    may_have_sound,
)
from crawler.jobs.downloading.subtitles import subtitles_for_download, subtitles_for_held
from crawler.jobs.running import announcing
from crawler.jobs.running.context import CrawlContext
from crawler.jobs.running.disk_space import waiting_for_storage
from crawler.jobs.running.recipes import intact_stills
from crawler.jobs.running.retries import retried
from crawler.models.candidates import LARGER_WITHHELD, NOTHING_LARGER, Candidate, Download
from crawler.models.speech import Subtitles
from crawler.platforms.base import Platform
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.logs.events import log


class _UnwantedError(Exception):
    """Its argument is the reason to skip the video."""


class Fetcher:
    """Obtains the items of one platform in one crawl."""

    def __init__(self, crawl: CrawlContext, platform: Platform) -> None:
        self._crawl = crawl
        self._platform = platform
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def obtain(self, item_id: int, *, filtered: bool) -> str | None:
        """Return None once the item is held, else why it is not."""
        # Several sources may ask for one item: the first does the work, the rest read its state.
        async with self._locks.setdefault(item_id, asyncio.Lock()):
            item = await items.get(self._crawl.db, item_id)
            if item.state == "done":
                await self.deliver_again(item_id)
                return None
            if item.state == "failed" or (item.state == "skipped" and filtered):
                return item.skip_reason or "failed"
            fetch = _Fetch(self._crawl, self._platform, item, filtered)
            try:
                await fetch.run()
            except _UnwantedError as unwanted:
                async with self._crawl.fenced() as tx:
                    await items.mark_skipped(tx, item.id, str(unwanted))
                return str(unwanted)
            except blocks.ForgottenError as error:
                async with self._crawl.fenced() as tx:
                    await forgetting.blank_item(tx, item.id)
                    if not filtered:  # it was asked for by name
                        await items.mark_failed(tx, item.id, error)
                return blocks.FORGOTTEN
            except (PermanentError, TransientError) as error:
                await self._record_failure(item, error)
                return "failed"
            return None

    async def deliver_again(self, item_id: int) -> None:
        """For a source that finds its video held by this crawl, and may have rows to add."""
        crawl = self._crawl
        if crawl.plan.has_rows:
            async with crawl.fenced() as tx:
                ref = (await items.get(tx, item_id)).video_ref
                children = await deliver(tx, crawl, item_id, ref) if ref else []
            await crawl.resources.wake(*children)
            crawl.on_video()

    async def _record_failure(self, item: Item, error: PermanentError | TransientError) -> None:
        async with self._crawl.fenced() as tx:
            await items.mark_failed(tx, item.id, error)
        log.warning(
            "download.failed",
            job_id=self._crawl.job_id,
            platform=self._platform.name,
            video_id=item.candidate.video_id,
            error_type=error.error_type,
            error=str(error),
        )
        self._crawl.resources.meter.count("download.failed", self._platform.name)


class _Fetch:
    def __init__(self, crawl: CrawlContext, platform: Platform, item: Item, filtered: bool) -> None:
        self._crawl, self._item, self._filtered = crawl, item, filtered
        self._name = platform.name
        self._video = item.candidate  # its id changes if the download is another video
        self._storage = crawl.resources.storage
        self._held: HeldVideo | None = None
        self._lacks: Literal["size", "sound", "subtitles"] | None = None
        """What keeps a video that is held from being enough."""
        self._takes_any_size = False
        self._subtitles: Subtitles | None = None

    async def run(self) -> None:
        crawl, name = self._crawl, self._name
        async with waiting_for_storage(crawl, name):
            await download_unless(
                self._reuse, crawl, name, self._video, self._attempt, in_turn=True
            )

    async def _reuse(self) -> bool:
        crawl, video = self._crawl, self._video
        if await blocks.is_blocked(crawl.db, self._name, video):
            raise blocks.ForgottenError
        self._held = held = await videos.find(crawl.db, self._name, video.video_id)
        if held and self._filtered and crawl.plan.criteria.new_only:
            raise _UnwantedError("already_held")
        self._lacks = None
        if not (held and await self._suffices(held)):
            return False
        self._require_wanted(video.completed_by(held.details))
        criteria = crawl.plan.criteria
        if criteria.audio and may_have_sound(held):
            self._lacks = "sound"
        elif not self._takes_any_size and may_be_larger(held, video, criteria.resolution):
            self._lacks = "size"
        elif self._subtitles is None and held.lacks_subtitles(criteria.subtitles):
            self._lacks = "subtitles"
        if self._lacks:
            return False
        async with crawl.fenced() as tx:
            await blocks.require_allowed(tx, self._name, video)
            if (video.description or video.keywords) and not held.details.description:
                await videos.describe(tx, held.ref, video)
            children = await self._record_held(tx, held.ref, is_new=False)
        await self._pass_on(children)
        return True

    async def _suffices(self, held: HeldVideo) -> bool:
        crawl = self._crawl
        if held.path:
            return bool(await asyncio.to_thread(self._storage.videos.existing, [held.path]))
        if crawl.plan.criteria.audio:
            return False  # it is the file that is wanted
        if crawl.lease.requested_type == "crawl" or crawl.plan.has_rows:
            return True  # a later extraction fetches it, should it need to
        return await intact_stills(crawl, held, crawl.plan.keyframes) is not None

    async def _attempt(self, attempt: DownloadTry) -> bool:
        languages = self._crawl.plan.criteria.subtitles
        if self._held and self._lacks == "subtitles":
            self._subtitles = await subtitles_for_held(attempt, self._held, self._video, languages)
            return await self._reuse()
        if await self._adopt(attempt):
            return True
        held = self._held if self._lacks == "size" and not self._video.direct else None
        try:
            download = await attempt.download(
                self._video,
                resolution=self._resolution,
                audio=self._audio,
                subtitles=bool(languages),
                larger_than=(held.side or held.resolution) if held else 0,
                approve=self._approve,
            )
        except PermanentError as error:
            if error.error_type == LARGER_WITHHELD:  # the next crawl asks again
                self._takes_any_size = True
                return await self._reuse()
            if error.error_type != NOTHING_LARGER:
                raise
            async with self._crawl.fenced() as tx:
                key = self._name, self._video.video_id
                await videos.update_origin(tx, *key, resolution=self._resolution)
            return await self._reuse()
        self._subtitles = await subtitles_for_download(attempt, download, languages)
        await self._keep(download, attempt.folder)
        return True

    @property
    def _resolution(self) -> int:
        """A video is never fetched again at a smaller size."""
        return max(self._crawl.plan.criteria.resolution, self._held.resolution if self._held else 0)

    @property
    def _audio(self) -> bool:
        return self._crawl.plan.criteria.audio or bool(self._held and self._held.keeps_sound)

    async def _adopt(self, attempt: DownloadTry) -> bool:
        """Take over a file whose row was never written, or is in another database."""
        crawl, storage, video = self._crawl, self._storage, self._video
        if self._lacks:
            return False
        if not (path := await asyncio.to_thread(storage.find_video, self._name, video.video_id)):
            return False
        async with crawl.fenced() as tx:  # or the reconciler might delete it meanwhile
            await pending_files.take_over(tx, "videos", path, crawl.job_id)
        try:
            file = await in_stoppable_thread(partial(storage.videos.fetch, path, attempt.folder))
            found = await retried(
                partial(attempt.permit.verify, file, video),
                tries=crawl.settings.download_tries,
                base_s=0,
                when=lambda error: error.error_type == "crashed",  # which says nothing of the file
            )
        except (PermanentError, TransientError, FileNotFoundError):
            return False
        if self._held and self._resolution > self._held.resolution:
            return False  # it may be the smaller file, which a prune has yet to delete
        if self._audio and not found.facts.has_sound:
            return False
        if (
            await identity.id_of_download(crawl, self._name, found, attempt.folder)
            != video.video_id
        ):
            return False
        languages = crawl.plan.criteria.subtitles
        self._subtitles = await subtitles_for_download(attempt, found, languages)
        await self._store(found, stored_at=path)
        return True

    async def _approve(self, video: Candidate) -> None:
        self._require_wanted(video)
        async with self._crawl.fenced() as tx:
            await blocks.require_allowed(tx, self._name, video)
            await items.mark_started(tx, self._item.id, video)

    async def _keep(self, download: Download, folder: Path) -> None:
        crawl, offered = self._crawl, self._video
        video_id = await identity.id_of_download(crawl, self._name, download, folder)
        if video_id != offered.video_id:
            self._video = download.video = download.video.with_id(video_id)
            async with crawl.fenced() as tx:
                await identity.redirect(tx, self._name, offered, video_id)
                is_repeat = not await items.rename(tx, self._item.id, self._video)
            if is_repeat:
                raise _UnwantedError("listed_twice")
            if (watch := crawl.plan.watch) and await watches.was_collected(
                crawl.db, watch, self._name, video_id, before_job=crawl.job_id
            ):
                raise _UnwantedError("already_collected")
            if await self._reuse():
                return
        if await video_keys.lead_to_a_block(crawl.db, identity.content_keys(download)):
            raise blocks.ForgottenError
        await self._store(download)

    async def _store(self, download: Download, *, stored_at: str | None = None) -> None:
        self._require_wanted(download.video)  # a plain file's duration is known only now
        held = self._held
        is_new = not (held and (held.is_pruned or self._lacks))
        children = await keep(
            self._crawl,
            self._name,
            download,
            held,
            resolution=self._resolution,
            audio=self._audio,
            then=partial(self._record_held, is_new=is_new),
            stored_at=stored_at,
        )
        await self._pass_on(children)

    def _require_wanted(self, video: Candidate) -> None:
        if self._filtered:
            if reason := reason_to_skip(video, self._crawl.plan.criteria, final=True):
                raise _UnwantedError(reason)
        elif video.live:
            raise PermanentError(
                "This is a live stream; try again once it has ended.",
                error_type="not_yet_available",
            )

    async def _record_held(self, tx: Transaction, video_ref: int, *, is_new: bool) -> list[WakeUp]:
        """Mark the item done, and add its extract child."""
        crawl = self._crawl
        await items.mark_done(tx, self._item.id, video_ref, is_new=is_new)
        if languages := crawl.plan.criteria.subtitles:
            await cues.record(tx, video_ref, languages, self._subtitles or Subtitles())
        await leases.forgive_tries(tx, crawl.lease)
        await announcing.video_held(tx, crawl, self._item.id)
        return await deliver(tx, crawl, self._item.id, video_ref)

    async def _pass_on(self, children: list[WakeUp] | None) -> None:
        await self._crawl.resources.wake(*children or ())
        self._crawl.on_video()
