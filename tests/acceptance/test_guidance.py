"""What the commands tell a user about their jobs, and what to do next."""

import re
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from crawler.cli.app import app
from tests.support.clips import shot, write_clip


def shown(*words):
    output = CliRunner().invoke(app, words, env={"COLUMNS": "200"}).output
    return re.sub(r"\x1b\[[\d;]*m", "", output)


def command_paths(command, path=()):
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from command_paths(child, (*path, name))


@pytest.mark.slow
def test_no_help_page_shows_a_python_type():
    for path in command_paths(typer.main.get_command(app)):
        page = shown(*path, "--help")
        assert "Usage" in page
        assert not re.findall(r"<(?:bool|str|int|float|list|path)\b.*", page, re.I), path


def test_a_bad_value_gets_a_plain_error_and_an_example():
    error = shown("scale", "4")
    assert "Value error" not in error
    assert "Example: framecrawl scale extract 3" in error


@pytest.mark.slow
def test_a_search_and_a_job_print_the_id_that_reject_takes(stack, tmp_path):
    stack.worker("extract")
    write_clip(tmp_path / "milk.mp4", shot(1))
    stack.cli("extract", "milk.mp4", "--job-id", "mine", "--wait")
    (still,) = stack.client.frames().frames

    assert still.frame_id in stack.cli("search", "milk").stdout.split()
    assert still.frame_id in stack.cli("job", "mine").stdout.split()
    assert "Rejected 1 still" in stack.cli("reject", still.frame_id).stdout


@pytest.mark.slow
def test_cancel_says_when_the_job_had_already_ended(stack, site):
    stack.submit(job_id="latte", urls=[f"{site.url}/a.mp4"])

    assert "nothing to cancel" not in stack.cli("cancel", "latte").stderr
    assert "nothing to cancel" in stack.cli("cancel", "latte").stderr


@pytest.mark.slow
def test_a_folder_is_followed_as_separate_jobs(stack, tmp_path):
    (tmp_path / "vids").mkdir()
    for seed in (1, 2):
        write_clip(tmp_path / f"vids/{seed}.mp4", shot(seed))
    assert "Follow them with: framecrawl jobs\n" in stack.cli("extract", "vids").stdout

    stack.worker("extract")
    waited = stack.cli("extract", "vids", "--collection", "mine", "--wait")
    assert len(set(re.findall(r"Job (extract-\w+)", waited.stderr))) == 2
    assert not re.search(r"\b0 bytes", stack.cli("collections").stdout)
    stack.cli("export", "--collection", "mine", "--format", "jsonl", "--out", "out")
    assert "Source: a local file\n" in (tmp_path / "out/ATTRIBUTION.txt").read_text()


@pytest.mark.slow
def test_a_crawl_is_explained_from_pending_through_retry_to_export(stack, site, clip, tmp_path):
    crawl = ["crawl", f"{site.url}/a.mp4", "--job-id", "latte"]
    export = ["export", "--job", "latte", "--format", "jsonl", "--out", "out"]
    stack.cli(*crawl)
    early = stack.cli(*export)
    assert "still pending" in early.stdout
    assert "no worker" in early.stderr
    assert "default (full workers)" in stack.cli("status").stdout

    stack.worker("crawl")
    stack.worker("extract")
    error_type = stack.wait("latte").failures[0].error_type
    replay = stack.cli(*crawl, "--wait", code=1).stderr
    assert "already submitted" in replay
    assert "framecrawl retry --wait latte" in replay
    assert "1 failure" in stack.cli("lineage", "latte").stdout.splitlines()[0]
    (again,) = stack.json("retry", "--error-type", error_type, "--wait", code=1)
    assert again["status"] == "failed"

    site.video("/a.mp4", clip)
    assert stack.json("retry", "--wait", "latte")["counts"]["keyframes"] == 2

    stack.cli("extract", "--job", "latte", "--format", "png", "--wait")
    assert stack.cli("lineage", "latte").stdout.count("--format png") == 1
    assert "Left out: 2 from other sets" in stack.cli(*export).stdout
    assert {Path(file).suffix for file in (tmp_path / "out/images").iterdir()} == {".jpg"}
