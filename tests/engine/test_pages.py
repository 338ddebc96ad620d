import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayleaf.engine.pages.addresses import spellings
from bayleaf.engine.pages.rule import PageRule


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("HTTPS://www.Example.com:443", "/"),
        ("https://example.com?p=1#top", "/?p=1"),
        ("/%e3%81%8a%E8%8C%B6", "/お茶"),
        ("/cafe%CC%81%20noir", "/café noir"),
        ("/a%2Fb%3F%0A%ff/100%25/%2541", "/a%2Fb%3F%0A%FF/100%/%2541"),
        ("//teas//green", "/teas/green"),
        ("/a?utm_source=x&gclid=1&fbclid=2&_ga=3&PHPSESSID=4&access_token=5&sort=price", "/a"),
        ("/a;jsessionid=12AB?page=2&id=7&id=7", "/a?id=7&page=2"),
        ("/(S(lit3py55t21z5v55vlm25s55))/order.aspx", "/order.aspx"),
        ("/index.php?title=Green+tea%26co&to=kim%40example.org", "/index.php?title=Green tea%26co"),
        ("/a?x=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln&1742277600123", "/a"),
        ("/doc?key=9f8e7d6c5b4a39281706&code=TEA-12&_id=4", "/doc?_id=4&code=TEA-12"),
        ("/article.php?sid=1234&s=green+tea", "/article.php?sid=1234"),
        ("/index.php?s=/news/7&SID=9f8e7d6c5b4a", "/index.php?s=/news/7"),
        ("shop.example.com/teas?utm_source=x", "/teas"),
        ("www.example.com", "/"),
        ("index.php/teas", "index.php/teas"),
        ("/unsubscribe/kim@example.org", None),
        ("/@kim@social.example", "/@kim@social.example"),
        ("/package/left-pad@1.3.0", "/package/left-pad@1.3.0"),
        ("What%20is?utm_source=x", "What%20is?utm_source=x"),
        ("", None),
    ],
)
def test_names(address, page):
    assert PageRule().normalise(address) == page


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"/?&=#%+; aé2", "%25", "%2F", "%26", "%41", "%FF", "%2B", "id", "\udcff"])))
def test_a_name_is_its_own_name(parts):
    rule = PageRule()
    page = rule.normalise("/" + "".join(parts))
    assert rule.normalise(page) == page
    assert page.isprintable()


def test_a_users_rule_survives_storage():
    rule = PageRule(
        host="example.com",
        include=("/shop/*", "/index.php?id=*"),
        exclude=("*/print",),
        keep_parameters=("sort",),
        drop_parameters=("colo*r",),
        rewrite=((r"^/(en|de)/", "/"),),
    )
    assert PageRule.from_json(json.loads(json.dumps(rule.to_json()))) == rule
    assert rule.normalise("http://www.example.com/de/shop/tea?sort=a&colour=red") == "/shop/tea?sort=a"
    assert rule.normalise("http://eu.example.com/index.php?id=1") == "//eu.example.com/index.php?id=1"
    assert [rule.normalise(page) for page in ("/about", "/shop/tea/print", "/index.phpXid=1")] == [None] * 3


def test_spellings():
    assert spellings("/teas?p=1") == spellings("/teas/index.html?p=1") == spellings("/teas/?p=1")
    assert spellings("/index.php")[0] == "/"
    assert spellings("/index.php/teas/") == spellings("/teas") != spellings("/index.phpteas")
    assert spellings("tea/") == ["tea/"]


@pytest.mark.parametrize(
    ("address", "now", "in_version_1"),
    [
        ("https://example.com/#/blog/green", "/#/blog/green", "/"),
        ("/app/?utm_source=x#!/teas?sort=a&id=7#top", "/app/#!/teas?id=7", "/app/"),
        ("/#/", "/", "/"),
        ("/search?q=gift+card", "/search", "/search?q=gift card"),
        ("/?q=node/7", "/?q=node/7", "/?q=node/7"),
        ("/list.php?brand=&go=+&id=2", "/list.php?id=2", "/list.php?brand=&go= &id=2"),
        ("/teas?add-to-cart=116", "/teas", "/teas?add-to-cart=116"),
        ("/confirm/kim%2540example.org", None, "/confirm/kim%2540example.org"),
        ("/@shop/followers/kim@example.org", None, "/@shop/followers/kim@example.org"),
        ("/reset-password/9f8e7d6c5b4a3928", None, "/reset-password/9f8e7d6c5b4a3928"),
        ("/#/reset/9f8e7d6c5b4a3928", None, "/"),
        ("/reset/how-it-works", "/reset/how-it-works", "/reset/how-it-works"),
    ],
)
def test_a_stored_rule_goes_on_naming_as_it_did(address, now, in_version_1):
    assert PageRule.from_json(PageRule().to_json()).normalise(address) == now
    assert PageRule.from_json({"host": ""}).normalise(address) == in_version_1


def test_a_duplicate_is_named_by_its_canonical_page():
    assert PageRule(aliases=[["/amp/a", "/a"]]).normalise("/amp/a?utm_source=x") == "/a"
