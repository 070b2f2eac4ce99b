"""As much of YouTube as yt-dlp's real extractors need."""

import json

from tests.support.site import Reply, as_json

SITE = "www.youtube.com"
CHANNEL_ID = "UC" + "c" * 22


def video_id(number):
    return f"vid{number:08d}"


def _tile(video):
    age = video.get("age", "1 day ago")
    renderer = {
        "videoId": video["id"],
        "title": {"simpleText": video["title"]},
        "lengthText": {"simpleText": "0:02"},
        "publishedTimeText": age and {"simpleText": age},
        "viewCountText": {"simpleText": f"{video.get('views', 7)} views"},
        "ownerText": {"simpleText": "Test channel"},
    }
    return {"videoRenderer": renderer | video.get("tile", {})}


def _lockup(video):
    """A tile of a channel's Videos tab."""
    texts = (f"{video.get('views', 7)} views", video.get("age", "1 day ago"))
    row = {"metadataParts": [{"text": {"content": text}} for text in texts if text]}
    about = {
        "title": {"content": video["title"]},
        "metadata": {"contentMetadataViewModel": {"metadataRows": [row]}},
    }
    tile = {
        "contentId": video["id"],
        "contentType": "LOCKUP_CONTENT_TYPE_VIDEO",
        "metadata": {"lockupMetadataViewModel": about},
    }
    return {"richItemRenderer": {"content": {"lockupViewModel": tile}}}


def _short(video):
    short = {
        "entityId": f"shorts-store-item-{video['id']}",
        "onTap": {"innertubeCommand": {"reelWatchEndpoint": {"videoId": video["id"]}}},
        "overlayMetadata": {"primaryText": {"content": video["title"]}},
    }
    return {"richItemRenderer": {"content": {"shortsLockupViewModel": short}}}


def _sections(contents):
    return {"sectionListRenderer": {"contents": [{"itemSectionRenderer": {"contents": contents}}]}}


def _page(data):
    return Reply(f"<html><script>var ytInitialData = {json.dumps(data)};</script></html>")


def _tab(path, content):
    endpoint = {"commandMetadata": {"webCommandMetadata": {"url": path}}}
    tab = {"selected": True, "title": "Tab", "endpoint": endpoint, "content": content}
    return _page(
        {
            "contents": {"twoColumnBrowseResultsRenderer": {"tabs": [{"tabRenderer": tab}]}},
            "metadata": {"channelMetadataRenderer": {"title": "Test", "externalId": CHANNEL_ID}},
        }
    )


def results(tiles):
    """The first page of a search."""
    page = {"twoColumnSearchResultsRenderer": {"primaryContents": _sections(tiles)}}
    return as_json({"contents": page})


def results_of(videos):
    return results([_tile(video) for video in videos] or [notice("No results found")])


def notice(words):
    return {"backgroundPromoRenderer": {"title": {"runs": [{"text": words}]}}}


def serve_youtube(internet, clip, videos, *, page_size=20, gate=None):
    """Serve the videos as every search, playlist and hashtag, and as the channel `@channel`.

    Each is a dict with `id` and `title`, and optionally `age`, `date`, `views`, `refusal`,
    `tile` (more fields of its entry in a listing), `clip`, `sound` (a file of its own) and
    `captions` (by `en`, or `a.en` for an automatic track).
    """
    by_id = {video["id"]: video for video in videos}

    def tiles_from(start, tile=_tile):
        tiles = [tile(video) for video in videos[start : start + page_size]]
        if start + page_size < len(videos):
            command = {"continuationCommand": {"token": f"{tile.__name__} {start + page_size}"}}
            tiles.append({"continuationItemRenderer": {"continuationEndpoint": command}})
        return tiles

    def further(request, key="onResponseReceivedActions"):
        kind, start = request.json()["continuation"].split()
        if kind == _lockup.__name__:
            items = tiles_from(int(start), _lockup)
        else:
            items = [{"itemSectionRenderer": {"contents": tiles_from(int(start))}}]
        return as_json({key: [{"appendContinuationItemsAction": {"continuationItems": items}}]})

    def search(request):
        if "continuation" in request.json():
            return further(request, "onResponseReceivedCommands")
        return results(tiles_from(0)) if videos else results_of([])

    def browse(request):
        return further(request) if "continuation" in request.json() else Reply("", 404)

    def sound_of(video):
        if "sound" in video:
            url = internet.video(f"media.googlevideo.com/{video['id']}.m4a", video["sound"])
            yield {"itag": 140, "url": url, "mimeType": 'audio/mp4; codecs="mp4a.40.2"'}

    def captions_of(video):
        tracks = [
            {
                "baseUrl": f"https://{SITE}/api/timedtext?v={video['id']}&track={name}",
                "name": {"simpleText": name},
                "vssId": name if "." in name else f".{name}",
                "languageCode": name.removeprefix("a."),
                "isTranslatable": True,
                **({"kind": "asr"} if "." in name else {}),
            }
            for name in video.get("captions", ())
        ]
        languages = [
            {"languageCode": code, "languageName": {"simpleText": code}}
            for code in ("de", "en", "fr")
        ]
        return {"captionTracks": tracks, "translationLanguages": languages}

    def timed_text(request):
        if "tlang" in request.query:
            return Reply("", 429)
        track = by_id[request.query["v"]]["captions"][request.query["track"]]
        return track if isinstance(track, Reply) else Reply(track)

    def player(request):
        video = by_id[request.json()["videoId"]]
        details = {"videoId": video["id"], "title": video["title"], "lengthSeconds": "2"}
        if reason := video.get("refusal"):
            status = {"status": "UNPLAYABLE", "reason": reason}
            return as_json({"playabilityStatus": status, "videoDetails": details})
        stream = {
            "itag": 136,
            "url": internet.video(
                f"media.googlevideo.com/{video['id']}.mp4", video.get("clip", clip), gate=gate
            ),
            "mimeType": 'video/mp4; codecs="avc1.4d401f"',
            "width": 160,
            "height": 96,
        }
        dates = {"uploadDate": video["date"].isoformat()} if video.get("date") else {}
        return as_json(
            {
                "playabilityStatus": {"status": "OK"},
                "videoDetails": details | {"author": "Test channel", "viewCount": "7"},
                "microformat": {"playerMicroformatRenderer": dates},
                "streamingData": {"adaptiveFormats": [stream, *sound_of(video)]},
                "captions": {"playerCaptionsTracklistRenderer": captions_of(video)},
            }
        )

    internet.route(f"{SITE}/youtubei/v1/search", search)
    internet.route(f"{SITE}/youtubei/v1/browse", browse)
    internet.route(f"{SITE}/youtubei/v1/player", player)
    internet.route(f"{SITE}/api/timedtext", timed_text)
    internet.route(f"{SITE}/results", _page({}))
    internet.route(f"{SITE}/watch", _page({"contents": {"twoColumnWatchNextResults": {}}}))
    for path in ("/playlist", "/hashtag/espresso"):
        internet.route(SITE + path, _tab(path, _sections(tiles_from(0))))
    grid = {"richGridRenderer": {"contents": tiles_from(0, _lockup)}}
    internet.route(f"{SITE}/@channel/videos", _tab("/@channel/videos", grid))
    internet.route(f"{SITE}/@channel/about", _tab("/@channel/featured", _sections([])))
    shorts = {"richGridRenderer": {"contents": [_short(video) for video in videos]}}
    internet.route(f"{SITE}/@channel/shorts", _tab("/@channel/shorts", shorts))
