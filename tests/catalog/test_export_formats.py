"""Each format, read back by the library that its users would use."""

import csv
import hashlib
import json
import sys
import tarfile
from ast import literal_eval
from typing import get_args

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError
from crawler.catalog.export import writers
from crawler.catalog.export.columns import COLUMNS
from crawler.models.catalog import ExportFormat
from tests.support.stock import SIDE, Stock

TITLE = '=1+1, "咖啡"'
MARKS = ("license_conflict", "other_licenses")


@pytest.fixture
def export(stack, tmp_path):
    """The test side has no creator or URL, and a title that looks like a date."""
    stock = Stock(stack)
    facts = {"creator": "Ada", "url": "https://youtube.com/watch?v=a", "license": "CC-BY-4.0"}
    stock.video(
        "phone-test-1.v2", {}, {}, {}, draw=0.1, title=TITLE, published_at="2020-02-03Z", **facts
    )
    stock.video("val", draw=0.95, title="2024-01-01")

    def write(kind, **options):
        stack.client.export(out := tmp_path / "my-test-1", collection="c", format=kind, **options)
        return out

    return write


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["imagefolder", "parquet"])
@pytest.mark.parametrize(
    ("split", "sizes"), [(None, {"train": 4}), ("80/10/10", {"train": 3, "test": 1})]
)
def test_datasets_loads_every_image(export, load_dataset, kind, split, sizes):
    loaded = load_dataset(kind, data_dir=str(export(kind, splits=split)))

    assert loaded.num_rows == sizes
    rows = [row for side in loaded.values() for row in side]
    assert [row["image"].size for row in rows] == [(SIDE, SIDE)] * 4
    assert [(row["title"], row["creator"]) for row in rows[2:]] == [
        (TITLE, "Ada"),
        ("2024-01-01", None),
    ]


@pytest.mark.slow
def test_webdataset_pairs_images_with_rows_across_shards(export, monkeypatch):
    import webdataset

    monkeypatch.setattr(writers, "SHARD_STILLS", 2)
    shards = sorted(export("webdataset", splits="80/20").glob("*.tar"))

    assert [shard.stem for shard in shards] == ["test-00000", "train-00000", "train-00001"]
    samples = list(webdataset.WebDataset(list(map(str, shards)), shardshuffle=False))
    assert len(samples) == 4
    for sample in samples:
        row = json.loads(sample["json"])
        assert (sample["__key__"], digest(sample["jpg"])) == (row["frame_id"], row["sha256"])


def test_parquet_has_the_same_types_on_every_side(export):
    out = export("parquet", splits="80/20")
    train, test = (pq.read_table(out / f"{side}-00000.parquet") for side in ("train", "test"))

    assert train.schema == test.schema
    for row in train.to_pylist():
        assert row["image"]["bytes"] == (out / row["file_name"]).read_bytes()


def test_a_row_traces_its_image(export, stack):
    out = export("jsonl")
    row = json.loads((out / "frames.jsonl").read_text().splitlines()[1])

    assert list(row) == list(COLUMNS)
    assert row["sha256"] == digest((out / row["file_name"]).read_bytes())
    shown = stack.client.frame(row["frame_id"]).model_dump()
    assert {"url", "time_s", "shot_end_s", "license", "phash"} <= (both := row.keys() & shown)
    assert {name: row[name] for name in both} == {name: shown[name] for name in both}


@pytest.mark.slow
def test_datasets_loads_the_plain_tables(export, load_dataset):
    table = export("jsonl") / "frames.jsonl"
    assert load_dataset("json", data_files=str(table))["train"][0]["title"] == TITLE


def test_csv_opens_in_a_spreadsheet_as_text(export):
    out = export("csv")

    assert (out / "frames.csv").read_bytes().startswith(b"\xef\xbb\xbfframe_id,")
    with (out / "frames.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["title"] for row in rows] == [f"'{TITLE}"] * 3 + ["2024-01-01"]
    assert all(digest((out / row["file_name"]).read_bytes()) == row["sha256"] for row in rows)


@given(st.text("=+-@' \t\ra1"))
def test_no_cell_is_a_formula_and_none_loses_its_text(text):
    cell = writers.csv_cell(text)
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert cell.removeprefix("'") == text


def test_a_title_cannot_forge_a_credit(stack, tmp_path):
    stock = Stock(stack)
    stock.video("a", title="<b>x\nLicence: CC0-1.0", license="CC-BY-SA-3.0-DE", creator="Ada")
    stock.video("unwanted", title="Left out")
    stack.client.export(tmp_path / "out", collection="c", format="csv", licenses=["cc by sa"])

    _, credit = (tmp_path / "out/ATTRIBUTION.txt").read_text().split("\n\n")
    assert credit.splitlines()[:4] == [
        "Title: <b>x Licence: CC0-1.0",
        "Creator: Ada",
        "Source: web:a",
        "Licence: CC-BY-SA-3.0-DE (https://creativecommons.org/licenses/by-sa/3.0/de/)",
    ]


@pytest.mark.parametrize("kind", get_args(ExportFormat))
def test_every_format_marks_a_licence_conflict(stack, tmp_path, kind):
    stock = Stock(stack)
    stock.video("a", {"group": 1}, {}, license="CC0-1.0")
    stock.video("b", {"group": 1}, license="CC-BY-NC-4.0", collection="d")
    stack.client.export(out := tmp_path / "out", collection="c", format=kind)

    if kind == "csv":
        rows = csv.DictReader((out / "frames.csv").read_text("utf-8-sig").splitlines())
        rows = [{name: literal_eval(row[name]) for name in MARKS} for row in rows]
    elif kind == "jsonl":
        rows = map(json.loads, (out / "frames.jsonl").read_text().splitlines())
    elif kind == "webdataset":
        with tarfile.open(out / "train-00000.tar") as tar:
            rows = [json.load(tar.extractfile(m)) for m in tar if m.name.endswith(".json")]
    else:
        rows = pq.read_table(next(out.glob("*.parquet"))).to_pylist()
    assert [[row[name] for name in MARKS] for row in rows] == [
        [True, ["CC-BY-NC-4.0"]],
        [False, []],
    ]
    assert (
        "1 of these stills state another licence (CC-BY-NC-4.0)"
        in (out / "ATTRIBUTION.txt").read_text()
    )
    assert json.loads((out / "export.json").read_text())["license_conflicts"] == 1


def test_a_missing_extra_says_what_to_install(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InvalidInputError, match=r"framecrawl\[parquet\]"):
        export("parquet")


@pytest.mark.slow
@pytest.mark.parametrize("kind", get_args(ExportFormat))
def test_the_card_loads_an_export_whose_first_rows_are_bare(stack, load_dataset, kind, monkeypatch):
    stock, out = Stock(stack), stack.folder / "out"
    stock.video("bare", *[{}] * 6, draw=0.1)
    stock.video("full", draw=0.2, creator="Ada", keywords=["tea"], published_at="2020-02-03Z")
    stock.video("bare too", draw=0.9)
    stack.client.export(out, collection="c", format=kind, splits="80/20")
    monkeypatch.chdir(out)

    line = next(x for x in (out / "README.md").read_text().splitlines() if x.startswith("stills"))
    loaded = eval(line.partition(" = ")[2], {"load_dataset": load_dataset})

    rows = [row.get("json", row) for side in loaded.values() for row in side]
    assert sorted(row["creator"] or "" for row in rows) == [""] * 7 + ["Ada"]


def test_a_collection_says_that_it_has_newer_stills_than_it_exports(stack):
    stock = Stock(stack)
    stock.video("a")
    stock.extraction("a", {}, {}, recipe="newer")
    stack.sql("UPDATE collection_videos SET keyframes = '{}'")
    stack.sql("""UPDATE extractions SET options = '{"every_s": 1}' WHERE recipe = 'newer'""")

    said = stack.cli("export", "--collection", "c", "--format", "csv", "--out", "out").stdout

    assert "Exported 1 still" in said
    assert "Newer stills of 1 video" in said
