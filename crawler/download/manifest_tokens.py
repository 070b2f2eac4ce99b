"""Some servers want a manifest's query on everything that it lists, as their players send it."""

from urllib.parse import urlsplit

from crawler.util.urls import origin_of

REFUSALS = (400, 401, 403, 404, 410)


class ManifestTokens:
    """A query goes only to the server that it came from, and only once that has refused."""

    def __init__(self) -> None:
        self._queries: dict[str, str] = {}
        self._wanted_by: set[str] = set()

    def note(self, urls: set[str], page: bytes) -> None:
        if b"#EXTM3U" in page[:16] or b"<MPD" in page[:4096]:
            for url in urls:
                if query := urlsplit(url).query:
                    self._queries.setdefault(origin_of(url), query)

    def after_refusal(self, url: str) -> bool:
        """Whether the address is worth another request, now that it will be completed."""
        if origin_of(url) in self._wanted_by or self._with_query(url) == url:
            return False
        self._wanted_by.add(origin_of(url))
        return True

    def completed(self, url: str) -> str:
        return self._with_query(url) if origin_of(url) in self._wanted_by else url

    def _with_query(self, url: str) -> str:
        """Pairs are kept as they are spelled, since a signature may cover their bytes."""
        parts = urlsplit(url)
        own = {pair.partition("=")[0] for pair in parts.query.split("&")}
        pairs = self._queries.get(origin_of(url), "").split("&")
        query = "&".join(pair for pair in pairs if pair and pair.partition("=")[0] not in own)
        return parts._replace(query=f"{parts.query}&{query}".lstrip("&")).geturl() if query else url
