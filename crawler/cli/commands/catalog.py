"""Commands that read what is held."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from crawler.cli import flows, views
from crawler.cli.options import Client, Cursor, Json


def _filter(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=text, metavar=metavar, show_default=False, rich_help_panel="Which stills"
    )


@dataclass(kw_only=True)
class FilterOptions:
    """The flags for `StillFilters`."""

    collection: Annotated[str | None, _filter("Those of a collection.", metavar="NAME")] = None
    job_id: Annotated[str | None, _filter("Or of a job's tree.", "--job", metavar="ID")] = None
    platform: Annotated[str | None, _filter("From one site.", "--platform", "-p", metavar="P")] = (
        None
    )
    video_id: Annotated[str | None, _filter("With --platform: one video.", metavar="ID")] = None
    query: Annotated[str | None, _filter("Found by this query of a crawl.", metavar="TEXT")] = None
    licenses: Annotated[
        list[str] | None, _filter("Such as CC-BY; repeatable.", "--license", metavar="SPDX")
    ] = None
    min_side: Annotated[int, _filter("The least width and height.", metavar="PIXELS")] = 0
    min_sharpness: Annotated[float, _filter("The least sharpness score.", metavar="N")] = 0
    no_text_cards: Annotated[
        bool, _filter("Leave out titles, logos and blanks.", "--no-text-cards")
    ] = False
    tags: Annotated[
        list[str] | None, _filter("With this tag; repeatable.", "--tag", metavar="NAME")
    ] = None
    rejected: Annotated[
        Literal["hide", "show", "only"] | None,
        _filter("Rejected stills: hide (default), show or only.", metavar="WHICH"),
    ] = None
    about: Annotated[str | None, _filter("That show this; needs the index.", metavar="TEXT")] = None
    distinct: Annotated[bool, _filter("The best of a video's look-alikes.", "--distinct")] = False
    clean: Annotated[bool, _filter("--distinct, and no blanks, titles or blur.", "--clean")] = False
    max_per_video: Annotated[
        int | None, _filter("At most so many, spread over it.", metavar="N")
    ] = None
    keep_ai_opt_out: Annotated[
        bool | None, _filter("Export videos whose site opts out of AI use.", "--keep-ai-opt-out")
    ] = None

    def fields(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        return {"text_cards": not given.pop("no_text_cards"), **given}


Filters = Annotated[dict[str, Any], FilterOptions]


async def collections(client: Client, as_json: Json = False) -> None:
    """List the names that videos are filed under, with counts and sizes.

    Example: framecrawl collections
    """
    found = await client.collections()
    views.console.result(found, as_json, views.catalog.collections(found))


async def search(
    client: Client,
    filters: Filters,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="What to find, in any language.")
    ] = None,
    image: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Or a photo of it: JPEG, PNG or WebP.")
    ] = None,
    like: Annotated[str | None, typer.Option(metavar="FRAME_ID", help="Or a still.")] = None,
    within: Annotated[
        str, typer.Option("--in", metavar="PARTS", help="Where to look for words.")
    ] = "pictures,speech,titles",
    limit: Annotated[int, typer.Option(metavar="N", help="Up to 1,000.")] = 20,
    per_video: Annotated[int, typer.Option(metavar="N", help="At most this many of one.")] = 3,
    min_score: Annotated[float | None, typer.Option(metavar="S", help="Stop below this.")] = None,
    cursor: Cursor = None,
    as_json: Json = False,
) -> None:
    """Find the moments that show something, by words or by a photo.

    Example: framecrawl search "milk being poured" --collection espresso
    """
    options: dict[str, Any] = {
        "like": like,
        "within": within,
        "limit": limit,
        "per_video": per_video,
    }
    options |= {"cursor": cursor} | ({} if min_score is None else {"min_score": min_score})
    found = await client.search(" ".join(words or []), image=image, **options, **filters)
    views.console.result(found, as_json, views.search.results(found))
    views.search.say_how_to_index(found, filters)


async def similar(
    client: Client,
    image: Annotated[
        Path, typer.Argument(metavar="IMAGE", help="A JPEG, PNG or WebP.", show_default=False)
    ],
    limit: Annotated[int, typer.Option(metavar="N", help="At most this many videos.")] = 20,
    as_json: Json = False,
) -> None:
    """Copy detection: find the videos and moments that a picture came from.

    It recognizes a whole frame, also resized, letterboxed or watermarked. `search` finds objects.

    Example: framecrawl similar screenshot.png
    """
    found = await client.similar(image, limit=limit)
    views.console.result(found, as_json, views.catalog.sources(found))


async def export(
    client: Client,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    filters: Filters,
    kind: Annotated[
        Literal["imagefolder", "webdataset", "parquet", "csv", "jsonl"],
        typer.Option(
            "--format", metavar="FORMAT", help="imagefolder, webdataset, parquet, csv or jsonl."
        ),
    ] = "imagefolder",
    splits: Annotated[
        str | None,
        typer.Option(metavar="SHARES", help="80/20 for train and test; 80/10/10 with validation."),
    ] = None,
    split_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Or take the sides from a list's column.")
    ] = None,
    clips: Annotated[
        bool, typer.Option("--clips", help="Add a clip of each range, or else of each shot.")
    ] = False,
    keep_duplicates: Annotated[
        bool, _filter("Keep every copy of a picture.", "--keep-duplicates")
    ] = False,
    since_last: Annotated[
        bool, _filter("Only pictures that no earlier export had.", "--since-last")
    ] = False,
    as_json: Json = False,
) -> int:
    """Write stills as a dataset, with the source and licence of each.

    Example: framecrawl export --collection espresso --splits 80/20 --out espresso-1
    """
    job = await client.job(filters["job_id"]) if "job_id" in filters and not as_json else None
    with views.bar.progress("Exporting", "still") as on_progress:
        result = await client.export(
            out,
            format=kind,
            splits=splits,
            split_by=split_by,
            clips=clips,
            keep_duplicates=keep_duplicates,
            since_last=since_last,
            on_progress=on_progress,
            **filters,
        )
    views.console.result(result, as_json, views.export.outcome(result, job))
    if not (result.out or result.left_out):
        await flows.waiting.warn_if_unattended(client, as_json)
    return 3 if result.missing or result.without_clips else 0
