import os
from pathlib import Path

import pytest
from pydantic import ValidationError

from crawler.errors import InvalidInputError
from crawler.settings import Settings, load_settings


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.lower() in Settings.model_fields]:
        monkeypatch.delenv(name)
    return Path(".env")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_settings_read_the_same_however_they_were_saved(env_file, encoding):
    lines = [
        "export NUM_VIDEOS=5 # few",
        "  video_dir = '/vidéos/a b'  ",
        "another tool's line",
        'Log_Level="debug"',
        "PER_PLATFORM__YouTube__DELAY_S = 2",
        'PAUSE_S=""',
        "POSTGRES_PASSWORD=theirs",
    ]
    env_file.write_bytes("\r\n".join(lines).encode(encoding))

    assert Settings().model_dump(exclude_unset=True) == {
        "num_videos": 5,
        "video_dir": Path("/vidéos/a b"),
        "log_level": "DEBUG",
        "per_platform": {"youtube": {"delay_s": 2}},
    }


def test_the_environment_wins_over_the_file(env_file, monkeypatch):
    env_file.write_text("NUM_VIDEOS=5\nPAUSE_S=7")
    monkeypatch.setenv("NUM_VIDEOS", "6")

    assert (load_settings().num_videos, load_settings().pause_s) == (6, 7)
    assert load_settings(_env_file=None).pause_s == 30


def test_a_virtualenv_of_that_name_is_no_settings_file(env_file):
    env_file.mkdir()
    assert load_settings().num_videos is None


@pytest.mark.parametrize("line", ["API_TOKEN s3cret", 'API_TOKEN="s3cret'])
def test_a_faulty_line_is_named_without_its_value(env_file, line, caplog):
    env_file.write_text(f"PAUSE_S=1\nNUM_VIDEOS=2\n{line}\n")

    assert load_settings().api_token is None
    assert "line 3" in caplog.text
    assert "cret" not in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("API_TOKEN=s3cret".encode("utf-16"), r"\.env .*save the file as UTF-8"),
        ("API_TOKEN=s3creté".encode("cp1252"), r"\.env .*save the file as UTF-8"),
        ("API_TOKEN=\u201cs3cret\u201d".encode(), "API_TOKEN"),
        (b"API_TOKEN=s\0003cret", "API_TOKEN"),
        (b"PER_PLATFORM=s3cret", "PER_PLATFORM"),
    ],
)
def test_a_refusal_holds_no_value(env_file, content, message):
    env_file.write_bytes(content)

    with pytest.raises(InvalidInputError, match=message) as refusal:
        load_settings()
    assert "cret" not in str(refusal.value)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(ValidationError, match="num_video"):
        Settings(_env_file=None, num_video=3)
