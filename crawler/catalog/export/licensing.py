"""Which licences are wanted, which allows more, and the credit that they ask for."""

import re

from crawler.db.catalog.videos import LOCAL
from crawler.db.connection import Row
from crawler.models.licenses import UNKNOWN, license_matches
from crawler.util.credentials import without_credentials
from crawler.util.text import one_line

ATTRIBUTION_FILE = "ATTRIBUTION.txt"
ATTRIBUTION_HEADING = """\
These images are stills from the videos below, and may have been cropped or resized.
Each licence is the one that the site stated. Where it is unknown, assume that all rights
are reserved.
"""

_PUBLIC_DOMAIN = {
    "CC0-1.0": "publicdomain/zero/1.0",
    "CC-PDM-1.0": "publicdomain/mark/1.0",
    "CC-PDDC": "licenses/publicdomain",
}
_FREEST_FIRST = ("CC-BY", "CC-BY-SA", "CC-BY-NC", "CC-BY-NC-SA", "CC-BY-ND", "CC-BY-NC-ND")


def ranks(licenses: list[str], wanted: list[str]) -> dict[str, int]:
    """The wanted licences, or all if none is named. A lower rank allows more."""
    return {
        spdx: _rank(spdx)
        for spdx in licenses
        if not wanted or any(license_matches(spdx, name) for name in wanted)
    }


def _rank(spdx: str) -> int:
    if spdx in _PUBLIC_DOMAIN:
        return -1
    matching = (n for n, name in enumerate(_FREEST_FIRST) if license_matches(spdx, name))
    return next(matching, len(_FREEST_FIRST))


def credit(video: Row) -> str:
    """One video's paragraph. Each value keeps to its line, so no title can forge another."""
    lines = {
        "Title": video["title"] or UNKNOWN,
        "Creator": video["creator"] or UNKNOWN,
        "Source": without_credentials(video["url"] or "") or _source_without_page(video),
        "Licence": video["license"] + _link(video["license"]),
        "Stills": f"{video['frames']:,}, named {video['key']}-*",
    }
    if video["conflicts"]:
        lines["Licence conflict"] = (
            f"copies of {video['conflicts']:,} of these stills state another licence "
            f"({', '.join(video['other_licenses'])}); check which holds before you use them"
        )
    return "\n" + "".join(f"{label}: {one_line(text)}\n" for label, text in lines.items())


def _source_without_page(video: Row) -> str:
    if video["platform"] == LOCAL:
        return "a local file"
    return f"{video['platform']}:{video['video_id']}"


def _link(spdx: str) -> str:
    page = _PUBLIC_DOMAIN.get(spdx)
    if parts := re.fullmatch(r"CC-(BY[A-Z-]*)-(\d\.\d)(?:-(\w+))?", spdx):
        page = "/".join(["licenses", *filter(None, parts.groups())]).lower()
    return f" (https://creativecommons.org/{page}/)" if page else ""
