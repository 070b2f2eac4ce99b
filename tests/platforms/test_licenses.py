from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.licenses import canonicalize_license_expression

from crawler.db.catalog.still_query import StillFilters
from crawler.errors import InvalidInputError
from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, license_matches, spdx_id
from crawler.models.requests import parse_request

DEEDS = "https://creativecommons.org/licenses"


@pytest.mark.parametrize(
    ("words", "spdx"),
    [
        (f"{DEEDS}/by/3.0/deed.de", "CC-BY-3.0"),
        (f"{DEEDS}/by-nd-nc/1.0/", "CC-BY-NC-ND-1.0"),
        (f"{DEEDS}/by-sa/3.0/de/legalcode", "CC-BY-SA-3.0-DE"),
        (f"{DEEDS}/publicdomain/", "CC-PDDC"),
        ("https://creativecommons.org/publicdomain/mark/1.0/", "CC-PDM-1.0"),
        ("CC BY-SA 2.1 jp", "CC-BY-SA-2.1-JP"),
        ("Creative Commons Attribution 3.0 United States License", "CC-BY-3.0-US"),
        ("Creative Commons Attribution-Share Alike 3.0 Unported", "CC-BY-SA-3.0"),
        ("Creative Commons Attribution-No Derivative Works 3.0", "CC-BY-ND-3.0"),
        ("Attribution-NonCommercial 4.0 International", "CC-BY-NC-4.0"),
        ("CC BY 4.0, Acme SA, Raleigh NC", "CC-BY-4.0"),
        (f"CC BY ({DEEDS}/by/4.0/)", "CC-BY-4.0"),
    ],
)
def test_a_stated_licence_gets_its_id(words, spdx):
    assert spdx_id(words) == spdx


@pytest.mark.parametrize(
    "words",
    [
        None,
        "CC BY-SA",
        "CC BY 5.0",
        "CC BY-ND-SA 4.0",
        f"{DEEDS}/by-sa/3.0/es/",
        "Creative Commons Attribution 3.0 Poland",
        "CC BY 4.0 or CC BY-NC 4.0",
        "Music CC0, pictures CC BY-NC",
        "Not available under CC BY 4.0",
    ],
)
def test_a_vague_mixed_or_unlisted_licence_is_unknown(words):
    assert spdx_id(words) == UNKNOWN


@given(
    st.lists(st.sampled_from(["-nc", "-nd", "-sa"]), unique=True).map("".join),
    st.sampled_from(["1.0", "2.0", "2.1", "2.5", "3.0", "4.0", "9.9"]),
    st.sampled_from(["", "at", "au", "de", "es", "fr", "igo", "jp", "nl", "uk", "us"]),
)
def test_every_id_given_is_on_the_spdx_list_and_reads_back(conditions, version, country):
    spdx = spdx_id(f"{DEEDS}/by{conditions}/{version}/{country}")

    assert spdx == UNKNOWN or canonicalize_license_expression(spdx) == spdx == spdx_id(spdx)


def test_a_wanted_licence_covers_its_versions_and_ports_but_no_stricter_one():
    assert license_matches("CC-BY-3.0-DE", "cc by")
    assert license_matches("CC0-1.0", "CC0")
    assert not license_matches("CC-BY-NC-4.0", "CC-BY")
    assert not license_matches("CC-BY-3.0-DE", "CC-BY-3.0")


@pytest.mark.parametrize(
    ("typo", "meant"),
    [("CC-BYY", "CC-BY"), ("cc-by-sa-4", "CC-BY-SA-4.0"), ("public domain", "CC-PDM-1.0")],
)
def test_a_licence_that_can_match_nothing_is_refused_with_a_suggestion(typo, meant):
    with pytest.raises(InvalidInputError, match=f"did you mean '{meant}'"):
        parse_request({"queries": ["a"], "licenses": ["CC0", typo]})
    with pytest.raises(ValueError, match=f"did you mean '{meant}'"):
        StillFilters(licenses=[typo])


def test_every_licence_that_a_site_can_give_may_be_asked_for():
    given = {
        spdx_id(f"{DEEDS}/by{kind}/{version}/{port}")
        for kind in ("", "-sa", "-nd", "-nc", "-nc-sa", "-nc-nd", "-nd-nc")
        for version in ("1.0", "2.0", "2.1", "2.5", "3.0", "4.0")
        for port in ("", "at", "au", "de", "es", "fr", "igo", "jp", "nl", "uk", "us")
    }
    names = [*given, "CC0", "CC0-1.0", "CC-PDM", "CC-PDDC", "cc by nc", "MIT"]

    assert {"CC-BY-SA-2.1-JP", UNKNOWN} < given
    assert parse_request({"queries": ["a"], "licenses": names}).licenses == names


@pytest.mark.parametrize("word", ["license", "licence"])
@pytest.mark.parametrize(
    ("date", "spdx"),
    [("2025-08-01T23:59Z", "CC-BY-3.0"), ("2025-08-02T00:00Z", "CC-BY-4.0"), (None, "CC-BY-4.0")],
)
def test_youtubes_licence_has_the_version_of_the_upload_date(word, date, spdx):
    video = Candidate(
        video_id="a",
        url="https://www.youtube.com/watch?v=a",
        license_text=f"Creative Commons Attribution {word} (reuse allowed)",
        published_at=date and datetime.fromisoformat(date),
    )

    assert video.license == spdx
