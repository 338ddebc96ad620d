import asyncio
import json
import socket
import weakref
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.testclient import TestClient

from bayleaf.datasets import demo_ads, demo_visits
from bayleaf.engine import build_taxonomy, learn, load_model
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.service import application, cache, server
from bayleaf.engine.service.application import Service, live_taxonomy
from bayleaf.engine.service.cache import AnswerCache
from bayleaf.engine.service.live import Live
from bayleaf.engine.taxonomy.match import eligibility
from bayleaf.engine.taxonomy.match.rules import AdRule, AdRules
from bayleaf.engine.visits import Visits


@pytest.fixture(scope="module")
def model():
    return learn(demo_visits(), "mwst")


@pytest.fixture(scope="module")
def taxonomy():
    return build_taxonomy(demo_ads())


@pytest.fixture
def service(model, taxonomy, tmp_path):
    model.save(path := tmp_path / "site.bayleaf")
    taxonomy.save(tmp_path / "ads.xml")
    return Service(Live(lambda: AnswerCache(load_model(path)), [path]), live_taxonomy(tmp_path / "ads.xml"))


@pytest.fixture
def client(service):
    return TestClient(service.application())


def test_the_json_is_that_of_the_commands(client, bayleaf, tmp_path):
    printed = bayleaf("recommend", tmp_path / "site.bayleaf", "/ja/ocha", "/お 茶", "-n", 3, "--json").json
    for _ in range(2):
        assert client.get("/recommend", params={"page": ["/ja/ocha", "/お 茶"], "n": 3}).json() == printed
    printed = bayleaf("ads", "match", tmp_path / "ads.xml", "green tea", "--json").json
    assert printed["ads"]
    assert client.get("/ads?text=green+tea").json() == printed
    assert client.post("/ads", json={"text": "green tea"}).json() == printed
    assert client.post("/ads", content="green tea").json() == printed


def test_the_box_is_that_of_the_command(client, bayleaf, tmp_path):
    printed = bayleaf(
        "recommend", tmp_path / "site.bayleaf", "/coffee", "/teas/green", "--box", "--json"
    ).json
    assert client.get("/recommend?page=/coffee&page=/teas/green").json() != printed
    assert client.get("/box?page=/coffee&page=/teas/green").json() == printed
    links = client.get("/visit.json?page=/coffee&page=/teas/green").json()["links"]
    assert [link["id"] for link in links] == [each["page"] for each in printed["recommendations"]] != []


@pytest.mark.parametrize("route", ["recommend", "box", "ads", "visit.json"])
def test_no_route_confirms_a_blocked_page(client, model, route):
    assert "/cart" in model.pages
    real, invented = (client.get(f"/{route}?page=/teas&page={page}").text for page in ("/cart", "/cart/x"))
    assert real == invented.replace("/cart/x", "/cart")


def test_the_settings_rules_for_ads_apply(model, taxonomy):
    cached = AnswerCache(model, AdRules(block_ads="*"))
    client = TestClient(Service(Live(lambda: cached, ["-"]), Live(lambda: taxonomy, ["-"])).application())
    for target in ("/ads?text=green+tea", "/ads?page=/teas/green", "/visit.json?page=/teas/green"):
        assert client.get(target).json()["ads"] == []


def test_remembered_ads_end_with_their_day_or_their_file(service, client, tmp_path, monkeypatch):
    def shown():
        return client.get("/visit.json?page=/teas/green").json()["ads"]

    assert shown()
    build_taxonomy([replace(ad, starts="", ends="2999-01-01") for ad in demo_ads()]).save(
        tmp_path / "ads.xml"
    )
    service.taxonomy.refresh()
    assert {ad["ends"] for ad in shown()} == {"2999-01-01"}
    for module in application, eligibility:
        monkeypatch.setattr(module, "date", SimpleNamespace(today=lambda: date(2999, 1, 2)))
    assert shown() == []


def test_a_text_with_its_address_gets_that_section_s_rules(model, taxonomy):
    cached = AnswerCache(model, AdRules(sections=[AdRule(pages="/quiet/*", block_ads="*")]))
    client = TestClient(Service(Live(lambda: cached, ["-"]), Live(lambda: taxonomy, ["-"])).application())
    assert client.get("/ads?text=green+tea&address=/loud/tea").json()["ads"]
    assert not client.get("/ads?text=green+tea&address=/quiet/tea").json()["ads"]
    assert not client.post("/ads", json={"text": "green tea", "address": "/quiet/tea"}).json()["ads"]
    assert not client.post("/ads?address=/quiet/tea", json={"text": "green tea"}).json()["ads"]


def test_health_gives_the_training_date_and_period(client, model, tmp_path):
    health = client.get("/health").json()["model"]
    assert health["trained_at"] == pytest.approx((tmp_path / "site.bayleaf").stat().st_mtime, abs=1)
    assert health["period"] == list(model.period)


def test_a_replaced_model_is_freed(service, model, tmp_path):
    earlier = weakref.ref(service.recommender.current.model)
    model.save(tmp_path / "site.bayleaf")
    service.recommender.refresh()
    assert earlier() is None


def test_a_load_that_failed_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr("bayleaf.engine.service.backoff.FIRST_RETRY_SECONDS", 0)
    divisors = iter([1, 0, 2])
    loaded = Live(lambda: 1 / next(divisors), [tmp_path / "file"])
    (tmp_path / "file").touch()
    for expected in [(1, True), (0.5, False), (0.5, False)]:
        loaded.refresh()
        assert (loaded.current, loaded.stale) == expected


@pytest.mark.parametrize("sent", [b"", b"GET /health HTTP/1.1\r\nHost:"])
async def test_idle_and_half_sent_connections_are_closed(service, monkeypatch, sent):
    monkeypatch.setattr(server, "IDLE_SECONDS", 0.05)
    config = uvicorn.Config(service.application(), http=server._BoundedProtocol, log_config=None)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task((running := uvicorn.Server(config)).serve([listener]))
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        writer.write(sent)
        assert await asyncio.wait_for(reader.read(), 60) == b""
        writer.close()
        running.should_exit = True
        await serving


def test_ads_for_viewed_pages(client):
    ads = client.get("/ads?page=/coffee/grinders&page=/cart&n=3").json()["ads"]
    assert ["/coffee/" in ad["url"] for ad in ads] == [True] * 3
    assert client.post("/ads", json={"pages": ["/coffee/grinders", "/cart"], "n": 3}).json()["ads"] == ads
    assert client.get("/ads?page=/cart&page=/football").json()["ads"] == []


def test_predicted_and_saved_pages_count(taxonomy):
    visits = Visits.from_lists([["/p1", "/sourdough-starter"], ["/p2", "/burr-grinder"]] * 20)
    model = learn(visits, "mwst")
    assert "sourdough" in taxonomy.match_visit(model, ["/p1"]).ads[0].ad.url
    saved = {"/p1": PageContent(title="Green tea", text="Loose leaf sencha."), "/p2": PageContent()}
    assert "/teas/" in taxonomy.match_visit(model, ["/p1"], saved_pages=saved).ads[0].ad.url


@pytest.mark.parametrize(
    ("target", "status"),
    [
        *((f"/recommend?n={n}", 400) for n in ("0", "-1", "101", "x", "", "1.5", "9" * 5_000)),
        ("/recommend?next=perhaps", 400),
        ("/recommend?pages=/teas", 400),
        ("/recommend?page=%ff", 400),
        ("/recommend?" + "page=a&" * 501, 400),
        ("/recommend?page=" + "a" * 20_000, 414),
        ("/ads", 400),
        ("/ads?page=/teas&text=tea", 400),
        ("/ads?url=http://shop.test/", 400),
        ("/nothing", 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_queries(client, target, status):
    response = client.get(target)
    assert (response.status_code, list(response.json())) == (status, ["error"])


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        *((json.dumps(v), "application/json", 400) for v in ([], {"text": 1}, {"pages": [1]}, {"n": True})),
        ("[" * 100_000, "application/json", 400),
        (b"\xff", "text/plain", 400),
        ("tea " * 100_000, "text/plain", 413),
        ("<p>tea", "text/html", 415),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_bodies(client, body, kind, status):
    assert client.post("/ads", content=body, headers={"content-type": kind}).status_code == status


def test_cors_is_off_unless_asked_for(service, client):
    def allowed(client, origin):
        return client.get("/recommend", headers={"origin": origin}).headers.get("access-control-allow-origin")

    open_client = TestClient(service.application(["https://shop.test"]))
    assert allowed(client, "https://shop.test") is allowed(open_client, "https://other.test") is None
    assert allowed(open_client, "https://shop.test") == "https://shop.test"


@pytest.mark.parametrize(("name", "part"), [("site.bayleaf", "model"), ("ads.xml", "taxonomy")])
def test_a_damaged_or_missing_file_leaves_the_old_one_serving(service, client, tmp_path, name, part):
    def state():
        service.recommender.refresh()
        service.taxonomy.refresh()
        return client.get("/ads?page=/teas/green").json(), client.get("/health").json()[part]["stale"]

    path = tmp_path / name
    whole, (answer, _) = path.read_bytes(), state()
    path.write_bytes(whole[:2_000])
    assert state() == (answer, True)
    path.unlink()
    assert state() == (answer, True)
    path.write_bytes(whole)
    assert state() == (answer, False)


async def test_requests_that_ask_the_same_at_once_share_one_answer(model):
    recommender = AnswerCache(model)
    first, second = await asyncio.gather(*(recommender.answer(b"page=/teas") for _ in range(2)))
    assert first is second


async def test_a_bad_or_abandoned_request_does_not_disturb_those_beside_it(model):
    recommender = AnswerCache(model)
    queries = b"page=/a", b"n=0", b"page=/teas"
    abandoned, bad, good = (asyncio.create_task(recommender.answer(query)) for query in queries)
    asyncio.get_running_loop().call_soon(abandoned.cancel)
    assert json.loads(await good)["evidence"] == ["/teas"]
    assert abandoned.cancelled() and bad.exception().status_code == 400


async def test_remembered_answers_are_bounded(model, monkeypatch):
    monkeypatch.setattr(cache, "CACHE_BYTES", 10_000)
    recommender = AnswerCache(model)
    for page in recommender.model.public_pages:
        assert json.loads(await recommender.answer(f"page={page}".encode()))["evidence"] == [page]
        assert sum(map(len, recommender._answers.values())) < 12_000
