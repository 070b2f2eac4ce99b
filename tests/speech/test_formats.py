"""What each format allows, beyond the plain tracks that most tools write."""

import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.media.subtitles.cues import read_cues

FIRST, SECOND = "WEBVTT\n\n00:01.000 --> 00:02.000\n", "00:03.000\t-->\t00:04.000 line:0\nend\n"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It was in\n1984\n\n", "It was in 1984"),
        ("type {name} in C:\\new\n\n", "type {name} in C:\\new"),
        ("from 10:30.15 to 11:45.20\n\n", "from 10:30.15 to 11:45.20"),
        ("if a < b and c > d\n\n", "if a < b and c > d"),
        ("one<br>two\\hthree\n\n", "one two three"),
        ("<ruby>漢<rt>kan</ruby><ruby>字<rp>(</rp><rt.small>ji</rt><rp>)</rp></ruby>\n\n", "漢字"),
        ("one\n\nSTYLE\n::cue(b) { color: red }\n\nREGION\nid:top\n\n", "one"),
        ("one\n\nthe next one's name\n", "one"),
        ("one\n \n2\n", "one"),
        ("NOTE this\n\nNOTE but not this\n\n", "NOTE this"),
        ("\nafter a trimmed line\n\n", "after a trimmed line"),
    ],
)
def test_a_cue_gives_all_its_words_and_nothing_else(written, said):
    assert read_cues(FIRST + written + SECOND) == [(1, 2, said), (3, 4, "end")]


@given(st.lists(st.text("a1 <>&{}:.-", min_size=1).filter(str.strip), min_size=1, max_size=3))
def test_any_escaped_lines_come_back_as_they_were(lines):
    (cue, _) = read_cues(FIRST + html.escape("\n".join(lines)) + "\n\n" + SECOND)
    assert cue.text.split() == " ".join(lines).split()


@pytest.mark.parametrize(
    "timing",
    ["00:00:01,5 --> 00:00:02", "0:01.50-->0:02.00", "00:00:01,500 -> 00:00:02,000 X1:1 X2:9"],
)
def test_times_are_read_as_people_type_them(timing):
    assert read_cues(f"1\n{timing}\nV4 styles\n1984") == [(1.5, 2, "V4 styles 1984")]


def test_a_song_with_word_times_keeps_the_line_that_it_repeats():
    song = f"{FIRST}let it <00:01.500>be\n\n00:02.000 --> 00:03.000\nlet it <00:02.500>be\n"
    assert [cue.text for cue in read_cues(song)] == ["let it be"] * 2


@pytest.mark.parametrize("namespace", ["ns/ttml", "2006/10/ttaf1"])
@pytest.mark.parametrize(
    "body",
    [
        '<p begin="00:00:01.200" end="2000ms">{}</p>',
        '<p begin="1.2s" dur="0.8s">{}</p>',
        '<p begin="00:00:01:05" end="50f">{}</p>',
        '<p begin="12000000t" end="20000000t">{}</p>',
        '<div begin="1s"><p begin="0.2s" end="1s">{}</p></div>',
        '<div begin="1.2s" end="2s"><p>{}</p></div>',
        '<p><span begin="1.2s" end="2s">{}</span></p>',
    ],
)
def test_ttml_is_read_however_it_tells_the_time(namespace, body):
    words = "<metadata>unsaid</metadata>one<br/><span>&amp; t</span>wo"
    track = (
        f'<?xml version="1.0" encoding="utf-16"?><tt xmlns="http://www.w3.org/{namespace}" '
        f'xmlns:p="http://www.w3.org/{namespace}#parameter" p:frameRate="25" '
        f'p:tickRate="10000000"><body><div>{body.format(words)}</div></body></tt>'
    )
    assert read_cues(track) == [(1.2, 2, "one & two")]


def test_a_transcript_of_single_words_gives_lines_and_needs_no_end_times():
    starts = {"Pour": 1, "the": 1.5, "milk.": 2, "Then": 2.5, "wait": 3, "done": 30}
    segments = [{"startTime": start, "body": word} for word, start in starts.items()]

    assert read_cues(json.dumps({"segments": segments})) == [
        (1, 2, "Pour the milk."),
        (2.5, 3, "Then wait"),
        (30, 30, "done"),
    ]
