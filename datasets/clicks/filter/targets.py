"""What a request asks for: a page, or something that people do not read."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.columns import BLANKS, JOINT, Memo, fingerprint
from bayleaf.engine.pages.addresses import qualified, site_of, split_host
from bayleaf.engine.pages.rule import PageRule

MAX_ADDRESS_BYTES = 8192  # as servers allow
ROLES = ("host", "method", "query", "target", "request")  # that make a target

PAGE, ABSENT, UNREADABLE, ASSET, FEED, API, ROBOTS, EXCLUDED = range(8)
NOT_PAGES = {ASSET: reasons.ASSET, ROBOTS: reasons.ASSET, FEED: reasons.FEED, API: reasons.API}

_ENDINGS = {
    ASSET: """css js mjs cjs map wasm webmanifest axd xsl woff woff2 ttf otf eot
        png jpg jpeg gif svg svgz ico webp avif heic bmp tif tiff xbm
        mp3 mp4 m4a m4v m4s webm ogg ogv wav flac mov avi mpg mpeg flv swf m3u8 ts vtt
        pdf ps eps doc docx xls xlsx ppt pptx csv epub txt log conf ini yml yaml sql patch diff sh py rb
        zip gz tgz bz2 xz zst tar rar 7z jar war exe msi dmg pkg deb rpm gem whl apk iso bin""",
    FEED: "xml rss atom rdf ics",
    API: "json jsonp ashx asmx svc",
}
_BY_ENDING = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
_BY_START = re.compile(
    r"""(?P<ASSET> /(\.well-known|_next/(static|image)|_nuxt|cdn-cgi|wp-content|wp-includes)(/|$))
    | (?P<FEED> /feeds/)
    | (?P<API> (/v\d+|/app|/[a-z]{2})?/(_?api|ajax|xhr|graphql|wp-json|socket\.io)(/|$)(?!.*\.html?$)
      | /rest/(v\d|api) | /(healthz|health[-_]?check|livez|readyz|server-status|nginx_status)$)""",
    re.VERBOSE,
)
_BY_LAST_PART = {
    **dict.fromkeys(("feed", "feeds", "rss", "rss2", "atom", "feed.php", "rss.php"), FEED),
    **dict.fromkeys(
        (f"{name}.php" for name in ["admin-ajax", "wp-cron", "xmlrpc", "api", "ajax", "matomo", "piwik"]), API
    ),
    "load.php": ASSET,
}
_ABOUT = re.compile(r"/wiki/|.*/(tags?|topics?|category)/[^/]*/?$")  # /wiki/Node.js and /tags/rss are pages
_BY_QUERY = re.compile(
    r"""(^|&)((?P<FEED> feed= | (format|flav|type|output|alt)=(rss|atom|feed))
    | (?P<API> (_rsc|wc-ajax|rest_route|ajax|callback|_data)= | (format|output|alt)=json))""",
    re.VERBOSE,
)


class Target(NamedTuple):
    kind: int
    page: str = ""  # //host/path where the host is known; only the path for what is no page
    number: int = 0  # of a page
    host: str = ""
    other_method: bytes = b""  # than GET


@lru_cache(4)
def target_reader(rule: PageRule, requests: bool, roles: tuple[str, ...]) -> Memo[Target]:
    """Reads the joined cells of `roles`. `requests` is false for tables and lists, which hold only pages."""
    return Memo(partial(_read, rule, requests, roles), 1 << 17)


def _read(rule: PageRule, requests: bool, roles: tuple[str, ...], joined: bytes) -> Target:
    cells = dict(zip(roles, joined.split(JOINT, len(roles) - 1), strict=False))
    method, raw = cells.get("method", b""), cells.get("target", b"")
    if "request" in cells:
        method, _, raw = cells["request"].partition(b" ")
        raw = raw.rpartition(b" HTTP/")[0] or raw or method
    if not raw:
        return Target(ABSENT)
    if cells.get("query", b"") not in BLANKS and b"?" not in raw:
        raw += b"?" + cells["query"].removeprefix(b"?")
    method = b"" if not requests or method.upper() == b"GET" else method
    address = raw.decode(errors="surrogateescape")
    host, path = ("", address) if requests and address[0] == "/" else split_host(address)
    if len(raw) > MAX_ADDRESS_BYTES or (requests and path[0] != "/"):
        return Target(UNREADABLE)
    if path[0] == "/" and not host and "host" in cells:
        host = _site(cells["host"])
    if path.startswith("//"):
        path = "/" + path.lstrip("/")
    kind = _kind(path) if requests else PAGE
    page = rule.name_on_host(path) if kind == PAGE or rule.is_always_page(path) else ""
    if not page:
        return Target(kind or EXCLUDED, path[:200], 0, host, method)
    page = qualified(host, page)
    return Target(PAGE, page, fingerprint(page.encode(errors="surrogateescape")), host, method)


@lru_cache(1024)
def _site(host: bytes) -> str:
    return site_of(host.decode(errors="replace"))


def _kind(address: str) -> int:
    path, _, query = address.lower().partition("#")[0].partition("?")
    last = path.removesuffix("/").rpartition("/")[2].partition(";")[0]
    ending = last.rpartition(".")[2] if "." in last and path[-1] != "/" else ""
    if (kind := _BY_LAST_PART.get(last) or _BY_ENDING.get(ending)) and not _ABOUT.match(path):
        return ROBOTS if path == "/robots.txt" else kind
    if found := _BY_START.match(path) or (query and _BY_QUERY.search(query)):
        return API if found["API"] else FEED if found["FEED"] else ASSET
    return PAGE
