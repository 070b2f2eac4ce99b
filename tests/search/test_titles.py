"""Words find titles, descriptions and keywords, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError, NotFoundError
from crawler.db.search.texts import folded
from tests.support.stock import Stock

TITLES = {
    "cafe": "CAFÉ au lait, step by step",
    "russian": "Обзор КОФЕМОЛКИ",
    "greek": "ΕΛΛΗΝΙΚΌΣ καφές",
    "chinese": "家用咖啡机评测",
    "turkish": "İSTANBUL ılık",  # noqa: RUF001
    "german": "Straßenküche",
    "model": "The DF64-Gen2 grinders",
    "percent": "100% arabica",
}
ASKED = {
    "cafe": ["café", "Cafe", "cafe\u0301 AU LAIT", "lait cafe"],
    "russian": ["кофемолки", "кофемол"],
    "greek": ["ελληνικος"],
    "chinese": ["咖啡机"],
    "turkish": ["istanbul", "ILIK"],
    "german": ["STRASSENKUCHE", "küche"],
    "model": ["df64", "grinder", "\uff24\uff26\uff16\uff14"],
    "percent": ["100%"],
}


def found(stack, words, **options):
    return [match.video_id for match in stack.client.search(words, **options).matches]


def test_part_of_a_title_is_found_in_any_case_or_script(stack):
    for name, title in TITLES.items():
        Stock(stack).video(name, title=title)

    for name, spellings in ASKED.items():
        assert {words: found(stack, words) for words in spellings} == {w: [name] for w in spellings}
    for words in ("%", "_", "' OR 1=1 --", "\\", "a & | !:*x"):
        assert found(stack, words) == []
    assert not (stack.folder / "models").exists()


def test_a_title_comes_before_a_description_and_a_fragment_is_not_confident(stack):
    Stock(stack).video("fragment", title="Buttermilky")
    Stock(stack).video("titled", title="Steaming milk")
    Stock(stack).video("described", title="Day 4", description="How to steam\nmilk")
    Stock(stack).video("tagged", title="Day 5", keywords=["Milk"], collection="other")

    matches = stack.client.search("milk").matches

    assert [m.video_id for m in matches] == ["titled", "tagged", "described", "fragment"]
    assert [m.confident for m in matches] == [True, True, True, False]
    assert {m.matched for m in matches} == {"title"}
    assert found(stack, "milk", collection="other") == ["tagged"]
    assert found(stack, "milk", within="pictures") == []


def test_pages_of_matches_follow_each_other(stack):
    for number in range(5):
        Stock(stack).video(f"v{number}", title=f"Tea {number}")
    seen, cursor = [], None
    for _ in range(3):
        page = stack.client.search("tea", limit=2, cursor=cursor)
        seen += [match.video_id for match in page.matches]
        cursor = page.next.get("matches")

    assert (seen, cursor) == (found(stack, "tea"), None)
    assert len(set(seen)) == 5


def test_a_feed_entry_is_found_by_its_description_and_keywords(stack, site, clip):
    text = "<description>&lt;p&gt;A &lt;b&gt;ristretto&lt;/b&gt;&lt;/p&gt;</description>"
    extra = f"{text}<category>Barista</category><media:keywords>crema, tamper</media:keywords>"
    feed = site.feed("/f.rss", {"url": site.video("/a.mp4", clip), "extra": extra})
    stack.worker("full")

    (video,) = stack.finish(urls=[feed], split=False).videos

    assert video.description == "A ristretto"
    assert set(video.keywords) == {"Barista", "crema", "tamper"}
    assert found(stack, "RISTRETTO") == found(stack, "tamper") == [video.video_id]


def test_the_command_counts_what_it_could_not_search_and_says_how_to_index_it(stack):
    Stock(stack).video("a", {}, {}, title="Milk \x1b[31m", collection="my set")

    said = stack.cli("search", "milk", "--collection", "my set")

    assert "framecrawl index --collection 'my set' --wait" in " ".join(said.stderr.split())
    assert "2 stills" in said.stderr
    assert "\x1b" not in said.stdout


@pytest.mark.parametrize(
    ("words", "options", "cause"),
    [
        (" \n", {}, "Say what to find"),
        ("x" * 501, {}, "500 characters"),
        ("tea", {"image": b"x"}, "either some words or one picture"),
        ("tea", {"within": "faces"}, "pictures"),
        ("tea", {"limit": 0}, "limit"),
        ("", {"image": b"GIF89a"}, "damaged, or is not a JPEG"),
        ("", {"image": "nowhere.jpg"}, "nowhere.jpg"),
    ],
)
def test_a_wrong_search_is_told_why(stack, words, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        stack.client.search(words, **options)


def test_a_misspelled_collection_is_not_an_empty_result(stack):
    with pytest.raises(NotFoundError, match="esspresso"):
        stack.client.search("tea", collection="esspresso")


@given(st.text())
def test_folded_text_holds_no_wildcard(text):
    assert not set(folded(text)) & set("%_\\\x00")
