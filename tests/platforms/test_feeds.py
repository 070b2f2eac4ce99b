from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import PermanentError, TransientError
from crawler.platforms.base import Page
from crawler.platforms.sites.feed import parse_feed, starts_like_a_feed
from tests.support.site import Reply
from tests.support.sites.base import Entry
from tests.support.sites.feed import PagedFeed

NAMESPACES = (
    'xmlns:media="http://search.yahoo.com/mrss/" '
    'xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:dcterms="http://purl.org/dc/terms/" '
    'xmlns:podcast="https://podcastindex.org/namespace/1.0" '
    'xmlns:creativeCommons="http://backend.userland.com/creativeCommonsRssModule"'
)
DEED = "https://creativecommons.org/licenses/by-sa/4.0/"
ATOM = """<?xml version="1.0"?><!-- note --><feed xmlns="http://www.w3.org/2005/Atom">
<title>Caf\u00e9</title><entry><title type="html">A &amp;amp; &lt;b&gt;B&lt;/b&gt;</title>
<updated>2026-01-02T04:04:05+01:00</updated><link href="/watch/1"/>
<link rel="license" href="https://creativecommons.org/publicdomain/zero/1.0/"/>
<link rel="enclosure" type="video/webm" href="media/1"/></entry></feed>"""


def parse(document, resolution=720):
    body = document.encode() if isinstance(document, str) else document
    return parse_feed(
        Page("https://example.org/feeds/all", "application/xml", body), resolution
    ).videos


def rss(*items, channel=""):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel>{channel}{entries}</channel></rss>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_atom_entry_gives_its_page_file_date_and_licence(encoding):
    (video,) = parse(ATOM.encode(encoding))

    assert starts_like_a_feed(ATOM.encode(encoding))
    assert (video.title, video.creator, video.license) == ("A & B", "Caf\u00e9", "CC0-1.0")
    assert video.url == "https://example.org/watch/1"
    assert (video.download_url, video.direct) == ("https://example.org/feeds/media/1", True)
    assert video.published_at == datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)


@pytest.mark.parametrize(("resolution", "height"), [(720, 720), (600, 720), (500, 360), (240, 360)])
def test_media_rss_gives_the_nearest_rendition(resolution, height):
    renditions = "".join(
        f'<media:content url="/{h}.mp4" medium="video" height="{h}" duration="61"/>'
        for h in (1080, 360, 720)
    )
    (video,) = parse(rss(f"<media:group>{renditions}</media:group>"), resolution)

    assert (video.download_url, video.duration_s) == (f"https://example.org/{height}.mp4", 61)


def test_an_entrys_licence_overrides_the_feeds():
    by = "https://creativecommons.org/licenses/by"
    videos = parse(
        rss(
            '<enclosure url="/1.mp4"/>',
            f'<enclosure url="/2.mp4"/><media:license href="{by}-nc/3.0/">NC</media:license>',
            channel=f"<creativeCommons:license>{by}/4.0/</creativeCommons:license>",
        )
    )
    assert [video.license for video in videos] == ["CC-BY-4.0", "CC-BY-NC-3.0"]


def test_only_what_can_be_a_video_on_the_web_is_offered():
    videos = parse(
        rss(
            '<link>https://example.org/show</link><enclosure url="/a.mp3" type="audio/mpeg"/>',
            '<enclosure url="file:///video.mp4" type="video/mp4"/>',
            "<title>Nothing attached</title>",
            '<link>https://example.org/post</link><enclosure url="/a.jpg" type="image/jpeg"/>',
        )
    )
    assert [(v.download_url, v.direct) for v in videos] == [("https://example.org/post", False)]


def test_a_web_page_is_not_a_feed():
    page = b"<!DOCTYPE html><html><body><feed>no</feed></body></html>"
    assert not starts_like_a_feed(page)
    with pytest.raises(PermanentError, match="not an RSS or Atom feed"):
        parse(b"<html><body>Hello</body></html>")


@given(st.text(st.characters(codec="utf-8", exclude_characters='<&"'), max_size=30))
def test_a_strange_entry_never_costs_its_neighbour(text):
    strange = (
        f"<title>{text}</title><pubDate>{text}</pubDate>"
        f'<media:content url="{text}" medium="video" height="{text}" duration="{text}"/>'
    )
    videos = parse(rss('<enclosure url="/good.mp4"/>', strange))
    assert videos[0].download_url == "https://example.org/good.mp4"


@pytest.mark.parametrize("on_feed", [False, True])
@pytest.mark.parametrize(
    "statement",
    [
        f'<media:license href="{DEED}">Some rights reserved</media:license>',
        "<media:license>CC BY-SA 4.0</media:license>",
        f"<creativeCommons:license>{DEED}</creativeCommons:license>",
        f'<atom:link rel="license" href="{DEED}"/>',
        "<dc:rights>CC BY-SA 4.0</dc:rights>",
        f"<dcterms:license>{DEED}</dcterms:license>",
        "<podcast:license>cc-by-sa-4.0</podcast:license>",
        f'<podcast:license url="{DEED}">cc-by-sa-4.0</podcast:license>',
        '<atom:link rel="license" href="/terms"/><copyright>CC BY-SA 4.0</copyright>',
    ],
)
def test_a_licence_is_read_in_each_usual_spelling(statement, on_feed):
    item = '<enclosure url="/1.mp4"/>'
    (video,) = parse(rss(item, channel=statement) if on_feed else rss(item + statement))

    assert video.license == "CC-BY-SA-4.0"


def test_entries_that_link_to_one_video_on_a_known_site_share_its_id():
    flash = '<media:content url="https://www.youtube.com/v/abcdefghijk" type="application/x-swf"/>'
    videos = parse(
        rss(
            "<link>https://youtu.be/abcdefghijk</link>",
            f"<link>https://www.youtube.com/watch?v=abcdefghijk</link>{flash}",
        )
    )
    assert [(video.video_id, video.direct) for video in videos] == [
        ("youtube-abcdefghijk", False)
    ] * 2


def test_a_feed_that_is_cut_short_is_not_taken_for_an_empty_one():
    with pytest.raises(TransientError, match="cut short"):
        parse('<rss version="2.0"><channel><title>Vid')


def test_a_blank_line_above_the_declaration_does_no_harm():
    assert parse(f"\n{ATOM}") == parse(ATOM)


def test_pages_that_link_in_a_circle_are_read_once(listed, internet):
    page = rss('<enclosure url="/1.mp4"/>', channel='<atom:link rel="next" href="a.rss"/>')

    assert len(listed("feed", internet.route("feeds.example/a.rss", Reply(page)))) == 1


@pytest.mark.parametrize("ages", [(1, 2, 40, 41, 42, 43, 44), (43, 42, 41, 1)])
def test_paging_ends_only_where_the_next_page_must_be_older(ages, listed, internet, clip):
    now = datetime.now(UTC)
    PagedFeed(internet, clip).serve([Entry(age, now - timedelta(age)) for age in ages])

    videos = listed("feed", PagedFeed.url, published_after=now - timedelta(30))

    assert "Video 1" in [video.title for video in videos]
    assert len(internet.requests) == 2


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "served"),
    [
        ("Café €", "utf-8", "utf-16", "utf-8"),
        ("Café €", "cp1252", "utf-8", "utf-8"),
        ("Café €", "utf-16-le", "utf-8", "utf-8"),
        ("Кошки", "cp1251", "windows-1251", ""),
        ("Кошки", "koi8-r", "utf-8", "koi8-r"),
        ("猫の動画", "shift_jis", "Shift_JIS", ""),
        ("猫の動画", "iso-2022-jp", "ISO-2022-JP", "iso-2022-jp"),
    ],
)
def test_a_feed_is_read_in_the_encoding_it_really_has(title, encoding, declared, served):
    item = f'<title>{title}</title><enclosure url="/1.mp4"/>'
    body = f'<?xml version="1.0" encoding="{declared}"?>{rss(item)}'.encode(encoding)
    page = Page("https://example.org/all", f"text/xml; charset={served}", body)

    assert starts_like_a_feed(body)
    assert [video.title for video in parse_feed(page, 720).videos] == [title]


def dates_of(*texts):
    items = (f'<pubDate>{text}</pubDate><enclosure url="/1.mp4"/>' for text in texts)
    return [video.published_at for video in parse(rss(*items))]


@pytest.mark.parametrize(
    "text",
    [
        "Wed, 04 Mar 2026 15:30:00 GMT",
        "Wed, 4 Mar 26 10:30 EST",
        "Wed, 04 Mar 2026 16:30:00 CET",
        "Wed Mar 04 2026 17:30:00 GMT+0200 (Eastern European Time)",
        "March 4th, 2026 at 3:30 PM",
        "2026-03-04 16:30:00+01:00",
        "2026/03/04 15:30",
        "04.03.2026 15:30",
        "1772638200",
    ],
)
def test_a_date_is_read_in_each_usual_spelling(text):
    assert dates_of(text) == [datetime(2026, 3, 4, 15, 30, tzinfo=UTC)]


@pytest.mark.parametrize(
    "text", ["04/03/2026", "March 2026", "15:30", "soon", "31 Feb 2026", "mar., 4 de mayo de 2026"]
)
def test_a_date_in_doubt_is_no_date(text):
    assert dates_of(text) == [None]


@pytest.mark.parametrize(("other", "month"), [("25/03/2026", 3), ("03/25/2026", 4)])
def test_a_feeds_other_dates_settle_the_order_of_day_and_month(other, month):
    assert dates_of("04/03/2026", other)[0].month == month


def test_relative_links_follow_xml_base():
    document = rss(
        '<link>post</link><enclosure url="1.mp4"/>',
        '<title>Two</title><media:content url="2.mp4"/>',
        '<enclosure url="www.other.example/3.mp4"/>',
        channel="<title>All</title><podcast:license>cc-by-4.0</podcast:license>",
    ).replace("<channel>", '<channel xml:base="//cdn.example/v/">')
    videos = parse(document.replace("<item><title>", '<item xml:base="hd/"><title>'))

    assert (videos[0].url, videos[0].license) == ("https://cdn.example/v/post", "CC-BY-4.0")
    assert [video.download_url for video in videos] == [
        "https://cdn.example/v/1.mp4",
        "https://cdn.example/v/hd/2.mp4",
        "https://www.other.example/3.mp4",
    ]


def content(name, **attributes):
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<media:content url="/{name}"{more}/>'


def group(*contents):
    return f"<media:group>{''.join(contents)}</media:group>"


def alternate(attributes, *sources):
    listed = "".join(f'<podcast:source uri="{source}"/>' for source in sources)
    return f"<podcast:alternateEnclosure {attributes}>{listed}</podcast:alternateEnclosure>"


SOUND = '<enclosure url="/a.mp3" type="audio/mpeg"/>'
ATTACHED = {
    "ungrouped videos": (
        content("a.mp4") + content("b.mp4") + content("c.webm"),
        "a.mp4 b.mp4 c.webm",
    ),
    "ungrouped sizes": (content("a.mp4", height=360) + content("b.mp4", height=720), "b.mp4"),
    "ungrouped formats": (content("a.mp4") + content("a.webm") + content("all.m3u8"), "a.mp4"),
    "ungrouped lengths": (
        content("a.mp4", height=360, duration=9) + content("b.mp4", height=720, duration=60),
        "a.mp4 b.mp4",
    ),
    "ungrouped sizes of two": (
        "".join(content(f"{name}{h}.mp4", height=h) for name in "ab" for h in (360, 720)),
        "a720.mp4 b720.mp4",
    ),
    "one group": (group(content("a.mp4"), content("b.mp4", isDefault="true")), "b.mp4"),
    "two groups": (
        group(content("a.mp4", height=360)) + group(content("b.mp4", height=720)),
        "a.mp4 b.mp4",
    ),
    "an enclosure too": (
        content("a.mp4") + content("b.mp4") + '<enclosure url="/count/a.mp4"/>',
        "a.mp4 b.mp4",
    ),
    "two enclosures": ('<enclosure url="/a.mp4"/><enclosure url="/b.mp4"/>', "a.mp4 b.mp4"),
    "a sample": (
        group(content("s.mp4", height=720, expression="sample"), content("a.mp4", height=240)),
        "a.mp4",
    ),
    "a loose sample": (
        content("s.mp4", expression="sample") + '<enclosure url="/a.mp4"/>',
        "a.mp4",
    ),
    "only a sample": (content("s.mp4", expression="sample"), "s.mp4"),
    "alternates": (
        SOUND
        + alternate('type="audio/opus"', "/a.opus")
        + alternate('type="video/mp4" height="2160"', "/huge.mp4")
        + alternate('type="video/mp4" height="720"', "ipfs://Qm", "/a.torrent", "/get"),
        "get",
    ),
    "an alternate stream": (SOUND + alternate('type="application/x-mpegURL"', "/hls"), "hls"),
    "an alternate of a video": (
        '<enclosure url="/a.mp4"/>' + alternate('type="video/mp4" height="720"', "/b.mp4"),
        "b.mp4",
    ),
    "an alternate that is other content": (
        alternate('type="video/mp4" height="720" rel="Trailer"', "/t.mp4")
        + '<enclosure url="/a.mp4"/>',
        "a.mp4 t.mp4",
    ),
    "alternates of sound": (SOUND + alternate('type="audio/opus"', "/a.opus"), ""),
}


@pytest.mark.parametrize("flaw", ["", "<description>R&D</description>"], ids=["sound", "malformed"])
@pytest.mark.parametrize(("item", "files"), ATTACHED.values(), ids=ATTACHED)
def test_an_entry_gives_each_of_its_videos_once_and_whole(item, files, flaw):
    videos = parse(rss(f"<title>Day</title><guid>1</guid>{flaw}{item}"))

    assert [v.download_url.removeprefix("https://example.org/") for v in videos] == files.split()
    assert [v.title for v in videos] == ["Day", "Day (2)", "Day (3)"][: len(videos)]
    assert len({v.guid for v in videos}) == len(videos)


def test_an_archived_feed_is_read_back_to_its_first_document(listed, internet):
    def document(name, older):
        link = f'<atom:link rel="prev-archive" href="/{older}.xml"/>'
        return internet.route(
            f"blog.example/{name}.xml", Reply(rss(f'<enclosure url="/{name}.mp4"/>', channel=link))
        )

    document("2025", "2024"), document("2024", "2025")
    videos = listed("feed", document("now", "2025"))

    assert [v.download_url.rpartition("/")[2] for v in videos] == [
        "now.mp4",
        "2025.mp4",
        "2024.mp4",
    ]
