"""A request that is refused costs little memory, whatever its shape."""

import json
import resource

import psutil
import pytest

from crawler.models.requests import MOST_URLS

MILLION = 10**6
SPARE_BYTES = 200 * 10**6


def listed(entry, count=MILLION):
    return f"[{','.join([entry] * count)}]"


def keyed(count=MILLION):
    return "{" + ",".join(f'"{n:x}":1' for n in range(count)) + "}"


def bodies():
    for field in ("platform_queries", "keyframes", "source", "exclude"):
        yield field, f'{{"{field}": {keyed()}}}'
        yield field, f'{{"{field}": {keyed(100_000)}}}'
    for field in ("queries", "urls", "platforms", "licenses", "exclude", "unknown"):
        yield field, f'{{"{field}": {listed("[]", 5 * MILLION)}}}'
    yield "urls", f'{{"urls": {listed(json.dumps("x"), MOST_URLS)}}}'
    yield "platform_queries", json.dumps({"platform_queries": {"ab " * 5 * MILLION: []}})
    yield "unknown", f'{{"unknown": {listed("{}", 2 * MILLION)}}}'.encode("utf-16")
    yield "request", keyed()
    yield "request", listed("{}", 5 * MILLION)
    yield "JSON", '"' + '\\"' * 7 * MILLION
    yield "JSON", "]" * 15 * MILLION


@pytest.mark.slow
def test_a_request_with_too_many_parts_is_refused_under_a_memory_cap(start_server):
    server = start_server(MALLOC_ARENA_MAX=1)
    assert server.http.post("/api/jobs", json={"queries": ["tea"]}).status_code == 202
    process = psutil.Process(server.process.pid)
    process.rlimit(resource.RLIMIT_AS, (process.memory_info().vms + SPARE_BYTES,) * 2)

    for subject, body in bodies():
        reply = server.http.post("/api/jobs", content=body)
        assert (reply.status_code, subject in reply.text) == (422, True), (body[:40], reply.text)
        assert len(reply.text) < 400
    warned = server.http.post("/api/jobs", json={"queries": ["tea"], "ab " * 5 * MILLION: 1})
    assert warned.status_code == 202


@pytest.mark.slow
def test_the_largest_documented_request_is_accepted(server):
    phrases = [f'"[{{{n}, \\' for n in range(1000)]
    request = {
        "urls": [f"https://example.org/{n},[].mp4" for n in range(MOST_URLS)],
        "platform_queries": {f"site{n}": phrases for n in range(50)},
        "queries": phrases,
        "exclude": {"words": phrases, "creators": phrases},
    }
    assert server.http.post("/api/jobs", json=request).status_code == 202


@pytest.mark.slow
def test_a_form_with_too_many_fields_is_refused(start_server):
    http = start_server(API_TOKEN="tea").http
    field = b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n'
    form = {"Authorization": "Bearer tea", "Content-Type": "multipart/form-data; boundary=x"}

    assert http.post("/api/uploads", content=field * 200_000, headers=form).status_code == 422
    assert http.post("/sign-in", content="a=1&" * 20_000).status_code == 422
