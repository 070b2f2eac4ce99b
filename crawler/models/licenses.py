"""Turns a site's words for a licence into an SPDX id, and never guesses."""

import difflib
import functools
import re
from datetime import UTC, datetime
from itertools import product

UNKNOWN = "unknown"

# YouTube's one open licence. Its label stayed the same when new uploads moved from 3.0 to 4.0.
_YOUTUBE = re.compile(r"creative commons attribution licen[cs]e \(reuse allowed\)")
_YOUTUBE_MOVED = datetime(2025, 8, 2, tzinfo=UTC)
_PUBLIC_DOMAIN = {
    "CC0-1.0": r"\bcc ?(0|zero)\b|publicdomain zero|commons zero|public domain dedication",
    "CC-PDM-1.0": r"publicdomain mark|^public domain( mark.*)?$|^pdm?$|^cc pdm\b",
    "CC-PDDC": r"creativecommons\.org licenses publicdomain|^cc pddc$",
}
_CONDITIONS = {"NC": "nc|non ?commercial", "ND": r"nd|no ?deriv\w*", "SA": "sa|share ?alike"}
_ATTRIBUTION = re.compile(
    r"(?:\bcc by|creativecommons\.org licenses by|commons attribution|^attribution)\b"
    rf"(?P<conditions>(?: (?:{'|'.join(_CONDITIONS.values())}|works)\b)*)"
    r"(?:(?: licen[cs]e)?,? (?:v|version )?(?P<version>\d\.\d)\b\W*(?=(?P<after>[a-z]*)))?"
)
_VERSIONS = ("1.0", "2.0", "2.5", "3.0", "4.0")
# Before 4.0, a country after the version makes it a different licence: a port.
_NO_COUNTRY = re.compile(r"|unported|generic|international|licen[cs]e|deed|legalcode|https?|cc|by")
_COUNTRIES = {
    "australia": "au",
    "austria": "at",
    "england": "uk",
    "france": "fr",
    "germany": "de",
    "japan": "jp",
    "netherlands": "nl",
}
# The few ports that SPDX has an id for.
_PORTS = re.compile(
    r"CC-BY-(2\.5-AU|3\.0-(AT|AU|DE|IGO|NL|US)|SA-(2\.0-UK|2\.1-JP|3\.0-(AT|DE|IGO))"
    r"|N[CD]-3\.0-DE|NC-ND-3\.0-(DE|IGO)|NC-SA-(2\.0-(DE|FR|UK)|3\.0-(DE|IGO)))"
)


def spdx_id(text: str | None, published_at: datetime | None = None) -> str:
    """Return the SPDX id that `text`, a name or a URL, states; `unknown` for none or several."""
    words = re.sub(r"[\s/_\u2010-\u2015-]+", " ", (text or "").lower()).strip()
    if _YOUTUBE.fullmatch(words):
        return "CC-BY-3.0" if published_at and published_at < _YOUTUBE_MOVED else "CC-BY-4.0"
    if re.search(r"\b(not|except)\b", words):
        return UNKNOWN
    mentions = _ATTRIBUTION.finditer(words.replace("united states", "us"))
    stated = {spdx for spdx, pattern in _PUBLIC_DOMAIN.items() if re.search(pattern, words)}
    named = set(map(_attribution_id, mentions))
    # A name with no version may stand beside its full form: "CC BY (https://...by/4.0/)".
    stated |= {name for name in named if not any(_is_short_for(name, full) for full in named)}
    if len(stated) != 1:
        return UNKNOWN
    spdx = stated.pop()
    return spdx if spdx in _PUBLIC_DOMAIN or _is_listed(spdx) else UNKNOWN


def license_matches(spdx: str, wanted: str) -> bool:
    """Whether `spdx` is `wanted`, which may leave out the version and country (`CC-BY`)."""
    spdx, wanted = spdx.lower(), "-".join(wanted.lower().split())
    return wanted == spdx or _is_short_for(wanted, spdx)


def checked_license(wanted: str) -> str:
    """Return `wanted`, or raise `ValueError` if no video can have such a licence."""
    names = _license_names()
    if (name := "-".join(wanted.lower().split())) in names or _is_spdx_id(name):
        return wanted
    close = difflib.get_close_matches(name, names, n=1)
    meant = spdx_id(wanted)
    if meant == UNKNOWN:
        meant = names[close[0]] if close else ""
    guess = f" (did you mean '{meant}'?)" if meant else ""
    raise ValueError(
        f"no video can have the licence '{wanted[:40]}'{guess}; "
        "give an SPDX id such as CC0, CC-BY or CC-BY-SA-4.0, or unknown"
    )


def _is_spdx_id(name: str) -> bool:
    """Another package's platform may give any."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        return bool(canonicalize_license_expression(name))
    except InvalidLicenseExpression:
        return False


@functools.cache
def _license_names() -> dict[str, str]:
    """Every id that `spdx_id` can give, with and without its version, by its small letters."""
    kinds = ("", "-SA", "-ND", "-NC", "-NC-SA", "-NC-ND")
    ports = ("", "-IGO", "-US", *(f"-{code.upper()}" for code in _COUNTRIES.values()))
    spellings = product(kinds, (*_VERSIONS, "2.1"), ports)
    ids = [*_PUBLIC_DOMAIN, *filter(_is_listed, ("CC-BY{}-{}{}".format(*s) for s in spellings))]
    return {name.lower(): name for name in (UNKNOWN, *ids, *map(_without_version, ids))}


def _attribution_id(mention: re.Match[str]) -> str:
    conditions = mention["conditions"]
    parts = [part for part, words in _CONDITIONS.items() if re.search(rf" ({words})\b", conditions)]
    if version := mention["version"]:
        parts.append(version)
        if version != "4.0" and not _NO_COUNTRY.fullmatch(country := mention["after"]):
            parts.append(_COUNTRIES.get(country, country).upper())
    return "-".join(["CC-BY", *parts])


def _is_short_for(name: str, spdx: str) -> bool:
    return name != spdx and name == _without_version(spdx)


def _without_version(spdx: str) -> str:
    return re.sub(r"-\d\.\d(-\w+)?$", "", spdx)


def _is_listed(spdx: str) -> bool:
    return bool(_PORTS.fullmatch(spdx)) or (spdx.endswith(_VERSIONS) and "ND-SA" not in spdx)
