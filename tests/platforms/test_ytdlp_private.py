"""After an upgrade of yt-dlp, the test that fails here names the private part that moved."""

import ast
import pkgutil
from pathlib import Path

import pytest

import crawler.platforms

SOURCE = Path(crawler.platforms.__file__).with_name("ytdlp_private.py")
PARTS = [
    "yt_dlp:YoutubeDL._request_director",
    "yt_dlp.extractor.common:InfoExtractor._ENABLED",
    "yt_dlp.extractor.common:InfoExtractor._download_webpage_handle",
    "yt_dlp.extractor.common:InfoExtractor._error_or_warning",
    "yt_dlp.extractor.common:InfoExtractor._match_valid_url",
    "yt_dlp.extractor.generic:GenericIE._extract_embeds",
    "yt_dlp.extractor.peertube:PeerTubeIE._API_BASE",
    "yt_dlp.extractor.peertube:PeerTubeIE._call_api",
    "yt_dlp.extractor.peertube:PeerTubeIE._get_subtitles",
    "yt_dlp.extractor.youtube:YoutubeSearchURLIE._download_ytcfg",
    "yt_dlp.extractor.youtube:YoutubeSearchURLIE._extract_continuation",
    "yt_dlp.extractor.youtube:YoutubeSearchURLIE._extract_entries",
    "yt_dlp.extractor.youtube:YoutubeSearchURLIE._get_text",
    "yt_dlp.extractor.youtube:YoutubeTabIE._call_api",
    "yt_dlp.extractor.youtube:YoutubeTabIE._extract_lockup_view_model",
    "yt_dlp.extractor.youtube:YoutubeTabIE._extract_response",
    "yt_dlp.extractor.youtube:YoutubeTabIE._parse_time_text",
    "yt_dlp.globals:all_plugins_loaded.value",
    "yt_dlp.networking._curlcffi:CurlCFFIRH._get_proxies",
    "yt_dlp.networking._urllib:UrllibRH._make_sslcontext",
    "yt_dlp.networking.common:make_ssl_context",
    "yt_dlp.utils._jsruntime:DenoJsRuntime.info",
]
OUR_OWN = {"_configuration", "_require_results"}


@pytest.mark.parametrize("part", PARTS)
def test_a_private_part_is_still_in_its_place(part):
    pkgutil.resolve_name(part)


def test_every_private_part_in_use_is_listed():
    nodes = ast.walk(ast.parse(SOURCE.read_text()))
    used = {n.attr for n in nodes if isinstance(n, ast.Attribute) and n.attr.startswith("_")}
    used.discard("__init__")

    assert used - OUR_OWN <= {part.rpartition(".")[2] for part in PARTS}
