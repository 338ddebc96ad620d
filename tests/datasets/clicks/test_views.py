"""From requests to people's visits."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.columns import Column, fingerprints
from bayleaf.datasets.clicks.executors import local
from bayleaf.datasets.clicks.sessions.joining import _in_order_of_appearance
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.rule import PageRule

GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


@pytest.fixture
def people(line):
    """Thirty visitors, who each follow a link from /a to /b."""
    steps = [("/a", 0, "-"), ("/b", 1, "https://example.com/a")]
    return [line(who, page, who + at, referrer=referrer) for who in range(30) for page, at, referrer in steps]


def visitors(reading):
    return dict(zip(reading.visits.pages, reading.visits.visitors_per_page.tolist(), strict=True))


@pytest.mark.parametrize(
    ("reason", "target", "details"),
    [
        ("assets", "/img/Photo.JPG?w=3", {}),
        ("feeds", "/blog/feed/", {}),
        ("feeds", "/?feed=rss2", {}),
        ("API calls", "/api/v1/cart", {}),
        ("API calls", "/wp-admin/admin-ajax.php?action=x", {}),
        ("errors", "/c", {"status": 503}),
        ("errors", "*", {"method": "PRI"}),
        ("redirects", "/c", {"status": 302}),
        ("other statuses", "/c", {"status": 206}),
        ("other methods", "/c", {"method": "POST"}),
        ("prefetches", "/c", {"more": ' "-" "prefetch;prerender"'}),
        ("bots", "/c", {"agent": GOOGLEBOT}),
        ("bots", "/c", {"agent": "Mozilla/5.0 (compatible; NewBot/0.1)"}),
        ("bots", "/c", {"agent": "python-requests/2.32"}),
        ("bots", "/c", {"agent": "-"}),
        ("excluded pages", "/unsubscribe/kim@example.org", {}),
    ],
)
def test_what_is_no_view(reason, target, details, people, line, read):
    lines = [f'{each} "-" "-"' for each in people]
    reading = read([*lines, line(99, target, **{"more": ' "-" "-"', **details})])
    assert visitors(reading) == {"/a": 30, "/b": 30}
    assert reading.report.dropped == {reason: 1}


@pytest.mark.parametrize(
    "page",
    ["/wiki/Node.js", "/tags/rss", "/api/index.html", "/apiary", "/health", "/v1.2/", "/index.php?id=7"],
)
def test_pages_that_look_like_something_else(page, line, read):
    assert read([line(1, page, agent="Mozilla/5.0 (Linux; Android 9; CUBOT X19)")]).visits[0] == [page]


def test_the_list_of_bots_is_matched_as_its_makers_match_it():
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA

    from bayleaf.datasets.clicks.filter.bots import bot_name

    agents = [agent for crawler in CRAWLER_USER_AGENTS_DATA for agent in crawler["instances"]]
    assert [agent for agent in agents if not bot_name(agent)] == []


@pytest.mark.parametrize(
    ("sign", "requests"),
    [
        ("read robots.txt", [("/robots.txt", 0, 404, "-"), ("/c", 9, 200, "-")]),
        ("probe for pages", [("/", 0, 200, "-"), *((f"/{n}.php", n, 404, "-") for n in range(12))]),
        ("never browse", [(f"/{n}", 600 * n, 200, "-") for n in range(25)]),
        ("too fast", [(f"/{n}", n, 200, "https://example.com/") for n in range(70)]),
        ("endless visits", [(f"/{n}", 20 * n, 200, "https://example.com/") for n in range(2000)]),
    ],
)
def test_crawlers_that_pass_for_browsers(sign, requests, people, line, read):
    lines = people + [
        line(99, target, at, status, referrer=referrer) for target, at, status, referrer in requests
    ]
    reading = read(lines)
    assert visitors(reading) == {"/a": 30, "/b": 30}
    assert reading.report.examples["crawlers"] == [sign]
    assert len(read(lines, keep_bots=True).visits.pages) > 2


def test_a_keen_reader_is_no_crawler(people, line, read):
    keen = [line(99, f"/{n}", 8 * n, referrer="https://example.com/") for n in range(150)]
    assert "crawlers" not in read(people + keen).report.dropped
    assert "crawlers" not in read((people + keen) * 4).report.dropped


def test_visits_equal_a_plain_count_whatever_the_blocks_and_shares(line, read, monkeypatch):
    chance = random.Random(1)
    views = [
        (chance.randrange(40), f"/{chance.randrange(9)}", 600 * chance.randrange(40)) for _ in range(900)
    ]
    expected, last = [], (None, 0)
    for who, page, at in sorted(views, key=lambda view: (view[0], view[2])):  # ties stay in file order
        if who != last[0] or at - last[1] >= 1800:
            expected.append([])
        expected[-1].append(page)
        last = who, at
    lines = [line(*view) for view in views]
    whole = list(read(lines).visits)
    assert sorted(whole) == sorted(expected)
    monkeypatch.setattr(sources, "BLOCK_BYTES", 999)
    monkeypatch.setattr(local, "_BYTES_PER_PARTITION", 20_000)
    assert list(read(lines).visits) == whole
    assert len(read(lines, by="visitor").visits) == 40


def test_similar_addresses_get_numbers_of_their_own():
    addresses = [b"10.%d.%d.%d" % (a, b, c) for a in range(4) for b in range(256) for c in range(256)]
    numbers = fingerprints(Column(addresses, np.arange(len(addresses))))
    assert len(np.unique(numbers)) == len(addresses)
    assert len(addresses) - len(np.unique(numbers >> np.uint64(32))) < 25  # 8 are expected by chance
    beside_long_ones = fingerprints(Column([addresses[0], b"", b"a" * 99, b"a" * 98 + b"b"], np.arange(4)))
    assert beside_long_ones[:2].tolist() == [numbers[0], 0]
    assert beside_long_ones[2] != beside_long_ones[3]


def test_users_and_cookies_come_before_addresses(line, read):
    assert len(read([line(1, "/a"), line(1, "/b", agent="Mozilla/5.0 (Other)")]).visits) == 2
    assert list(read([line(1, "/a", user="kim"), line(2, "/b", 5, user="kim"), line(1, "/c", 9)]).visits) == [
        ["/a", "/b"],
        ["/c"],
    ]
    cookies = [(1, "lang=en; _ga=GA1.1.5"), (2, "_ga=GA1.1.5; lang=de"), (1, "lang=en; _ga=GA1.1.6")]
    lines = [line(who, f"/{at}", at, more=f' "{cookie}"') for at, (who, cookie) in enumerate(cookies)]
    assert list(read(lines).visits) == [["/0", "/1"], ["/2"]]


@pytest.mark.parametrize("behind_a_proxy", [False, True])
def test_a_forged_forwarded_address_makes_no_new_visitors(behind_a_proxy, line, read):
    def request(who, forged=None):
        client = f"203.0.113.{who}"
        chain = ", ".join(filter(None, [forged, client * behind_a_proxy])) or "-"
        return line(
            "10.0.0.5" if behind_a_proxy else client, "/forged" if forged else "/a", more=f' "{chain}"'
        )

    lines = [request(99, f"192.0.2.{n}") for n in range(15)] + [request(who) for who in range(10)]
    assert visitors(read(lines)) == {"/a": 10, "/forged": 1}


def test_a_proxy_that_hides_everybody_stops_the_reading(day, read):
    lines = [fields["line"].replace(fields["ip"], "10.0.0.5") for fields in day]
    with pytest.raises(BayleafError, match=r"seems to come from one visitor.*X-Forwarded-For") as refusal:
        read(lines)
    assert "10.0.0.5" not in str(refusal.value)
    assert len(read(lines, visitor_column="user_agent").visits) == 8


@pytest.mark.parametrize(
    ("later", "is_gone"),
    [
        ([(50, "/a", 404)], True),
        ([(50, "/a", 410)], True),
        ([(50, "/a", 301)], True),
        ([(50, "/a", 302), (51, "/a", 500)], False),
        ([(50, "/a", 404), (51, "/a", 200)], False),
        ([(50, "/a", 404), (GOOGLEBOT, "/a", 200)], False),
        ([(GOOGLEBOT, "/a", 404)] * 5, False),
        ([(GOOGLEBOT, "/a", 404), ("bingbot/2.0", "/a", 404)], True),
        ([(50, "/a", 301), (50, "/a", 200)], False),  # from http to https
        ([(50, "/b", 301), (50, "/b", 200), (51, "/a", 301), (GOOGLEBOT, "/a", 301)], False),
        ([(50, "/b", 301), (50, "/b", 200), (51, "/a", 301), (51, "/new", 200)], True),
    ],
)
def test_gone_pages(later, is_gone, people, line, read):
    lines = [
        line(who, page, 100 + at, status)
        if isinstance(who, int)
        else line(60 + at, page, 100 + at, status, who)
        for at, (who, page, status) in enumerate(later)
    ]
    assert read(lines + people).visits.gone == ({"/a"} if is_gone else set())


def test_spellings_of_a_page_take_the_one_that_is_served(people, line, read):
    moved = [line(50, "/a", 100, 301), line(50, "/a/", 101), line(51, "/b/index.html", 102)]
    reading = read(people + moved)
    assert visitors(reading) == {"/a/": 31, "/b": 31}
    assert not reading.visits.gone


def test_parameters_that_nobody_shares_are_dropped(line, read):
    lines = [line(who, f"/view?artikel={who % 5}&k={who * 2654435761:016x}&n={who}") for who in range(60)]
    reading = read(lines)
    assert visitors(reading) == {f"/view?artikel={n}": 12 for n in range(5)}
    assert reading.visits.rule.normalise("/view?k=abc&artikel=3") == "/view?artikel=3"
    assert visitors(read(line(who, f"/teas?uid={who}") for who in range(4))) == {"/teas": 4}
    assert len(read(lines, rule=PageRule(keep_parameters=("n",))).visits.pages) == 60
    assert len(read(line(who, f"/index.php?id={who}") for who in range(60)).visits.pages) == 60


def test_hosts_stay_apart(line, read):
    hosts = ["www.example.com:443", "example.com:80", "Example.com", "blog.example.com:443", "192.0.2.1:80"]
    lines = [f"{host} {line(who, '/about')}" for who, host in enumerate(hosts * 2)]
    reading = read(lines)
    assert visitors(reading) == {"/about": 8, "//blog.example.com/about": 2}
    assert "blog.example.com" in reading.report.warnings[0]
    assert reading.visits.rule.normalise("https://www.example.com/about") == "/about"
    assert reading.visits.rule.normalise("https://blog.example.com/about") == "//blog.example.com/about"
    assert read(lines, site="blog.example.com").report.dropped == {"other hosts": 6}


def test_a_probe_for_an_open_proxy_does_not_name_the_site(people, line, read):
    reading = read([*people, line(99, "http://probe.example.net/a")])
    assert (reading.visits.rule.host, visitors(reading)) == ("", {"/a": 31, "/b": 30})


def test_the_period_is_read_on_the_logs_own_clock(day, read):
    lines = [fields["line"] for fields in day]  # at +0100
    assert len(read(lines, since="2025-03-18T08:06", until="2025-03-18T11:00").visits.views) == 13
    assert len(read(lines, since="2025-03-18T07:06Z", until="2025-03-18T10:00Z").visits.views) == 13
    assert len(read(lines, since="2025-03-18", until="2025-03-18").visits.views) == 45
    with pytest.raises(BayleafError, match="outside the period 100"):
        read(lines, since="7d")


def test_odd_bytes_and_quotes(line, read):
    lines = [line(1, r"/caf\xC3\xA9"), line(1, "/caf%E9", 1), line(1, r"/say\"hi\"", 2), line(1, "/rawÿ", 3)]
    assert read("\n".join(lines).encode("latin-1")).visits[0] == ["/café", "/caf%E9", '/say"hi"', "/raw%FF"]


def test_broken_lines_are_counted_and_too_many_are_an_error(people, read):
    reading = read([*people[:9], people[9][:-30], "", *people[10:]])
    assert reading.report.dropped == {"broken lines": 1, "headers and blank lines": 1}
    assert reading.report.examples["broken lines"] == ["line 10 of clicks"]
    with pytest.raises(BayleafError, match=r"60 of the 70 lines .* are broken, first line 11") as refusal:
        read(people[:10] + [each[:40] for each in people])
    assert "198.18" not in str(refusal.value)


def test_examples_show_nothing_personal(people, line, read):
    targets = ["/reset/9f8e7d6c5b4a39281706", "/u/kim@example.org/x", "/c?token=secret", "/ip/192.0.2.7"]
    for target in targets:
        shown = str(read([*people, line(99, target, status=404)]).report.examples)
        assert not any(part in shown for part in ("9f8e", "kim", "secret", "192.0"))


def test_an_exports_titles_are_used_unless_they_are_personal(read):
    rows = [f"u{n},/a,Teas\nu{n},/orders,Orders of customer {n}" for n in range(5)]
    assert read(["user,page,title", *rows]).visits.titles == {"/a": "Teas"}


@pytest.mark.parametrize(("pause", "count"), [(60, 8), (86_400, 1)])
def test_a_shared_password_does_not_make_one_visitor(pause, count, people, line, read):
    members = [line(50 + n, "/club", pause * n, agent=f"Mozilla/5.0 ({n})", user="club") for n in range(8)]
    assert visitors(read(people + members, rule=PageRule(public="/club")))["/club"] == count


@given(st.lists(st.sampled_from([-(2**31), -1, 0, 7, 2**31, 2**32 - 1]) | st.integers(-5, 5)))
def test_people_are_numbered_in_order_of_appearance(ids):
    firsts = list(dict.fromkeys(ids))
    assert _in_order_of_appearance(np.array(ids, np.int64)).tolist() == list(map(firsts.index, ids))
