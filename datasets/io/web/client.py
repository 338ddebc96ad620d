"""A polite and guarded web client."""

import asyncio
import re
import socket
import time
import zlib
from collections import defaultdict
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import httpx
from protego import Protego

from bayleaf.datasets.io.html import MAX_PAGE_BYTES, page_record, parse_html, says_noindex
from bayleaf.datasets.io.web.addresses import NotFetched, is_public, landing_url
from bayleaf.engine.pages.content import PageRecord

AGENT = "bayleaf"
REQUEST_SECONDS = 15.0
PAUSE_SECONDS = 0.5  # between requests to one host
MAX_CRAWL_DELAY = 60.0
MAX_REDIRECTS = 5
MAX_CONNECTIONS = 8
MAX_SITEMAP_BYTES = 50 << 20  # the most that a sitemap may hold
_CONNECT_SECONDS = 5.0
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "")
_ROBOTS_AGENT = re.compile(
    r"^[ \t]*user[ -]?agent[ \t]*:?[ \t]*([\w-]*)(\*\B)?.*", re.IGNORECASE | re.MULTILINE
)


class _Reply(NamedTuple):
    response: httpx.Response
    body: bytes
    url: httpx.URL


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0
    last_request: float = float("-inf")


class Web:
    """It keeps no cookies and uses no proxy, which would hide the address that is really reached."""

    def __init__(self, allow_private: bool = False) -> None:
        self.allow_private = allow_private
        # Connections are made to numeric addresses, so one must not be used again for another host name.
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._connections = asyncio.Semaphore(MAX_CONNECTIONS)
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._robots: dict[httpx.URL, asyncio.Task[Protego]] = {}

    async def page(self, url: httpx.URL) -> PageRecord:
        """Its address is the one at the end of its redirects."""
        response, body, url = _accepted(await self._follow(url))
        kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind not in _PAGE_TYPES:
            raise NotFetched(f"it is {kind[:60]}, not a web page")
        record = page_record(parse_html(body, response.charset_encoding), str(url))
        return replace(
            record, hidden=record.hidden or says_noindex(*response.headers.get_list("x-robots-tag"))
        )

    async def file(self, url: httpx.URL) -> bytes:
        """A sitemap or a feed, unpacked."""
        body = _accepted(await self._follow(url, MAX_SITEMAP_BYTES)).body
        if len(body) >= MAX_SITEMAP_BYTES:
            raise NotFetched(f"it is past the limit of {MAX_SITEMAP_BYTES >> 20} MB")
        return body

    async def sitemaps(self, url: httpx.URL) -> list[str]:
        """Those that the site's robots.txt names, or else the usual one."""
        return [*(await self._rules(url)).sitemaps] or [str(url.join("/sitemap.xml"))]

    async def _follow(self, url: httpx.URL, limit: int = MAX_PAGE_BYTES, ask_robots: bool = True) -> _Reply:
        for _ in range(MAX_REDIRECTS + 1):
            if ask_robots and not (await self._rules(url)).can_fetch(str(url), AGENT):
                raise NotFetched("robots.txt forbids it")
            reply = await self._get_in_turn(url, limit)
            if not reply.response.has_redirect_location:
                return reply
            url = landing_url(reply.response.headers["location"], url)
        raise NotFetched(f"it redirects more than {MAX_REDIRECTS} times")

    def _rules(self, url: httpx.URL) -> asyncio.Task[Protego]:
        robots = url.join("/robots.txt")
        if robots not in self._robots:
            self._robots[robots] = asyncio.create_task(self._read_rules(robots))
        return self._robots[robots]

    async def _read_rules(self, url: httpx.URL) -> Protego:
        """As in RFC 9309, a missing robots.txt allows all, and one that is out of reach allows nothing."""
        response, body, _ = await self._follow(url, ask_robots=False)
        if response.is_server_error or response.status_code == 429:
            raise NotFetched(f"the server answered {response.status_code} for robots.txt")
        lines = body.decode("utf-8-sig", "replace").splitlines() if response.is_success else []
        rules = Protego.parse(_ROBOTS_AGENT.sub(_whole_token, "\n".join(lines)))
        self._hosts[url.host].crawl_delay = delay = rules.crawl_delay(AGENT) or 0
        if delay > MAX_CRAWL_DELAY:
            raise NotFetched(f"robots.txt asks for {delay:g} seconds between pages")
        return rules

    async def _get_in_turn(self, url: httpx.URL, limit: int) -> _Reply:
        host = self._hosts[url.host]
        async with host.turn:
            await asyncio.sleep(host.last_request + max(PAUSE_SECONDS, host.crawl_delay) - time.monotonic())
            try:
                async with self._connections, asyncio.timeout(REQUEST_SECONDS):
                    return await self._get(url, limit)
            except (TimeoutError, httpx.TimeoutException):
                raise NotFetched("the server took too long") from None
            except (OSError, UnicodeError, httpx.HTTPError, zlib.error) as error:
                raise NotFetched(str(error).rstrip(".") or "the connection failed") from None
            finally:
                host.last_request = time.monotonic()

    async def _get(self, url: httpx.URL, limit: int) -> _Reply:
        """The name is resolved once, here, so the address that is checked is the address that is called."""
        *others, last = addresses = await _resolve(url.raw_host.decode())
        if not self.allow_private and not all(map(is_public, addresses)):
            raise NotFetched(f"{url.host} is a private address, which takes `allow_private=`")
        for address in others:
            try:
                return await self._get_at(address, url, limit)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await self._get_at(last, url, limit)

    async def _get_at(self, address: str, url: httpx.URL, limit: int) -> _Reply:
        request = httpx.Request(
            "GET",
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode(), "User-Agent": AGENT, "Accept-Encoding": "gzip"},
            extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": _CONNECT_SECONDS}},
        )
        body = bytearray()
        async with aclosing(await self._transport.handle_async_request(request)) as response:
            async for piece in response.aiter_raw():
                body += piece
                if len(body) >= limit:
                    break
        data = bytes(body)
        if "gzip" in response.headers.get("content-encoding", "").lower():  # httpx would unpack without limit
            data = zlib.decompressobj(wbits=31).decompress(data, limit)
        if data.startswith(b"\x1f\x8b"):  # sitemap.xml.gz
            data = zlib.decompressobj(wbits=31).decompress(data, limit)
        return _Reply(response, data, url)


def _accepted(reply: _Reply) -> _Reply:
    if (status := reply.response.status_code) != 200:
        raise NotFetched(f"the server answered {status}", status)
    return reply


def _whole_token(line: re.Match[str]) -> str:
    """Protego would take a group for "bay" as ours, and pass over one for "bayleaf/1.0"."""
    token = line[1].lower() or line[2]
    return f"User-agent: {token if token in (AGENT, '*') else 'other'}"


async def _resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))
