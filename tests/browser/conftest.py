import os
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.databases import new_database
from tests.support.site import Site
from tests.support.stack import PATIENCE_S, Stack
from tests.support.web import Server

_NO_CALLS_HOME = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Not for the session: while Playwright runs, its event loop keeps async tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        give_up = pytest.fail if os.environ.get("REQUIRE_CHROMIUM") else pytest.skip
        give_up("Chromium is not on PATH; on Debian, `apt-get install chromium`.")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_NO_CALLS_HOME)


@pytest.fixture
def server_settings():
    return {}


@pytest.fixture
def server(stack, site, server_settings):
    running = Server(stack, PEERTUBE_URL=site.url, **server_settings)
    yield running
    running.close()


@pytest.fixture(scope="module")
def shared(tmp_path_factory, services, migrated_template):
    """A stack and its server for a whole module, since starting them takes longer than a test."""
    folder, internet = tmp_path_factory.mktemp("shared"), Site()
    with closing(internet), new_database(services, copy_of=migrated_template) as url:
        urls = {"DATABASE_URL": url, "REDIS_URL": services.redis_url, "https_proxy": internet.url}
        with closing(Stack(folder, **urls)) as stack, closing(Server(stack)) as server:
            yield stack, server


@pytest.fixture
def emptied(shared, queue):
    """The shared stack with nothing in it, and afterwards none of this test's workers."""
    stack, server = shared
    stack.sql("TRUNCATE videos, crawl_jobs, tallies, workers, holds RESTART IDENTITY CASCADE")
    yield stack
    stack.kill_all_but(server.process)


@pytest.fixture
def complaints():
    """The browser's errors. A test takes out the ones that it has provoked."""
    return []


@pytest.fixture
def page(browser, server, complaints):
    """A tab that has to end with no error, having asked nothing of any other host."""
    context = browser.new_context(base_url=server.url)
    context.set_default_timeout(PATIENCE_S * 1000)
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    context.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    context.on("weberror", lambda thrown: complaints.append(str(thrown.error)))
    yield context.new_page()
    context.close()
    assert asked
    assert [url for url in asked if not url.startswith((f"{server.url}/", "data:"))] == []
    assert complaints == []
