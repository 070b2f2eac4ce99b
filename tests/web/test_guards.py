"""Who may use the server, and from where."""

from urllib.parse import urljoin, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.web.access.guard import is_loopback_host
from crawler.web.access.sessions import COOKIE, own_path
from tests.support.stack import eventually

TOKEN = "correct-horse-battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
REQUEST = {"queries": ["tea"]}
slow = pytest.mark.slow


@slow
@pytest.mark.parametrize("command", ["serve", "up"])
def test_listening_beyond_loopback_needs_a_token(stack, command):
    assert "needs API_TOKEN" in stack.cli(command, "--host", "0.0.0.0", code=2).stderr


@slow
def test_another_sites_page_can_neither_drive_nor_read_the_server(server, stack):
    rebound = {"Host": "other.example", "Origin": "http://other.example"}
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        rebound | {"Sec-Fetch-Site": "same-origin"},
    ):
        assert server.http.post("/api/jobs", json=REQUEST, headers=headers).status_code == 403
        assert server.http.get("/api/jobs", headers=headers).status_code == 403
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert server.http.post("/api/jobs", json=REQUEST, headers=link).status_code == 403
    assert stack.client.jobs().jobs == []

    assert server.http.get("/api/jobs", headers=link).status_code == 200
    own = server.http.post("/api/jobs", json=REQUEST, headers={"Origin": server.url})
    for reply in (own, server.http.get("/nothing"), server.http.get("/", headers=rebound)):
        assert "default-src 'self'" in reply.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
        assert reply.headers["x-content-type-options"] == "nosniff"
    assert own.status_code == 202
    assert server.http.get("/nothing").headers["content-type"].startswith("text/html")


@slow
def test_with_a_token_every_route_but_health_asks_for_it(start_server):
    http = start_server(API_TOKEN=TOKEN).http
    paths = http.get("/openapi.json", headers=BEARER).json()["paths"]
    routes = [(method, path) for path in paths if path != "/healthz" for method in paths[path]]

    for method, path in [*routes, ("get", "/openapi.json"), ("get", "/metrics")]:
        for headers in ({}, {"Cookie": f"{COOKIE}={TOKEN}"}):
            reply = http.request(method, path, headers=headers)
            assert (reply.status_code, reply.json()["error_type"]) == (401, "unauthorized"), path
    assert http.get("/api/jobs", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert http.get("/healthz").status_code == 200
    assert http.get("/static/%2E%2E/api/jobs").status_code == 404

    public = {"Origin": "https://stills.example"}
    for proxy in (
        {"Host": "stills.example"},
        {"X-Forwarded-Host": "stills.example"},
        {"Sec-Fetch-Site": "same-origin"},
    ):
        reply = http.post("/api/jobs", json=REQUEST, headers=BEARER | public | proxy)
        assert reply.status_code == 202
        signed_in = http.post("/sign-in", data={"token": TOKEN}, headers=public | proxy)
        assert "Secure" in signed_in.headers["set-cookie"]


@slow
def test_a_browser_signs_in_and_out_and_the_token_is_kept_nowhere(start_server, stack):
    server = start_server("up", "--extract-workers", 0, "--port", 0, API_TOKEN=TOKEN)
    http = server.http
    assert http.get("/jobs/a%2Fb?x=1").headers["location"] == (
        "/sign-in?next=%2Fjobs%2Fa%252Fb%3Fx%3D1"
    )
    wrong = http.post("/sign-in", data={"token": "é", "next": "/frames"})
    assert (wrong.headers["location"], wrong.cookies) == ("/sign-in?next=%2Fframes&failed=1", {})

    right = http.post("/sign-in", data={"token": TOKEN, "next": "/jobs/a%2Fb?x=1"})
    assert (right.status_code, right.headers["location"]) == (303, "/jobs/a%2Fb?x=1")
    assert {"HttpOnly", "SameSite=lax"} <= set(right.headers["set-cookie"].split("; "))
    assert http.get("/api/jobs").status_code == 200
    foreign = http.post("/api/jobs", json=REQUEST, headers={"Origin": "https://other.example"})
    assert foreign.status_code == 403

    eventually(lambda: stack.client.status().workers)
    kept = [right.headers, http.get("/api/status").text, server.output, stack.logs()]
    assert TOKEN not in str([*kept, stack.sql("SELECT * FROM workers")])
    http.post("/sign-out")
    assert http.get("/api/jobs").status_code == 401


@slow
def test_a_path_is_taken_only_from_the_allowed_folders(start_server, server, tmp_path, clip):
    allowed, private = tmp_path / "clips", tmp_path / "clips-private"
    for folder in (allowed, private):
        folder.mkdir()
        (folder / "a.mp4").write_bytes(clip)
    (allowed / "link.mp4").symlink_to(private / "a.mp4")
    (allowed / "door").symlink_to(private)
    open_server = start_server(API_SOURCE_DIRS=f"{tmp_path / 'other'}, {allowed}")

    def submit(to, path):
        request = {"job_type": "extract", "source": {"path": str(path)}}
        return to.http.post("/api/jobs", json=request)

    outside = ["link.mp4", "door/a.mp4", "door/none.mp4", "../clips-private/a.mp4"]
    refusals = [submit(open_server, allowed / path) for path in outside]
    refusals += [submit(open_server, "clips/a.mp4"), submit(server, allowed / "a.mp4")]
    assert {(reply.status_code, reply.text) for reply in refusals} == {(403, refusals[0].text)}
    assert "API_SOURCE_DIRS" in refusals[0].json()["message"]
    assert submit(open_server, allowed / "none.mp4").status_code == 422
    assert submit(open_server, allowed / "a.mp4").status_code == 202


def test_only_this_machines_own_names_count_as_loopback():
    own = ["localhost", "LocalHost:80", "a.localhost:1", "127.0.0.1:8000", "[::1]:8000"]
    others = ["", "localhost.example", "127.0.0.1.example", "mylocalhost", "a@localhost", "[::2]"]

    assert all(map(is_loopback_host, own))
    assert not any(map(is_loopback_host, others))


@given(st.lists(st.sampled_from(["/", "\\", "\t", "\n", " ", ":", "@", "https:", "x.example"])))
def test_signing_in_never_leads_to_another_site(pieces):
    as_browsers_read_it = own_path("".join(pieces)).replace("\\", "/")

    assert urlsplit(urljoin("http://own.example/", as_browsers_read_it)).netloc == "own.example"
