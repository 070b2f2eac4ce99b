import json
import re

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.media.subtitles.cues import read_cues
from crawler.media.subtitles.tracks import own_tracks
from crawler.models.speech import Cue, as_languages, language_tag
from tests.support.recordings import recordings

SRT = "1\n00:00:00,200 --> 00:00:00,900\nCafé & <i>crème</i>\n\n"
SRT += "2\n00:00:01,100 --> 00:00:01,900\nTwo\nlines\n"
MEANT = [Cue(0.2, 0.9, "Café & crème"), Cue(1.1, 1.9, "Two lines")]
FORMS = {
    "plain.srt": SRT.encode(),
    "windows.srt": SRT.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.SRT": SRT.encode("utf-16"),
    "mac.srt": SRT.replace("\n", "\r").encode(),
    "points.srt": re.sub(r",(\d)", r".\1", SRT).replace("\n\n", "\n\n\n").encode(),
    "styled.srt": SRT.replace("Two", r'{\an8}<font color="red">Two</font>').encode(),
    "named.vtt": "WEBVTT - a title\n\nNOTE checked\nby us\n\nfirst\n"
    "00:00.200 --> 00:00.900 line:0\n<v Ann>Café &amp; crème\n\nNOTE again\n\n"
    "the second\n00:01.100 --> 00:01.900\nTwo\nlines\n".encode(),
    "really srt.vtt": SRT.encode(),
    "anime.ass": "[Script Info]\n\n[V4+ Styles]\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:01.10,0:00:01.90,Default,,0,0,0,,Two\\Nlines\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not said\n"
    "Dialogue: 0,0:00:00.30,0:00:01.00,Default,,0,0,0,,{\\pos(1,1)\\p1}m 0 0 l 9 0 9 9\n"
    "Dialogue: 0,0:00:00.20,0:00:00.90,Default,,0,0,0,,Café & {\\i1}crème\n".encode(),
}


@pytest.fixture
def video(clip, tmp_path):
    (file := tmp_path / "talk [1].mp4").write_bytes(clip)
    return file


@pytest.mark.parametrize("form", FORMS)
def test_a_sidecar_gives_the_same_lines_however_it_was_saved(form, video):
    video.with_suffix(f".{form.rpartition('.')[2]}").write_bytes(FORMS[form])

    found = own_tracks(video, video, ["original"])

    assert (found.tracks, found.notes) == ({"und": MEANT}, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SRT.encode("cp1252"), "save the file as UTF-8"),
        (b"<html>Not found</html>", "it is not SRT"),
        (b"WEBVTT\n", "it has no words"),
    ],
)
def test_a_track_that_cannot_be_read_is_a_note_with_the_cause(content, cause, video):
    video.with_suffix(".srt").write_bytes(content)

    (note,) = own_tracks(video, video, ["en"]).notes

    assert "talk [1].srt could not be read" in note
    assert cause in note


def test_sidecars_are_told_by_their_language_and_links_are_not_followed(video, tmp_path):
    for name in ("en-US.srt", "ger.srt", "fr.forced.srt", "part2.srt"):
        video.with_suffix(f".{name}").write_text(SRT.replace("Two", name))
    video.with_suffix(".it.srt").symlink_to(video.with_suffix(".ger.srt"))

    found = own_tracks(video, video, ["de", "en", "fr"])

    assert {name: cues[1].text for name, cues in found.tracks.items()} == {
        "de": "ger.srt lines",
        "en-us": "en-US.srt lines",
    }
    assert found.notes == ["Subtitles: there are none in 'fr', only in de, en-us."]


@pytest.mark.parametrize("form", ["plain.srt", "anime.ass"])
def test_a_track_inside_the_file_is_read(form, clip_file, tmp_path):
    (track := tmp_path / form).write_bytes(FORMS[form])
    with (
        av.open(file := tmp_path / "a.mkv", "w") as out,
        av.open(clip_file) as a,
        av.open(track) as b,
    ):
        copies = {each: out.add_stream_from_template(each.streams[0]) for each in (a, b)}
        copies[b].metadata["language"] = "fre"
        for source, copy in copies.items():
            for packet in (packet for packet in source.demux() if packet.size):
                packet.stream = copy
                out.mux(packet)

    ((language, cues),) = own_tracks(file, file, ["fr"]).tracks.items()

    assert (language, [cue.text for cue in cues]) == ("fr", [cue.text for cue in MEANT])
    assert [cue.start_s for cue in cues] == pytest.approx([0.2, 1.1], abs=0.1)


def test_a_podcasts_transcript_is_read():
    segments = [{"startTime": a, "endTime": b, "body": text} for a, b, text in MEANT]
    assert read_cues(json.dumps({"version": "1.0.0", "segments": segments})) == MEANT


def recorded_lines(name):
    return [cue.text for cue in read_cues(recordings()[f"captions/{name}"].read_text())]


def test_the_recorded_captions_give_each_spoken_line_once():
    rolling = recorded_lines("youtube_automatic_rolling.fr.vtt")
    assert rolling[:3] == [
        "[musique]",
        "et je te laisse la parole pour la suite.",
        "Trop bien. Et ben écoutez, bonjour à",
    ]
    assert len(rolling) == len(set(rolling))
    assert recorded_lines("youtube_automatic_old_style.en.vtt") == [
        "yeah",
        "what",
        "this will happen is I'm telling",
    ]
    cues = read_cues(recordings()["captions/youtube_automatic.en.json3"].read_text())
    assert cues[0] == (0.08, 2.879, "So, this is Blender. It can do 3D")


@given(st.lists(st.sampled_from(["yes", "no", "well then"]), min_size=1, max_size=9))
def test_rolling_captions_give_what_was_said_even_when_it_repeats(said):
    blocks, above = ["WEBVTT"], " "
    for n, line in enumerate(said):
        blocks.append(f"00:0{n}.010 --> 00:0{n + 1}.000\n{above}\n{line}<00:0{n}.500><c></c>")
        blocks.append(f"00:0{n + 1}.000 --> 00:0{n + 1}.010\n{line}\n ")
        above = line
    assert [cue.text for cue in read_cues("\n\n".join(blocks))] == said


@given(st.lists(st.sampled_from([*SRT.splitlines(True), "WEBVTT\n", "{", '"events":[{}]}', "\0"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        cues = read_cues("".join(pieces))
    except ValueError:
        return
    assert all(cue.text.isprintable() and 0 <= cue.start_s <= cue.end_s for cue in cues)


def test_languages_have_one_spelling():
    spellings = ["EN", "eng", "en-orig", "pt_BR", "English", None]
    assert [*map(language_tag, spellings)] == ["en", "en", "en", "pt-br", "und", "und"]
    assert [*map(language_tag, ["iw", "heb", "nb-NO"])] == as_languages("he,iw") * 2 + ["no-no"]
