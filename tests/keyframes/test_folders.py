"""A folder holds one run of one video, and the user's own files are left alone."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from crawler import KeyframeOptions, PermanentError, extract_keyframes
from crawler.media.keyframes.output.stills import StillWriter
from tests.support.clips import shot, write_clip
from tests.support.stack import Stack, eventually

slow = pytest.mark.slow
OTHER_OPTIONS = KeyframeOptions(every_s=0.1, format="png", sheet=True)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Two videos of one name, whose stills have the same names too."""
    return [write_clip(tmp_path_factory.mktemp("v") / "clip.mp4", shot(n, 6)) for n in (1, 2)]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def stack(tmp_path):
    with closing(Stack(tmp_path)) as without_services:
        yield without_services


def held(folder):
    return {file: file.read_bytes() for file in folder.glob("[!.]*") if file.is_file()}


def files_of(result):
    result = result if isinstance(result, dict) else result.model_dump()
    paths = [*(still["path"] for still in result["keyframes"]), result["sheet"]]
    return set(map(Path, filter(None, paths)))


def folder_of(result):
    (folder,) = {file.parent for file in files_of(result)}
    return folder


def drafts(out):
    return [path for path in out.rglob(".*") if path.is_dir()]


def test_another_video_gets_a_folder_of_its_own_and_keeps_it(clips, out):
    extract_keyframes(clips[0], out)
    first = held(out)

    for options in (OTHER_OPTIONS, None):
        second = extract_keyframes(clips[1], out, options)
        assert held(out / "clip").keys() == files_of(second)
    assert held(out) == first


def test_a_video_is_known_by_its_content(clips, out, tmp_path):
    extract_keyframes(shutil.copy(clips[0], tmp_path / "card.mp4"), out)

    assert folder_of(extract_keyframes(clips[0], out)) == out
    other = extract_keyframes(shutil.copy(clips[1], tmp_path / "card.mp4"), out)
    assert folder_of(other) == out / "card"


def test_a_rerun_replaces_the_earlier_run_and_nothing_else(clips, out):
    earlier = extract_keyframes(clips[0], out, OTHER_OPTIONS)
    shutil.copy(earlier.keyframes[0].path, own := out / "favourite.png")

    later = extract_keyframes(clips[0], out)

    assert held(out).keys() == files_of(later) | {own}
    assert drafts(out) == []


@pytest.mark.parametrize("kind", ["file", "edited", "link", "folder"])
def test_the_users_own_sheet_is_left_alone(clips, out, kind):
    out.mkdir()
    if kind == "edited":
        extract_keyframes(clips[0], out, OTHER_OPTIONS)
    own = out / "sheet.jpg"
    makers = {"link": lambda: own.symlink_to("nowhere"), "folder": own.mkdir}
    makers.get(kind, lambda: own.write_text("mine"))()
    before = own.lstat()

    for _ in range(2):
        assert extract_keyframes(clips[0], out, OTHER_OPTIONS).sheet == str(out / "sheet-2.jpg")
    extract_keyframes(clips[0], out)

    assert (own.lstat().st_ino, own.lstat().st_ctime_ns) == (before.st_ino, before.st_ctime_ns)
    assert list(out.glob("sheet*")) == [own]


@pytest.mark.parametrize("change", ["edited still", "no record", "junk record", "other record"])
def test_stills_that_are_not_known_to_be_ours_are_neither_replaced_nor_joined(clips, out, change):
    still = Path(extract_keyframes(clips[0], out, OTHER_OPTIONS).keyframes[0].path)
    record = out / ".framecrawl-stills.json"
    if change == "no record":
        record.unlink(missing_ok=True)
    else:
        text = '{"video": 1, "files": []}' if change == "other record" else "mine"
        (still if change == "edited still" else record).write_text(text)
    before = held(out)

    assert folder_of(extract_keyframes(clips[0], out)) == out / "clip"
    assert held(out) == before


def test_a_folder_is_used_again_if_it_was_emptied_or_holds_these_very_stills(clips, out):
    Path(extract_keyframes(clips[0], out).keyframes[0].path).unlink()
    assert folder_of(extract_keyframes(clips[1], out)) == out

    (out / ".framecrawl-stills.json").unlink()
    assert folder_of(extract_keyframes(clips[1], out)) == out


def test_a_failed_run_leaves_the_earlier_one_as_it_was(clips, out, monkeypatch):
    extract_keyframes(clips[0], out)
    before = held(out)

    def fail(_writer):
        raise PermanentError("The decoder gave up.")

    monkeypatch.setattr(StillWriter, "finish", fail)
    with pytest.raises(PermanentError):
        extract_keyframes(clips[0], out, OTHER_OPTIONS)
    assert (held(out), drafts(out)) == (before, [])


STOPPED_AT_A_STEP = """
import os, sys
from crawler import KeyframeOptions, extract_keyframes
file, out, how, steps = *sys.argv[1:4], [int(sys.argv[4])]
def stop(event, arguments):
    if event in ("os.rename", "os.remove", "os.rmdir") and ".part" not in str(arguments[0]):
        steps[0] -= 1
        if steps[0] == 0 and how == "killed":
            os._exit(9)
        if steps[0] == 0:
            raise KeyboardInterrupt
sys.addaudithook(stop)
extract_keyframes(file, out, KeyframeOptions(format="png", sheet=True))
"""


@slow
@pytest.mark.parametrize("how", ["killed", "interrupted"])
def test_a_run_stopped_at_any_step_leaves_no_mix_and_loses_no_run(clips, tmp_path, how):
    def names(folder):
        return {file.name for file in held(folder)}

    extract_keyframes(clips[0], tmp_path / "new", KeyframeOptions(format="png", sheet=True))
    new = names(tmp_path / "new")
    for step in count(1):
        extract_keyframes(clips[0], out := tmp_path / str(step), KeyframeOptions(every_s=0.2))
        old = names(out)
        command = [sys.executable, "-c", STOPPED_AT_A_STEP, clips[0], out, how, str(step)]
        if subprocess.run(command, capture_output=True).returncode == 0:
            break
        assert names(out) <= old or names(out) <= new
        if how == "killed":
            extract_keyframes(clips[1], out)  # any later run tidies up
            assert drafts(out) == []
        assert names(out) in (old, new)
    assert step > 4


def test_simultaneous_runs_keep_apart(clips, out):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda clip: extract_keyframes(clip, out), clips))

    assert {folder_of(result) for result in results} == {out, out / "clip"}
    assert all(held(folder_of(result)).keys() == files_of(result) for result in results)


@slow
def test_the_command_keeps_each_video_in_its_folder_from_run_to_run(clips, out, stack):
    def run(*arguments):
        lines = stack.cli("keyframes", *arguments, "--out", out, "--json").stdout.splitlines()
        return [json.loads(line) for line in lines]

    (out / "clip").mkdir(parents=True)
    (own := out / "clip" / "sheet.jpg").write_text("mine")
    (out / "clip-2").write_text("mine")
    run(clips[0], "--sheet", "--every-s", 0.1)
    first = held(out / "clip")
    (second,) = run(clips[1], "--sheet")
    assert (held(out / "clip"), held(out / "clip-3").keys()) == (first, files_of(second))

    second, first = run(*reversed(clips))
    assert held(out / "clip").keys() == files_of(first) | {own}
    assert held(out / "clip-3").keys() == files_of(second)
    assert own.read_text() == (out / "clip-2").read_text() == "mine"
    assert sorted(path.name for path in out.iterdir()) == ["clip", "clip-2", "clip-3"]


@slow
def test_a_command_that_times_out_or_is_killed_leaves_the_earlier_run(out, stack, tmp_path):
    part = write_clip(tmp_path / "part.ts", shot(1, 250)).read_bytes()
    (clip := tmp_path / "long.ts").write_bytes(part * 20)
    stack.cli("keyframes", clip, "--out", out, "--max-frames", 2)
    before = held(out / "long")
    rerun = ("keyframes", clip, "--out", out, "--every-s", 0.04, "--format", "png")

    killed = stack.spawn("framecrawl", *rerun)
    eventually(lambda: list(out.rglob("*.png")))
    killed.kill()
    killed.wait()
    assert held(out / "long") == before

    stack.cli(*rerun, "--timeout", 0.01, code=1)
    assert (held(out / "long"), drafts(out)) == (before, [])
