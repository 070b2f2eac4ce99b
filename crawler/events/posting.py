"""One POST under the address guard. Its errors name the host, and never the rest of the URL."""

import asyncio
import ipaddress
import socket
import ssl
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import httpx

from crawler.download.classify import parse_retry_after
from crawler.download.guard import AddressGuard
from crawler.errors import PermanentError, ThrottledError, TransientError
from crawler.util.urls import host_of

_HEADERS = {"content-type": "application/json", "user-agent": f"framecrawl/{version('framecrawl')}"}
_CONNECT_TIMEOUT_S = 5  # leaves time for the host's next address


async def post(
    url: str, body: str, headers: dict[str, str], guard: AddressGuard, *, timeout_s: float
) -> None:
    """Raises `TransientError` or `PermanentError` unless the receiver answers with a 2xx."""
    host = host_of(url)
    try:
        async with asyncio.timeout(timeout_s):
            request = httpx.Request("POST", url, content=body, headers=_HEADERS | headers)
            reply = await _send(request, guard)
    except (TimeoutError, httpx.TimeoutException):
        raise TransientError(f"{host} did not answer in time.") from None
    except (httpx.InvalidURL, UnicodeError):
        raise PermanentError("The webhook's URL is malformed; check its host name.") from None
    except (httpx.HTTPError, OSError) as error:
        raise TransientError(f"Cannot reach {host}: {_reason(error)}.") from None
    answer = f"{host} answered HTTP {reply.status_code}"
    if reply.status_code == 410:
        raise PermanentError(f"{answer}, which asks for no more tries.")
    if reply.is_redirect:
        raise TransientError(f"{answer}; redirects are not followed, so give the final URL.")
    if not reply.is_success:
        wait_s = parse_retry_after(reply.headers.get("retry-after"))
        raise ThrottledError(f"{answer}.", retry_after_s=wait_s)


async def _send(request: httpx.Request, guard: AddressGuard) -> httpx.Response:
    url, proxies = request.url, getproxies()
    host = url.raw_host.decode()
    guard.check_spelling(host.rstrip("."))
    request.extensions["timeout"] = {"connect": _CONNECT_TIMEOUT_S}
    if (proxy := proxies.get(url.scheme) or proxies.get("all")) and not proxy_bypass(host):
        return await _exchange(request, proxy if "://" in proxy else f"http://{proxy}")
    # The connection goes to the very address that was checked, so a second lookup cannot differ.
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    *others, last = guard.allowed_among(host, [ipaddress.ip_address(a[4][0]) for a in found])
    request.extensions["sni_hostname"] = host
    for address in others:
        request.url = url.copy_with(host=str(address))
        try:
            return await _exchange(request)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    request.url = url.copy_with(host=str(last))
    return await _exchange(request)


async def _exchange(request: httpx.Request, proxy: str | None = None) -> httpx.Response:
    """A bare transport follows no redirect, logs no URL and reads no body."""
    try:
        transport = await asyncio.to_thread(httpx.AsyncHTTPTransport, proxy=proxy)
    except (ValueError, ImportError, httpx.InvalidURL):
        raise httpx.ProxyError("unusable") from None
    async with transport:
        reply = await transport.handle_async_request(request)
        await reply.aclose()
        return reply


def _reason(error: BaseException) -> str:
    """In our own words, since a library's may repeat the request."""
    if isinstance(error, socket.gaierror):
        return "its name does not resolve"
    if isinstance(error, httpx.ProxyError):
        return "the proxy in the environment failed"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "its certificate is not trusted; SSL_CERT_FILE names your own authority"
    cause = error.__cause__ or error.__context__
    return _reason(cause) if cause else "the connection failed"
