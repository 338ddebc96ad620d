"""box.js in Chromium, behind nginx on the loopback address: from a folder, and from the server."""

import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
import uvicorn

from bayleaf.datasets.box_events import read_box_events
from bayleaf.engine import Ad, Box, Rules, Visits, build_taxonomy, export_site, learn, report_box
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.service.application import Service
from bayleaf.engine.service.cache import AnswerCache
from bayleaf.engine.service.live import Live

playwright = pytest.importorskip("playwright.sync_api")
NGINX, CHROMIUM = shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), shutil.which("chromium")
pytestmark = pytest.mark.skipif(not (NGINX and CHROMIUM), reason="nginx or chromium is not installed")

AGENT = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)
MARKUP = "<img src=x onerror=alert(1)> & tea"
GROUPS = [
    ["/green-tea/", "/kettle", "/cup"],
    ["/?p=7", "/seven"],
    ["/", "/welcome"],
    ["/お茶/煎 茶", "/sencha"],
    ["/item?a=1&b=x y", "/one"],
    ["/new/page", "/moved"],
    ["/%82%A0", "/shift-jis"],
    ["/app#/mugs", "/handles"],
]
ADS = [
    Ad("tea", "Green tea <b>sale</b>", "Fresh green tea leaves", "https://shop.example/tea", price="£4"),
    Ad("script", "Green tea bags", "Green tea to go", "javascript:alert(1)"),
    *(Ad(f"k{n}", f"Steel hammer {n}", "Forged tools", f"https://shop.example/{n}") for n in range(6)),
]
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  types { text/html html; text/javascript js; application/json json; text/plain txt; }
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server {
    listen 127.0.0.1:%d; root www; access_log access.log; charset utf-8;
    add_header Content-Security-Policy "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; require-trusted-types-for 'script'";
    location / { try_files /$cookie_way.html =404; }
    location /boxes/ { }
    location ~ [.](gif|png|jpg)$ { access_log off; }
    location /boxes/served/ { proxy_pass http://127.0.0.1:%d/; }
  }
}"""  # noqa: E501
PAGE = '<!doctype html><div data-bayleaf></div> <div data-bayleaf="ads"></div><script src="/boxes/%s/box.js" async></script>'  # noqa: E501


@contextmanager
def serving(model, taxonomy):
    service = Service(Live(lambda: AnswerCache(model), ["-"]), Live(lambda: taxonomy, ["-"]))
    server = uvicorn.Server(uvicorn.Config(service.application(), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def nginx(root, upstream):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (root / "nginx.conf").write_text(CONFIGURATION % (port, upstream))
    with subprocess.Popen([NGINX, "-p", root, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            while not (root / "nginx.pid").exists():
                assert process.poll() is None, (root / "error.log").read_text()
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    rule = PageRule(rewrite=[(r"^/old/(?P<rest>\w+)", r"/new/\g<rest>")], aliases=[("/copy", "/green-tea/")])
    model = learn(Visits.from_lists(GROUPS * 9, titles={"/kettle": MARKUP}, rule=rule))
    model = replace(model, images={"/kettle": "/boxes/kettle.png", "/cup": "javascript:alert(1)"})
    taxonomy = build_taxonomy(ADS)
    (boxes := root / "www" / "boxes").mkdir(parents=True)
    export_site(model, boxes / "static", ads=taxonomy)
    for way in ("static", "served", "trial"):
        (root / "www" / f"{way}.html").write_text(PAGE % way)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with (
        serving(model, taxonomy) as upstream,
        nginx(root, upstream) as url,
        playwright.sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield SimpleNamespace(url=url, model=model, browser=browser, log=root / "access.log", boxes=boxes)
        browser.close()


@contextmanager
def visiting(site, way):
    """The cookie only tells nginx which script the page is to have."""
    site.log.write_text("")
    with site.browser.new_context(user_agent=AGENT, base_url=site.url) as context:
        context.add_cookies([{"name": "way", "value": way, "url": site.url}])
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: "bayleaf:" in message.text and faults.append(message.text))
        yield context.new_page()
        assert faults == []
        assert len(context.cookies()) == 1


def shown(page, address=None):
    """The paths in the box, once the script has done. It stores the visit in the step that shows them."""
    if address:
        page.goto(address)
    while not page.evaluate("JSON.parse(sessionStorage.bayleaf ?? '{}').time > performance.timeOrigin"):
        time.sleep(0.01)
    return page.evaluate("[...document.querySelectorAll('nav a')].map((link) => link.pathname)")


def report(site, until):
    for _ in range(500):
        if "events.txt?event" in site.log.read_text() and until(
            outcome := report_box(read_box_events(site.log))
        ):
            return outcome
        time.sleep(0.02)
    raise AssertionError(site.log.read_text())


@pytest.mark.parametrize("way", ["static", "served"])
def test_it_finds_its_page_as_the_model_does(site, way):
    addresses = {
        "/green-tea/index.html?utm_source=x#top": ["/cup", "/kettle"],
        "/copy": ["/cup", "/kettle"],
        "/index.php/green-tea": ["/cup", "/kettle"],
        "/?fbclid=1&p=7": ["/seven"],
        "/?p=8": [],
        "/?gclid=1": ["/welcome"],
        "/お茶/煎 茶/": ["/sencha"],
        "/item?b=x+y&a=1": ["/one"],
        "/old/page": ["/moved"],
        "/%82%a0": ["/shift-jis"],
        "/app#/mugs": ["/handles"],
    }
    if way == "served":  # the server names the page, if it is sent the query and the route
        addresses = {address: addresses[address] for address in ("/item?b=x+y&a=1", "/app#/mugs")}
    with visiting(site, way) as page:
        for address, expected in addresses.items():
            assert sorted(each.page for each in Box(site.model).recommend([address])) == expected
            assert sorted(shown(page, address)) == expected, address
            assert expected or page.locator("[data-bayleaf] *").count() == 0
            page.evaluate("sessionStorage.clear()")


@pytest.mark.parametrize("way", ["static", "served"])
def test_a_visit_from_the_box_to_the_report(site, way):
    with visiting(site, way) as page:
        position = shown(page, "/green-tea").index("/kettle") + 1
        assert page.get_by_role("navigation", name="You may also like").locator("img").count() == 1
        [ad] = page.get_by_role("complementary", name="Advertisements").get_by_role("listitem").all()
        assert ad.inner_text().split("\n") == ["Ad Green tea <b>sale</b>", "Fresh green tea leaves", "£4"]
        assert "sponsored" in ad.locator("a").get_attribute("rel")
        page.get_by_role("link", name=MARKUP).click()
        page.wait_for_url("/kettle")
        assert shown(page) == ["/cup"]
        outcome = report(site, lambda outcome: (outcome.total.shown, outcome.total.clicks) == (2, 1))
    assert (
        outcome.tables["page"]["/green-tea/"].clicks == outcome.tables["position"][str(position)].clicks == 1
    )
    assert list(outcome.tables["ad"]) == ["tea"]


@pytest.mark.parametrize(("way", "is_old"), [("static", False), ("static", True), ("served", False)])
def test_it_follows_a_single_page_app(site, way, is_old):
    def go(script, links):
        page.evaluate(script)
        playwright.expect(page.locator("nav a")).to_have_text(links)

    redraw = """
        const slot = document.querySelector("[data-bayleaf]");
        slot.replaceWith(slot.cloneNode());
    """
    with visiting(site, way) as page:
        if is_old:  # a browser without the Navigation API
            page.add_init_script("window.navigation = undefined")
        assert shown(page, "/?p=7") == ["/seven"]
        page.evaluate("sessionStorage.clear()")
        go(f"() => {{ history.pushState(null, '', '/old/page'); {redraw * is_old} }}", ["Moved"])
        go(f"() => {{ {redraw} }}", ["Moved"])
        page.evaluate("window.box = document.querySelector('nav')")
        with page.expect_response("**/box.json"):
            go("history.replaceState(null, '', '?utm_source=x'); document.body.append('.')", ["Moved"])
        assert page.evaluate("box.isConnected")
        go(
            "sessionStorage.clear(); history.pushState(null, '', '/app'); location.hash = '/mugs'",
            ["Handles"],
        )
        go("sessionStorage.clear(); history.go(-3)", ["Seven"])


def test_a_held_out_visit_stays_so_in_a_new_tab_and_a_new_export_applies_at_once(site):
    export_site(site.model, site.boxes / "trial", holdout=0.999999)
    with visiting(site, "trial") as page:
        assert shown(page, "/green-tea") == []
        other = page.context.new_page()
        other.goto("/kettle", referer=page.url)
        assert shown(other) == []
        outcome = report(site, lambda outcome: outcome.trials[0].pages_per_visit[1] == 2)
        assert (outcome.trials[0].visits, outcome.total.shown) == ((0, 1), 0)
        popular = site.model.with_rules(Rules(block="*", allow="/one"))
        export_site(popular, site.boxes / "trial", holdout=0.999999, control="popular")
        assert shown(page, "/welcome") == ["/one"]
