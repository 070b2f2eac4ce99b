"""The tracks that yt-dlp lists, and those that come as a playlist."""

from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import pytest
from yt_dlp import YoutubeDL

from crawler.download.subtitles import fetch_track, offers_in
from crawler.media.subtitles.tracks import read_tracks
from crawler.models.speech import Offer
from tests.support.site import Reply


def chosen(names, wanted):
    tracks = {n: [{"ext": "vtt", "data": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{n}"}] for n in names}
    found = read_tracks(offers_in({"subtitles": tracks}), [wanted])
    return {language: cues[0].text for language, cues in found.tracks.items()}


@pytest.mark.parametrize("name", ["en-ehkg1hFWq8A", "en-nP7-2PuUl7o", "en-qlPKC2UN_YU"])
def test_a_youtube_track_with_a_name_of_its_own_keeps_its_language(name):
    assert chosen([name], "en") == {"en": name}
    assert chosen([name], "de") == {}


def test_vimeos_automatic_track_tells_what_is_spoken_and_yields_to_a_manual_one():
    assert chosen(["en", "fr-x-autogen"], "original") == {"fr": "fr-x-autogen"}
    assert chosen(["fr-x-autogen", "fr-CA"], "fr") == {"fr-ca": "fr-CA"}


@pytest.fixture
def read_playlist(site):
    def read(names):
        url = site.route("/en.m3u8", Reply("\n#EXTINF:10,\n".join(["#EXTM3U", *names])))
        with YoutubeDL({"proxy": ""}) as ydl:
            fetch = partial(fetch_track, SimpleNamespace(ydl=ydl, classified=nullcontext))
            return read_tracks([Offer(language="en", url=url)], ["en"], fetch)

    return read


@pytest.mark.parametrize("first_tick", [900_000, 2**33 - 90_000])
def test_each_segment_of_a_stream_is_placed_by_its_own_clock(first_tick, site, read_playlist):
    clocks = [
        f"MPEGTS:{first_tick},LOCAL:00:00:00.000\n\n00:01.000 --> 00:02.000\none",
        f"MPEGTS:{(first_tick + 900_000) % 2**33},LOCAL:00:00.000\n00:01.000 --> 00:02.000\ntwo",
        f"LOCAL:00:20.000,MPEGTS:{(first_tick + 1_800_000) % 2**33}\n\nSTYLE\n::cue {{}}\n\n"
        "00:21.000 --> 00:22.000\nthree",
    ]
    for n, clock in enumerate(clocks):
        site.route(f"/{n}.vtt", Reply(f"\ufeffWEBVTT\nX-TIMESTAMP-MAP={clock}"))

    found = read_playlist(["0.vtt", "1.vtt", "2.vtt"])

    assert found.tracks == {"en": [(1, 2, "one"), (11, 12, "two"), (21, 22, "three")]}


def test_a_file_that_is_listed_in_ranges_is_fetched_once(site, read_playlist):
    site.route("/all.vtt", Reply("WEBVTT\n\n00:01.000 --> 00:02.000\none"))

    assert read_playlist(["all.vtt"] * 3).tracks == {"en": [(1, 2, "one")]}
    assert len(site.hits("/all.vtt")) == 1


def test_a_playlist_that_is_too_long_is_refused_and_not_cut_short(site, read_playlist):
    (note,) = read_playlist([f"{n}.vtt" for n in range(2001)]).notes

    assert "over 2,000 parts" in note
    assert len(site.requests) == 1
