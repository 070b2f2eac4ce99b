"""Jobs over HTTP, from submission to their last event."""

import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.client.asynchronous import AsyncClient
from crawler.web.api.events import events
from crawler.web.api.polling import Poller
from crawler.web.routing import path_of

slow = pytest.mark.slow


def read_events(response):
    event = {}
    for line in response.iter_lines():
        if line and not line.startswith(":"):
            name, _, value = line.partition(": ")
            event[name] = json.loads(value) if name == "data" else value
        elif event:
            yield event
            event = {}


def problem(response):
    assert set(response.json()) == {"error_type", "message"}
    return response.status_code, response.json()["error_type"]


def test_a_request_is_accepted_once_then_replayed_and_a_bad_one_is_explained(server):
    http, request = server.http, {"job_id": "a/b ?%41", "queries": ["tea"], "num_videos": 2}
    receipt = {"job_id": "a/b ?%41", "job_type": "crawl", "status": "pending"}

    first = http.post("/api/jobs", json=request)
    assert (first.status_code, first.json()) == (202, receipt)
    assert http.get(first.headers["location"]).json()["job_id"] == request["job_id"]
    again = http.post("/api/jobs", content=json.dumps(request))
    assert (again.status_code, again.json()) == (200, receipt)
    warned = http.post("/api/jobs", json=request | {"priority": 1})
    assert warned.json()["warnings"] == ["Ignoring unknown request fields: priority."]

    assert problem(http.post("/api/jobs", json=request | {"num_videos": 3})) == (409, "conflict")
    for body in (b"", b"{", b"[]", b"\xff", b"{}", b"[" * 100_000, b'{"queries": ["\\ud800"]}'):
        assert problem(http.post("/api/jobs", content=body)) == (422, "invalid_input")
    assert problem(http.post("/api/jobs", content=bytes(16_000_001))) == (413, "too_large")
    assert problem(http.get("/api/jobs?limit=1001")) == (422, "invalid_input")
    assert problem(http.get("/api/jobs/nobody")) == (404, "not_found")
    assert problem(http.get("/api/nothing")) == (404, "not_found")
    assert problem(http.delete("/api/jobs")) == (405, "method_not_allowed")
    assert [job["job_id"] for job in http.get("/api/jobs").json()["jobs"]] == [request["job_id"]]


@slow
def test_any_job_id_can_be_read_cancelled_and_retried(server):
    @settings(max_examples=25)
    @given(st.text(st.sampled_from("/%2F?#. +é\n\\\U0001f3ac"), min_size=1))
    def check(job_id):
        server.http.post("/api/jobs", json={"job_id": job_id, "queries": ["tea"]})
        path = path_of("api", "jobs", job_id).replace(".", "%2E")
        assert server.http.get(f"{path}/lineage").json()["job_id"] == job_id
        assert server.http.post(f"{path}/cancel").json()["status"] == "cancelled"
        assert server.http.post(f"{path}/retry").json()["status"] == "pending"

    check()


@slow
def test_events_are_live_resume_after_a_drop_and_end(server, stack, site, clip):
    gate = threading.Event()
    urls = [site.video("/a.mp4", clip), site.video("/b.mp4", clip, gate=gate)]
    path = server.http.post("/api/jobs", json={"urls": urls}).headers["location"] + "/events"
    with server.http.stream("GET", path) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        stream = read_events(response)
        assert next(stream)["data"]["status"] == "pending"
        stack.worker("crawl")
        stack.worker("extract")
        midway = next(event for event in stream if event["data"]["extraction"]["done"])
    assert [(p["platform"], p["done"]) for p in midway["data"]["platforms"]] == [("web", 1)]

    with server.http.stream("GET", path, headers={"Last-Event-ID": midway["id"]}) as response:
        gate.set()
        *changes, end = read_events(response)
    assert changes[0]["id"] != midway["id"]
    assert {event["event"] for event in changes} == {"progress"}
    assert (end["event"], end["data"]["tree_status"]) == ("end", "completed")
    assert end["data"]["extraction"]["keyframe_count"] == 4
    assert server.http.get(path, headers={"Last-Event-ID": end["id"]}).status_code == 204
    late = server.http.get(path, headers={"Last-Event-ID": midway["id"]})
    assert [event["event"] for event in read_events(late)] == ["progress", "end"]


async def test_a_quiet_stream_is_kept_alive(stack):
    async with AsyncClient(stack.settings) as client:
        progress = await client.progress((await client.submit({"queries": ["tea"]})).job_id)
        stream = events(poller := Poller(client), progress, "", keep_alive_s=0)
        assert "event: progress" in await anext(stream)
        assert await anext(stream) == ": keep-alive\n\n"
        await stream.aclose()
        poller.close()


@slow
def test_an_open_stream_closes_cleanly_and_with_no_end_event_when_the_server_stops(server, stack):
    with server.http.stream("GET", f"/api/jobs/{stack.submit(queries=['tea'])}/events") as response:
        stream = read_events(response)
        next(stream)
        server.process.terminate()
        assert list(stream) == []
    assert server.process.wait() == 0


@slow
def test_extracting_a_crawl_returns_its_first_child(server, stack, site, clip):
    stack.worker("crawl")
    crawl = stack.crawl(urls=[site.video(f"/{n}.mp4", clip) for n in range(3)])
    request = {"job_type": "extract", "source": {"job_id": crawl.job_id}}

    first, again = (server.http.post("/api/jobs", json=request) for _ in range(2))

    job = stack.client.job(crawl.job_id)
    assert (first.status_code, again.status_code, len(job.children)) == (202, 200, 3)
    assert first.json() == {"job_id": job.child_job_id, "job_type": "extract", "status": "pending"}
