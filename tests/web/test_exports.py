"""Exports as jobs, over HTTP."""

import io
import json
import zipfile

import pytest

from crawler.web.api.files import disposition
from tests.support.stack import eventually
from tests.support.stock import Stock


@pytest.fixture
def stock(stack):
    stock = Stock(stack)
    stock.video("a", {}, {"sharpness": 1}, license="CC-BY-4.0", collection="<b>c")
    stock.video("b", {}, collection="other")
    return stock


def finished(server, **request):
    reply = server.http.post("/api/exports", json={"format": "jsonl"} | request)
    assert reply.status_code == 202, reply.text

    def state():
        job = server.http.get(reply.headers["location"]).json()
        return job["status"] not in ("pending", "running") and job

    return eventually(state), f"{reply.headers['location']}/file"


def zips(stack):
    return list(stack.data_dir.glob("frames/.exports/*"))


def test_a_name_of_any_letters_stays_one_name_for_curl_and_for_browsers():
    assert disposition("inline", 'é";%\\/\n.jpg') == (
        "inline; filename=\"_______.jpg\"; filename*=UTF-8''%C3%A9%22%3B%25%5C%2F%0A.jpg"
    )


def test_an_export_job_gives_a_zip_of_what_its_filters_show(stack, stock, server):
    stack.worker("export")
    filters = {"collection": "<b>c", "min_sharpness": 5}

    job, file = finished(server, **filters)

    reply = server.http.get(file)
    assert (job["done"], job["total"], job["size_bytes"]) == (1, 1, len(reply.content))
    assert reply.headers["content-disposition"] == (
        "attachment; filename=\"b-c.zip\"; filename*=UTF-8''b-c.zip"
    )
    assert server.http.get(file, headers={"Range": "bytes=9-"}).content == reply.content[9:]
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        (row,) = map(json.loads, archive.read("frames.jsonl").splitlines())
        assert archive.read(row["file_name"]).startswith(b"\xff\xd8")
        card = archive.read("README.md").decode()
    assert [row["frame_id"]] == [still.frame_id for still in stack.client.frames(**filters).frames]
    for line in (r"# \<b\>c", "1 still from 1 video", "| CC-BY-4.0 | 1 |", "| too_soft | 1 |"):
        assert line in card

    assert finished(server)[0]["result"]["keyframe_count"] == 3
    empty, file = finished(server, min_side=999)
    assert (empty["status"], empty["size_bytes"]) == ("completed", None)
    assert "wrote no stills" in server.http.get(file).text
    failed, _ = finished(server, split_by="fold")
    assert (failed["status"], "no still has" in failed["error"].lower()) == ("failed", True)
    since = stack.client.export(stack.folder / "out", collection="<b>c", since_last=True)
    assert since.keyframe_count == 2


def test_a_zip_goes_with_its_time_its_job_or_a_video_in_it(stack, stock, server):
    stack.worker("export")
    (_, with_a), (_, with_b) = (finished(server, collection=name) for name in ("<b>c", "other"))

    stack.client.forget("web:a")
    assert [server.http.head(file).status_code for file in (with_a, with_b)] == [404, 200]
    assert len(zips(stack)) == 1

    stack.sql("UPDATE export_jobs SET expires_at = now()")
    eventually(lambda: not zips(stack))
    assert "Export again" in server.http.get(with_b).text

    finished(server)
    stack.client.prune(older_than="0s", jobs=True)
    assert zips(stack) == []


def test_a_request_is_checked_at_once_and_may_be_repeated(stack, stock, server):
    def post(**request):
        return server.http.post("/api/exports", json=request).status_code

    assert [post(export_id="e"), post(export_id="e"), post(export_id="e", clips=True)] == [
        202,
        200,
        409,
    ]
    assert [post(splits="1/2"), post(colour="red"), post(collection="none")] == [422, 422, 404]
    assert "has not finished" in server.http.get("/api/exports/e/file").text
    assert stack.client.cancel("e").status == stack.client.export_job("e").status == "cancelled"
    assert "export" in stack.cli("job", "e").stdout


@pytest.mark.parametrize("route", ["frames", "videos", "search", "jobs"])
def test_an_unknown_filter_is_refused_by_name(server, route):
    reply = server.http.get(f"/api/{route}?colection=c")
    assert (reply.status_code, "'colection'" in reply.text) == (422, True)
