from datetime import UTC, datetime
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.client.asynchronous import AsyncClient
from crawler.jobs.overviews import job_cards, job_sheet
from crawler.models.results import JobStatus
from crawler.util.text import clock
from crawler.web.pages.links import is_web_url
from crawler.web.pages.timeline import Timeline
from scripts.bench import history


async def every_card(client, **filters):
    cards, cursor = await job_cards(await client.connections.database(), **filters)
    while cursor:
        more, cursor = await job_cards(
            await client.connections.database(), **filters, cursor=cursor
        )
        cards += more
    return cards


@pytest.mark.slow
async def test_filters_go_by_the_badge_and_status_that_a_row_shows(stack, database_url):
    history.fill(database_url, jobs=1000, frames=0)
    stack.sql("UPDATE crawl_jobs SET requested_type = 'crawl' WHERE job_id = %s", history.SMALL)
    async with AsyncClient(stack.settings) as client:
        everything = (await client.jobs(children=True, limit=None)).jobs
        for kind in (None, "full", "crawl", "extract"):
            listed = [
                job
                for job in everything
                if (job.requested_type == kind if kind else job.parent_job_id is None)
            ]
            assert listed
            for status in get_args(JobStatus):
                cards = await every_card(client, kind=kind, tree_status=status)
                wanted = [job.job_id for job in listed if job.tree_status == status]
                assert [card.job_id for card in cards] == wanted, (kind, status)


@pytest.mark.slow
@pytest.mark.parametrize("took", ["0 s", "0.3 s", "59 s", "3 hours", "400 days"])
async def test_a_timeline_of_any_length_fits_its_axis(stack, database_url, took):
    history.fill(database_url, jobs=1000, frames=0)
    stack.sql("UPDATE crawl_platforms SET ended_at = started_at + %s::interval", took)
    async with AsyncClient(stack.settings) as client:
        sheet = await job_sheet(await client.connections.database(), history.SMALL)
        timeline = Timeline(sheet, datetime.now(UTC))
    bars = [bar for lane in timeline.lanes for bar in lane.bars]
    assert len(bars) == 1 + 2 * history.SMALL_CHILDREN
    assert all(0 <= timeline.percent(bar.start) <= timeline.percent(bar.end) <= 100 for bar in bars)
    assert 1 <= len(timeline.ticks) <= 6


@given(st.floats(0, 400_000), st.integers(0, 2))
def test_a_clock_reads_back_as_its_time(seconds, decimals):
    parts = [float(part) for part in reversed(clock(seconds, decimals).split(":"))]
    assert max(parts[:2]) < 60
    read = sum(part * 60**place for place, part in enumerate(parts))
    assert read == pytest.approx(seconds, abs=0.501 / 10**decimals)


def test_only_http_addresses_become_links():
    assert all(map(is_web_url, ["http://a.example", "HTTPS://a.example/?b"]))
    others = [
        "javascript:alert(1)//http://",
        " javascript:1",
        "data:text/html,",
        "//a.example",
        None,
    ]
    assert not any(map(is_web_url, others))
