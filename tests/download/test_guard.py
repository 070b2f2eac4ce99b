"""Here 127.0.0.1 is allowed and plays the public site; 127.0.0.2 plays the private network."""

import contextlib
import socket
from ipaddress import ip_address

import pytest
from yt_dlp.networking.impersonate import ImpersonateTarget

from crawler.download.guard import AddressGuard, is_public
from crawler.errors import PermanentError
from tests.support.site import Reply, Site
from tests.support.streams import serve_hls

NOT_PUBLIC = """0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fc00::1 fe80::1 fec0::1 ff02::1 ::10.0.0.1
    ::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::"""
PUBLIC = "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8"
IMPERSONATING = {"impersonate": ImpersonateTarget("chrome")}


@pytest.fixture
def hidden():
    server = Site("127.0.0.2")
    yield server
    server.close()
    assert server.hits() == []


def redirect(site, where, url):
    return site.route(where, Reply(status=302, headers={"Location": url}))


def test_only_globally_routed_addresses_are_public():
    addresses = (NOT_PUBLIC + " " + PUBLIC).split()
    assert [address for address in addresses if is_public(ip_address(address))] == PUBLIC.split()


def test_hosts_and_networks_can_be_allowed():
    guard = AddressGuard("NAS.local, 10.1.0.0/16,[::1]")
    assert guard.allows("nas.local.", ip_address("192.168.0.9"))
    assert guard.allows("any", ip_address("10.1.2.3"))
    assert guard.allows("any", ip_address("::1"))
    assert not guard.allows("other.local", ip_address("10.2.0.1"))


@pytest.mark.parametrize(
    ("address", "network"),
    [("198.19.1.1", "198.18.0.0/15"), ("64:ff9b:1::808:808", "64:ff9b:1::/48")],
)
def test_an_address_that_stands_in_for_a_site_gets_a_remedy_that_works(
    monkeypatch, address, network
):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port: [(0, 0, 0, "", (address, port))])
    guard, found = AddressGuard(""), [ip_address(address)]
    guard.install(())
    with pytest.raises(socket.gaierror):
        socket.getaddrinfo("site.test", 443)

    for refuse in (guard.raise_refusal, lambda: guard.allowed_among("site.test", found)):
        with pytest.raises(PermanentError, match=f"{address}.* ALLOW_PRIVATE_HOSTS={network};"):
            refuse()
    assert AddressGuard(network).allowed_among("site.test", found) == found


@pytest.mark.parametrize("host", ["localhost", "a.localhost", "127.1", "0x7f000001", "::1"])
def test_a_local_address_is_known_in_any_spelling_without_a_lookup(host):
    with pytest.raises(PermanentError, match="ALLOW_PRIVATE_HOSTS"):
        AddressGuard("").check_spelling(host)


@pytest.mark.parametrize("way", ["redirect", "embed", "embed by redirect", "segment", "manifest"])
async def test_a_site_cannot_lead_a_download_to_a_private_address(
    download, site, hidden, clip, stream, way
):
    def embed(url):
        return site.route("/watch", Reply(f'<html><video src="{url}"></video></html>'))

    file = hidden.video("/b.mp4", clip)
    url = {
        "redirect": lambda: redirect(site, "/a.mp4", file),
        "embed": lambda: embed(file),
        "embed by redirect": lambda: embed(redirect(site, "/a.mp4", file)),
        "segment": lambda: serve_hls(site, stream, segments_on=hidden),
        "manifest": lambda: embed(redirect(site, "/a.m3u8", serve_hls(hidden, stream))),
    }[way]()
    error = await download.failure(url)
    assert (type(error), error.error_type) == (PermanentError, "private_address")
    assert "ALLOW_PRIVATE_HOSTS" in str(error)


def test_imitating_a_browser_does_not_get_past_the_guard(session_with, site, hidden):
    session = session_with(options=IMPERSONATING)
    assert session.get(site.route("/page", Reply("x" * 500_000))).body == b"x" * 500_000
    assert "sec-ch-ua" in site.hits()[0].headers, "libcurl made the request"

    with pytest.raises(PermanentError, match=r"127\.0\.0\.2 .* ALLOW_PRIVATE_HOSTS"):
        session.get(redirect(site, "/away", hidden.route("/page", Reply())))


@pytest.mark.parametrize("options", [{}, IMPERSONATING], ids=["plain", "impersonating"])
def test_a_name_is_judged_by_what_it_resolves_to(session_with, site, options):
    outside = Site("127.0.0.2")
    by_name = site.route("/page", Reply()).replace("127.0.0.1", "localhost")
    session = session_with(options=options, allow_private_hosts="127.0.0.2")
    with contextlib.closing(outside), pytest.raises(PermanentError, match="ALLOW_PRIVATE_HOSTS"):
        session.get(redirect(outside, "/away", by_name))
    assert site.hits() == []
