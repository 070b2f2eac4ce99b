"""Marking, through the real extractor and database."""

import asyncio
import io

import cv2
import numpy as np
import pytest
from PIL import Image

from crawler import AsyncClient
from crawler.catalog.copies.marking import mark_copies
from crawler.catalog.copies.similar import readings
from crawler.db.catalog import copies, extractions
from crawler.db.connection import Database
from crawler.errors import InvalidInputError
from crawler.media.keyframes.extract import extract
from crawler.models.keyframes import KeyframeOptions
from tests.support.clips import flat, scene, shot, write_clip

FILM = shot(1, 15) + shot(2, 15, pan=1) + shot(3, 15)


class Store:
    """Adds videos as an extract job does, and reads their marks as a user does."""

    def __init__(self, db, client, folder):
        self.db, self.client, self.folder = db, client, folder

    async def record(self, name, frames, *, encoding=None, **options):
        file, prints = self.folder / f"{name}.mp4", self.folder / "prints"
        write_clip(file, frames, **encoding or {})
        chosen = KeyframeOptions(**options)
        extraction = extract(file, self.folder / name, chosen, prints_file=prints)
        async with self.db.transaction() as tx:
            ref = await tx.value(
                """INSERT INTO videos (platform, video_id) VALUES ('web', %(name)s)
                   ON CONFLICT (platform, video_id) DO UPDATE SET title = NULL RETURNING id""",
                name=name,
            )
            stored = await extractions.record(
                tx,
                ref,
                extraction,
                recipe=str(options),
                version="1",
                options=chosen,
                folder=f"{name}/{options}",
                size_bytes=0,
            )
            await copies.await_marking(tx, stored.id, prints.read_bytes())
        return stored.id

    async def add(self, name, frames, **options):
        await mark_copies(self.db, await self.record(name, frames, **options))

    async def video_group(self, name):
        return (await self.client.video("web", name)).copy_group

    async def frame_groups(self, name):
        frames = (await self.client.frames(platform="web", video_id=name)).frames
        return [frame.copy_group for frame in frames]


@pytest.fixture
async def store(stack, database_url, tmp_path):
    db = Database(database_url)
    await db.open()
    async with AsyncClient(stack.settings) as client:
        yield Store(db, client, tmp_path)
    await db.close()


def letterboxed(frame):
    return np.pad(frame, ((60, 60), (0, 0), (0, 0)))


def reuploaded(frames):
    marked = (cv2.putText(f.copy(), "@me", (124, 90), 0, 0.4, (255, 255, 255)) for f in frames)
    return [letterboxed(cv2.resize(frame, (240, 144))) for frame in marked]


def card(words):
    return [cv2.putText(flat((20, 30, 90))[0], words, (30, 52), 0, 0.4, (255, 255, 255))] * 25


def saved(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


async def test_a_reupload_is_marked_per_video_and_per_still(store):
    await store.add("film", FILM)
    await store.add("other", shot(4, 15) + shot(5, 15))
    await store.add("copy", reuploaded(FILM)[4:], encoding={"codec_options": {"crf": "34"}})

    assert await store.video_group("film") == await store.video_group("copy") is not None
    groups = await store.frame_groups("film")
    assert await store.frame_groups("copy") == groups
    assert len(set(groups) - {None}) == 3
    assert await store.video_group("other") is None
    assert await store.frame_groups("other") == [None, None]


async def test_a_rotation_flag_counts_as_a_player_shows_it(store):
    await store.add("flagged", FILM, encoding={"rotation": 90})
    await store.add("turned", [np.ascontiguousarray(np.rot90(frame)) for frame in FILM])

    assert await store.video_group("flagged") == await store.video_group("turned") is not None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (flat((0, 0, 0), 100) + shot(1, 10), flat((0, 0, 0), 100) + shot(2, 10)),
        (flat((255, 255, 255)), flat((255, 255, 255))),
        (card("Part one") * 4 + shot(1, 10), card("Part two") * 4 + shot(2, 10)),
    ],
    ids=["black", "blank", "cards"],
)
async def test_plain_frames_link_nothing(store, first, second):
    await store.add("first", first)
    await store.add("second", second)

    assert await store.video_group("first") is None
    assert set(await store.frame_groups("first")) == {None}


async def test_a_shared_intro_marks_its_still_but_not_the_videos(store):
    await store.add("first", shot(9) + shot(1))
    await store.add("intro", shot(9))
    await store.add("second", shot(9) + shot(2))

    (intro,) = await store.frame_groups("intro")
    assert intro is not None
    assert await store.frame_groups("first") == await store.frame_groups("second") == [intro, None]
    assert (await store.client.videos()).videos[0].copy_group is None
    assert await store.video_group("intro") is None


@pytest.mark.slow
async def test_two_takes_on_one_set_are_different_videos(store):
    def take(seed):
        places = np.random.default_rng(seed).integers((20, 20), (140, 76), (20, 2)).repeat(4, 0)
        return [cv2.circle(scene(1), at.tolist(), 10, (255, 255, 255), cv2.FILLED) for at in places]

    await store.add("monday", take(1))
    await store.add("tuesday", take(2))
    await store.add("repeat", reuploaded(take(1)))

    assert await store.video_group("monday") == await store.video_group("repeat") is not None
    assert await store.video_group("tuesday") is None


async def test_other_options_give_copies_of_stills_without_merging_dense_ones(store):
    await store.add("film", FILM + card("The end"))
    sparse = len(await store.frame_groups("film"))
    await store.add("film", FILM + card("The end"), every_s=0.2, max_side=64)

    groups = await store.frame_groups("film")
    assert None not in groups[-sparse:]
    assert [group for group in groups[:-sparse] if group] == groups[-sparse:]
    assert await store.video_group("film") is None


async def test_copies_marked_at_the_same_moment_end_in_one_group(store):
    ids = [await store.record(f"copy{n}", FILM) for n in range(4)]
    await asyncio.gather(*(mark_copies(store.db, extraction_id) for extraction_id in ids))

    marks = {
        (await store.video_group(f"copy{n}"), *await store.frame_groups(f"copy{n}"))
        for n in range(4)
    }
    assert len(marks) == 1
    assert None not in marks.pop()


async def test_a_mark_goes_when_the_last_copy_does(store):
    await store.add("film", FILM)
    await store.add("copy", FILM)
    await store.db.run("DELETE FROM extractions WHERE folder LIKE 'copy/%%'")
    await store.db.run("DELETE FROM videos WHERE video_id = 'copy'")

    assert await store.video_group("film") is None
    assert await store.frame_groups("film") == [None] * 3


async def test_similar_finds_the_moment_of_a_picture_however_it_was_saved(store):
    await store.add("film", FILM)
    await store.add("other", shot(4))
    picture = Image.fromarray(FILM[25])
    turned = Image.Exif()
    turned[0x0112] = 6
    cut_out = Image.new("RGBA", (200, 160), (255, 255, 255, 0))
    cut_out.paste(picture, (20, 32))
    deep = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)

    for content in (
        saved(picture.resize((3200, 1920)), "JPEG"),
        saved(picture.rotate(90, expand=True), "JPEG", exif=turned),
        saved(picture.convert("CMYK"), "JPEG"),
        saved(Image.fromarray(letterboxed(FILM[25])), "WEBP"),
        saved(picture.convert("P"), "PNG"),
        saved(cut_out, "PNG"),
        saved(deep, "PNG"),
    ):
        (match,) = (await store.client.similar(content)).matches
        assert (match.video_id, match.time_s) == ("film", pytest.approx(1, abs=0.25))
        assert (await store.client.frame(match.frame_id)).shot == 1
    assert (await store.client.similar(saved(Image.fromarray(scene(7)), "PNG"))).matches == []


async def test_similar_says_why_a_picture_is_of_no_use(store, tmp_path):
    whole = saved(Image.fromarray(scene(1)), "PNG")
    for image, cause in (
        (b"", "not a JPEG"),
        (whole[: len(whole) // 2], "damaged"),
        (saved(Image.new("RGB", (1, 1)), "PNG"), "too plain"),
        (saved(Image.new("1", (10_000, 10_000)), "PNG"), "megapixels"),
        (tmp_path / "missing.png", "path of a picture"),
        (tmp_path, "not a regular file"),
    ):
        with pytest.raises(InvalidInputError, match=cause):
            await store.client.similar(image)


def test_a_mangled_picture_is_read_or_refused():
    chance, refused = np.random.default_rng(0), 0
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"
    for kind in ("JPEG", "PNG", "WEBP"):
        whole = np.frombuffer(saved(Image.fromarray(scene(1)), kind, exif=exif), np.uint8)
        for _ in range(40):
            content = whole.copy()
            content[chance.integers(0, 150, 2)] = chance.integers(0, 256, 2)
            try:
                assert readings(content.tobytes()).shape[1:] == (16, 16)
            except InvalidInputError:
                refused += 1
    assert 0 < refused < 120
