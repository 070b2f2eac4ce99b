"""The names under which one video can be held, since feeds and pages link to sites."""

_LINKING = ("feed", "web")  # these call a site's video SITE-ID


def aliases_of(platform: str, video_id: str) -> tuple[list[str], list[str]]:
    """Platforms, and the video's id on each."""
    linked_id = video_id if platform in _LINKING else f"{platform}-{video_id}"
    site, _, own_id = linked_id.partition("-")
    return [platform, site, *_LINKING], [video_id, own_id, linked_id, linked_id]
