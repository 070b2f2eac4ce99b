"""Options that several commands share, and the requests that they spell."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from crawler.cli import views
from crawler.errors import InvalidInputError
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import looks_like_url

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient

    Client = AsyncClient
else:
    Client = "AsyncClient"  # which is slow to import

Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]
Wait = Annotated[bool, typer.Option("--wait", help="Show progress until the work has finished.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only list what would be fetched; make no job.")
]
Whole = Annotated[bool, typer.Option("--all", help="Do not stop lists at their page size.")]
Cursor = Annotated[
    str | None, typer.Option(metavar="CURSOR", help="Continue a list from a value of `next`.")
]
JobId = Annotated[str, typer.Argument(metavar="ID", show_default=False)]
Collection = Annotated[
    str | None, typer.Option(metavar="NAME", help="File the videos under a name.")
]
Webhook = Annotated[
    str | None, typer.Option(metavar="URL", help="POST here when the work has finished.")
]
Subtitles = Annotated[
    str | None, typer.Option(metavar="LANGUAGES", help="Keep speech: original, or such as en,de.")
]
LOOPBACK = "127.0.0.1"
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback, set API_TOKEN.")
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="P", help="8000 unless given; 0 picks a free one."),
]
ExtractWorkers = Annotated[
    int | None, typer.Option(min=0, max=256, metavar="N", help="Default: one per core, up to 4.")
]


def _still(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Stills")


def _choice(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Which videos")


def _search(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Search")


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in fields.items() if v is not None and v is not False and v != []}


@dataclass(kw_only=True)
class StillOptions:
    sensitivity: Annotated[
        float | None, _still("0 to 1; higher finds more shots.", metavar="N")
    ] = None
    every_s: Annotated[
        float | None, _still("Also take a still this often.", "--every-s", metavar="S")
    ] = None
    max_frames: Annotated[int | None, _still("Per video, spread over it.", metavar="N")] = None
    max_side: Annotated[int | None, _still("Shrink stills to this.", metavar="PIXELS")] = None
    crop_bars: Annotated[bool, _still("Cut black bars off.", "--crop-bars")] = False
    format: Annotated[Literal["jpg", "png", "webp"] | None, _still("Default: jpg.")] = None
    quality: Annotated[int | None, _still("1 to 100, for jpg and webp.", metavar="N")] = None
    sheet: Annotated[bool, _still("Also draw a contact sheet with times.", "--sheet")] = False
    ranges: Annotated[
        list[str] | None,
        _still("Only this part, as 1:05-1:20; repeatable.", "--range", metavar="A-B"),
    ] = None

    def fields(self) -> dict[str, Any]:
        return _given(vars(self))


@dataclass(kw_only=True)
class IndexOptions:
    index: Annotated[
        bool | None,
        _search("Make the stills searchable. Default: INDEX_STILLS.", "--index/--no-index"),
    ] = None
    match: Annotated[str | None, _search("Report the stills that show this.", metavar="TEXT")] = (
        None
    )
    match_image: Annotated[
        Path | None, _search("Or that show the object in this picture.", metavar="FILE")
    ] = None

    def fields(self) -> dict[str, Any]:
        match = _given({"text": self.match, "image": self.match_image})
        return _given({"match": match or None}) | (
            {} if self.index is None else {"index": self.index}
        )


@dataclass(kw_only=True)
class CrawlOptions(IndexOptions, StillOptions):
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET", help="Queries, and URLs of videos or listings."),
    ] = None
    platforms: Annotated[
        list[str] | None,
        _choice("Where to search; repeatable. Default: youtube.", "--platform", "-p", metavar="P"),
    ] = None
    num_videos: Annotated[
        int | None, _choice("Per query or listing. Default: 10.", "--num-videos", "-n", metavar="N")
    ] = None
    recency_days: Annotated[float | None, _choice("At most this old.", "--days", metavar="D")] = (
        None
    )
    order: Annotated[
        Literal["relevance", "newest", "views"] | None, _choice("Default: relevance.")
    ] = None
    min_duration_s: Annotated[
        float | None, _choice("At least this long.", "--min-duration", metavar="S")
    ] = None
    max_duration_s: Annotated[
        float | None, _choice("At most this long.", "--max-duration", metavar="S")
    ] = None
    licenses: Annotated[
        list[str] | None, _choice("Such as CC-BY; repeatable.", "--license", metavar="SPDX")
    ] = None
    exclude: Annotated[
        list[str] | None, _choice("A title word or a creator; repeatable.", metavar="TEXT")
    ] = None
    new_only: Annotated[bool, _choice("Pass over videos already held.", "--new-only")] = False
    resolution: Annotated[int | None, _choice("Default: 720.", metavar="LINES")] = None
    audio: Annotated[bool, typer.Option("--audio", help="Keep the sound of the videos.")] = False
    subtitles: Subtitles = None
    job_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Name the job; repeating it is then safe.")
    ] = None
    collection: Collection = None
    webhook: Webhook = None
    crawl_only: Annotated[bool, typer.Option("--crawl-only", help="Download only.")] = False
    no_split: Annotated[
        bool, typer.Option("--no-split", help="Do every step in one job, on one worker.")
    ] = False
    request: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A JSON request; - for stdin.")
    ] = None
    from_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Text, CSV, JSONL or xlsx; - for stdin.")
    ] = None
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose list that is, such as vggsound.")
    ] = None
    columns: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Or its columns: youtube_id,start,end,label."),
    ] = None

    def fields(self) -> Iterator[dict[str, Any]]:  # type: ignore[override]
        """The requests, of which only a long list makes more than one."""
        request = self._request()
        if self.from_file:
            from crawler.inputs.lists import read_list

            layout: dict[str, Any] = {"dataset": self.dataset, "columns": self.columns}
            requests = read_list(self.from_file, request, say=views.console.note, **layout)
            return chain([next(requests)], requests)  # read before anything is started
        if self.dataset or self.columns:
            raise InvalidInputError("--dataset and --columns describe a list; add --from-file.")
        return iter([request])

    def _request(self) -> dict[str, Any]:
        """Flags override the request file, and targets add to it."""
        from crawler.inputs.request_file import extend, read_request

        if str(self.request) == str(self.from_file) == "-":
            raise InvalidInputError("Only one of --request and --from-file can read stdin.")
        flags = _given(vars(self))
        stills = {f.name: flags.pop(f.name) for f in fields(StillOptions) if f.name in flags}
        for name in ("from_file", "dataset", "columns", *(f.name for f in fields(IndexOptions))):
            flags.pop(name, None)
        request = read_request(flags.pop("request")) if self.request else {}
        targets = flags.pop("targets", [])
        for target in targets:  # or the names of a user's files would go to a site, as searches
            if target.lower().endswith(VIDEO_SUFFIXES) and os.path.lexists(target):
                raise InvalidInputError(
                    f"{target} is a file; for files, use `framecrawl extract` or `keyframes`."
                )
        if flags.pop("crawl_only", False):
            flags["job_type"] = "crawl"
        if flags.pop("no_split", False):
            flags["split"] = False
        if self.platforms:
            flags["platforms"] = [name for names in self.platforms for name in names.split(",")]
        extend(request, "urls", [target for target in targets if looks_like_url(target)])
        extend(request, "queries", [target for target in targets if not looks_like_url(target)])
        extend(request, "keyframes", stills)
        return request | flags | IndexOptions.fields(self)


def only_request(requests: Iterator[dict[str, Any]], purpose: str) -> dict[str, Any]:
    first = next(requests)
    if next(requests, None):
        raise InvalidInputError(f"This list is too long for {purpose}; give its first 10,000 rows.")
    return first


Stills = Annotated[dict[str, Any], StillOptions]
Indexing = Annotated[dict[str, Any], IndexOptions]
Requests = Annotated[Iterator[dict[str, Any]], CrawlOptions]
