"""Each rule holds through every interface, since it lives below them all."""

import ast
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from bayleaf.datasets import demo_ads, demo_visits, read_ads, read_visits
from bayleaf.engine import (
    Ad,
    BayleafError,
    BayleafWarning,
    Rules,
    Visits,
    build_taxonomy,
    learn,
    load_taxonomy,
)
from bayleaf.engine.pages.rule import PageRule
from bayleaf.tui.wording import for_commands

ROOT = Path(__file__).parents[1]
CLICKS = [
    ["https://example.com/teas", "https://example.com/teas/", "https://blog.example.com/about"],
    ["https://www.example.com/teas/", "https://example.com/about"],
]


def as_frame(visits, start=1_740_000_000_000):
    rows = [
        (f"v{who}", page, start + 60_000 * at)
        for who, pages in enumerate(visits)
        for at, page in enumerate(pages)
    ]
    return pd.DataFrame(rows, columns=["visitor", "page", "time"])


def nodes(kind, *packages):
    for package in packages:
        for file in ROOT.glob(f"{package}/**/*.py"):
            yield from (
                node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, kind)
            )


def test_lists_frames_and_files_name_pages_and_read_times_alike(tmp_path):
    as_frame(CLICKS).to_csv(tmp_path / "views.csv", index=False)
    for make in (
        lambda: Visits.from_lists(CLICKS),
        lambda: Visits.from_frame(as_frame(CLICKS)),
        lambda: read_visits(tmp_path / "views.csv"),
    ):
        with pytest.warns(BayleafWarning, match="1 host beside example.com") as caught:
            visits = make()
        assert caught[0].filename == __file__
        assert sorted(visits) == [["/teas/", "/about"], ["/teas/", "/teas/", "//blog.example.com/about"]]
        assert visits.starts is None or visits.starts.tolist() == [1_740_000_000] * 2


@pytest.mark.parametrize(
    "pattern",
    ["/café", "/café/", "/caf%C3%A9", "/café/index.html", "https://www.example.com/café", "/caf%C3%A9*"],
)
def test_a_pattern_finds_its_page_in_any_spelling(pattern):
    pages = ["/café/", "/teas", "//blog.example.com/café/"]
    assert Rules(block=[pattern]).blocked(pages, "example.com").tolist() == [True, False, False]
    assert [PageRule(exclude=[pattern]).normalise(page) for page in pages[:2]] == [None, "/teas"]


def test_one_string_is_one_pattern():
    assert Rules(block="/offers/*").blocked(["/offers/tea", "/offers", "/"]).tolist() == [True, False, False]
    assert Rules(pin="/teas").pin == ("/teas",)
    assert PageRule(exclude="/offers/*").normalise("/teas") == "/teas"


def test_exclude_sees_the_parameters_that_names_drop(tmp_path):
    (tmp_path / "site.toml").write_text('[pages]\nexclude = ["*utm_source=x*"]')
    (tmp_path / "visits.txt").write_text("/a?utm_source=x /b?utm_source=y /c\n")
    assert list(read_visits(tmp_path / "visits.txt", settings=tmp_path / "site.toml")) == [["/b", "/c"]]


def test_reading_ads_raises_its_warnings(tmp_path):
    (tmp_path / "ads.csv").write_text("id,title\n1,Green tea\n1,Coffee beans\n")
    with pytest.warns(BayleafWarning, match="share 1 id"):
        assert len(read_ads(tmp_path / "ads.csv")) == 2


def test_saving_never_drops_the_edits_of_another(tmp_path, bayleaf):
    path = tmp_path / "ads.xml"
    build_taxonomy(demo_ads()[:60]).save(path)
    opened = load_taxonomy(path)
    assert bayleaf("ads", "edit", path, "rename", "c1", "Theirs").status == 0
    opened.rename("c2", "Ours")
    with pytest.raises(BayleafError, match="changed meanwhile"):
        opened.save(path)
    with pytest.raises(BayleafError, match="holds edits"):
        opened.rebuilt().save(path)
    assert load_taxonomy(path).category("c1").label == "Theirs"
    opened.save(path, force=True)
    opened.undo()
    opened.save(path)
    assert not load_taxonomy(path).edited


def test_a_rebuilt_taxonomy_keeps_its_landing_keywords(tmp_path):
    ads = [
        Ad(f"a{n}", f"Offer {n}", landing_text=text)
        for n, text in enumerate(["green tea", "steel knife"] * 4)
    ]
    build_taxonomy(ads).save(tmp_path / "ads.xml")
    rebuilt = load_taxonomy(tmp_path / "ads.xml").rebuilt()
    assert set(rebuilt.keywords("a0")) == {"green", "tea"}
    assert {ad.id for ad in rebuilt.category_of("a0").ads} == {"a0", "a2", "a4", "a6"}


def test_the_command_and_python_give_the_same_ads_for_a_visit(tmp_path, bayleaf):
    model, taxonomy = learn(demo_visits(), "mwst"), build_taxonomy(demo_ads())
    model.save(tmp_path / "site.bayleaf")
    taxonomy.save(tmp_path / "ads.xml")
    visit = ["/teas/green", "/shipping"]
    found = taxonomy.match_visit(model, visit)
    assert "/teas/green" in found.ads[0].ad.url
    asked = bayleaf(
        "ads", "match", tmp_path / "ads.xml", "--model", tmp_path / "site.bayleaf", *visit, "--json"
    )
    assert [ad["id"] for ad in asked.json["ads"]] == [each.ad.id for each in found.ads]


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("Lower `min_visitors=`.", "Lower --min-visitors."),
        ("Say `date_order='dmy'` or `force=True`.", "Say --date-order dmy or --force."),
        ("Add `columns={'title': 'Ad name'}`.", "Add --column 'title=Ad name'."),
        ("Use `update_taxonomy` on `my file`.", "Use --update on `my file`."),
    ],
)
def test_commands_word_options_as_flags(message, worded):
    assert for_commands(message) == worded


def test_the_engine_and_the_readers_name_no_flag():
    texts = (node.value for node in nodes(ast.Constant, "engine", "datasets") if isinstance(node.value, str))
    assert [text for text in texts if re.search(r"(?<![\w<!-])--[a-z]{2}", text)] == []


def test_one_class_name_means_one_thing():
    names = Counter(node.name for node in nodes(ast.ClassDef, "engine", "datasets", "tui"))
    assert [name for name, count in names.items() if count > 1] == []
