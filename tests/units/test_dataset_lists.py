import csv
import io
import json
import tracemalloc
from datetime import time, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError, read_list
from crawler.inputs import given as given_file
from crawler.inputs import lists
from crawler.models.requests import parse_request
from crawler.util.decoding import decode, decode_chunks
from crawler.util.times import END_S
from tests.support.lists import IDS, LAYOUTS, WEBVID_HOST, rows_of, watch_url
from tests.support.recordings import recordings

A, B = "https://example.org/a.mp4", "https://example.org/b.mp4"


@pytest.fixture
def read(tmp_path):
    """Gives the rows as (url, start, end, extra), and keeps what was `said`."""

    def rows(content, name="list.csv", **options):
        (file := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        (fields,) = read_list(file, say=rows.said.append, **options)
        rows.request = parse_request(fields)
        entries = (e if isinstance(e, dict) else {"url": e} for e in fields.get("urls", []))
        return [(e["url"], e.get("start_s"), e.get("end_s"), e.get("extra", {})) for e in entries]

    rows.said = []
    return rows


def meant(name):
    url = (lambda i: f"https://{WEBVID_HOST}/{i}.mp4") if name == "webvid.csv" else watch_url
    return [(url(video_id), *row) for video_id in IDS for row in rows_of(name, video_id)]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_published_layout_gives_its_ids_ranges_and_labels(name, read):
    assert read(LAYOUTS[name].text, name, **LAYOUTS[name].flags) == meant(name)
    assert read(LAYOUTS[name].text, "list.txt", **LAYOUTS[name].flags) == meant(name)
    assert read.said == []


def resaved(text, how):
    rows = list(csv.reader(io.StringIO(text), skipinitialspace=True))
    if how == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(saved := io.BytesIO())
        return saved.getvalue()
    width = max(map(len, rows))
    padded = [row + [""] * (width - len(row)) for row in [["My list"], [], *rows, []]]
    csv.writer(out := io.StringIO(), delimiter=how).writerows(padded)
    return out.getvalue().encode("utf-16" if how == "\t" else "utf-8-sig")


@pytest.mark.parametrize("how", [";", "\t", "xlsx"])
@pytest.mark.parametrize("name", [name for name in LAYOUTS if name.endswith(".csv")])
def test_it_gives_the_same_after_a_spreadsheet_has_saved_it(name, how, read):
    assert read(resaved(LAYOUTS[name].text, how), **LAYOUTS[name].flags) == meant(name)


@pytest.mark.parametrize(
    ("name", "flags", "first"),
    [
        ("kinetics400_val.csv", {}, (417, 427, "label", "abseiling")),
        ("kinetics600_test.csv", {}, (61, 71, "split", "test")),
        ("audioset_eval_segments.csv", {}, (0, 10, "positive_labels", "/m/068hy,/m/07q6cd_")),
        ("vggsound.csv", {"dataset": "vggsound"}, (30, 40, "label", "parrot talking")),
        ("vggsound_test.csv", {"dataset": "vggsound"}, (30, 40, "label", "parrot talking")),
        ("howto100m.csv", {}, (None, None, "category_2", "Motorcycles")),
        ("panda70m.csv", {}, (16.3, 32.566, "caption", "A dog runs on a beach.")),
        ("hdvila.jsonl", {}, (17.759, 23.279, "clip_id", "AAAAAAAAAA1.1.mp4")),
        ("webvid.csv", {}, (None, None, "name", "Horse grazing in a field")),
    ],
)
def test_the_recorded_lists_are_read(name, flags, first, read):
    rows = read(recordings()[f"lists/{name}"].read_bytes(), name, **flags)

    assert len({url for url, *_ in rows}) == 3
    assert (*rows[0][1:3], first[2], rows[0][3][first[2]]) == first


@pytest.mark.parametrize("name", ["list.csv", "list.txt"])
@pytest.mark.parametrize(
    ("text", "offer"),
    [
        (LAYOUTS["vggsound.csv"].text, "--dataset vggsound"),
        (LAYOUTS["vggsound_test.csv"].text, "--dataset vggsound"),
        ("\n".join(IDS), "--dataset youtube"),
        (f"{A}\n{IDS[1]}", "--dataset youtube"),
        (f"video_id,label\n{IDS[0]},cat", "--dataset youtube"),
        (f"Video\n{IDS[0]}\n{IDS[1]}", "--dataset youtube"),
        (f"{IDS[0]},10,20,cat", "--columns youtube_id,start,end,label"),
        (f"{A},10,20,a cat\n{B},1:00,1:05,a dog", "--columns url,start,end,label"),
    ],
)
def test_a_layout_in_doubt_is_refused_with_the_flag_that_reads_it(name, text, offer, read):
    with pytest.raises(InvalidInputError, match=offer):
        read(text, name)


def test_the_flags_that_are_offered_work(read):
    url = watch_url(IDS[1])
    assert [row[0] for row in read(f"{A}\n{IDS[1]}", "a.txt", dataset="youtube")] == [A, url]
    assert read(f"id,label\n{IDS[1]},cat", dataset="youtube") == [
        (url, None, None, {"label": "cat"})
    ]
    assert read(
        f"Kennung;Von;Bis;Tier\n'{IDS[1]};1,5;2;Katze", columns="youtube_id,start,end,label"
    ) == [(url, 1.5, 2, {"label": "Katze"})]
    assert "line 1: skipped 'Kennung'" in read.said[0]


def test_an_id_among_searches_is_noted_and_words_are_not(read):
    read(f"playstation\ncats\nowls\n{IDS[0]}", "a.txt")

    (note,) = read.said
    assert f"line 4: '{IDS[0]}' is searched for" in note


@pytest.mark.parametrize(
    "text",
    [
        f"url,start,end\n{A},65.5,80",
        f"URL;Start (s);End (s)\n{A};65,5;80",
        f"link,from,to\n{A},1:05.5,1:20",
        f"url,start_ms,end_ms\n{A},65500,80000",
        f"url,Start time,Duration\n{A},0:01:05.500,14.5",
        f"url,range\n{A},1:05.5 - 1:20",
        f'url,span\n{A},"[65.5, 80]"',
        json.dumps({"url": A, "start_s": 65.5, "end_s": "1:20"}),
    ],
)
def test_a_range_reads_the_same_however_it_is_written(text, read):
    assert read(text) == [(A, 65.5, 80, {})]


def test_a_spreadsheets_time_cells_are_read_as_they_are_shown(read):
    book = openpyxl.Workbook()
    book.active.append(["url", "start", "end"])
    book.active.append([A, time(0, 1, 5, 500_000), timedelta(seconds=80)])
    book.active.append([B, time(1, 5), 80.0])
    book.active["B3"].number_format = "h:mm"  # what typing 1:05 gives
    book.save(saved := io.BytesIO())

    assert read(saved.getvalue()) == [(A, 65.5, 80, {}), (B, 65, 80, {})]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"{IDS[0]},20,10", "line 3: the range 0:20-0:10 does not end after its start"),
        (f"{IDS[0]},soon,10", "line 3: 'soon' is not a time"),
        (f"{IDS[0]},-5,10", "line 3: '-5' is not a time"),
        ("#NAME?,1,2", "line 3: a spreadsheet has taken this id for a formula"),
        (f'{IDS[0]},"1,236","1,246"', "line 3: the comma in '1,236' may mark thousands"),
        ("short,1,2", "line 3: 'short' is not a YouTube id"),
    ],
)
def test_a_bad_row_names_its_line(row, message, read):
    with pytest.raises(InvalidInputError, match=message):
        read(f"youtube_id,start,end\n{IDS[0]},1,2\n{row}")


def test_other_columns_go_with_urls_and_queries_and_missing_ends_are_noted(read):
    rows = read(f"url,query,Start,Label,,label\n{A},,5,=1+1,x,y\n,cats,,pet,,\n")

    assert rows == [(A, 5, END_S, {"label": "=1+1", "column_5": "x", "label_6": "y"})]
    assert read.request.query_extra == {"cats": {"label": "pet"}}
    assert "no end times" in read.said[0]


def test_a_batch_file_of_yt_dlp_gives_what_it_gives_there(read):
    text = f"# talks\n;{B}\n] no\n#{B}\n#old talks\n  {A} # good, long\n{A}#t\n#cats\n"

    assert [row[0] for row in read(text, "a.txt")] == [A, f"{A}#t"]
    assert read.request.queries == ["#cats"]


def long_list(folder, rows):
    with (file := folder / f"{rows}.csv").open("w") as out:
        out.write("youtube_id,start,end,label\n")
        out.writelines(f"v{n % (rows // 2):010},{n % 999},1000,{'x' * 50}\n" for n in range(rows))
    return file


def test_a_long_list_comes_in_parts_that_keep_a_videos_rows_together(tmp_path, monkeypatch):
    monkeypatch.setattr(lists, "PART_ROWS", 1001)
    file = long_list(tmp_path, 5000)
    parts = list(read_list(file, {"queries": ["cats"]}))

    assert [len(part["urls"]) for part in parts] == [1000] * 5
    assert sum(len({row["url"] for row in part["urls"]}) for part in parts) == 2500
    assert [("queries" in part) for part in parts] == [True] + [False] * 4
    assert len({part["job_id"] for part in parts}) == 5
    assert len({part["collection"] for part in parts}) == 1
    assert list(read_list(file, {"queries": ["cats"]})) == parts
    assert next(read_list(file, {"audio": True}))["job_id"] != parts[0]["job_id"]


@pytest.mark.slow
def test_memory_does_not_grow_with_a_list(tmp_path, monkeypatch):
    monkeypatch.setattr(lists, "PART_ROWS", 1000)
    monkeypatch.setattr(given_file, "_CHUNK_BYTES", 2**16)
    peaks = []
    for rows in (8_000, 24_000):
        tracemalloc.start()
        assert sum(len(part["urls"]) for part in read_list(long_list(tmp_path, rows))) == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_fault_far_down_names_its_line_before_any_part_is_given(tmp_path):
    lines = [json.dumps({"url": f"{A}?{n}", "note": "x" * 200}) for n in range(6000)]
    (file := tmp_path / "a.jsonl").write_text("\n".join([*lines, '{"url": }']))

    with pytest.raises(InvalidInputError, match="line 6001: this is not valid JSON"):
        next(read_list(file))


@given(st.text("aé咖\r\n\x1a"), st.sampled_from(["utf-8-sig", "utf-16"]), st.integers(4, 9))
def test_text_is_the_same_in_chunks_of_any_size(text, encoding, size):
    data = f"ab{text}".encode(encoding)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert "".join(decode_chunks(chunks)) == decode(data)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"url": A, "start_s": 9, "end_s": 2}, "urls.0: the range 0:09-0:02"),
        ({"start_s": 1}, "urls.0.url"),
        ({"url": A, "extra": ["x"]}, "urls.0.extra"),
        (7, "urls.0: should be a URL, or an object"),
    ],
)
def test_a_bad_row_of_a_request_is_named(row, message):
    with pytest.raises(InvalidInputError, match=message):
        parse_request({"urls": [row]})


def test_a_signed_address_in_a_column_loses_its_signature():
    row = {"url": A, "extra": {"poster": f"{B}?X-Amz-Signature=SECRET&size=2"}}
    assert parse_request({"urls": [row]}).urls[0].extra == {"poster": f"{B}?size=2"}
