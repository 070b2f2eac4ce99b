"""The gallery's orders and totals, and what its pages offer."""

import re
from typing import get_args

import httpx
import pytest

from crawler.client.asynchronous import AsyncClient
from crawler.db.catalog.still_query import StillFilters
from crawler.db.views import gallery
from crawler.web.app import create_app
from tests.support.stock import Stock

SCORES = {"sharpest": "-sharpness", "softest": "sharpness"}
SCORES |= {"darkest": "brightness", "text_cards": "-text_card"}


@pytest.fixture
async def client(stack):
    stock = Stock(stack)
    scores = [{"sharpness": n % 3, "brightness": n % 2, "text_card": n / 9} for n in range(5)]
    for name in "abc":
        stock.video(name, *scores, collection="d" if name == "b" else "c")
    stock.extraction("a", *scores[:3], recipe="other")
    stack.sql("UPDATE frames SET rejected = true WHERE position = 1")
    async with AsyncClient(stack.settings) as opened:
        yield opened


def browse(client):
    transport = httpx.ASGITransport(create_app(client))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


async def test_every_order_walks_both_ways_through_just_what_the_api_lists(client):
    db = await client.connections.database()
    for chosen in ({}, {"sets": "latest"}, {"collection": "c"}, {"max_per_video": 2}):
        filters, frames = StillFilters(**chosen), (await client.frames(**chosen)).frames
        listed = {frame.frame_id: frame for frame in frames}
        counts = {"stills": len(listed), "videos": len({f.video_id for f in frames})}
        assert await gallery.totals(db, filters) == counts | {"bound": None}
        for sort in get_args(gallery.Sort):
            rows = await gallery.walk(db, filters, sort, anchor=None, limit=99)
            ids = [row["frame_id"] for row in rows]
            assert ids == list(listed) if sort == "newest" else sorted(ids) == sorted(listed)
            if score := SCORES.get(sort):
                values = [getattr(listed[each], score.lstrip("-")) for each in ids]
                assert values == sorted(values, reverse=score[0] == "-")
            for n, row in enumerate(rows):
                step = {"anchor": (row["extraction_id"], row["position"]), "limit": 2}
                assert await gallery.walk(db, filters, sort, **step) == rows[n + 1 :][:2]
                before = await gallery.walk(db, filters, sort, **step, backwards=True)
                assert before == rows[:n][::-1][:2]


async def test_the_gallery_counts_one_set_by_default_and_the_api_lists_all(client):
    earlier = (await client.frames()).frames[-1].frame_id.partition("-")[0]
    async with browse(client) as http:
        for asked, filters, count in (
            ({}, {"sets": "latest"}, 10),
            ({"sets": "all"}, {}, 14),
            ({"set_id": earlier}, {"set_id": earlier}, 4),
        ):
            assert (await http.get("/frame-totals", params=asked)).json()["stills"] == count
            assert len((await client.frames(**filters)).frames) == count


async def test_a_count_by_looks_says_when_it_is_only_a_bound(client, monkeypatch):
    db, filters = await client.connections.database(), StillFilters(distinct=True)
    assert await gallery.totals(db, filters) == {"stills": 14, "videos": 3, "bound": "upper"}
    monkeypatch.setattr(gallery, "MOST_BY_LOOKS", 5)
    assert (await gallery.totals(db, filters)).items() >= {("stills", 5), ("bound", "lower")}


async def test_about_without_an_index_keeps_the_page_and_offers_to_make_one(client):
    async with browse(client) as http:
        page = (await http.get("/frames?about=otters")).text
    assert 'value="otters"' in page
    assert "The pictures of 13 stills were not searched" in page


async def test_a_wrong_address_is_explained(client):
    async with browse(client) as http:
        for asked in ("sort=best", "cursor=x", "video_id=a", "sets=some", "max_per_video=0"):
            assert (await http.get(f"/frames?{asked}")).status_code == 422, asked
        for path in (
            "/frames?tags=&sets=&rejected=&about=",
            "/job-choices?text=%00",
            "/videos/web/a?set_id=%00&still=%00",
        ):
            assert (await http.get(path)).status_code == 200, path
        assert (await http.get("/frames?job_id=%00")).status_code == 404
        assert (await http.post("/frame-marks", json=["x"])).status_code == 422


@pytest.mark.parametrize("in_demo", [False, True])
async def test_the_dialog_ticks_the_sample_site_in_the_demo(stack, site, in_demo):
    changed = {"peertube_url": site.url} if in_demo else {}
    settings = stack.settings.model_copy(update=changed)
    async with AsyncClient(settings) as client, browse(client) as http:
        dialog = (await http.get("/new-job")).text
    ticked = re.findall(r'name="platforms" value="(\w+)"[^>]* checked', dialog)
    assert ticked == ["peertube" if in_demo else "youtube"]
