"""One filter means the same stills in a list, over HTTP, in the gallery and in an export."""

import html
import json
import re
from collections import Counter

import httpx
import pytest

from crawler import InvalidInputError
from crawler.client.asynchronous import AsyncClient
from crawler.web.app import create_app
from crawler.web.pages import gallery
from tests.support.stock import Stock

CASES = [
    ({"min_sharpness": 20}, {"old": 2, "mixed": 1}),
    ({"min_side": 20, "text_cards": False}, {"old": 2, "mixed": 1, "soft": 1, "softer": 1}),
    ({"licenses": ["cc-by", "CC0"]}, {"old": 2, "soft": 1}),
    ({"licenses": ["CC-BY-ND"]}, {}),
    ({"platform": "Web", "video_id": "mixed", "text_cards": False}, {"mixed": 2}),
]


@pytest.fixture(autouse=True)
def held(stack):
    stock = Stock(stack)
    stock.video("old", {"sharpness": 30}, {"sharpness": 20}, license="CC-BY-4.0")
    stock.video("mixed", {"height": 16}, {"sharpness": 40}, {"text_card": 0.8})
    stock.video("soft", license="CC0-1.0")
    stock.video("softer", {"sharpness": 1}, license="CC-BY-SA-4.0")


async def test_every_way_in_gives_the_same_stills(stack, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "_STILLS_PER_PAGE", 1)
    async with AsyncClient(stack.settings) as client:
        transport = httpx.ASGITransport(create_app(client))
        http = httpx.AsyncClient(transport=transport, base_url="http://localhost")
        for n, (filters, counts) in enumerate(CASES):
            stills = (await client.frames(**filters)).frames
            ids = [still.frame_id for still in stills]
            assert sorted(s.video_id for s in stills) == sorted(Counter(counts).elements())
            assert {v.video_id for v in (await client.videos(**filters)).videos} == set(counts)

            reply = (await http.get("/api/frames", params=filters)).json()
            assert [still["frame_id"] for still in reply["frames"]] == ids

            shown, more = [], [f"/frames?query=&{httpx.QueryParams(filters)}"]
            while more:
                page = (await http.get(html.unescape(more[0]))).raise_for_status().text
                shown += re.findall(r'href="/frames/([^"?]+)', page)
                more = re.findall(r'href="([^"]+)" data-more', page)
            assert shown == ids

            out = tmp_path / str(n)
            await client.export(out, collection="c", format="jsonl", **filters)
            lines = (out / "frames.jsonl").read_text().splitlines() if ids else []
            assert {json.loads(line)["frame_id"] for line in lines} == set(ids)


def test_a_misspelled_filter_is_refused(stack):
    with pytest.raises(InvalidInputError, match="no filter 'min_size'; choose from job_id"):
        stack.client.frames(min_size=9)
