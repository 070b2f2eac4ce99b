"""framecrawl: from a search to sharp, timestamped stills."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient
    from crawler.client.blocking import Client
    from crawler.errors import (
        ConflictError,
        FramecrawlError,
        InvalidInputError,
        NotFoundError,
        PermanentError,
        ServiceUnavailableError,
    )
    from crawler.media.keyframes.extract import extract_keyframes
    from crawler.models.catalog import (
        CatalogVideo,
        Collection,
        CollectionList,
        Frame,
        FrameList,
        VideoDetail,
        VideoList,
    )
    from crawler.models.checks import Check
    from crawler.models.copies import Match, MatchList
    from crawler.models.exports import Export
    from crawler.models.housekeeping import Block, BlockList, Forgotten, Pruned
    from crawler.models.keyframes import Extraction, Keyframe, KeyframeOptions, Shot
    from crawler.models.preview import Preview
    from crawler.models.requests import JobRequest
    from crawler.models.results import (
        Failure,
        Job,
        JobList,
        JobOverview,
        StoredKeyframe,
        Submission,
        Video,
    )
    from crawler.models.status import Progress, Status
    from crawler.models.watches import Watch, WatchList
    from crawler.settings import Settings

__all__ = [
    "AsyncClient",
    "Block",
    "BlockList",
    "CatalogVideo",
    "Check",
    "Client",
    "Collection",
    "CollectionList",
    "ConflictError",
    "Export",
    "Extraction",
    "Failure",
    "Forgotten",
    "Frame",
    "FrameList",
    "FramecrawlError",
    "InvalidInputError",
    "Job",
    "JobList",
    "JobOverview",
    "JobRequest",
    "Keyframe",
    "KeyframeOptions",
    "Match",
    "MatchList",
    "NotFoundError",
    "PermanentError",
    "Preview",
    "Progress",
    "Pruned",
    "ServiceUnavailableError",
    "Settings",
    "Shot",
    "Status",
    "StoredKeyframe",
    "Submission",
    "Video",
    "VideoDetail",
    "VideoList",
    "Watch",
    "WatchList",
    "extract_keyframes",
]

# A name is imported on first use, which keeps start-up fast.
_MODULE_OF = {
    "AsyncClient": "client.asynchronous",
    "Block": "models.housekeeping",
    "BlockList": "models.housekeeping",
    "CatalogVideo": "models.catalog",
    "Check": "models.checks",
    "Client": "client.blocking",
    "Collection": "models.catalog",
    "CollectionList": "models.catalog",
    "ConflictError": "errors",
    "Export": "models.exports",
    "Extraction": "models.keyframes",
    "Failure": "models.results",
    "Forgotten": "models.housekeeping",
    "Frame": "models.catalog",
    "FrameList": "models.catalog",
    "FramecrawlError": "errors",
    "InvalidInputError": "errors",
    "Job": "models.results",
    "JobList": "models.results",
    "JobOverview": "models.results",
    "JobRequest": "models.requests",
    "Keyframe": "models.keyframes",
    "KeyframeOptions": "models.keyframes",
    "Match": "models.copies",
    "MatchList": "models.copies",
    "NotFoundError": "errors",
    "PermanentError": "errors",
    "Preview": "models.preview",
    "Progress": "models.status",
    "Pruned": "models.housekeeping",
    "ServiceUnavailableError": "errors",
    "Settings": "settings",
    "Shot": "models.keyframes",
    "Status": "models.status",
    "StoredKeyframe": "models.results",
    "Submission": "models.results",
    "Video": "models.results",
    "VideoDetail": "models.catalog",
    "VideoList": "models.catalog",
    "Watch": "models.watches",
    "WatchList": "models.watches",
    "extract_keyframes": "media.keyframes.standalone",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'crawler' has no attribute {name!r}")
    return getattr(import_module(f"crawler.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
