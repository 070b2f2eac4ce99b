"""Mends a feed's bytes, so that feedparser reads what the author meant."""

import re
from urllib.parse import urljoin

from crawler.platforms.base import Page
from crawler.util.decoding import decode

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?([\w.:-]+)""")
_DECLARATION = re.compile(r"^<\?xml\s[^>]*>")


def as_utf8(page: Page) -> bytes:
    # A server adds its default charset to every file, so the document's own word comes first.
    declared = [found[1].decode()] if (found := _DECLARED.match(page.body)) else []
    text = decode(page.body, declared + _CHARSET.findall(page.content_type))
    text = _DECLARATION.sub("", text.lstrip()).lstrip()
    return (_with_absolute_media(text, page.url) if "xml:base" in text else text).encode()


def _with_absolute_media(text: str, url: str) -> str:
    """feedparser applies `xml:base` to links, but not to the addresses of media."""
    from xml.parsers.expat import ExpatError

    from defusedxml.minidom import parseString

    try:
        root = parseString(text).documentElement
        pending = [(root, url)]
        while pending:
            element, base = pending.pop()
            if element.hasAttribute("xml:base"):
                base = urljoin(base, element.getAttribute("xml:base").strip())
                element.setAttribute("xml:base", base)
            if reference := element.getAttribute("url").strip():
                element.setAttribute("url", absolute(reference, base))
            pending += [(n, base) for n in element.childNodes if n.nodeType == n.ELEMENT_NODE]
        return str(root.toxml())
    except (ExpatError, ValueError, RecursionError):
        return text  # feedparser copes with much that is not XML


def absolute(reference: str, base: str) -> str:
    try:
        return urljoin(base, re.sub(r"^(?=www\.[\w.-]+/)", "https://", reference))
    except ValueError:
        return reference
