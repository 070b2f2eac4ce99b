"""Blocks a video or a creator, and then removes everything that is held of it."""

from crawler.catalog.housekeeping.files import condemn_hidden, delete_condemned, sizes_of
from crawler.catalog.housekeeping.targets import Subject
from crawler.db.catalog import blocks, forgetting
from crawler.db.connection import Database, Row
from crawler.models.housekeeping import Block, Forgotten, VideoName
from crawler.storage.layout import Storage

_BATCH = 20  # a running crawl waits while a batch with one of its videos is erased


async def forget(db: Database, storage: Storage, target: Subject, *, dry_run: bool) -> Forgotten:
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
                owned = await forgetting.erase(tx, batch)
        report.keyframe_count += owned["keyframes"]
        report.jobs += owned["jobs"]
    if not dry_run:
        await forgetting.blank_offers(db, target.block)
        await delete_condemned(db, storage)
    return report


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
