"""Which frames an export holds, on which side, and what it leaves when it is cut short."""

import itertools
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError, NotFoundError
from crawler.catalog.export.splits import parse_split
from tests.support.clips import scene
from tests.support.stack import eventually
from tests.support.stock import Stock


@pytest.fixture
def stock(stack):
    return Stock(stack)


@pytest.fixture
def export(stack, tmp_path):
    numbers = itertools.count()

    def write(out=None, **options):
        out = out or tmp_path / "exports" / str(next(numbers))
        return stack.client.export(out, **{"collection": "c", "format": "jsonl"} | options)

    return write


def rows(result):
    lines = Path(result.out, "frames.jsonl").read_text().splitlines() if result.out else []
    assert len(lines) == result.keyframe_count
    return [json.loads(line) for line in lines]


def sources(result):
    return [row["video_id"] for row in rows(result)]


def sides(result):
    return {row["video_id"]: row["split"] for row in rows(result)}


@pytest.mark.slow
def test_the_earliest_publication_that_passes_the_filters_is_credited(stock, export):
    def publish(name, year, spdx, collection="c", **still):
        facts = {"license": spdx, "published_at": year and f"{year}-01-01Z"}
        stock.video(name, {"group": 1} | still, collection=collection, **facts)

    publish("freest", 2024, "CC0-1.0", sharpness=90)
    publish("undated", None, "CC0-1.0", sharpness=99)
    publish("second", 2021, "CC-BY-NC-4.0", sharpness=20)
    publish("first", 2020, "unknown", height=16, text_card=0.9)
    publish("third", 2022, "CC-BY-4.0", sharpness=50)
    publish("elsewhere", 2010, "CC0-1.0", collection="d")

    assert sources(export()) == ["first"]
    assert sources(export(text_cards=False)) == ["second"]
    assert sources(export(min_sharpness=40)) == sources(export(licenses=["CC-BY"])) == ["third"]
    assert sources(export(licenses=["CC0"])) == ["freest"]
    assert export(min_side=17).left_out == {"duplicate": 3, "too_small": 1}
    every = {row["video_id"]: row for row in rows(export(keep_duplicates=True))}
    first = every.pop("first")
    assert [row["duplicate_of"] for row in every.values()] == [first["frame_id"]] * 4
    assert first["duplicate_of"] is None


def test_without_dates_a_freer_claim_gains_nothing(stock, export):
    stock.video("freer", {"group": 1, "sharpness": 90}, license="CC0-1.0")
    stock.video("soft", {"group": 1, "sharpness": 20}, license="CC-BY-NC-4.0")
    stock.video("sharp", {"group": 1, "sharpness": 30}, license="CC-BY-NC-4.0")
    stock.video("published later", {"group": 2}, published_at="2021-01-01Z")
    stock.video("fetched before", {"group": 2}, retrieved_at="2020-01-01Z", license="CC0-1.0")

    assert sources(export()) == ["sharp", "fetched before"]


def test_a_row_is_marked_whichever_copy_states_another_licence(stock, export):
    stock.video("ours", *({"group": n} for n in range(1, 6)), license="CC-BY-4.0")
    stock.video("agrees", {"group": 1}, license="CC-BY-4.0")
    stock.video("filtered", {"group": 2}, license="CC-BY-NC-4.0")
    stock.video("outside", {"group": 2}, {"group": 3}, collection="d")
    stock.video("duplicate", {"group": 4}, license="CC0-1.0")
    stock.video("no copy", {"group": 5, "picture": scene(99)}, collection="d")

    result = export(licenses=["CC-BY", "CC0"])
    assert [(row["license_conflict"], row["other_licenses"]) for row in rows(result)] == [
        (False, []),
        (True, ["CC-BY-NC-4.0", "unknown"]),
        (True, ["unknown"]),
        (True, ["CC0-1.0"]),
        (False, []),
    ]
    assert result.license_conflicts == 3
    every = rows(export(keep_duplicates=True))
    assert (every[-1]["video_id"], every[-1]["other_licenses"]) == ("duplicate", ["CC-BY-4.0"])


def test_a_copy_of_the_whole_video_marks_its_unpaired_stills_too(stock, export):
    stock.video("original", {"group": 1})
    stock.video("reupload", {"group": 1}, {}, license="CC0-1.0")
    stock.mark_as_copies("original", "reupload")

    assert [row["other_licenses"] for row in rows(export(licenses=["CC0"]))] == [["unknown"]] * 2


def test_since_last_gives_each_picture_once(stock, export):
    stock.video("first", {"group": 1}, {}, {"sharpness": 1})
    assert export(since_last=True, min_sharpness=5).keyframe_count == 2

    stock.video("better", {"group": 1, "sharpness": 99}, {}, license="CC0-1.0")
    stock.video("other", {"group": 1}, collection="d")
    new = rows(export(since_last=True))
    assert [(row["video_id"], row["shot"]) for row in new] == [("first", 2), ("better", 1)]
    assert sources(export(since_last=True, collection="d")) == ["other"]

    stock.extraction("first", {}, {}, {"time_s": 2.9}, recipe="other options")
    assert [row["time_s"] for row in rows(export(since_last=True))] == [2.9]
    nothing = export(since_last=True)
    assert (nothing.out, nothing.left_out) == (None, {"already_exported": 5})


def test_a_frame_that_lands_during_an_export_goes_into_the_next(stock, export):
    stock.video("early")
    first = export(on_progress=lambda done, total: done or stock.video("late"))
    assert (sources(first), sources(export(since_last=True))) == (["early"], ["late"])


def test_stills_wait_until_their_copies_are_known(stack, stock, export):
    stock.video("a")
    stack.sql("INSERT INTO unmarked_extractions SELECT id, '' FROM extractions")
    assert export(splits="80/20").left_out == {"not_compared": 1}
    assert stack.sql("SELECT * FROM split_draws") == []
    stack.sql("DELETE FROM unmarked_extractions")
    assert export(since_last=True).keyframe_count == 1


def test_exports_at_the_same_moment_share_no_new_frame(stock, export):
    stock.video("a", {}, {})
    with ThreadPoolExecutor() as threads:
        assert sum(threads.map(lambda _: export(since_last=True).keyframe_count, range(3))) == 2


def test_a_copy_found_later_joins_its_video_and_moves_nothing(stock, export):
    for n in range(8):
        stock.video(f"video {n}")
    before = sides(export(splits="50/50"))
    assert set(before.values()) == {"train", "test"}

    for name in before:
        stock.video(f"copy of {name}")
        stock.mark_as_copies(name, f"copy of {name}")
    copies = {f"copy of {name}": side for name, side in before.items()}
    assert sides(export(splits="test=0.5,train=0.5")) == before | copies


def test_of_copies_that_were_drawn_apart_the_later_is_left_out(stock, export):
    stock.video("earlier", draw=0.9)
    stock.video("later", draw=0.1)
    assert sides(export(splits="80/20")) == {"earlier": "test", "later": "train"}

    stock.video("newcomer")
    stock.mark_as_copies("earlier", "later", "newcomer")
    merged = export(splits="80/20")
    assert sides(merged) == {"earlier": "test", "newcomer": "test"}
    assert (merged.splits, merged.left_out) == ({"train": 0, "test": 2}, {"split_conflict": 1})


@given(
    st.text("0158./,=% ") | st.from_regex(r"(train|test|val|x)=[0-9]0,test=[0-9]0", fullmatch=True)
)
def test_a_split_is_understood_or_refused(text):
    try:
        starts = list(parse_split(text).values())
    except InvalidInputError:
        return
    assert starts[0] == 0
    assert starts == sorted(starts)


@pytest.mark.parametrize("text", ["80/10/10", "0.8, .1, .1", "test=10%,VAL=10%,train=80%"])
def test_shares_have_several_spellings(text):
    assert parse_split(text) == {"train": 0, "validation": 0.8, "test": 0.9}


def test_a_missing_still_is_reported_and_its_next_copy_stands_in(stock, export):
    lost = stock.video("best", {"group": 1, "sharpness": 50}, {})
    stock.video("second", {"group": 1, "sharpness": 20})
    stock.video("third", {"group": 1})
    content = lost[1].read_bytes()
    for file in lost:
        file.unlink()

    result = export()
    assert (sources(result), result.missing) == (["second"], list(map(str, lost)))
    assert (result.videos, result.left_out) == (1, {"duplicate": 1, "missing": 2})
    lost[1].write_bytes(content)
    assert sources(export(since_last=True)) == ["best"]


def test_nothing_in_the_way_is_overwritten(stock, export, tmp_path):
    stock.video("a")
    (out := tmp_path / "out").mkdir()

    def take_the_folder(done, total):
        (out / "frames.jsonl").write_text("mine")

    for target, on_progress in [(out, take_the_folder), (out, None), (out / "frames.jsonl", None)]:
        with pytest.raises(InvalidInputError, match="not an empty folder"):
            export(target, on_progress=on_progress)
    assert [(file.name, file.read_text()) for file in out.iterdir()] == [("frames.jsonl", "mine")]
    with pytest.raises(InvalidInputError, match="Cannot write"):
        export(out / "frames.jsonl" / "below")
    assert export(since_last=True).keyframe_count == 1


def test_bad_input_is_named(export):
    with pytest.raises(NotFoundError, match="framecrawl collections"):
        export()
    for options, message in [
        ({"job_id": "also"}, "either a collection or a job"),
        ({"format": "xml"}, "choose from"),
        ({"splits": "80/30"}, "add up to"),
        ({"min_sharpness": float("nan")}, "min_sharpness"),
    ]:
        with pytest.raises(InvalidInputError, match=message):
            export(**options)


@pytest.mark.slow
@pytest.mark.parametrize("folder_exists", [False, True])
def test_a_killed_export_does_not_look_finished(stack, stock, export, tmp_path, folder_exists):
    _, held_up = stock.video("a", {}, {})
    content = held_up.read_bytes()
    held_up.unlink()
    os.mkfifo(held_up)  # reading it waits for ever
    (home := tmp_path / "home").mkdir()
    out = home if folder_exists else home / "out"
    command = ["export", "--collection", "c", "--format", "csv", "--out", out]
    process = stack.spawn("framecrawl", *command)
    eventually(lambda: list(home.rglob("*.jpg")))
    with pytest.raises(InvalidInputError, match="Another export"):
        export(out)
    process.kill()
    process.wait()

    assert all(entry.name.startswith(".") for entry in home.iterdir())
    held_up.unlink()
    held_up.write_bytes(content)
    assert export(out, since_last=True).keyframe_count == 2
    assert not list(home.rglob(".*"))
    names = {entry.name for entry in out.iterdir()}
    assert names == {"ATTRIBUTION.txt", "README.md", "export.json", "frames.jsonl", "images"}


@pytest.mark.slow
def test_a_job_is_exported_with_the_jobs_that_found_its_videos(stack, site, clip, tmp_path):
    stack.worker("crawl")
    stack.worker("extract")
    urls = [site.video("/a.mp4", clip)]
    job = stack.finish(urls=urls, job_id="one")
    stack.finish(urls=urls, job_id="two", keyframes={"max_side": 80})
    command = ["export", "--job", "one", "--format", "jsonl", "--out"]

    assert "Exported 2 stills from 1 video" in stack.cli(*command, "a").stdout
    row = json.loads((tmp_path / "a/frames.jsonl").read_text().splitlines()[0])
    assert (row["jobs"], row["queries"], row["width"]) == (["one", "two"], [], 160)
    assert "Nothing new" in stack.cli(*command, "b", "--since-last").stdout
    Path(job.children[0].keyframes[0].path).unlink()
    assert stack.json(*command, "b", code=3)["left_out"] == {"missing": 1}


def test_videos_that_opt_out_of_ai_use_are_shown_but_exported_only_on_request(
    stack, stock, export, tmp_path
):
    stock.video("free")
    stock.video("unwilling", {}, {}, ai_opt_out=True)

    assert [video.ai_opt_out for video in stack.client.videos().videos] == [True, False]
    assert len(stack.client.frames().frames) == 3
    assert len(stack.client.frames(keep_ai_opt_out=False).frames) == 1
    result = export()
    assert (sources(result), result.left_out) == (["free"], {"ai_opt_out": 2})
    assert [row["ai_opt_out"] for row in rows(export(keep_ai_opt_out=True))] == [False, True, True]


@pytest.mark.slow
def test_the_command_says_how_to_keep_what_opts_out(stack, stock):
    stock.video("unwilling", ai_opt_out=True)
    command = ("export", "--collection", "c", "--format", "jsonl", "--out", "out")

    assert "--keep-ai-opt-out" in stack.cli(*command).stdout
    assert stack.json(*command, "--keep-ai-opt-out")["keyframe_count"] == 1
