"""Articles that one search engine fetched, in a section whose other pages are known to be public."""

import pytest

from tests.datasets.clicks.sites import ENGINES

FIRST = 90  # the network of the first crawler


@pytest.fixture
def admits(line, read):
    def admits(page, crawler=FIRST, agent=ENGINES[0], known=10):
        posts = [f"/blog/post-{name}" for name in "abcdefghij"[:known]]
        lines = [line(who, posts[0], referrer="https://www.google.com/") for who in range(3)]
        lines += [line(FIRST + n, post, agent=ENGINES[n]) for post in posts for n in range(2)]
        return bool(read([*lines, line(crawler, page, agent=agent)]).visits.public - set(posts))

    return admits


@pytest.mark.parametrize("page", ["/blog/green-tea", "/blog/2024/05/green_tea.html", "/blog/緑茶の入れ方"])
def test_an_article_among_many_public_pages_is_public(page, admits):
    assert admits(page)
    assert not admits(page, known=9)
    assert not admits(page, crawler=7)  # anybody can claim to be an engine
    assert not admits(page, agent="AhrefsBot/7.0")


@pytest.mark.parametrize(
    "page",
    [
        "/notes/green-tea",
        "/blog/kibana/",
        "/blog/2024-17.html",
        "/blog/green-tea?replies=0",
        "/blog/green-tea.sql",
        "/blog/green-tea%20target=",
        "/blog/tags/green-tea",
        "/blog/drafts/green-tea",
        "/blog/green-tea-preview",
        "/blog/3f2b8c1e-9a4d-4e7b-8c1d-2b8c1e9a4d4e",
    ],
)
def test_other_addresses_need_a_second_engine(page, admits):
    assert not admits(page)
