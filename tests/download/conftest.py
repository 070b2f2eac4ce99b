import os
import socket
import tempfile
from pathlib import Path

import pytest

from crawler import Settings
from crawler.download.session import WebSession
from crawler.download.ytdlp import Permit, YtDlp
from crawler.errors import FramecrawlError
from crawler.platforms.sites.web import AnyWebsite
from tests.support.site import Site
from tests.support.stack import clean_environment
from tests.support.streams import fragmented_mp4, transport_stream


async def nothing(_):
    pass


class Downloader:
    """Downloads in real child processes, with no worker or database around them."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self._internet = Site()
        defaults = {"allow_private_hosts": "127.0.0.1", "max_download_mb": 1}
        with pytest.MonkeyPatch.context() as patch:
            _clean(patch, {"https_proxy": self._internet.url})
            self.settings = Settings(_env_file=None, data_dir=folder, **defaults | settings)
            self.pool = YtDlp(self.settings).pool

    def close(self):
        self.pool.close()
        self._internet.close()

    async def __call__(self, url, *, platform="web", folder=None, timeout_s=60, **answers):
        web = AnyWebsite(self.settings)
        video = web.video_at(url) or web.video_at("http://127.0.0.1/any.m3u8")
        settings = self.settings.model_copy(update={"download_timeout_s": timeout_s})
        return await Permit(self.pool, settings).download(
            platform,
            video.model_copy(update={"url": url}),
            folder or Path(tempfile.mkdtemp(dir=self.folder)),
            resolution=720,
            **{"take_turn": nothing, "approve": nothing} | answers,
        )

    async def failure(self, url, **options):
        with pytest.raises(FramecrawlError) as raised:
            await self(url, **options)
        return raised.value


def _clean(patch, extra):
    for name in os.environ.keys() - clean_environment().keys():
        patch.delenv(name)
    for name, value in extra.items():
        patch.setenv(name, value)


@pytest.fixture(scope="session")
def download(tmp_path_factory):
    downloader = Downloader(tmp_path_factory.mktemp("downloads"))
    yield downloader
    downloader.close()


@pytest.fixture
def downloader_with(tmp_path):
    made = []
    yield lambda **settings: made.append(Downloader(tmp_path, **settings)) or made[-1]
    for downloader in made:
        downloader.close()


@pytest.fixture
def session_with(monkeypatch, tmp_path, offline):
    """Make a session in this process."""
    _clean(monkeypatch, offline)
    lookup = socket.getaddrinfo

    def make(platform="web", options=None, **fields):
        monkeypatch.setattr(socket, "getaddrinfo", lookup)  # each session replaces it
        fields = {"allow_private_hosts": "127.0.0.1"} | fields
        settings = Settings(_env_file=None, data_dir=tmp_path, **fields)
        return WebSession(settings, platform, lambda host: None, **options or {})

    return make


@pytest.fixture(scope="session")
def stream(tmp_path_factory):
    return transport_stream(tmp_path_factory.mktemp("stream"))


@pytest.fixture(scope="session")
def fragments(tmp_path_factory):
    return fragmented_mp4(tmp_path_factory.mktemp("fragments"))
