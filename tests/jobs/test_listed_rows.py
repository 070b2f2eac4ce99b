"""From the rows of a list to stills that lie in their ranges and carry their columns."""

import csv
import json

import pytest

from crawler import InvalidInputError, read_list
from crawler.inputs import lists
from tests.support.clips import shot, write_clip
from tests.support.lists import IDS, LAYOUTS, WEBVID_HOST, rows_of
from tests.support.youtube import serve_youtube


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Three videos of four seconds, with a cut at each."""
    folder = tmp_path_factory.mktemp("listed")
    edits = ([f for n in range(4) for f in shot(10 * v + n)] for v in range(3))
    return [write_clip(folder / f"{v}.mp4", frames).read_bytes() for v, frames in enumerate(edits)]


@pytest.fixture
def working(stack):
    stack.worker("crawl"), stack.worker("extract")
    return stack


def exported(stack, **options):
    out = stack.folder / f"set-{len(list(stack.folder.glob('set-*')))}"
    stack.client.export(out, format="jsonl", **options)
    return [json.loads(line) for line in (out / "frames.jsonl").read_text().splitlines()]


def labels(stills):
    return sorted((int(still.time_s), still.extra.get("label")) for still in stills)


def row(url, start, end, label):
    return {"url": url, "start_s": start, "end_s": end, "extra": {"label": label}}


@pytest.mark.slow
def test_each_published_layout_ends_in_a_labelled_export(working, internet, clips):
    videos = [{"id": i, "title": i, "clip": clip} for i, clip in zip(IDS, clips, strict=True)]
    serve_youtube(internet, None, videos)
    for video in videos:
        internet.video(f"{WEBVID_HOST}/{video['id']}.mp4", video["clip"])

    for name, layout in LAYOUTS.items():
        (working.folder / name).write_text(layout.text)
        flags = [word for flag, value in layout.flags.items() for word in (f"--{flag}", value)]
        working.cli("crawl", "--from-file", name, "--collection", name, "--wait", *flags)
        stills = exported(working, collection=name)

        covered = set()
        for still in stills:
            rows = enumerate(rows_of(name, still["title"]))
            ((place, extra),) = [
                (n, e) for n, (a, b, e) in rows if (a or 0) <= still["time_s"] < (b or 9)
            ]
            assert {key: still.get(f"extra_{key}", still[key]) for key in extra} == extra
            covered.add((still["title"], place))
        assert len(covered) == 3 * len(layout.rows), name
    assert len(internet.hits(".mp4")) == 6  # once on each of the two sites


@pytest.mark.parametrize("split", [True, False])
def test_rows_share_one_download_and_one_past_the_end_fails_alone(stack, site, clips, split):
    for kind in ("crawl", "extract") if split else ("full",):
        stack.worker(kind)
    a, b = site.video("/a.mp4", clips[0]), site.video("/b.mp4", clips[1])
    rows = [row(a, 0, 1, "one"), row(a, 60, 70, "late"), row(b, 9, 10, "late"), row(a, 2, 3, "x")]
    rows += [row(f"{a}?utm_source=list", 3, 4, "other spelling"), row(a, 2, 3, "y")]

    job = stack.finish(urls=rows, split=split, collection="c")

    wanted = [(0, "one"), (2, "x; y"), (3, "other spelling")]
    assert [(int(r["time_s"]), r["label"]) for r in exported(stack, job_id=job.job_id)] == wanted
    assert [(int(r["time_s"]), r["label"]) for r in exported(stack, collection="c")] == wanted
    assert (
        labels(
            (
                job.children[-1] if split else max(job.videos, key=lambda v: len(v.keyframes))
            ).keyframes
        )
        == wanted
    )
    assert sorted((f.url, f.stage, f.error_type) for f in job.failures) == [
        (url, "extract", "range_past_end") for url in (a, b)
    ]
    assert "nothing in 1:00-1:10" in min(job.failures, key=lambda f: f.url).message
    assert len(site.hits()) == 2


def test_lists_add_up_in_a_collection_and_stay_out_of_others(working, site, clips):
    url, frames = site.video("/a.mp4", clips[0]), working.client.frames
    working.finish(urls=[row(url, 0, 1, "old")], collection="c")
    working.finish(urls=[row(url, 2, 3, "second")], collection="c")
    working.finish(urls=[row(url, 0, 1, "corrected")], collection="c")
    plain = working.finish(urls=[url], collection="plain")

    assert labels(frames(collection="c").frames) == [(0, "corrected"), (2, "second")]
    assert labels(frames(collection="plain").frames) == [(n, None) for n in range(4)]
    assert labels(plain.children[0].keyframes) == [(n, None) for n in range(4)]
    result = working.client.export(working.folder / "out", collection="c", splits="80/20")
    assert (result.videos, result.keyframe_count) == (1, 2)

    working.client.prune(older_than="0s", jobs=True)
    assert labels(frames(collection="c").frames) == [(0, "corrected"), (2, "second")]
    working.client.forget(url)
    assert working.sql("SELECT * FROM list_rows") == []


def test_extracting_a_list_later_keeps_its_ranges_and_labels(working, site, clips):
    a, b = site.video("/a.mp4", clips[0]), site.video("/b.mp4", clips[1])
    job = working.crawl(urls=[row(a, 1, 2, "a"), row(b, 3, 4, "b")])

    working.client.extract(job_id=job.job_id, keyframes={"max_side": 64}, collection="small")
    working.wait(job.job_id)

    assert labels(working.client.frames(collection="small").frames) == [(1, "a"), (3, "b")]


def test_a_video_may_have_hundreds_of_ranges(working, site, clips):
    url = site.video("/a.mp4", clips[0])
    rows = [row(url, n / 77, (n + 1) / 77, n) for n in range(300)]

    job = working.finish(urls=rows, keyframes={"max_side": 16})

    assert [s.extra["label"] for s in job.children[0].keyframes] == [*map(str, range(300))]


def test_columns_stay_text_under_names_that_are_free_and_give_the_sides(working, site, clips):
    urls = [site.video(f"/{n}.mp4", clip) for n, clip in enumerate(clips)]
    extras = [{"split": "Train", "=cmd": "=1+1", "file_name": "x"}, {"split": "val", "n": 7}, {}]
    rows = [{"url": u, "end_s": 1, "extra": e} for u, e in zip(urls, extras, strict=True)]
    working.finish(urls=rows, collection="c")

    result = working.client.export(
        out := working.folder / "out", collection="c", format="csv", split_by="Split"
    )

    assert (result.splits, result.left_out) == ({"train": 1, "validation": 1}, {"no_side": 1})
    with (out / "frames.csv").open(encoding="utf-8-sig") as file:
        names = ("split", "extra_split", "'=cmd", "extra_file_name_", "n")
        assert sorted([r[name] for name in names] for r in csv.DictReader(file)) == [
            ["train", "Train", "'=1+1", "x", ""],
            ["validation", "val", "", "", "7"],
        ]
    with pytest.raises(InvalidInputError, match="holds '7', which is not train"):
        working.client.export(working.folder / "other", collection="c", split_by="n")


@pytest.mark.slow
def test_a_long_list_goes_on_where_it_stopped(stack, site, clips, monkeypatch):
    monkeypatch.setattr(lists, "PART_ROWS", 1)
    text = "".join(f"{site.video(f'/{n}.mp4', clip)},0,1\n" for n, clip in enumerate(clips))
    (file := stack.folder / "list.csv").write_text(f"url,start,end\n{text}")
    parts = read_list(file, {"collection": "c"})
    stack.client.submit(next(parts))
    stack.client.cancel(stack.client.submit(next(parts)).job_id)

    jobs = stack.client.submit_each(read_list(file, {"collection": "c"}))
    stack.worker("crawl"), stack.worker("extract")

    assert [job.created for job in jobs] == [False, False, True]
    assert [stack.wait(job.job_id).tree_status for job in jobs] == ["completed"] * 3
    assert len(stack.client.frames(collection="c").frames) == len(site.hits()) == 3


def test_a_watch_and_a_query_carry_their_columns(working, internet, clips):
    serve_youtube(internet, clips[0], [{"id": IDS[0], "title": "T"}])
    (working.folder / "list.csv").write_text("query,label\ncats,pet\n")

    working.cli(
        "watch", "add", "w", "--from-file", "list.csv", "--every", "1d", "--range", "1-2", "--wait"
    )

    assert labels(working.client.frames(collection="w").frames) == [(1, "pet")]
