import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy import storage
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.storage import SCHEMA
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy, load_taxonomy

VERSION_1 = Path(__file__).with_name("edited-version-1.xml")  # never regenerate: every release must open it

awkward = st.text(st.sampled_from("<>&'\" \t\r\n\x00\x1b\ud800\uffffa温]") | st.characters(), max_size=12)


def test_any_text_comes_back_as_it_is_in_memory(tmp_path, outline):
    @given(
        st.lists(st.tuples(awkward, awkward, awkward, st.tuples(awkward), awkward), min_size=1, max_size=5)
    )
    def check(rows):
        built = build_taxonomy(Ad(f"{n}{row[0]}<", *row) for n, row in enumerate(rows))
        built.save(tmp_path / "ads.xml")
        loaded = load_taxonomy(tmp_path / "ads.xml")
        assert (outline(loaded), loaded.landing_keywords) == (outline(built), built.landing_keywords)

    check()


def test_the_file_follows_the_schema_and_has_each_ad_once(demo, tmp_path):
    demo.merge("c2", "c1")
    demo.save(tmp_path / "ads.xml")
    document = etree.parse(tmp_path / "ads.xml")
    etree.XMLSchema(file=SCHEMA).assertValid(document)
    assert sorted(document.xpath("//ad/@id")) == sorted(demo.ads)


def test_version_1_opens_whole():
    taxonomy = load_taxonomy(VERSION_1)
    assert (len(taxonomy.ads), len(taxonomy.history), taxonomy.synthetic) == (318, 5, True)
    assert taxonomy.path(taxonomy.category_of("ad001")) == ("Tea & teaware", "Gifts <new>")
    assert "ad001" in taxonomy.placed and taxonomy.ads["ad002"].status == "paused"
    assert "ukulele" in taxonomy.keywords("ad003")
    assert taxonomy.match("green tea").categories[0].path[0] == "Tea & teaware"
    for _ in range(5):
        taxonomy.undo()
    assert taxonomy.category("tea").size == 58 and not taxonomy.edited


def tree(inside, attributes='version="1"'):
    return f"<taxonomy {attributes}>{inside}</taxonomy>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a bayleaf taxonomy"),
        ("id,title\n", "not a bayleaf taxonomy"),
        ("<rss/>", "starts with <rss>"),
        (tree("<category")[:30], "is damaged"),
        (tree("<shelf/>", 'version="3"'), "format version 3.* Upgrade"),
        (tree('<category id="c1"/>'), "damaged at line 1.*label"),
        (tree('<category id="c1" label="x"/>' * 2), "two categories have the id 'c1'"),
        (tree('<ad id="a"><title/></ad>' * 2), "two ads have the id 'a'"),
        (tree('<category id="c" label="x">' * 65 + "</category>" * 65), "more than 64 deep"),
        (tree("<category>" * 9999), "is damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "ads.xml").write_text(content)
    with pytest.raises(BayleafError, match=cause):
        load_taxonomy(tmp_path / "ads.xml")


def test_entities_are_not_resolved(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    doctype = f'<!DOCTYPE taxonomy [<!ENTITY note SYSTEM "{(tmp_path / "note.txt").as_uri()}">]>'
    (tmp_path / "ads.xml").write_text(doctype + tree('<ad id="a"><title>&note;</title></ad>'))
    with pytest.raises(BayleafError, match="DOCTYPE"):
        load_taxonomy(tmp_path / "ads.xml")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_FILE_BYTES", "larger than"), ("MAX_ADS", "more than 100 ads")]
)
def test_limits(monkeypatch, limit, cause):
    monkeypatch.setattr(storage, limit, 100)
    with pytest.raises(BayleafError, match=cause):
        load_taxonomy(VERSION_1)


def test_a_record_that_would_lose_ads_is_not_undone(tmp_path, outline):
    edit = '<edit description="x"><category-was ref="c1" in="c1" label="x"/></edit>'
    (tmp_path / "ads.xml").write_text(
        tree(f'<category id="c1" label="x"><ad id="a"><title/></ad></category>{edit}')
    )
    taxonomy = load_taxonomy(tmp_path / "ads.xml")
    before = outline(taxonomy)
    with pytest.raises(BayleafError, match="would lose ads"):
        taxonomy.undo()
    assert outline(taxonomy) == before


def test_damage_gives_a_message_or_a_whole_tree(small, tmp_path):
    small.merge("c2", "c1")
    small.split("c1")
    small.save(path := tmp_path / "ads.xml")
    whole, chance = path.read_bytes(), random.Random(0)
    values = list(re.finditer(rb'"[^"]*"', whole))
    for _ in range(300):
        at, value, other = chance.randrange(len(whole)), *chance.sample(values, 2)
        flipped = whole[:at] + chance.randbytes(1) + whole[at + 1 :]
        swapped = whole[: value.start()] + other[0] + whole[value.end() :]
        path.write_bytes(chance.choice([whole[:at], flipped, swapped]))
        with suppress(BayleafError):
            taxonomy = load_taxonomy(path)
            while taxonomy.history:
                taxonomy.undo()
                assert taxonomy.root.size == 24
