"""Every request here goes to the test's own server on loopback. Names are resolved by a table."""

import gzip
import re
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import httpx
import pytest

from bayleaf.datasets.ads.reading import AdOptions, read_ad_files
from bayleaf.datasets.content.reading import read_content
from bayleaf.datasets.io.web import client, fetching
from bayleaf.datasets.io.web.addresses import NotFetched, is_public, landing_url
from bayleaf.datasets.io.web.fetching import fetch_pages
from bayleaf.engine.content import with_content
from bayleaf.engine.errors import BayleafError, BayleafWarning, Cancelled
from bayleaf.engine.progress import Progress

PAGE = b"<title>Tea</title><nav>Cars</nav><p>Green leaves</p>"
NAMES = {"inner.test": ["10.0.0.1"], "mixed.test": ["127.0.0.1", "10.0.0.1"]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append((self.path, self.headers, time.monotonic()))
        status, headers, body = self.server.routes.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.writelines(body() if callable(body) else [body])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.routes, server.calls = {"/tea": (200, {}, PAGE)}, []
    server.url = f"http://shop.test:{server.server_port}"
    server.paths = lambda: [call[0] for call in server.calls]
    send = httpx.AsyncHTTPTransport.handle_async_request

    async def resolve(host):
        return NAMES.get(host, ["127.0.0.1"])

    async def send_only_here(transport, request):
        assert (request.url.host, request.url.port) == server.server_address
        return await send(transport, request)

    monkeypatch.setattr(client, "_resolve", resolve)
    monkeypatch.setattr(client, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", send_only_here)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def fetch(site, path):
    """The page's text, or why there is none."""
    pages, failures = fetch_pages([site.url + path], allow_private=True)
    return failures.get(site.url + path) or pages[site.url + path].text


def test_only_the_landing_page_is_called_and_only_when_asked(site, tmp_path):
    export = tmp_path / "ads.csv"
    export.write_text(
        "Headline 1,Final URL,Tracking template\n"
        f"A,{site.url}/tea?utm_source=ad&kw={{keyword}},{site.url}/count?u={{lpurl}}\n"
        f"B,{site.url}/tea,\nC,{site.url}/gone,\nD,,{site.url}/count\n"
    )
    assert not any(ad.landing_text for ad in read_ad_files(export).ads)
    assert site.calls == []
    reading = read_ad_files(export, AdOptions(fetch=True, allow_private=True))
    assert [ad.landing_text for ad in reading.ads] == ["Tea Green leaves", "Tea Green leaves", "", ""]
    assert reading.notes == [f"Could not fetch {site.url}/gone: the server answered 404."]
    assert site.paths() == ["/robots.txt", "/tea", "/gone"]
    assert site.calls[1][1]["Host"] == site.url.removeprefix("http://")


def test_a_page_is_cached_but_not_for_a_run_that_forbids_its_address(site):
    assert fetch(site, "/tea") == fetch(site, "/tea") == "Green leaves"
    pages, failures = fetch_pages([site.url + "/tea"])
    assert (pages, "allow_private=" in failures[site.url + "/tea"]) == ({}, True)
    assert site.paths() == ["/robots.txt", "/tea"]


def test_the_cache_expires_and_may_be_out_of_reach(site, monkeypatch, tmp_path):
    fetch(site, "/tea")
    monkeypatch.setattr(fetching, "CACHE_DAYS", 0)
    fetch(site, "/tea")
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert (fetch(site, "/tea"), site.paths().count("/tea")) == ("Green leaves", 3)


@pytest.mark.parametrize("host", NAMES)
def test_a_redirect_to_a_private_address_is_refused(site, monkeypatch, host):
    monkeypatch.setattr(client, "is_public", lambda address: address == "127.0.0.1")
    site.routes["/away"] = (302, {"Location": f"http://{host}:{site.server_port}/tea"}, b"")
    _, failures = fetch_pages([site.url + "/away"])
    assert f"{host} is a private address" in failures[site.url + "/away"]
    assert site.paths() == ["/robots.txt", "/away"]


def test_robots_txt_is_obeyed_after_redirects_too(site):
    site.routes["/robots.txt"] = (200, {}, b"User-agent: *\nDisallow: /t*a$")
    site.routes["/old"] = (301, {"Location": "tea"}, b"")
    assert fetch(site, "/tea") == fetch(site, "/old") == "robots.txt forbids it"
    site.routes["/robots.txt"] = (503, {}, b"")
    assert "503 for robots.txt" in fetch(site, "/tea")
    assert "/tea" not in site.paths()
    del site.routes["/robots.txt"]
    assert fetch(site, "/old") == "Green leaves"


@pytest.mark.parametrize(
    ("agent", "is_ours"), [("BayLeaf", True), ("bayleaf/1.0", True), ("bay", False), ("bayleaf-news", False)]
)
def test_a_robots_group_must_name_the_whole_agent(site, agent, is_ours):
    rules = f"User-agent: {agent}\rAllow: /\r\rUser-agent: * # all\rDisallow: /"
    site.routes["/robots.txt"] = (200, {}, rules.encode())
    assert fetch(site, "/tea") == ("Green leaves" if is_ours else "robots.txt forbids it")


def test_a_sites_content_is_fetched_through_its_sitemaps(site, tmp_path):
    paths = ["/tea", "/known", "/old", "/gone", "/thanks", "/closed"]
    urls = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in paths)
    index = f"<sitemapindex><sitemap><loc>{site.url}/pages.xml.gz</loc></sitemap></sitemapindex>"
    site.routes |= {
        "/robots.txt": (200, {}, f"User-agent: *\nDisallow: /closed\nSitemap: {site.url}/index.xml".encode()),
        "/index.xml": (200, {}, index.encode()),
        "/pages.xml.gz": (200, {}, gzip.compress(f"<urlset>{urls}</urlset>".encode())),
        "/old": (301, {"Location": "/tea"}, b""),
        "/thanks": (200, {"X-Robots-Tag": "noindex"}, PAGE),
    }
    (tmp_path / "known.csv").write_text("page,title,text\n/known,Known,Words")
    sources = [site.url, tmp_path / "known.csv"]
    with pytest.raises(BayleafError, match="private address"):
        read_content(sources, fetch=True)
    assert site.calls == []
    for _ in range(2):
        with pytest.warns(BayleafWarning, match="Could not fetch"):
            visits = with_content(None, read_content(sources, fetch=True, allow_private=True))
    assert (visits.pages, visits.content["/tea"].text) == (["/closed", "/known", "/tea"], "Green leaves")
    calls = Counter(site.paths())
    assert [calls[path] for path in ("/pages.xml.gz", "/thanks", "/known", "/closed")] == [2, 1, 0, 0]


def test_requests_to_a_host_keep_its_crawl_delay(site):
    site.routes["/robots.txt"] = (200, {}, b"User-agent: bayleaf\nCrawl-delay: 0.1")
    fetch_pages([f"{site.url}/{number}" for number in range(3)], allow_private=True)
    assert [after[2] - before[2] >= 0.1 for before, after in pairwise(site.calls)] == [True] * 3


@pytest.mark.parametrize(
    ("route", "outcome"),
    [
        ((302, {"Location": "/odd"}, b""), "redirects more than 5"),
        ((302, {"Location": "file:///tea"}, b""), "not a web address"),
        ((302, {"Location": "/count?to=http://shop.test/"}, b""), "tracking link"),
        ((200, {"Content-Type": "application/pdf"}, b"%PDF"), "not a web page"),
        ((200, {"Content-Encoding": "gzip"}, b"not gzip"), "decompress"),
        ((200, {"Content-Length": "999"}, PAGE), "closed"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(PAGE + b" " * 3_000_000 + b"end")), "leaves$"),
        ((200, {}, lambda: iter(lambda: PAGE + b" " * 50_000, None)), "^Green leaves"),
    ],
)
def test_odd_answers(site, route, outcome):
    site.routes["/odd"] = route
    assert re.search(outcome, fetch(site, "/odd"))


def test_a_dripping_page_runs_out_of_time_or_is_cancelled(site, monkeypatch):
    site.routes["/slow"] = (200, {}, lambda: iter(lambda: time.sleep(0.02) or b" ", None))
    progress = Progress(lambda *_: progress.cancel())
    with pytest.raises(Cancelled):
        fetch_pages([site.url + "/slow"], allow_private=True, progress=progress)
    monkeypatch.setattr(client, "REQUEST_SECONDS", 0.3)
    assert fetch(site, "/slow") == "the server took too long"


@pytest.mark.parametrize(
    "address",
    [
        "{lpurl}?source=ad",
        "https://t.example/c?u={escapedlpurl}",
        "https://t.example/c?u=https%3A%2F%2Fshop.example",
        "https://ad.doubleclick.net/ddm/clk/1",
        "https://search.example/aclk?id=1",
        "https://shop.example/{_path}",
        "ftp://shop.example/",
        "http://shop.example:99999/",
        "http://[zz]/",
        "/teas",
    ],
)
def test_addresses_that_are_never_called(address):
    with pytest.raises(NotFetched):
        landing_url(address)


def test_a_bare_address_gets_a_scheme():
    assert landing_url("shop.example/tea?id=3&gclid=x#top") == "https://shop.example/tea?id=3"


def test_which_addresses_are_public():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 169.254.0.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1%1 fd00::1 ff0e::1"
    wrapped = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))
