"""Blocks a video or a creator and removes all that is held of it, or lets it back in."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from crawler.catalog.housekeeping.files import condemn_hidden, delete_condemned, sizes_of
from crawler.db.catalog import blocks, forgetting
from crawler.db.catalog.videos import LOCAL
from crawler.db.connection import Database, Row, Sql, Transaction
from crawler.db.crawls import sources
from crawler.errors import InvalidInputError, NotFoundError, PermanentError
from crawler.models.housekeeping import Block, BlockList, Forgotten, VideoName
from crawler.platforms.registry import Registry
from crawler.platforms.shared.site_ids import is_from_address
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.util.credentials import unsigned
from crawler.util.text import one_line
from crawler.util.urls import clean_url, looks_like_url

_BATCH = 20  # a running crawl waits while a batch with one of its videos is erased


@dataclass(frozen=True)
class Subject:
    block: Block
    address: str | None = None


async def resolve(sql: Sql, settings: Settings, video: str | None, creator: str | None) -> Subject:
    """No site is asked: a URL is known by its spelling, or from an earlier crawl."""
    platforms = Registry(settings)
    if creator is not None and video is None:
        platform, name = _split(platforms, creator, "a creator as PLATFORM:NAME")
        block = Block(platform=platform, creator=blocks.folded(name))
        has_hosts = platform != LOCAL and platforms.get(platform).many_hosts
        return Subject(await _on_its_host(sql, block) if has_hosts else block)
    if video is None or creator is not None:
        raise InvalidInputError("Name either one video (PLATFORM:ID or its URL) or one creator.")
    if video.strip().partition(":")[0].lower() in _names(platforms) or not looks_like_url(video):
        platform, video_id = _split(platforms, video, "a video as its URL or as PLATFORM:ID")
        return Subject(Block(platform=platform, video_id=video_id))
    try:
        url = clean_url(video)
    except ValueError as problem:
        raise InvalidInputError(f"The video's URL {problem}.") from None
    platform, video_id = await _video_at(sql, platforms, url)
    return Subject(Block(platform=platform, video_id=video_id), unsigned(url))


def _names(platforms: Registry) -> list[str]:
    return [LOCAL, *(platform.name for platform in platforms)]


def _split(platforms: Registry, text: str, form: str) -> tuple[str, str]:
    platform, _, name = (part.strip() for part in one_line(text).partition(":"))
    if not (platform and name.removeprefix("@")) or len(name) > 500:
        raise InvalidInputError(f"Write {form}, as `framecrawl job ID --json` gives them.")
    if (platform := platform.lower()) != LOCAL:
        try:
            platforms.get(platform)
        except PermanentError as error:
            raise InvalidInputError(str(error), error_type=error.error_type) from None
    return platform, name


async def _on_its_host(sql: Sql, wanted: Block) -> Block:
    """Read NAME or NAME@HOST. A name that is not known on any host stands for all of them."""
    platform, given = wanted.platform, wanted.creator
    names = [*await forgetting.creators(sql, platform), *await blocks.creators(sql, platform)]
    known = {(blocks.folded(name), host) for name, host in names}
    found = [(name, host) for name, host in known if f"{name}@{host}" == given]
    found = found or [(name, host) for name, host in known if name == given]
    if len(found) > 1:
        choices = sorted(f"'{platform}:{name}@{host}'" for name, host in found if host)
        raise InvalidInputError(
            f"That name is used on several hosts, so nothing was changed; "
            f"name one of {', '.join(choices)}."
        )
    return Block(platform=platform, creator=found[0][0], host=found[0][1]) if found else wanted


async def _video_at(sql: Sql, platforms: Registry, url: str) -> tuple[str, str]:
    site = platforms.claimant(url)
    spelled = site and site.video_at(url)
    if site and spelled and not is_from_address(spelled.video_id):
        return site.name, spelled.video_id
    held = await forgetting.videos_at(sql, url)
    if not held and site and spelled:
        return site.name, spelled.video_id
    if not held and (named := await sources.video_once_named_by(sql, url)):
        return named[0], named[1].video_id
    keys = [(video["platform"], video["video_id"]) for video in held]
    if len({video["address"] or video["id"] for video in held}) > 1:
        names = ", ".join(":".join(key) for key in keys[:10])
        raise InvalidInputError(f"That address has several videos; name one of {names}.")
    for key in keys or await blocks.at_address(sql, unsigned(url)):
        return key
    raise NotFoundError(
        "That URL names no single video that is known here; give PLATFORM:ID, "
        "or for a channel its creator."
    )


async def forget(
    db: Database,
    storage: Storage,
    target: Subject,
    *,
    dry_run: bool,
    end_jobs: Callable[[Transaction, list[int]], Awaitable[None]],
) -> Forgotten:
    """The block comes first, so nothing arrives behind the erasing, and a rerun completes it."""
    creator = target.block.creator
    wanted = _blocks_for(target, [] if creator else await _held(db, target))
    report = Forgotten(dry_run=dry_run, blocks=[block for block, _ in wanted])
    if not dry_run:
        async with db.transaction() as tx:
            report.blocks = [await blocks.add(tx, block, address) for block, address in wanted]
    held = await _held(db, target)
    refs = [video["id"] for video in held]
    report.videos = [VideoName(**video) for video in held]
    report.copies = [VideoName(**copy) for copy in await forgetting.remaining_copies(db, refs)]
    if not dry_run:
        named = {(v.platform, v.video_id) for v in report.videos}
        named |= {(b.platform, b.video_id) for b in report.blocks if b.video_id}
        await condemn_hidden(db, storage, named)
    for start in range(0, len(refs), _BATCH):
        batch = refs[start : start + _BATCH]
        owned = await forgetting.belongings(db, batch)
        for name, store in storage.stores.items():
            report.size_bytes += sum(await sizes_of(store, owned[name]))
        if not dry_run:
            async with db.transaction() as tx:
                if creator:
                    await blocks.add_videos_of(tx, target.block, batch)
                await forgetting.lock(tx, batch)
                await end_jobs(tx, batch)
                owned = await forgetting.erase(tx, batch)
        report.keyframe_count += owned["keyframes"]
        report.jobs += owned["jobs"]
    if not dry_run:
        await forgetting.blank_offers(db, target.block)
        await delete_condemned(db, storage)
    return report


async def lift_block(
    db: Database, settings: Settings, video: str | None, creator: str | None
) -> BlockList:
    if lifted := await blocks.lift(db, (await resolve(db, settings, video, creator)).block):
        return BlockList(blocks=lifted)
    raise NotFoundError("There is no such block; `framecrawl blocks` lists them.")


async def _held(db: Database, target: Subject) -> list[Row]:
    block = target.block
    if block.video_id:
        return await forgetting.video_and_twins(db, block.platform, block.video_id, target.address)
    return await forgetting.videos_by(db, block)


def _blocks_for(target: Subject, held: list[Row]) -> list[tuple[Block, str | None]]:
    """Each with its address."""
    return [
        (Block(platform=video["platform"], video_id=video["video_id"]), video["address"])
        for video in held
    ] or [(target.block, target.address)]
