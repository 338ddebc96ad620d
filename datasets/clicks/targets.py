"""What a request asks for: a page, or something that people do not read."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.columns import fingerprint
from bayleaf.engine.pages import PageRule, any_of, site_of, split_host

MAX_ADDRESS_BYTES = 8192  # as servers allow

_ASSET_ENDINGS = """css js mjs cjs map wasm png jpg jpeg gif svg svgz ico webp avif heic bmp tif tiff xbm woff woff2
    ttf otf eot mp3 mp4 m4a m4v m4s webm ogg ogv wav flac mov avi mpg mpeg flv swf m3u8 ts vtt pdf ps eps doc docx
    xls xlsx ppt pptx csv epub txt zip gz tgz bz2 xz zst tar rar 7z jar war exe msi dmg pkg deb rpm gem whl apk iso
    bin conf patch diff webmanifest axd xsl"""
_ENDINGS = {
    **dict.fromkeys(_ASSET_ENDINGS.split(), reasons.ASSET),
    **dict.fromkeys(("xml", "rss", "atom", "rdf", "ics"), reasons.FEED),
    **dict.fromkeys(("json", "jsonp", "ashx", "asmx", "svc"), reasons.API),
}
_BY_PATH = {
    reasons.ASSET: r"/(\.well-known|_next/(static|image)|_nuxt|cdn-cgi|wp-content|wp-includes)(/|$)|.*/load\.php$",
    reasons.FEED: r"(.*(?<!/tag)(?<!/tags)(?<!/wiki))?/(feeds?|rss2?|atom)(\.php|/(rss2?|atom|rdf))?/?$|/feeds/",
    reasons.API: r"""(/v\d+|/app|/[a-z]{2})?/(_?api|ajax|xhr|graphql|wp-json|_next/data|socket\.io|sockjs)(/|$)(?!.*\.html?$)
        | /rest/(v\d|api) | /(healthz?|health[-_]?check|livez|readyz|ping|metrics|server-status|nginx_status)$
        | .*/(admin-ajax|wp-cron|xmlrpc|api|ajax|matomo|piwik)\.php$""",
}
_BY_QUERY = {
    reasons.FEED: r"feed=|(format|flav|type|output|alt)=(rss|atom|feed)",
    reasons.API: r"(_rsc|wc-ajax|rest_route|ajax|callback|_data)=|(format|output|alt)=json",
}


def _either(patterns: dict[str, str], before: str = "") -> re.Pattern[str]:
    """The group that matches is named after the place of its reason."""
    groups = "|".join(f"(?P<_{place}>{pattern})" for place, pattern in enumerate(patterns.values()))
    return re.compile(f"{before}(?:{groups})", re.IGNORECASE | re.VERBOSE)


_PATHS, _QUERIES = _either(_BY_PATH), _either(_BY_QUERY, "(?:^|&)")


class Target(NamedTuple):
    reason: str  # why it is no page; empty if it is one
    page: str = ""  # //host/path where the host is known
    number: int = 0
    host: str = ""
    method: bytes = b""  # where the request line holds one


TargetReader = Callable[[tuple[bytes, bytes]], Target]


@lru_cache(4)
def target_reader(rule: PageRule, requests: bool, whole_line: bool) -> TargetReader:
    """Reads an address and its host. `requests` is false for tables, whose every row is a page."""
    always = any_of(rule.always)

    @lru_cache(1 << 17)
    def read(address_and_host: tuple[bytes, bytes]) -> Target:
        raw, method = address_and_host[0], b""
        if whole_line:
            method, _, raw = raw.partition(b" ")
            raw = raw.rpartition(b" HTTP/")[0] or raw
        address = raw.decode(errors="surrogateescape")
        host, path = ("", address) if requests and address.startswith("/") else split_host(address)
        if len(raw) > MAX_ADDRESS_BYTES or (requests and not path.startswith("/")):
            return Target(reasons.ERROR, method=method)
        host = host or (_site(address_and_host[1]) if path.startswith("/") else "")
        if path.startswith("//"):
            path = "/" + path.lstrip("/")
        if requests and (reason := _kind(path)) and not always.match(path):
            return Target(reason, path.partition("?")[0], 0, host, method)
        if (page := rule.normalise(path)) is None:
            return Target(reasons.EXCLUDED, path.partition("?")[0], 0, host, method)
        page = f"//{host}{page}" if host and page.startswith("/") else page
        return Target("", page, fingerprint(page.encode(errors="surrogateescape")), host, method)

    return read


@lru_cache(1024)
def _site(host: bytes) -> str:
    return site_of(host.decode(errors="replace"))


def _kind(address: str) -> str:
    path, _, query = address.partition("#")[0].partition("?")
    if reason := _ENDINGS.get(path.partition(";")[0].rpartition(".")[2].lower()):
        return reason
    if found := _PATHS.match(path):
        return list(_BY_PATH)[int(str(found.lastgroup)[1:])]
    if query and (found := _QUERIES.search(query)):
        return list(_BY_QUERY)[int(str(found.lastgroup)[1:])]
    return ""
