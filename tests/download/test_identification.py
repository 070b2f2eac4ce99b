"""Under which name, and by which route, a child reaches a site."""

import os

import pytest

from crawler import InvalidInputError
from crawler.download import ytdlp
from crawler.errors import FramecrawlError
from crawler.settings import load_settings
from tests.support.stack import clean_environment


def test_the_operators_contact_is_in_the_user_agent(session_with, site, internet):
    session = session_with(crawl_contact="me@example.org")
    session.get(site.feed("/feed.xml"))
    for url in (f"{site.url}/page", "https://commons.wikimedia.org/wiki/File:A.webm"):
        with pytest.raises(FramecrawlError):
            session.extract(url)

    (agent,) = {hit.headers["user-agent"] for hit in site.hits() + internet.hits()}
    assert agent.endswith(" (video crawler; me@example.org)")
    assert internet.hits()


@pytest.mark.parametrize("contact", ["me", "me@example.org\nX: 1", "https://a.example/)", "é@a.fr"])
def test_a_contact_that_is_none_or_would_break_the_header_is_refused(contact):
    with pytest.raises(InvalidInputError, match="CRAWL_CONTACT: should be one email address"):
        load_settings(_env_file=None, crawl_contact=contact)


@pytest.mark.slow
@pytest.mark.parametrize("has_proxy", [False, True])
async def test_a_child_never_asks_the_system_for_proxies(
    downloader_with, monkeypatch, tmp_path, site, internet, clip, has_proxy
):
    """As on macOS, where Python asks the system unless the environment names a proxy."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, urllib.request as u\n"
        "u.getproxies = lambda: u.getproxies_environment() or os.abort()\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(ytdlp, "getproxies", lambda: {"http": internet.url} if has_proxy else {})
    monkeypatch.setattr("tests.download.conftest._clean", without_proxies)
    download = downloader_with()
    (internet if has_proxy else site).video("/a.mp4", clip)

    assert (await download(f"{site.url}/a.mp4")).file.read_bytes() == clip


def without_proxies(patch, _extra):
    for name in os.environ.keys() - clean_environment().keys():
        patch.delenv(name)
