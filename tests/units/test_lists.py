import csv
import io
import json
import sys
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from crawler.cli.options import CrawlOptions
from crawler.errors import InvalidInputError
from crawler.inputs.lists import read_list
from crawler.models.requests import parse_request

A, B = "https://youtu.be/abcdefghijk", "https://example.org/b.mp4"
CLEAN = f'query,platform\n"café, crème",youtube\n1984,tiktok\n{A},\n'
MEANT = {"urls": [A], "platform_queries": {"youtube": ["café, crème"], "tiktok": ["1984"]}}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def write(content, name="list.csv"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


def request_from(path, **options):
    """Its targets; test_dataset_lists.py has the other columns."""
    (fields,) = CrawlOptions(from_file=path, **options).fields()
    request = parse_request(fields).model_dump(exclude_defaults=True, exclude={"query_extra"})
    urls = [url if isinstance(url, str) else url["url"] for url in request.get("urls", [])]
    return request | ({"urls": urls} if urls else {})


def read_targets(path, notes=None):
    return next(read_list(path, say=(notes if notes is not None else []).append))


def workbook(*sheets, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    edit(book.worksheets[-1])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def repacked(data, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()


FORMS = {
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-be")},
    "windows": CLEAN.replace("\n", "\r\n"),
    "mac": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "semicolons": f"Query;PLATFORM\ncafé, crème;YouTube\n1984;Tik Tok\n{A};\n",
    "sep": f"sep=;\nquery;platform\ncafé, crème;youtube\n1984;tiktok\n{A}\n",
    "tabs": f"platform\tSearch terms\nyoutube\tcafé, crème\ntiktok\t1984\n\t{A}\n",
    "title": "Videos\nSaved on 1 May, by me\n,\n" + CLEAN.replace("\n", "\n\n") + "Total,\n",
    "spaces": f' query , platform \n "café, crème" , youtube\n1984\xa0,tiktok \n {A[8:]} ,\n',
    "extra": f'#,url,query,platform,note\n1,,"café, crème",youtube,"a\nb"\n2,,1984,tiktok\n3,{A}',
    "headerless": CLEAN.partition("\n")[2],
    "joined": f"\ufeff{CLEAN}\ufeff{CLEAN}",
    "fenced": f"```csv\n{CLEAN}```\n",
    "jsonl": '{"Query": "café, crème", "platform": "YouTube", "x": {}}\n\n'
    f'{{"query": 1984, "platform": ["tiktok"]}}\n{{"url": "{A[8:]}"}}\n',
    "xlsx": workbook(
        [["Ideas"], [], [None, "Query", "Platform"], [None, "café, crème", "YouTube"]],
        [["Ask Ann before you add to this"]],
        [["platform", "keyword", "added"], ["tiktok", 1984, date(2026, 1, 2)], [None, A]],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(form, save, monkeypatch):
    path = save(FORMS[form])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))

    assert request_from(path) == request_from(Path("-")) == MEANT


@pytest.mark.parametrize(
    "queries",
    [
        ["cats, dogs", "salt, pepper"],
        ["spiders, web", "a; b", "total"],
        ['"exact, phrase"', '12" vinyl', "#hashtag", "[live] set"],
        ["node.js", "node.js/express", "booking.com", "AC/DC", "3.5/10"],
        ["zelda", "link", "target", "sql, query, tutorial", "chess"],
    ],
)
def test_plain_lines_stay_whole_queries(queries, save):
    assert request_from(save("\n".join(["# mine", *queries]), "list.txt")) == {"queries": queries}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", f"My videos\n\nURL\n{A}\n{B}"),
        ("list.txt", f"Links:\n<{A}>\n{B[8:]}"),
        ("list.txt", f"First one\t{A}\nSecond\t{B}"),
        ("list.csv", f'"Videos"\n"{A}"\n"{B}"'),
        ("list.csv", f"1;First, best;{A}\n2;Second;{B}"),
        ("list.csv", f"topic,link\ncats,{A}\ndogs,{B}"),
        ("list.json", json.dumps([A, {"url": B}], indent=2)),
    ],
)
def test_no_heading_or_label_becomes_a_search(name, text, save):
    assert request_from(save(text, name)) == {"urls": [A, B]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "birds\ncats, dogs", "line 2: there are several columns"),
        ("a.csv", "Suche;Plattform\ncats;youtube", "line 1: there are several columns"),
        ("a.csv", f"Adresse\n{A}\n{B}", "line 1: 'Adresse' could be a heading"),
        ("a.csv", "Ideas\ncats,youtube\ndogs,vimeo", "line 1: 'Ideas' could be a heading"),
        ("a.txt", f"My videos\n\n{A}\n{B}", "line 1: 'My videos' could be a heading"),
        ("a.txt", "Topics\ncats", "line 1: 'Topics' could be a heading"),
        ("a.csv", "My list\ntopic\ncats", "line 2: 'topic' could be a heading"),
        ("a.csv", "My list\n\ncats\ndogs", "line 1: 'My list' could be a heading"),
        ("a.txt", "dogs\ncats, youtube", "line 2: this could be one query"),
        ("a.txt", f"{A}\nurl\n{B}", "line 1: this stands above the header"),
        ("a.txt", f"cats\nsee {A}", "line 2: a URL stands among other words"),
        ("a.txt", f"{A} {B}", "line 1: a URL is followed by other words"),
        ("a.txt", "https//example.org/a", "line 1: .* should be an http"),
        ("a.txt", "https://me:secret@example.org/a", "line 1: the URL should hold no user"),
        ("a.csv", f"url\n{A}\n\nnode.js", "line 4: 'node.js' should be an http"),
        ("a.csv", f"url,Video URL\n{A},{B}", "line 1: both 'url' and 'Video URL'"),
        ("a.csv", "query,platform\ncats, dogs,youtube", "line 2: there are more cells"),
        ("a.csv", 'query,platform\n"cats,youtube\ndogs,vimeo', "line 2: a quoted cell"),
        ("a.txt", b"cats\n" + "кошки".encode("cp1251"), "line 2: this is not UTF-8"),
        ("a.txt", "café\n".encode() + "thé".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.txt", "Dvořák čaj".encode("cp1250"), "a.txt, line 1: .*save the file as UTF-8"),
        ("a.jsonl", '"cats"\n{"title": "x"}', 'line 2: this object has no "url"'),
        ("a.jsonl", '{"queries": ["cats"]}', "line 1: .*--request"),
        ("a.txt", "\n".join(f"q{n}" for n in range(1001)), "line 1001: .* at most 1,000 queries"),
        ("a.xls", "\n<HTML><table>".encode("utf-16"), "is RTF, HTML or XML"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old .xls"),
        ("a.xlsx", workbook([["url"], [A]])[:900], "is damaged"),
        ("a.xlsx", workbook([["query"], [date(2026, 9, 11)]]), "row 2: the spreadsheet turned"),
        ("a.xlsx", workbook([["query"], ["=B1&B2"]]), "row 2: a formula has no saved result"),
        ("a.xlsx", workbook([["query"], ["#N/A"]]), "row 2: a formula gives '#N/A'"),
        ("a.xlsx", workbook([["cats"]], [["dogs"]]), "row 1: no sheet has a header"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_is_in_doubt_is_refused_with_its_line_and_cause(name, content, message, save):
    with pytest.raises(InvalidInputError, match=message):
        read_targets(save(content, name))


def test_what_was_skipped_or_assumed_is_said(save, capsys):
    request_from(save("Café\nquery,note\ncats,\n,later"))

    said = capsys.readouterr().err
    assert all(words in said for words in ("line 1: skipped 'Café'", "line 4: skipped"))


def test_a_platforms_own_queries_do_not_push_out_the_general_ones(save):
    path = save("query,platform\ncats,\ndogs,vimeo\nowls,tiktok")

    assert request_from(path, platforms=["Vimeo"], targets=["bees"])["platform_queries"] == {
        "vimeo": ["bees", "cats", "dogs"],
        "tiktok": ["owls"],
    }


def test_a_workbook_gives_links_and_the_saved_results_of_formulas(save):
    def link(sheet):
        sheet["A2"].hyperlink = A

    rows = [["Video"], ["Watch"], [f'=HYPERLINK("{B}","This")'], ["=1+1"]]
    data = repacked(workbook(rows, edit=link), b"1+1</f><v", b"1+1</f><v>2</v><x")
    data = repacked(data, b"<x></v>", b"<x/>")

    assert request_from(save(data)) == {"urls": [A, B], "queries": ["2"]}


@pytest.mark.parametrize(
    ("cell", "name", "value", "message"),
    [
        ("A1", "font", Font(bold=True), "row 1: 'Ideas' could be a heading"),
        ("A2", "number_format", "0%", "row 2: the number 0.5"),
        ("A3", "hyperlink", B, "row 3: a cell shows one URL and links to another"),
        ("A900000", "value", "cats", "over 200,000 rows"),
    ],
)
def test_a_cell_that_is_not_what_it_shows_is_refused(cell, name, value, message, save):
    data = workbook([["Ideas"], [0.5], [A]], edit=lambda sheet: setattr(sheet[cell], name, value))

    with pytest.raises(InvalidInputError, match=message):
        read_targets(save(data))


def test_a_zip_bomb_is_refused_before_it_is_unpacked(save):
    data = repacked(workbook([["cats"]]), b"cats", b" " * 65 * 2**20)

    with pytest.raises(InvalidInputError, match="unpacks to over 64 MB"):
        read_targets(save(data))


@pytest.mark.parametrize("url", ["youtu.be/x", "www.a.org", "a.org?v=1", "10.0.0.1:81/a.mp4"])
def test_a_target_needs_no_scheme(url):
    assert request_from(None, targets=[url]) == {"urls": [f"https://{url}"]}


@given(
    st.lists(st.text('abé,;"| ', max_size=8).map(lambda s: " ".join(f"x{s}x".split())), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_saved_comes_back(save, queries, delimiter, encoding, quoting):
    text = io.StringIO()
    rows = [["My list"], ["Note", "Query"], *(["n", query] for query in queries)]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)

    assert request_from(save(text.getvalue().encode(encoding))) == {
        "queries": list(dict.fromkeys(queries))
    }


PIECES = ["url", "query", "platform", "youtube", "cats", A, "sep=", "# ", *',;\t\n\n"{}[]: \0\r']


@given(
    st.binary() | st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["a.txt", "a.csv", "a.jsonl"]),
)
def test_any_file_is_read_or_refused_clearly(save, content, name):
    try:
        targets = read_targets(save(content, name), notes := [])
    except InvalidInputError:
        return
    assert targets or any("holds no URLs" in note or "more such" in note for note in notes)


def test_the_name_of_a_video_file_is_never_searched_for(clip_file):
    with pytest.raises(InvalidInputError, match="use `framecrawl extract`"):
        request_from(None, targets=[str(clip_file)])
