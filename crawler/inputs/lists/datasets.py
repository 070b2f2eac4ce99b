"""Published lists of YouTube ids, and what their own headers leave unsaid."""

import re
from dataclasses import dataclass

from crawler.errors import InvalidInputError
from crawler.util.text import one_line

ID = r"[\w-]{11}"
# As VGGSound and Kinetics name their files: ID_000030.mp4, or with the end as well.
CLIP_NAME = re.compile(rf"(?a)({ID})_(\d{{6}})(?:_(\d{{6}}))?(?:\.\w{{3,4}})?")
ID_HEADINGS = ("videoid", "id", "video")

_STARTS_WITH_ID = re.compile(rf"(?a)({ID})(?:_\d{{6}}\S*)?(?:$|[,;\t|]| +\d)")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+(-[A-Z]?[a-z]+)*\d{0,4}|[A-Z]+")


@dataclass(frozen=True)
class Dataset:
    headers: tuple[str, ...] = ()
    """The columns of each of its files that has no header."""
    clip_s: float | None = None
    """How long its clips are, where a row gives only their start."""


DATASETS = {
    "audioset": Dataset(("ytid,start_seconds,end_seconds,positive_labels",)),
    "hdvila": Dataset(),
    "howto100m": Dataset(),
    "kinetics": Dataset(("youtube_clip", "youtube_clip,label")),
    "panda70m": Dataset(),
    "vggsound": Dataset(("youtube_id,start,label,split", "youtube_clip,label", "youtube_clip"), 10),
    "webvid": Dataset(),
    "youtube": Dataset(("youtube_id",)),
}
HOWTO100M = {"videoid", "category1", "category2", "rank", "taskid"}


def dataset_named(name: str) -> Dataset:
    plain = re.sub(r"[\W_]", "", name.lower())
    known = (
        dataset for key, dataset in DATASETS.items() if plain.startswith(key.removesuffix("70m"))
    )
    if (dataset := next(known, None)) is None:
        raise InvalidInputError(
            f"There is no dataset '{one_line(name, 40)}'; choose from {', '.join(DATASETS)}, "
            "or name the list's columns with --columns."
        )
    return dataset


def may_be_id(text: str) -> bool:
    return bool(_STARTS_WITH_ID.match(text))


def looks_like_id(text: str) -> bool:
    found = _STARTS_WITH_ID.match(text)
    return bool(found and not _PLAIN_WORD.fullmatch(found[1]))


def advice_for_ids(cells: list[str]) -> str:
    """The flags that would read a row of ids under no header."""
    cells = cells if len(cells) > 1 else re.split(r"[,;\t|]", cells[0])
    is_clip = CLIP_NAME.fullmatch(cells[0])
    is_vggsound = not is_clip[3] if is_clip else cells[-1] in ("train", "test")
    others = "kinetics" if is_clip else "youtube" if len(cells) == 1 else "NAME"
    name = "vggsound" if is_vggsound else others
    return (
        f"if it is one, add --dataset {name}, or name the columns with a flag such as "
        "--columns youtube_id,start,end,label; if it is a search, head the list 'query'"
    )


def url_of(text: str) -> str:
    """A spreadsheet guards an id that begins with `-` by a mark, or destroys it."""
    if not re.fullmatch(f"(?a){ID}", bare := text.lstrip("'=")):
        cause = "a spreadsheet has taken this id for a formula, and lost it; use the original list"
        raise ValueError(
            cause if text.startswith("#") else f"'{one_line(text, 60)}' is not a YouTube id"
        )
    return f"https://www.youtube.com/watch?v={bare}"
