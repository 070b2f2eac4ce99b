"""Chooses among the tracks on offer, and notes why one could not be had."""

from collections.abc import Callable, Iterator
from pathlib import Path

from av.stream import Disposition

from crawler.errors import FramecrawlError
from crawler.media.subtitles import LARGEST_TRACK_BYTES
from crawler.media.subtitles.cues import embedded_cues, read_cues
from crawler.media.video.container import open_video
from crawler.models.speech import (
    NOTE,
    ORIGINAL,
    UNDETERMINED,
    Cue,
    Offer,
    Subtitles,
    is_in,
    language_tag,
)
from crawler.util.decoding import decode
from crawler.util.text import one_line, redact

_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml", ".json3")
_TEXT_CODECS = ("subrip", "srt", "ass", "ssa", "mov_text", "webvtt", "text")
_MOST_TRIED = 3


def read_tracks(
    offers: list[Offer], wanted: list[str], fetch: Callable[[Offer], bytes] | None = None
) -> Subtitles:
    found = Subtitles()
    for name in wanted:
        problem = None
        for offer in _best_first(offers, name)[:_MOST_TRIED]:
            # A track that names no language is taken at its asker's word.
            is_unnamed = offer.language == UNDETERMINED and name != ORIGINAL
            language = name if is_unnamed else offer.language
            try:
                found.tracks[language] = found.tracks.get(language) or _read(offer, fetch)
            except (FramecrawlError, OSError, ValueError) as error:
                subject = Path(offer.file).name if offer.file else f"the track in '{language}'"
                cause = getattr(error, "strerror", None) or str(error).rstrip(".")
                problem = problem or f"{subject} could not be read: {cause}"
                continue
            found.original = language if name == ORIGINAL else found.original
            break
        else:
            found.notes.append(one_line(redact(f"{NOTE}{problem or _lack(offers, name)}."), 500))
    return found


def _best_first(offers: list[Offer], name: str) -> list[Offer]:
    """A manual track comes before an automatic one; otherwise the order of the offers holds."""
    spoken = next((offer.language for offer in offers if offer.spoken), None)
    if name == ORIGINAL and spoken is None:
        usual = (UNDETERMINED, "en")
        return sorted(offers, key=lambda o: (o.automatic, o.language.split("-")[0] not in usual))
    language = str(spoken).partition("-")[0] if name == ORIGINAL else name
    fitting = [offer for offer in offers if is_in(offer.language, language)]
    if name == ORIGINAL or all(offer.language == UNDETERMINED for offer in offers):
        fitting += [offer for offer in offers if offer.language == UNDETERMINED]
    exact = spoken if name == ORIGINAL else name
    return sorted(fitting, key=lambda offer: (offer.automatic, offer.language != exact))


def _lack(offers: list[Offer], name: str) -> str:
    if not (languages := sorted({offer.language for offer in offers})):
        return "there are none"
    missing = "the spoken language" if name == ORIGINAL else f"'{name}'"
    return f"there are none in {missing}, only in {', '.join(languages)}"


def _read(offer: Offer, fetch: Callable[[Offer], bytes] | None) -> list[Cue]:
    if offer.file and offer.stream is not None:
        cues = embedded_cues(Path(offer.file), offer.stream)
    else:
        if offer.file:
            with Path(offer.file).open("rb") as file:
                content = file.read(LARGEST_TRACK_BYTES + 1)
        else:
            content = fetch(offer) if offer.url and fetch else (offer.text or "").encode()
        if len(content) > LARGEST_TRACK_BYTES:
            raise ValueError(f"it is over {LARGEST_TRACK_BYTES // 10**6} MB")
        cues = read_cues(decode(content))
    if not cues:
        raise ValueError("it has no words")
    return cues


def sidecars(video: Path) -> Iterator[Offer]:
    """`talk.srt` and `talk.en.srt` beside `talk.mp4`. A link could lead to anyone's file."""
    stem = f"{video.stem}.".casefold()
    for file in sorted(video.parent.glob("*")):
        name = file.name.casefold()
        if name.startswith(stem) and name.endswith(_SUFFIXES) and not file.is_symlink():
            marks = name.removeprefix(stem).split(".")[:-1]
            marks = [mark for mark in marks if f".{mark}" != video.suffix.lower()]
            language = language_tag(marks[0] if marks else None)
            is_another_videos = marks and language == UNDETERMINED
            if file.is_file() and "forced" not in marks and not is_another_videos:
                yield Offer(language=language, file=str(file))


def embedded(file: Path) -> list[Offer]:
    with open_video(file) as video:
        streams = video.container.streams
        spoken = language_tag(streams.audio[0].language if streams.audio else None)
        return [
            Offer(
                language=(language := language_tag(stream.language)),
                spoken=language == spoken != UNDETERMINED,
                file=str(file),
                stream=stream.index,
            )
            for stream in streams.subtitles
            if stream.codec_context is not None
            and stream.codec_context.name in _TEXT_CODECS
            and not stream.disposition & Disposition.forced
        ]


def own_tracks(file: Path, own_path: Path | None, wanted: list[str]) -> Subtitles:
    return read_tracks([*(sidecars(own_path) if own_path else ()), *embedded(file)], wanted)
