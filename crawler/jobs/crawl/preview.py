"""A dry run: a crawl's searches and filters, with no job and no download."""

from collections import Counter
from dataclasses import dataclass, field

from crawler.db.catalog import blocks, videos
from crawler.errors import NotNowError, PermanentError, ThrottledError, TransientError
from crawler.jobs.crawl.filters import left_to_check
from crawler.jobs.crawl.planning import locate
from crawler.jobs.crawl.quota import shortfall
from crawler.jobs.crawl.scan import Wanted, scan
from crawler.jobs.running.context import Context
from crawler.jobs.running.recipes import intact_stills
from crawler.models.candidates import Candidate
from crawler.models.keyframes import KeyframeOptions
from crawler.models.plans import CrawlPlan, Criteria
from crawler.models.results import ListedVideo, ListingFailure, Preview, Search
from crawler.util.concurrency import for_each


@dataclass
class _Listing:
    text: str
    is_query: bool
    platform: str = ""
    found: list[Candidate] = field(default_factory=list)
    search: Search | None = None
    failure: ListingFailure | None = None


async def preview(context: Context, plan: CrawlPlan, *, crawl_only: bool = False) -> Preview:
    """The same politeness holds as for a job, but a pause is reported and not waited out."""
    targets = [_Listing(t.text, bool(t.platform), t.platform or "") for t in plan.targets]

    async def try_listing(target: _Listing) -> None:
        try:
            await _list(context, target, plan.criteria)
        except (NotNowError, PermanentError, TransientError) as cause:
            error = ThrottledError(str(cause)) if isinstance(cause, NotNowError) else cause
            target.failure = ListingFailure(
                platform=target.platform,
                url=None if target.is_query else target.text,
                query=target.text if target.is_query else None,
                error_type=error.error_type,
                message=error.stored_message,
            )

    await for_each(targets, try_listing, limit=context.settings.max_concurrent_ytdlp)
    return Preview(
        videos=await _each_once(
            context, targets, plan.criteria, None if crawl_only else plan.keyframes
        ),
        searches=[target.search for target in targets if target.search],
        failures=[target.failure for target in targets if target.failure],
    )


async def _list(context: Context, target: _Listing, criteria: Criteria) -> None:
    registry, named = context.resources.platforms, None
    if not target.is_query:
        target.platform, named = await locate(context, target.text)
    if named:
        await _require_allowed(context, target.platform, named)
        target.found = [named]
        return
    platform = registry.get(target.platform)
    wanted = Wanted(target.text, target.is_query, criteria, criteria.cap, is_dry_run=True)
    result = await scan(context, platform, wanted)
    if result.accepted and result.accepted[0].named:
        await _require_allowed(context, platform.name, result.accepted[0])
    else:
        missing = criteria.cap - len(result.accepted)
        reasons = shortfall(result.passed_over, missing, exhausted=True) if missing else Counter()
        target.search = Search(
            platform=platform.name,
            target=target.text,
            route=platform.route if target.is_query else None,
            wanted=criteria.cap,
            found=len(result.accepted),
            shortfall=reasons,
        )
    target.found = result.accepted


async def _require_allowed(context: Context, platform: str, video: Candidate) -> None:
    if await blocks.is_blocked(context.db, platform, video):
        raise blocks.ForgottenError


async def _would_download(
    context: Context, held: videos.HeldVideo | None, stills: KeyframeOptions | None
) -> bool:
    if held and held.is_pruned and stills:
        return await intact_stills(context, held, stills) is None
    return held is None


async def _each_once(
    context: Context, targets: list[_Listing], criteria: Criteria, stills: KeyframeOptions | None
) -> list[ListedVideo]:
    listed: dict[tuple[str, str], ListedVideo] = {}
    for target in sorted(targets, key=lambda target: target.platform):
        for video in target.found:
            if (key := (target.platform, video.video_id)) not in listed:
                held = await videos.find(context.db, *key)
                known = video.completed_by(held.details) if held else video
                new = await _would_download(context, held, stills)
                listed[key] = ListedVideo(
                    platform=key[0],
                    license=known.license,
                    new=new,
                    unchecked=[] if held else left_to_check(video, criteria),
                    **known.model_dump(),
                )
            if target.search is None:  # a video that is asked for by name passes no filter
                listed[key].unchecked = []
            (listed[key].queries if target.is_query else listed[key].found_in).append(target.text)
    return list(listed.values())
