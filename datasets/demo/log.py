"""The demo's access log: its visits, the junk of any log, and the events of a box that is online."""

import time
from collections.abc import Iterator
from functools import cache
from random import Random
from urllib.parse import urlencode

from bayleaf.datasets.demo.site import HOST, demo_site
from bayleaf.datasets.demo.visits import demo_visits

_BOX_ONLINE = 1_742_169_600  # Monday, 17 March 2025
_BROWSERS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/133.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 "
    "Version/18.3 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (X11; Linux x86_64; rv:135.0) Gecko/20100101 Firefox/135.0",
]
_CRAWLER = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def demo_log() -> str:
    return "".join(line for _, line in sorted(_requests(), key=lambda request: request[0]))


def _requests() -> Iterator[tuple[float, str]]:
    """The demo's visits as timed log lines, among the assets, crawlers and errors of any log."""
    visits, random = demo_visits(), Random(0)
    assert visits.starts is not None and visits.visitors is not None
    for number, (now, visitor) in enumerate(
        zip(visits.starts.tolist(), visits.visitors.tolist(), strict=True)
    ):
        address = f"203.0.113.{visitor + 1}" if visitor < 250 else f"2001:db8:{visitor:x}::1"
        browser, referrer = _BROWSERS[visitor % len(_BROWSERS)], "-"
        pages = list(visits[number])
        for step, page in enumerate(pages):
            yield _line(address, now, page, 200, referrer, browser)
            if referrer == "-" and number % 2:
                yield _line(address, now, "/static/site.css", 200, f"https://{HOST}{page}", browser)
            referrer = f"https://{HOST}{page}"
            if now >= _BOX_ONLINE and number % 4 == 1:
                for event in _events(number, pages, step):
                    yield _line(address, now + 4, event, 200, referrer, browser)
            now += 5 + int(150 * random.random() ** 2)
        for path in _junk(number, page):
            yield _line(address, now, path, 200, referrer, browser)
        if number % 50 == 0:
            yield _line(address, now, "/old-shop", 404, referrer, browser)
        if number % 8 == 0:
            yield _line(
                "198.51.100.7", now, visits.pages[number // 8 % len(visits.pages)], 200, "-", _CRAWLER
            )


def _line(address: str, now: float, path: str, status: int, referrer: str, agent: str) -> tuple[float, str]:
    stamp = time.strftime("%d/Mar/%Y:%H:%M:%S +0000", time.gmtime(now))  # %b would follow the locale
    size = 4_000 + 97 * len(path)
    return now, f'{address} - - [{stamp}] "GET {path} HTTP/1.1" {status} {size} "{referrer}" "{agent}"\n'


def _junk(number: int, page: str) -> Iterator[str]:
    """What some visitors' browsers also ask for, and no box should show."""
    if number % 60 == 0:
        yield f"/cart/add/{len(page)}"
    if number % 90 == 1:
        yield "/my-account/orders"
    if number % 400 == 2:
        yield f"/gift-card/{Random(number).getrandbits(128):032x}"


@cache
def _box(page: str) -> list[str]:
    site = demo_site().pages
    links = [path for path in site[page].links if site[path].shelf not in ("", path)]
    return sorted(links, key=lambda path: -site[page].links[path])[:3] if site[page].shelf else []


def _events(number: int, pages: list[str], step: int) -> Iterator[str]:
    """The box on a page of a visit, and the click on it if it holds the visit's next page."""
    page, following = pages[step], pages[step + 1 : step + 2]
    if not (links := _box(page)):
        return
    box = {"visit": f"v{number}", "group": "box", "page": page, "box": f"b{number}-{step}", "slot": "links"}
    events = [{"event": "shown", **box, "to": links, "basis": ["visits"] * len(links)}]
    if following and following[0] in links and number % 3:  # others get there by the page's own links
        place = str(links.index(following[0]) + 1)
        events.append({"event": "click", **box, "position": place, "to": following, "basis": "visits"})
    yield from (f"/bayleaf/events.txt?{urlencode(event, doseq=True, safe='/')}" for event in events)
