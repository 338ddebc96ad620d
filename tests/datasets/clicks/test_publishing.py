"""Only real, public pages are published, and none of them is lost."""

import json
from itertools import count, pairwise
from zipfile import ZipFile

import pandas as pd
import pytest

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.executors import local
from bayleaf.datasets.clicks.reading import read_clicks, read_visits
from bayleaf.datasets.settings import read_settings
from bayleaf.engine import BayleafError, Rules, Visits, learn
from bayleaf.engine.pages.rule import PageRule
from tests.datasets.clicks import platforms
from tests.datasets.clicks.sites import ENGINES, Site, faults


@pytest.mark.parametrize("seed", range(35))  # each kind of site in each format
def test_generated_sites(seed, tmp_path):
    site = Site(seed)
    assert faults(site, read_clicks(site.write(tmp_path / "clicks"))) == {}


@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_generated_sites_behind_a_cdn(seed, tmp_path):
    site = Site(seed)
    direct = read_clicks(site.write(tmp_path / "direct")).visits
    edges = (f"{('172.68', '162.158', '151.101')[n % 3]}.{n % 7}.{n % 199}" for n in count())
    site.requests = [request._replace(address=next(edges)) for request in site.requests]
    reading = read_clicks(site.write(tmp_path / "clicks"))
    assert "CF-Connecting-IP" in reading.report.warnings[0]
    # Without addresses, one person's three browsers are three people. All else is judged as before.
    junk = {site.junk.get(page, "one person's") for page in faults(site, reading).get("junk", ())}
    assert junk <= {"one person's", "order"} and "lines unaccounted for" not in faults(site, reading)
    steps, true_steps = (
        {step for visit in each for step in pairwise(visit)} for each in (reading.visits, direct)
    )
    assert len(steps & true_steps) >= max(0.95 * len(steps), 0.8 * len(true_steps))


@pytest.mark.parametrize("form", platforms.FORMS)
@pytest.mark.parametrize("platform", platforms.PLATFORMS)
def test_sites_on_common_platforms(platform, form, tmp_path):
    log = platforms.Log(platform, people=300)
    (tmp_path / "access.log").write_text(log.text(**platforms.FORMS[form]))
    visits = read_clicks(tmp_path / "access.log").visits
    assert platforms.faults(log, visits) == {}
    if form == "combined":
        learn(visits, "mwst").save(tmp_path / "model")
        assert [secret for secret in log.secrets if secret.encode() in stored(tmp_path / "model")] == []


def stored(model):
    with ZipFile(model) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_blocks_and_partitions_change_nothing(tmp_path, monkeypatch):
    def read():
        reading = read_clicks(log)
        visits, facts = reading.visits, reading.facts(Rules())
        return (
            list(visits),
            visits.visitors.tolist(),
            visits.public,
            visits.linked_from,
            facts | {"examples": 0},
        )

    log = Site(0).write(tmp_path / "clicks")
    whole = read()
    monkeypatch.setattr(sources, "BLOCK_BYTES", 70_000)
    monkeypatch.setattr(local, "_BYTES_PER_PARTITION", 300_000)
    assert read() == whole


def test_a_frame_is_judged_as_a_table_is(tmp_path):
    table = Site(6).write(tmp_path / "events.csv")
    assert sorted(Visits.from_frame(pd.read_csv(table))) == sorted(read_clicks(table).visits)


def test_lists_and_names_that_are_no_address_are_left_alone(read):
    pages = ["/thank-you", "/my-account/orders", "/d/3f2b8c1e9a4d4e7b", "/teas", "/teas?from=mail"]
    assert read([" ".join(pages)] * 3).visits[0] == Visits.from_lists([pages] * 3)[0] == pages
    names = ["3f2b8c1e-9a4d-4e7b-b1c6-0d5e8f7a2b94", "thank-you", "tea", "account", "pots"]
    assert read(["user,item", *(f"u{n},{name}" for n in range(3) for name in names)]).visits[0] == names
    assert Visits.from_lists([["/reset/9f8e7d6c5b4a3928", "/teas"]])[0] == ["/teas"]


def test_the_sample_shop(samples, tmp_path):
    expected = json.loads((samples / "publishing" / "expected.json").read_text())
    model = learn(read_visits(samples / "publishing" / "access.log.gz"), "mwst")
    lists = {page: [each.page for each in model.recommend([page])] for page in model.pages}
    listed = {page for pages in lists.values() for page in pages}
    assert lists.keys() - {*expected["may_stay"], *expected["withdrawn"]} == set(expected["public"])
    assert listed.isdisjoint(expected["withdrawn"]) and expected["still_recommended"] in listed
    assert all(other not in lists[page][:4] for page, other in expected["not_in_top_4"].items())
    model.save(tmp_path / "model")
    assert [text for text in expected["not_in_model"] if text.encode() in stored(tmp_path / "model")] == []


@pytest.fixture
def shop(line):
    """Forty people come from a search engine, and read on after a while."""

    def visit(who):
        first, second = f"/teas/{'abcd'[who % 4]}", f"/teas/{'abcd'[(who + 1) % 4]}"
        yield line(who, first, 100 * who, referrer="https://www.google.com/")
        yield line(who, second, 100 * who + 40, referrer=f"https://example.com{first}")

    return [request for who in range(40) for request in visit(who)]


def modelled(reading):
    return set(reading.visits.most_viewed(min_visitors=3).pages) - {f"/teas/{name}" for name in "abcd"}


@pytest.mark.parametrize(
    ("addresses", "people"),
    [
        (["203.0.113.9"] * 3, 1),
        (["2001:db8:0:7::1", "2001:DB8:0:7:1:2:3:4", "2001:db8::7:a:b:c:d"], 1),
        (["2001:db8:0:7::1", "2001:db8:0:8::1", "203.0.113.9"], 3),
    ],
)
def test_a_network_is_one_person(addresses, people, shop, line, read):
    views = [
        line(address, "/teas/e", agent=f"Mozilla/5.0 ({number})", referrer="https://example.com/teas/a")
        for number, address in enumerate(addresses)
    ]
    assert read(shop + views).facts(Rules())["pages"]["/teas/e"] == people


def test_visitors_with_ids_behind_one_proxy_are_people(line, read):
    lines = [line("10.0.0.5", "/a", at, more=f' "_ga=GA1.1.{at // 2}"') for at in range(16)]
    assert read(lines).visits.visitors_per_page.tolist() == [8]


def test_one_persons_title_is_not_the_pages(read):
    rows = ["u0,/home,Hello Kim"] * 30 + [f"u{n},/home,Hello {n}" for n in range(1, 4)]
    rows += ["u0,/desk,Kim's desk", "u1,/desk,", "u2,/desk,", "u1,/teas,Teas", "u2,/teas,Teas", "u3,/teas,"]
    assert read(["user,page,title", *rows]).visits.titles == {"/teas": "Teas"}


@pytest.mark.parametrize(
    ("page", "agents", "is_public"),
    [
        ("/teas/new", ENGINES, True),
        ("/teas/new", ENGINES[:1] * 2, False),
        ("/teas/new", [ENGINES[0], "AhrefsBot/7.0"], False),
        ("/teas/a?colour=red", ENGINES, False),
        ("/tags/green", ENGINES, False),
        ("/files/2024-old/", ENGINES, False),
        ("/my-account/orders", ENGINES, False),
        ("/share/3f2b8c1e9a4d4e7b", ENGINES, False),
    ],
)
def test_search_engines_vouch_for_a_page(page, agents, is_public, shop, line, read):
    crawls = [line(90 + number, page, agent=agent) for number, agent in enumerate(agents)]
    assert modelled(read(shop + crawls)) == ({page} if is_public else set())
    assert not modelled(read(shop + [line(90, page, agent=agent) for agent in agents]))  # one forger


@pytest.mark.parametrize(
    ("page", "reader", "referrer", "is_public"),
    [
        ("/teas/new", 91, "https://www.google.com/", True),
        ("/teas/new", 91, "-", False),
        ("/teas/new", 90, "https://www.google.com/", False),  # the one who claims to be the engine
        ("/tags/green", 91, "https://www.google.com/", False),
    ],
)
def test_a_reader_from_a_search_counts_as_a_second_engine(
    page, reader, referrer, is_public, shop, line, read
):
    lines = [line(90, page, agent=ENGINES[0]), line(reader, page, 50, referrer=referrer)]
    assert modelled(read(shop + lines)) == ({page} if is_public else set())


def test_settings_and_content_overrule_the_evidence(shop, line, read, tmp_path):
    pages = ["/thanks", "/orders/beetles", "/teas/a?from=side"]
    lines = shop + [
        line(who, page, 100 * who + 60 + 9 * step, referrer="https://example.com/teas/b")
        for who in range(3)
        for step, page in enumerate(pages)
    ]
    assert not modelled(read(lines))
    assert modelled(read(lines, rule=PageRule(public="*"))) == set(pages)
    assert modelled(read(lines, rule=PageRule(always="*", keep_parameters="from"))) == {pages[0], pages[2]}
    (content := tmp_path / "pages.csv").write_text(
        "page,title,text\n/orders/beetles/,Beetles,An order of insects\n"
    )
    assert len(read_visits(tmp_path / "clicks", content=content).views) == len(lines) - 3  # but /thanks


def test_a_section_that_people_seek_is_real_whatever_its_name(shop, line, read):
    views = [line(50 + n, "/accounts/savings", referrer="https://www.bing.com/") for n in range(5)]
    views += [
        line(50 + n, "/accounts/fees", 30, referrer="https://example.com/accounts/savings") for n in range(3)
    ]
    assert modelled(read(shop + views)) == {"/accounts/savings", "/accounts/fees"}


def test_settings_exclude_and_keep_visitors(shop, line, read, tmp_path):
    (settings := tmp_path / "site.toml").write_text(
        '[visitors]\nexclude_addresses = ["198.18.0.0/29"]\nexclude_agents = "kiosk*/2"\n'
        'keep_agents = ["FeedTheCat"]\nkeep_addresses = ["2001:db8::/32"]'
    )
    lines = [*shop, line(70, "/x", agent="Mozilla/5.0 Kiosk Shell/2.1"), line(71, "/y", agent="FeedTheCat/1")]
    lines += [line("2001:db8::1", "/robots.txt"), line("2001:db8::1", "/z", 9)]
    reading = read(lines, visitor_rule=read_settings(settings).visitor_rule)
    assert reading.report.dropped == {"excluded visitors": 17, "assets": 1}
    assert {"/y", "/z"} <= set(reading.visits.pages)
    settings.write_text('[visitors]\nexclude_addresses = ["198.18"]')
    with pytest.raises(BayleafError, match=r"203\.0\.113\.0/24"):
        read_settings(settings)


@pytest.mark.parametrize(
    ("status", "days", "then", "is_gone"),
    [
        (403, 2, None, True),
        (401, 2, None, True),
        (302, 2, "/", True),
        (302, 2, "/de/teas/a", False),
        (302, 0.01, "/maintenance", False),
    ],
)
def test_a_refusal_must_last_to_withdraw_a_page(status, days, then, is_gone, shop, line, read):
    times = [int(86_400 * (1 + days * step / 2)) for step in range(3)]
    later = [line(50 + n, "/teas/a", at, status) for n, at in enumerate(times)]
    later += [line(50 + n, then, at + 1) for n, at in enumerate(times) if then]
    assert read(shop + later).visits.gone == ({"/teas/a"} if is_gone else set())


def test_a_folder_without_an_index_does_not_close_its_pages(shop, line, read):
    notes = [line(n, "/notes/one", 100 * n + 60, referrer="https://example.com/teas/a") for n in range(9)]
    assert modelled(read(shop + notes + [line(50 + n, "/notes/", n, 403) for n in range(3)])) == {
        "/notes/one"
    }


def test_referrers_show_the_pages_that_all_others_link_to(line, read):
    lines = []
    for who in range(20):
        lines += [line(who, f"/post-{who}", referrer="https://www.google.com/")]
        lines += [
            line(
                who,
                "/about" if who % 2 else f"/post-{who + 1}",
                50,
                referrer=f"https://example.com/post-{who}",
            )
        ]
    assert read(lines).visits.linked_from == {"/about": 0.5}
