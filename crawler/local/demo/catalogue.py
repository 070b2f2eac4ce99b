"""The demo's clips: what each shows, how its site describes it, and how it is filmed."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

import av
import cv2
import numpy as np

from crawler.local.demo import scenes
from crawler.local.demo.paint import FRAME_WIDTH, HEIGHT, Array, Layer, Rng, flatten

CREATOR = "framecrawl demo"
QUERY = "landscape"

FPS = 24
_DISSOLVE_FRAMES = 12


@dataclass(frozen=True)
class Clip:
    slug: str
    title: str
    description: str
    tags: tuple[str, ...]
    age_days: int
    shots: tuple[Callable[[Rng], list[Layer]], ...]
    duration_s: int = 6

    @property
    def uuid(self) -> UUID:
        return UUID(bytes=uuid5(NAMESPACE_URL, f"framecrawl:demo:{self.slug}").bytes, version=4)

    @property
    def filename(self) -> str:
        return f"{self.slug}.mp4"

    @property
    def published_at(self) -> datetime:
        """Counted back from today, so that the clip never ages out of a recency filter."""
        midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        return midnight - timedelta(days=self.age_days)

    def matches(self, query: str) -> bool:
        text = " ".join([self.title, self.description, *self.tags]).casefold()
        return all(word in text for word in query.casefold().split())


SEARCHABLE_CLIPS = (
    Clip(
        slug="high-country",
        title="High country, dawn to dusk",
        description="Misty ridges, an alpine lake, a forest and the last light on a summit.",
        tags=("landscape", "mountains"),
        age_days=1,
        shots=(scenes.misty_ridges, scenes.alpine_lake, scenes.golden_forest, scenes.alpenglow),
        duration_s=7,
    ),
    Clip(
        slug="desert",
        title="Dunes, mesas and stars",
        description="A desert landscape from afternoon to midnight.",
        tags=("desert", "sand"),
        age_days=3,
        shots=(scenes.amber_dunes, scenes.red_mesas, scenes.desert_stars),
    ),
    Clip(
        slug="coast",
        title="Sailing the coast",
        description="A lagoon, sun glitter on the open sea and a lighthouse.",
        tags=("landscape", "sea"),
        age_days=6,
        shots=(scenes.lagoon, scenes.sun_glitter, scenes.night_beacon),
    ),
    Clip(
        slug="other-worlds",
        title="Other worlds",
        description="A ringed planet, a nebula and a total eclipse.",
        tags=("space", "astronomy"),
        age_days=9,
        shots=(scenes.ringed_planet, scenes.violet_nebula, scenes.total_eclipse),
    ),
)

FEED_CLIPS = (
    Clip(
        slug="far-north",
        title="Lights of the far north",
        description="An aurora over pines, a winter morning and a fjord at night.",
        tags=("aurora", "winter"),
        age_days=2,
        shots=(scenes.green_aurora, scenes.winter_morning, scenes.fjord_lights),
    ),
    Clip(
        slug="city",
        title="A day above the city",
        description="Balloons at dawn, towers at dusk and the harbour after dark.",
        tags=("city", "skyline"),
        age_days=5,
        shots=(scenes.balloons_at_dawn, scenes.neon_dusk, scenes.harbour_night),
    ),
)

CLIPS = SEARCHABLE_CLIPS + FEED_CLIPS


def frames(clip: Clip) -> Iterator[Array]:
    """Yield the clip in RGB: shots of equal length, joined by cuts and, last, by a dissolve."""
    # Seeding by name means that changing one shot leaves the others as they are.
    shots = [
        paint(np.random.default_rng(zlib.crc32(paint.__name__.encode()))) for paint in clip.shots
    ]
    total = clip.duration_s * FPS
    length, last = total // len(shots), len(shots) - 1

    def view(shot: int, frame: int) -> Array:
        travel = frame - shot * length - length // 2
        return flatten(shots[shot], -travel if shot % 2 else travel, FRAME_WIDTH)

    for frame in range(total):
        faded = (frame - last * length + 0.5) / _DISSOLVE_FRAMES + 0.5
        if 0 < faded < 1:
            yield cv2.addWeighted(view(last - 1, frame), 1 - faded, view(last, frame), faded, 0)
        else:
            yield view(min(frame // length, last), frame)


def ensure_clip(clip: Clip, folder: Path) -> None:
    """Film the clip into `folder` unless it is there. It appears whole or not at all."""
    path = folder / clip.filename
    if path.exists():
        return
    draft = folder / f".{uuid4().hex}.part"
    try:
        _encode(clip, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _encode(clip: Clip, path: Path) -> None:
    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        # Somebody is waiting, and size costs nothing on loopback. A fixed quantizer also spares
        # the look-ahead, and one thread gives the same bytes however many cores there are.
        options = {"preset": "ultrafast", "qp": "17", "threads": "1", "sc_threshold": "0"}
        stream = container.add_stream("libx264", rate=FPS, options=options)
        stream.width, stream.height, stream.pix_fmt = FRAME_WIDTH, HEIGHT, "yuv420p"
        for picture in frames(clip):
            planes = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")))
        container.mux(stream.encode(None))
