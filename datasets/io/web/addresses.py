"""Which addresses may be called: no ad click, and nothing on a private network."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

from httpx import URL, InvalidURL

from bayleaf.engine.pages.parameters import is_tracking

_CLICK_HOSTS = re.compile(
    r"(^|\.)(doubleclick\.net|googleadservices\.com|dartsearch\.net|xg4ken\.com|everesttech\.net|marinsm\.com"
    r"|clickcease\.com|adjust\.com|onelink\.me|awin1\.com|linksynergy\.com|tradedoubler\.com|a8\.net"
    r"|valuecommerce\.com|ebis\.ne\.jp)\.?$|^(clickserve|click|clicks|clk|track|tracker|tracking|trk)\.[^.]+\."
)
_CLICK_PATHS = re.compile(r"/(aclk|aclick|pagead)(/|$)")
_FORWARDS = re.compile(r"\{\w*(lpurl|url)(\+\d)?\}|[=?*;]https?://", re.IGNORECASE)
_GLOBAL_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")


class NotFetched(Exception):
    """A page could not be had. The message says why."""

    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status  # the server's, if it refused the page


def landing_url(address: str, base: URL | None = None) -> URL:
    """The URL to call for an ad's address, or for a redirect from `base`."""
    if _FORWARDS.search(unquote(address)):
        raise NotFetched("it is a tracking link")
    page, _, query = address.partition("#")[0].replace("{ignore}", "").partition("?")
    if "{" in page:
        raise NotFetched("its address holds a macro")
    fields = [field for field in query.split("&") if field]
    if base is None:  # a visit from bayleaf must not be counted as one from the ad
        fields = [field for field in fields if "{" not in field and not is_tracking(field.partition("=")[0])]
        page = page if re.match(r"/|[a-zA-Z]+:(?!\d)", page) else f"https://{page}"
    try:
        url = (base or URL()).join(f"{page}?{'&'.join(fields)}" if fields else page)
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 65_536:
            raise NotFetched("it is not a web address")
    except (InvalidURL, ValueError):
        raise NotFetched("it is not a web address") from None
    if _CLICK_HOSTS.search(url.host) or _CLICK_PATHS.match(url.path):
        raise NotFetched("it is a tracking link")
    return url


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast
