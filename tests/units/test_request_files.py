import json

import pytest

from crawler.errors import InvalidInputError
from crawler.inputs.request_file import read_request
from crawler.models.requests import parse_request

CLEAN = {
    "queries": ["café"],
    "urls": ["https://example.org"],
    "num_videos": 5,
    "order": "newest",
    "platform_queries": {"tiktok": ["tea"]},
    "keyframes": {"every_s": 2, "format": "png"},
}
TYPED = {
    " Queries ": [" café "],
    "URLs": [" example.org ", ""],
    "numVideos": "5",
    "Order": "Newest ",
    "platform-queries": {"TikTok": ["tea"]},
    "Keyframes": {"Every s": 2, "format": "PNG"},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_request_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = json.dumps(TYPED, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    (path := tmp_path / "request.json").write_bytes(text.encode(encoding))

    assert parse_request(read_request(path)) == parse_request(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"queries": ["a",]}', "line 2: .*remove the comma"),
        ('{\n// mine\n"queries": []}', "line 2: .*no comments"),
        ("{\u201cqueries\u201d: []}", "line 1: .*straight double quotes"),
        ('{"urls": ["a"],\n"URLs": ["b"]}', "line 2: 'URLs' is given twice"),
        ('{"num_videos": 1, "numVideos": 2}', "num_videos in two spellings"),
        ('{"query": "a"}\n{"query": "b"}', "line 2: .*--from-file"),
        ("[" * 100_000, "line 1: .*too deeply"),
        ('["a"]', "one object"),
        ("", "one object"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    (path := tmp_path / "request.json").write_text(text)

    with pytest.raises(InvalidInputError, match=message):
        read_request(path)


@pytest.mark.parametrize("text", ["node.js", "clip.mp4", "clip.mov", "two words"])
def test_what_is_no_host_is_not_given_a_scheme(text):
    with pytest.raises(InvalidInputError, match="http"):
        parse_request({"urls": [text]})


def test_a_code_page_is_refused_with_the_file_and_the_remedy(tmp_path):
    (path := tmp_path / "request.json").write_bytes('{\n"queries": ["čaj"]}'.encode("cp1250"))

    with pytest.raises(InvalidInputError, match=r"request\.json, line 2: .*save the file as UTF-8"):
        read_request(path)
