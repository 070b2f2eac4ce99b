"""What a download child does before its first request. Only a child imports this."""

from crawler.download.session import WebSession
from crawler.download.tasks import warm_up as warm_up
from crawler.platforms.ytdlp_private import deno_info
from crawler.settings import Settings
from crawler.util.processes.link import Link


def start(_order: None, _link: Link) -> tuple[str | None, bool]:
    """Return Deno's version, if it runs, and whether yt-dlp supports that."""
    WebSession(Settings.model_construct(), "web", lambda host: None)  # no cookies, to fail on
    deno = deno_info()
    return (deno.version, deno.supported) if deno else (None, False)


TASKS = {"start": start}
