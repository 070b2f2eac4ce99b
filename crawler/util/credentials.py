"""The parts of an address that grant access, as opposed to those that name what it leads to."""

import re
from collections.abc import Callable
from urllib.parse import unquote

# The parameters that together show a signing scheme, and all that belong to it. Schemes whose
# parameters could as well name a file, such as `token` with `expires`, are not among them.
_SIGNING_SCHEMES = (
    (("x-amz-signature",), r"x-amz-.+|x-id"),
    (("x-goog-signature",), r"x-goog-.+"),
    (("x-oss-signature",), r"x-oss-(?!process).+"),
    (("q-signature",), r"q-.+|x-cos-security-token"),
    (
        ("signature", "expires|policy"),
        r"signature|expires|policy|key-pair-id|keyname|urlprefix|(aws|oss)accesskeyid"
        r"|googleaccessid|(x-amz-)?security-token",
    ),
    (("sig", "sv"), r"sig|s[eiprstv]|srt|spr|sip|sdd|ses|sk(oid|tid|[estv])"),
    (("oh", "oe"), r"o[eh]|_nc_.+"),
    ((), r"hdn(ts|tl|ea)|__token__|__gda__|wowzatoken.+"),
)
_SIGNED_SEGMENT = re.compile(r"/(?:bcdn_token=|(?:hdntl=)?(?:st|exp)=[0-9]+~)[^/]*(?=/)")
_SESSION = re.compile(r"(?i);jsessionid=[^/]*")
_CREDENTIAL = re.compile(
    r"[\w.-]*(token|secret|password|passwd|signature|credentials?|hmac|jwt)|auth(orization)?"
    r"|(\w+[_-])?(api|access|auth|secret|private|feed|license)?key|pass|pwd|sig|sign"
    r"|(php)?sess(ion)?[_-]?(id)?|ticket|wmsauthsign"
)
_URL = re.compile(r"""(?i)https?://[^\s"<>]*[^\s"<>'.,;:)]""")


def unsigned(url: str) -> str:
    """The address without its signature. It still names the same file, but may not open it."""
    return _filtered(url, lambda _name, _value: False)


def without_credentials(url: str) -> str:
    """The address as it may be shown. Two files can share it, since a token may name one."""
    address, _, fragment = _filtered(url, _is_credential).partition("#")
    path, mark, query = address.partition("?")
    fragment = "&".join(p for p in fragment.split("&") if not _is_credential(*_split(p)))
    return _SESSION.sub("", path) + mark + query + (fragment and f"#{fragment}")


def without_credentials_in(text: str) -> str:
    if "=" not in text:
        return text
    return _URL.sub(lambda url: without_credentials(url[0]), text)


def _filtered(url: str, is_unwanted: Callable[[str, str], bool]) -> str:
    if "=" not in url:
        return url
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    pairs = [(pair, *_split(pair)) for pair in query.split("&")]
    signing = [
        members
        for signs, members in _SIGNING_SCHEMES
        if all(any(re.fullmatch(sign, name) for _, name, _ in pairs) for sign in signs)
    ]
    query = "&".join(
        pair
        for pair, name, value in pairs
        if not (re.fullmatch("|".join(signing), name) or is_unwanted(name, value))
    )
    return _SIGNED_SEGMENT.sub("", path) + (query and f"?{query}") + mark + fragment


def _split(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return name.lower(), value


def _is_credential(name: str, value: str) -> bool:
    """A value can be a whole address, as in a redirect."""
    inner = re.findall(r"[?&;]([^?&;=]{1,64})=", unquote(value).lower())
    return bool(value) and any(_CREDENTIAL.fullmatch(each[-64:]) for each in (name, *inner))
