from dataclasses import replace

import pytest

from bayleaf.engine.content import with_content
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.content import PageContent, PageRecord, SiteContent
from bayleaf.engine.pages.locating import locate
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.visits import Visits


def page(address, title="A page", **marks):
    return PageRecord(address, PageContent(title), **marks)


def joined(lists, *records, only=False, **details):
    return with_content(Visits.from_lists(lists, **details), SiteContent(records), only)


def test_pages_take_the_spelling_of_the_visits_and_need_no_views():
    content = {
        "https://www.example.com/teas/index.html?utm_source=feed": PageContent("Teas"),
        "https://example.com/%E8%8C%B6": PageContent("茶"),
    }
    visits = with_content(Visits.from_lists([["/teas", "/cart"]]), content)
    assert (visits.titles, visits.public) == ({"/teas": "Teas", "/茶": "茶"}, {"/teas", "/茶"})
    assert dict(zip(visits.pages, visits.visits_per_page, strict=True)) == {"/cart": 1, "/teas": 1, "/茶": 0}
    alone = with_content(None, content)
    assert (len(alone), alone.pages) == (0, ["/teas/index.html", "/茶"])


def test_sources_fill_each_others_gaps():
    visits = joined(
        [["/a"]],
        PageRecord("/a", PageContent(date="2025-09-09", image="/a.png")),
        PageRecord("/a/", PageContent("First", text="Short", date="2025-01-01")),
        PageRecord("/a", PageContent("Second", text="Much longer")),
    )
    assert visits.content == {"/a": PageContent("First", (), "Much longer", "/a.png", "2025-01-01")}


def test_a_hidden_page_goes_with_its_views_whatever_other_sources_say():
    lists = [["/a", "/draft/"], ["/draft/?page=2"], ["/b"]]
    records = page("/a"), page("/draft"), page("/draft", hidden=True)
    assert list(joined(lists, *records)) == [["/a"], ["/b"]]
    assert list(joined(lists, *records, only=True)) == [["/a"]]
    with pytest.raises(BayleafError, match="no public page"):
        joined(lists, *records[1:])


def test_a_page_that_the_server_refuses_stays_out_though_the_content_names_it():
    visits = joined([["/a"]], page("/a"), page("/members/"), page("/new"), closed=frozenset({"/members"}))
    assert visits.public == {"/a", "/new"}


def test_a_noindex_copy_hides_its_original_unless_a_source_has_that_as_public():
    copies = [page(f"/print/{name}", canonical=f"/{name}", hidden=True) for name in "ab"]
    assert list(joined([["/a", "/b"]], page("/a"), *copies)) == [["/a"]]


def test_duplicates_count_for_their_canonical_page():
    visits = joined(
        [["/print/a", "/b"], ["/old", "/loop-1"]],
        page("/print/a", "Print", canonical="/a"),
        page("/a", "Original"),
        PageRecord("/old", canonical="/print/a", hidden=True),
        page("/b", canonical="/"),
        page("/loop-1", canonical="/loop-2"),
        page("/loop-2", canonical="/loop-1"),
    )
    assert list(visits) == [["/a", "/b"], ["/a", "/loop-1"]]
    assert (visits.public, visits.titles["/a"]) == ({"/a", "/b", "/loop-1", "/loop-2"}, "Original")


def test_hosts():
    own = [page(f"https://example.com/{name}") for name in "abc"]
    copied = page("https://example.com/d", canonical="https://magazine.example/story")
    visits = joined([["/a"]], *own, copied, page("https://shop.example.com/a"))
    assert visits.public == {"/a", "/b", "/c", "/d", "//shop.example.com/a"}
    staged = [page(f"https://staging.example.com/{name}") for name in "abc"]
    visits = joined([["/a", "/b"]], *staged, rule=PageRule(host="example.com", exclude=("/c",)))
    assert visits.public == {"/a", "/b"}


@pytest.mark.parametrize(
    ("viewed", "expected"),
    [
        ("/posts/tea/ /posts/pots/ /tags/cups/", "/posts/cups/"),
        ("/tags/tea/", "/posts/cups/"),
        ("/posts/tea", "/posts/cups"),
        ("/blog/tea/ /blog/pots/ /tags/cups/", "/blog/cups/"),
        ("/site/posts/tea.html /site/posts/pots.html", "/site/posts/cups.html"),
        ("/2024/01/tea/ /2025/02/pots/", "/2025/03/cups/"),
        ("/kitchen/2025/03/09/cups.html", "/kitchen/2025/03/09/cups.html"),
    ],
)
def test_viewed_pages_show_where_the_others_are(viewed, expected):
    guesses = {"/posts/tea/": "2024-01-05", "/posts/pots/": "2025-02-07", "/posts/cups/": "2025-03-09"}
    assert locate(guesses, viewed.split())["/posts/cups/"] == expected


@pytest.mark.parametrize("link", ["/?p=7", "/blog/?p=7", "/?ref=short", "/"])
def test_a_short_link_takes_no_other_pages_views(link):
    visits = replace(Visits.from_lists([["/", "/blog/", "/tea"]]), rule=PageRule(drop_parameters=("p",)))
    content = SiteContent([PageRecord("/tea", PageContent("Tea"), short_link=link)])
    assert list(with_content(visits, content)) == [["/", "/blog/", "/tea"]]


def test_a_staging_server_with_short_links_has_the_sites_pages():
    pages, staging = [f"/tea-{number}" for number in range(20)], "https://staging.example.com"
    visits = replace(Visits.from_lists([pages]), rule=PageRule(host="example.com"))
    content = SiteContent(
        PageRecord(staging + page, PageContent(page), short_link=f"{staging}/?p={number}")
        for number, page in enumerate(pages[:6])
    )
    assert with_content(visits, content).public == set(pages[:6])
