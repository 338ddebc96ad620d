"""Real pages that behave much as private ones or junk do, and junk under names that no list has."""

from random import Random

import pytest

SITE, GOOGLE = "https://example.com", "https://www.google.com/"


@pytest.fixture
def visit(line):
    """One person's lines. A step is a page, or a request such as "POST 302 /login"."""

    def visit(who, *steps, referrer="-", pause=20):
        lines, at, redirected = [], 3000 * who, False
        for step in steps:
            method, status, target = step.split() if " " in step else ("GET", 200, step)
            at += 1 if redirected else pause
            lines.append(line(who, target, at, int(status), referrer=referrer, method=method))
            if not (redirected := status != 200):
                referrer = SITE + target
        return lines

    return visit


def modelled(reading):
    return set(reading.visits.most_viewed(min_visitors=3).pages) - reading.visits.gone


def readers(visit, pages, referrer=GOOGLE):
    """Eighty guests, who each read a page, the list of all, and another."""
    random = Random(0)
    steps = ([random.choice(pages), "/list", random.choice(pages)] for _ in range(80))
    return [line for who, each in enumerate(steps) for line in visit(who, *each, referrer=referrer)]


TEAS = [f"/teas/{name}" for name in "abcdefgh"]
WINES = [f"/wines/{name}" for name in "abcdef"]


@pytest.mark.parametrize(
    ("form", "referrer", "is_public"),
    [
        ("/are-you-18", GOOGLE, True),
        ("/age-check", "-", True),
        ("/door", "-", False),
        ("/login", GOOGLE, False),
    ],
)
def test_an_age_check_is_no_log_in(form, referrer, is_public, visit, read):
    lines = readers(visit, TEAS)
    for who in range(100, 130):
        page = WINES[who % 6]
        lines += visit(who, f"GET 302 {page}", form, f"POST 302 {form}", page, referrer=referrer)
    assert modelled(read(lines)) - {"/login"} == {"/list", *TEAS, *(WINES if is_public else ())}


@pytest.mark.parametrize(("referrer", "is_public"), [("-", True), (GOOGLE, False)])
def test_members_may_read_deeper_than_guests(referrer, is_public, visit, read):
    """Where search engines lead to all the other teas, one that only members read is theirs."""
    lines = readers(visit, TEAS, referrer)
    for who in range(100, 112):
        lines += visit(who, "/list", "POST 302 /login", "/list", "/teas/rare", "/list", "/logbook")
    assert modelled(read(lines)) == {"/list", *TEAS, *(["/teas/rare"] if is_public else ())}


def test_pages_below_a_logged_in_page_are_closed(visit, read):
    lines = readers(visit, TEAS)
    for who in range(100, 130):
        lines += visit(who, "/list", "POST 302 /login", "/desk")
    for who in range(100, 103):  # by a bookmark, on another day
        lines += [
            each.replace("/Mar/", "/Apr/") for each in visit(who, "/desk/plans", referrer="https://a.org/")
        ]
    assert modelled(read(lines)) == {"/list", *TEAS}


def test_a_checkouts_steps_under_any_name(visit, read):
    lines = readers(visit, TEAS)
    for who in range(100, 112):
        steps = ["/cart", "/anschrift", "POST 302 /anschrift", "/zahlen", "POST 302 /zahlen", "/fertig"]
        lines += visit(who, TEAS[who % 8], *steps[: 2 if who % 3 == 0 else None], referrer=GOOGLE)
    assert modelled(read(lines)) == {"/list", "/cart", *TEAS}


def test_an_album_that_people_leaf_through_in_a_log_without_referrers(visit, read):
    photos = [f"/album/{number}.html" for number in range(8)]
    lines = readers(visit, TEAS) + visit(99, "/list", *photos)
    lines += [each for who in range(100, 120) for each in visit(who, "/list", *photos, pause=2)]
    assert modelled(read([each.rsplit(' "', 2)[0] for each in lines])) == {"/list", *TEAS, *photos}


@pytest.mark.parametrize("address", ["/job.php?ref=AB-{}", "/news.asp?s={}", "/story.php?sid=90000{}"])
def test_a_tracking_name_may_number_a_scripts_pages(address, visit, read):
    pages = [address.format(number) for number in range(1, 7)]
    assert modelled(read(readers(visit, pages))) == {"/list", *pages}


def test_a_partners_number_still_goes(visit, read):
    pages = [f"/tea.php?id={number}" for number in range(1, 7)]
    lines = readers(visit, pages)
    for who in range(100, 136):
        lines += visit(who, f"{pages[who % 6]}&ref={who // 18}", referrer="https://partner.org/")
    assert modelled(read(lines)) == {"/list", *pages}


def test_a_wikis_tools_are_no_pages(visit, read):
    tools = ["/index.php?title=Tea&action=history", "/wiki/Special:Watchlist", "/index.php?title=Tea&oldid=7"]
    lines = readers(visit, TEAS) + [each for who in range(100, 105) for each in visit(who, "/list", *tools)]
    assert modelled(read(lines)) == {"/list", *TEAS}


@pytest.mark.parametrize("is_manual", [True, False])
def test_a_manual_under_api_is_known_by_its_readers(is_manual, visit, read):
    pages = [f"/api/{name}" for name in ("client", "orders", "errors", "paging")]
    lines = readers(visit, TEAS)
    for who in range(100, 140):
        lines += visit(who, *([] if is_manual else ["/list"]), pages[who % 4], referrer=GOOGLE)
    assert modelled(read(lines)) == {"/list", *TEAS, *(pages if is_manual else ())}


def test_a_table_of_views_shows_a_log_in_by_its_form(read):
    rows = [f"g{who},{TEAS[(who + step) % 8]}" for who in range(60) for step in range(2)]
    rows += [f"m{who},{page}" for who in range(15) for page in (TEAS[who % 8], "/login", "/payroll")]
    assert modelled(read(["user,page", *rows])) == set(TEAS)
