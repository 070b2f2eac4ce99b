"""Decides which video a listing offers, and which one a download turned out to be.

The first video at an address has that address's id. A feed or a page may put another one there,
or move the same one, so its entries and every download's content are remembered as keys.
"""

import asyncio
from functools import partial
from pathlib import Path

from crawler.db.catalog import extractions, video_keys, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Sql
from crawler.db.crawls import sources
from crawler.jobs.running.context import Context, JobContext
from crawler.models.candidates import Candidate, Details, Download, first_id, successor_id
from crawler.models.keyframes import KeyframeOptions
from crawler.platforms.shared.site_ids import is_from_address
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.credentials import without_credentials
from crawler.util.urls import file_name, short_hash, url_id

_STILLS_COMPARED = 24


async def identified(context: Context, platform: str, video: Candidate) -> Candidate:
    """`video` under the id that it is held, blocked or to be stored by. A job remembers this."""
    video = video.with_id(await _id_of(context, platform, video))
    if context.job_id and (video.entry_keys or video.offers or video.address != video.download_url):
        # Its last address may have expired by the time that a pruned file is needed again.
        fresh = video.model_dump(mode="json", include={"url", "media_url", "offers"})
        await videos.update_origin(context.db, platform, video.video_id, **fresh)
    if context.job_id and video.ai_opt_out:
        await videos.note_opt_out(context.db, platform, video.video_id)
    return video


async def _id_of(context: Context, platform: str, video: Candidate) -> str:
    if not video.entry_keys:
        return await _id_at_address(context.db, platform, video)
    if known := await video_keys.find(context.db, platform, video.entry_keys):
        return known
    async with context.db.transaction() as tx:
        await video_keys.take_turn(tx, platform, video.video_id)
        video_id = await video_keys.find(tx, platform, video.entry_keys)
        video_id = video_id or await _id_of_new_entry(tx, platform, video)
        if context.job_id:
            await video_keys.point(tx, platform, "entry", video.entry_keys, video_id)
    return video_id


async def _id_at_address(sql: Sql, platform: str, video: Candidate) -> str:
    keys = _address_keys(video)
    if video.entry_keys and (bare := without_credentials(video.download_url)) != video.address:
        keys.append(f"{bare}?*")  # see the migration that made the table
    return await video_keys.find(sql, platform, keys) or video.video_id


async def _id_of_new_entry(sql: Sql, platform: str, video: Candidate) -> str:
    """Where another video may have had the address, only a download can tell."""
    video_id = await _id_at_address(sql, platform, video)
    if not await video_keys.has_entry(sql, platform, video_id):
        held = await videos.find(sql, platform, video_id)
        if held is None or (not video.named and _is_described_alike(held.details, video)):
            return video_id
    return successor_id(video_id, video.entry_keys[-1])


def _is_described_alike(one: Details, other: Details) -> bool:
    return (one.title, one.published_at) == (other.title, other.published_at)


async def once_named_by(sql: Sql, url: str) -> tuple[str, Candidate | None] | None:
    """The platform that an earlier crawl found for a URL, and its video if that cannot change."""
    if (known := await sources.video_once_named_by(sql, url)) is None:
        return None
    platform, video = known[0], known[1].with_id(first_id(known[1].video_id))
    if platform == "web" and not video.direct and is_from_address(video.video_id):
        return platform, None  # a page, which has to be read again
    # Should it be downloaded again, its details must come with that download.
    return platform, Candidate(**video.model_dump(exclude=set(Details.model_fields)))


def content_keys(download: Download) -> list[str]:
    """Equal bytes are one video at one address, or in one entry. Elsewhere they are a copy."""
    video, content = download.video, download.facts.content_hash
    places = [url_id(video.download_url) if video.entry is None else first_id(video.video_id)]
    if video.guid:
        places.append(short_hash(video.guid, file_name(video.download_url)))
    if video.entry_keys or video.entry is not None:
        places.append(short_hash(url_id(without_credentials(video.download_url)), video.title))
    return [short_hash(content, place) for place in places]


async def id_of_download(job: JobContext, platform: str, download: Download, scratch: Path) -> str:
    video_id = download.video.video_id
    if known := await video_keys.find(job.db, platform, content_keys(download)):
        return known
    if held := await videos.find(job.db, platform, video_id):
        if await is_same_video(job, held, download, scratch):
            return video_id
        return successor_id(video_id, download.facts.content_hash)
    first = await videos.find(job.db, platform, first_id(video_id))
    if first and not first.content_hash and await is_same_video(job, first, download, scratch):
        return first.video_id
    return video_id


async def redirect(sql: Sql, platform: str, offered: Candidate, video_id: str) -> None:
    """From now on, what led to `offered` leads to the video that it turned out to be."""
    if offered.entry_keys:
        await video_keys.point(sql, platform, "entry", offered.entry_keys, video_id)
    else:
        await video_keys.point(sql, platform, "address", _address_keys(offered), video_id)


def _address_keys(video: Candidate) -> list[str]:
    return [*filter(None, (video.address, first_id(video.video_id)))]


async def is_same_video(job: JobContext, held: HeldVideo, new: Download, scratch: Path) -> bool:
    """By its bytes, or else by its pictures, since sites encode a video again."""
    if held.content_hash == new.facts.content_hash:
        return True
    stills, duration_s = await _stills_of(job, held, scratch)
    if stills:
        return await job.resources.extractor.recognizes(new.file, stills, duration_s)
    has_same_size = not held.content_hash and held.size_bytes == new.facts.size_bytes
    return has_same_size or not is_from_address(first_id(held.video_id))


async def _stills_of(
    job: JobContext, held: HeldVideo, scratch: Path
) -> tuple[list[tuple[float, str]], float]:
    """The times and files of some stills, on this machine, and the video's duration."""
    frames, files = job.resources.storage.frames, job.resources.storage.videos
    (folder := scratch / "held").mkdir(exist_ok=True)
    rows = await extractions.sample_of_stills(job.db, held.ref, most=_STILLS_COMPARED)
    there = await asyncio.to_thread(frames.existing, [row["path"] for row in rows])
    if stills := [
        (row["time_s"], str(await in_stoppable_thread(partial(frames.fetch, row["path"], folder))))
        for row in rows
        if row["path"] in there
    ]:
        return stills, rows[0]["duration_s"]
    if not (held.path and any(await asyncio.to_thread(files.existing, [held.path]))):
        return [], 0
    file = await in_stoppable_thread(partial(files.fetch, held.path, folder))
    options = KeyframeOptions(max_frames=_STILLS_COMPARED)
    made = await job.resources.extractor.extract(file, folder / "stills", options)
    return [(still.time_s, still.path) for still in made.keyframes], made.duration_s
