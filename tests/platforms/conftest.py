import os
import socket
from itertools import islice

import pytest

from crawler import Settings
from crawler.download.session import WebSession
from crawler.download.tasks import videos_at
from crawler.models.plans import Criteria
from crawler.platforms.registry import Registry
from crawler.util.urls import looks_like_url
from tests.support.stack import clean_environment


@pytest.fixture
def opened(monkeypatch, tmp_path, offline):
    """Make a platform and its session in this process, with the real HTTP stack."""
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)
    for name, value in offline.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "getaddrinfo", socket.getaddrinfo)  # a session replaces it

    def opened(name, env=None):
        fields = {key.lower(): value for key, value in (env or {}).items()}
        settings = Settings(_env_file=None, data_dir=tmp_path, **fields)
        return Registry(settings).get(name), WebSession(settings, name, lambda host: None)

    return opened


@pytest.fixture
def listed(opened):
    """Run a platform's search or listing."""

    def listed(name, target, *, env=None, limit=1000, **criteria):
        platform, session = opened(name, env)
        if looks_like_url(target):
            videos = videos_at(target, platform, Criteria(**criteria), session)
        else:
            videos = platform.search(target, Criteria(**criteria), session)
        return list(islice(videos, limit))

    return listed
