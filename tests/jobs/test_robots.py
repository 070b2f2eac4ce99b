"""What a site asks for in robots.txt and in its headers, as a whole crawl obeys it."""

import itertools

import pytest

from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.streams import serve_hls, transport_stream

pytestmark = pytest.mark.slow


def robots(site, *lines):
    site.route("/robots.txt", Reply("\n".join(lines), content_type="text/plain"))


def page(site, where, *sources):
    players = "".join(f'<video src="{source}"></video>' for source in sources)
    return site.route(where, Reply(f"<html>{players}</html>"))


def error_types(job):
    return [failure.error_type for failure in job.failures]


def test_disallow_holds_for_what_was_found_and_not_for_what_was_given(stack, site, clip, tmp_path):
    rules = ("Disallow: /", "Allow: /open/*.mp4$")
    robots(site, "\ufeffUser-agent: framecrawl", *rules, "User-agent: *", "Allow: /")
    for name in ("open/a", "found", "named", "enclosed", "moved"):
        site.video(f"/{name}.mp4", clip)
    site.route("/open/b.mp4", Reply(status=302, headers={"Location": "/moved.mp4"}))
    playlist = serve_hls(site, transport_stream(tmp_path))
    linked = f"<item><link>{page(site, '/linked', '/open/a.mp4')}</link></item>"
    stack.worker("crawl")

    found = stack.crawl(
        urls=[
            page(site, "/several", "/open/a.mp4", "/found.mp4", playlist, "/open/b.mp4"),
            page(site, "/single", "/found.mp4"),
            site.route(
                "/links.xml", Reply(f'<rss version="2.0"><channel>{linked}</channel></rss>')
            ),
        ]
    )
    assert (len(found.videos), error_types(found)) == (1, ["disallowed"] * 5)
    assert any(f"{site.url}/found.mp4" in failure.message for failure in found.failures)
    assert not any(map(site.hits, ("/found.mp4", "/list.m3u8", "/linked")))

    feed = site.feed("/feed.xml", f"{site.url}/enclosed.mp4")
    given = stack.crawl(urls=[f"{site.url}/named.mp4", playlist, feed])
    assert (len(given.videos), given.failures) == (3, [])
    assert len(site.hits("/robots.txt")) == 1


def test_crawl_delay_spaces_the_requests_of_all_workers(stack, site, clip):
    robots(site, "User-agent: *", "Crawl-delay: 0.5")
    urls = [page(site, "/post", site.video("/a.mp4", clip)), site.video("/b.mp4", clip)]
    stack.sql("CREATE TABLE booked (free_at timestamptz)")
    stack.sql(
        """
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN INSERT INTO booked VALUES (NEW.free_at); RETURN NEW; END';
        CREATE TRIGGER note AFTER INSERT OR UPDATE ON host_turns
            FOR EACH ROW EXECUTE FUNCTION note()
        """
    )
    stack.worker("crawl"), stack.worker("crawl")

    for job_id in [stack.submit(job_type="crawl", urls=[url]) for url in urls]:
        assert len(stack.wait(job_id).videos) == 1

    # Turns are compared as booked, since a busy machine delays one request more than another.
    turns = [row["free_at"] for row in stack.sql("SELECT * FROM booked ORDER BY 1")]
    assert (len(site.hits("/robots.txt")), len(turns)) == (1, len(site.hits()))
    assert all((b - a).total_seconds() >= 0.5 for a, b in itertools.pairwise(turns))


def test_a_long_crawl_delay_is_waited_out_without_a_slot(stack, site, clip):
    robots(site, "User-agent: *", "Crawl-delay: 1800")
    stack.worker("crawl")
    stack.crawl(urls=[site.video("/a.mp4", clip)])

    job_id = stack.submit(job_type="crawl", urls=[site.video("/b.mp4", clip)])

    eventually(lambda: "asks for 1800 s" in (stack.client.job(job_id).waiting_reason or ""))
    assert not site.hits("/b.mp4")


def test_while_robots_txt_is_unreadable_only_what_was_given_is_fetched(stack, site, clip):
    site.route("/robots.txt", Reply(status=503))
    urls = [page(site, "/post", site.video("/a.mp4", clip)), site.video("/b.mp4", clip)]
    stack.worker("crawl")

    job = stack.crawl(urls=urls)
    assert (len(job.videos), error_types(job), site.hits("/a.mp4")) == (1, ["http_error"], [])

    site.route("/robots.txt", Reply(status=403))
    stack.client.retry(job.job_id)
    assert len(stack.wait(job.job_id).videos) == 2


def test_an_opt_out_is_recorded_even_for_a_video_that_is_held(stack, site, clip):
    unwilling = site.route("/a.mp4", Reply(clip, 200, "video/mp4", {"X-Robots-Tag": "noai"}))
    feed = site.feed("/feed.xml", unwilling, site.video("/b.mp4", clip))
    stack.worker("crawl")

    def opt_outs():
        return {video.title: video.ai_opt_out for video in stack.crawl(urls=[feed]).videos}

    assert opt_outs() == {"a.mp4": True, "b.mp4": False}
    site.routes["/feed.xml"][0].headers["X-Robots-Tag"] = "noimageai"
    assert opt_outs() == {"a.mp4": True, "b.mp4": True}
