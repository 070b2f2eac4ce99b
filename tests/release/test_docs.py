"""The promise to users is what their docs show, so these tests read it from there."""

import inspect
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import crawler
import workers
from crawler import platforms
from crawler.catalog.export.request import ExportRequest
from crawler.db.catalog.still_query import StillFilters
from tests.release.commands import COMMANDS, named_by, parse
from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.web import Server

ROOT = Path(__file__).parents[2]
FOR_DEVELOPERS = {"architecture", "benchmarks", "contributing"}
OTHER_FLAGS = {"--help", "--scale"}  # the parser's and Compose's
PAGES = {
    path.stem: path.read_text()
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if path.stem not in FOR_DEVELOPERS
}


def blocks(language, text=None):
    return re.findall(rf"(?ms)^```(?:{language})\n(.*?)^```", text or "\n".join(PAGES.values()))


def rows(page, header):
    """The cells of the table whose header begins so."""
    table = PAGES[page][PAGES[page].index(f"\n| {header} |") :].split("\n\n")[0]
    lines = table.strip().splitlines()[2:]
    assert lines
    return [re.split(r"(?<!\\)\|", line)[1:-1] for line in lines]


def spans(text):
    return re.findall(r"`([^`\n]+)`", text)


def names(page, header):
    return {name for row in rows(page, header) for name in spans(row[0])}


def flags(*commands):
    return {flag for each in commands for p in each.params for flag in p.opts + p.secondary_opts}


def command_lines():
    for line in "".join(blocks("sh|console")).replace("\\\n", "").splitlines():
        if found := re.search(r"(?:^|\$ |scripts/|exec \S+ )(framecrawl [^|>&]*)", line):
            yield shlex.split(found[1], comments=True)


@pytest.mark.parametrize("words", list(command_lines()), ids=" ".join)
def test_every_command_line_parses(words):
    parse(words)


def test_every_command_has_the_flags_shown_with_it():
    for usage in names("commands", "Command"):
        words = usage.split()
        if usage.startswith("--") or ("framecrawl", "watch", usage) in COMMANDS:
            continue  # it goes on from the usage before it
        name = named_by(["framecrawl", *words])
        assert name[1:], usage
        assert {word for word in words if word.startswith("--")} <= flags(COMMANDS[name])


@pytest.mark.parametrize("page", PAGES)
def test_every_flag_in_the_text_exists(page):
    shown = {span.split()[0] for span in spans(PAGES[page]) if re.match(r"--\w", span)}
    assert shown <= flags(*COMMANDS.values()) | OTHER_FLAGS


def test_the_examples_import_what_exists():
    for line in re.findall(r"(?m)^from (?:crawler|workers)\b.*", "".join(blocks("python"))):
        exec(line, {})
    for name in re.findall(r"\bworkers\.(\w+Settings)", "".join(PAGES.values())):
        assert name in workers.__all__


def test_the_keyframes_example_runs(clip_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip_file, "talk.mp4")
    exec(blocks("python", PAGES["keyframes"])[0], scope := {})
    assert names("keyframes", "Field") <= set(scope["found"].keyframes[0].model_dump())


def test_the_platform_example_runs(tmp_path):
    exec(blocks("python", PAGES["crawling"])[0], scope := {})
    assert scope["Clips"](crawler.Settings(data_dir=tmp_path)).name == "clips"
    for model, fields in rows("crawling", "Model"):
        assert set(spans(fields)) <= set(getattr(platforms, spans(model)[0]).model_fields)


@pytest.mark.parametrize("client", ["Client", "AsyncClient"])
def test_the_clients_have_the_methods_and_keywords_shown(client):
    for call in names("api", "Method"):
        method = getattr(getattr(crawler, client), call.partition("(")[0])
        taken = set(inspect.signature(method).parameters)
        taken |= set(StillFilters.model_fields) if "filters" in taken else set()
        taken |= set(ExportRequest.model_fields) if call.startswith("start_export") else set()
        assert set(re.findall(r"(\w+)=", call)) <= taken, call


def test_the_classes_named_are_public():
    section = PAGES["api"].partition("\n## Python")[2]
    shown = {span for span in spans(section) if re.fullmatch(r"([A-Z][a-z]+)+", span)}
    assert shown - {"ValidationError", "ValueError"} <= set(crawler.__all__)


def test_requests_take_the_fields_shown():
    example = json.loads(blocks("json", PAGES["api"])[0])
    assert crawler.JobRequest(**example).model_fields_set >= set(example)
    assert names("api", "Field") <= set(crawler.JobRequest.model_fields)
    assert names("keyframes", "`keyframes` field") <= set(crawler.KeyframeOptions.model_fields)


def routes():
    """Each with the names that its row gives as filters."""
    for cell, meaning in rows("api", "Route"):
        filters, method, parent = set(spans(meaning.partition("Filters:")[2])), "", ""
        for span in spans(cell):
            verb, _, path = span.rpartition(" ")
            method = verb.lower() or method
            if path.startswith("…"):
                path = parent + path[1:]
            else:
                parent = path[: path.rfind("}") + 1]
            yield method, path, filters


def shape(path):
    return re.sub(r"\{\w+\}", "{}", path)


@pytest.mark.slow
def test_a_running_framecrawl_gives_what_is_shown(stack, site, clip_file):
    server = Server(stack, "up", "--extract-workers", 1, "--port", 0)
    try:
        hook = site.route("/hook", Reply())
        job = stack.finish(urls=[site.video("/a.mp4", clip_file.read_bytes())], webhook=hook)
        message = eventually(lambda: site.hits("/hook"))[0].json()
        shown_job = server.http.get(f"/api/jobs/{job.job_id}").json()
        paths = server.http.get("/openapi.json").json()["paths"]
        metrics = server.http.get("/metrics").text
    finally:
        server.close()

    assert names("api", "Key") <= set(shown_job)

    example = json.loads(blocks("json", PAGES["watches"])[0])
    assert set(example) <= set(message)
    assert set(example["data"]) <= set(message["data"])

    served = {(method, shape(path)): op for path in paths for method, op in paths[path].items()}
    for method, path, filters in routes():
        taken = {given["name"] for given in served[method, shape(path)].get("parameters", [])}
        assert filters - {"video_id"} <= taken, path  # that one is for frames alone

    series = set(re.findall(r"crawler_\w+", PAGES["operations"]))
    assert series <= set(re.findall(r"(?m)^# TYPE (\S+)", metrics))

    logged = {}
    for line in stack.logs():
        logged.setdefault(line.get("stage"), set()).update(line)
    common = {"stage", "job_id", "platform", "started_at", "ended_at", "elapsed_ms"}
    for stages, _, fields in rows("operations", "`stage`"):
        if keys := set().union(*(logged.get(stage, ()) for stage in spans(stages))):
            assert common | set(spans(fields)) - {"extract.failed", "summary"} <= keys, stages
    assert {"platform.done", "download.done", "extract.done", "job.summary"} <= set(logged)

    stack.client.export(stack.folder / "set", job_id=job.job_id, format="jsonl")
    row = json.loads((stack.folder / "set" / "frames.jsonl").read_text().splitlines()[0])
    assert names("export", "Column") <= set(row)
