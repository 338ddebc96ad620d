import random

import pytest

from bayleaf.datasets.clicks.reading import read_visits
from bayleaf.engine.errors import BayleafError


@pytest.mark.parametrize(
    "text",
    [
        "/a /b /a\n\n/c\n/b /c",
        "# visits\r\n/a\t/b\t/a\r\n/c\r\n/b\t/c\r\n",
        "/a,/b,/a\n/c,,\n/b,/c,\n",
        '"/a"; "/b"; "/a"\n"/c"\n"/b"; "/c"\n',
        "@CONVERTED_FROM_TEXT\n@ITEM=1=/a\n@ITEM=2=/b\n@ITEM=3=/c\n@ITEM=-1=|\n"
        "1 -1 2 -1 1 -1 -2\n3 -1 -2\n2 -1 3 -1 -2",
    ],
)
def test_ways_to_write_a_list(text, read):
    visits = read(text).visits
    assert list(visits) == [["/a", "/b", "/a"], ["/c"], ["/b", "/c"]]
    assert visits.ordered


def test_names_stay_as_they_are(read):
    assert list(read("007 7 1e3\nWhy? page A%20B\n7").visits) == [
        ["007", "7", "1e3"],
        ["Why?", "page", "A%20B"],
        ["7"],
    ]
    assert read("/a,b /c\n/d,e /f\n").visits[0] == ["/a,b", "/c"]


def test_sets_are_not_taken_for_clicks_in_order(read):
    chance = random.Random(0)
    visits = [chance.sample(range(40), chance.randrange(1, 7)) for _ in range(300)]
    assert read(" ".join(map(str, visit)) for visit in visits).visits.ordered
    assert not read(" ".join(map(str, sorted(visit))) for visit in visits[:40]).visits.ordered
    assert not read(" ".join(sorted(f"/{page}" for page in visit)) for visit in visits).visits.ordered
    assert not read("3 1 2 -1 -2\n2 1 -1 -2\n").visits.ordered
    assert read("/a /b /c\n/a /c\n" * 200).visits.ordered


def test_msweb(read):
    text = 'I,4,"site","x"\nA,1,1,"Teas, green","/teas"\nA,2,1,"Help","/help"\n'
    text += 'C,"7",7\nV,2,1\nV,1,1\nC,"8",8\nV,1,1\n'
    visits = read(text).visits
    assert (list(visits), visits.ordered) == ([["/help", "/teas"], ["/teas"]], False)
    assert visits.titles == {"/teas": "Teas, green", "/help": "Help"}
    with pytest.raises(BayleafError, match="line 9"):
        read(text + "V,3,1\n")


@pytest.mark.parametrize(
    ("name", "count", "pages", "ordered"),
    [
        ("msweb.data", 32_711, 285, False),
        ("kosarak.spmf", 69_999, 21_144, False),
        ("bms-webview-1.txt", 59_601, 497, False),
        ("nasa-july.txt", 87_749, 4_718, True),
        ("fifa.txt", 20_450, 2_990, True),
        ("wikispeedia.txt", 51_318, 4_169, True),
    ],
)
def test_public_sets_have_their_published_sizes(name, count, pages, ordered, public_data):
    visits = read_visits(public_data / "clicks" / name)
    assert (len(visits), len(visits.pages), visits.ordered) == (count, pages, ordered)


@pytest.mark.parametrize(
    ("heading", "label", "between"),
    [
        ("", "", " > "),
        ("", "", " -> "),
        ("", "", "\u3000"),
        ("", "u{}: ", " "),
        ("", "reader{}@example.org ", " "),
        ("", "s{},", ","),
        ("Visits in March", "", " "),
        ("first,second,third", "", ","),
    ],
)
def test_ids_headings_and_arrows_are_no_pages(heading, label, between, read):
    visits = [["/a", "/b", "/c"], ["/b"], ["/c", "/a"]] * 4
    lines = [label.format(number) + between.join(pages) for number, pages in enumerate(visits)]
    assert list(read([heading, *lines]).visits) == visits


@pytest.mark.parametrize("text", ['["/a", "/b"]\n["/c"]', "[['/a', '/b'], ['/c']]", "[1, 2]\n[3]"])
def test_lists_in_brackets_are_refused(text, read):
    with pytest.raises(BayleafError, match="lists in brackets"):
        read(text)


def test_a_name_among_addresses_is_a_page(read):
    visits = [["home", "/a", "/b"], ["/b"], ["home", "/a"]] * 4
    assert list(read(map(" ".join, visits)).visits) == visits


@pytest.mark.parametrize("heading", [[], ["user page"]])
def test_a_visitor_and_a_page_to_a_line(heading, read):
    lines = [f"u{who} {page}" for page in ("/b", "/a") for who in range(5)]
    assert list(read([*heading, *lines]).visits) == [["/b", "/a"]] * 5


@pytest.mark.parametrize("cell", ["/a /b", "/a > /b", "/a|/b"])
def test_a_table_with_a_visit_in_each_cell(cell, read):
    with pytest.raises(BayleafError, match="several pages each"):
        read(["session,path", f"s1,{cell}", "s2,/a"])
