from dataclasses import replace
from datetime import date, timedelta

import pytest

from bayleaf.engine import Visits, learn
from bayleaf.engine.errors import BayleafWarning
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.match.rules import AdRule, AdRules
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy

PAGE = "Which coffee beans make the best espresso?"
COFFEE = {"ad002", "ad008", "ad009", "ad010", "ad012", "ad021"}


def ids(match):
    return {each.ad.id for each in match.ads}


def test_blocks(small):
    def shown(**blocks):
        return ids(small.match(PAGE, 9, rules=AdRules(**blocks)))

    assert shown() == COFFEE
    assert shown(block_ads=["ad002", "ad01*", small.ads["ad021"].url]) == {"ad008", "ad009"}
    assert shown(block_words=["DECAF", "cold-brew", "subscr"]) == COFFEE - {"ad002", "ad008"}
    home = small.category_of("ad002")
    assert shown(block_categories=home.id) == shown(block_categories=home.label.upper()) == set()
    with pytest.warns(BayleafWarning, match="category 'cofee'"):
        assert shown(block_categories="cofee") == COFFEE


def test_sections_hold_for_their_pages_alone(small):
    rules = AdRules(block_ads="ad002", sections=[AdRule(pages="/kids/*", block_ads="ad008")])
    for address in ("/kids/a", "https://example.com/kids/a?utm_source=x", "./site/kids/a.html"):
        assert ids(small.match(PAGE, 9, rules=rules, address=address)) == COFFEE - {"ad002", "ad008"}
    for address in ("", "/news/kids/a"):
        assert ids(small.match(PAGE, 9, rules=rules, address=address)) == COFFEE - {"ad002"}


def test_the_owners_sensitive_words(small):
    assert small.match(PAGE, rules=AdRules(sensitive_words="coffee bean")).withheld == "sensitive"
    assert small.match(PAGE, rules=AdRules(sensitive_words="press")).ads


def test_a_nul_character_does_not_hide_a_phrase(small):
    page = PAGE.replace(" ", "\0")
    assert small.match(page, rules=AdRules(sensitive_words="coffee bean")).withheld == "sensitive"
    assert small.match("Green tea maker took\0his own life").withheld == "sensitive"


def test_only_known_defaults_can_be_lifted():
    with pytest.raises(ValueError, match="cannot lift 'guns'"):
        AdRules(allow=["guns"])


def test_dates_are_inclusive(english):
    yesterday, today, tomorrow = (str(date.today() + timedelta(days)) for days in (-1, 0, 1))
    dates = {
        "ad002": {"ends": yesterday},
        "ad008": {"starts": tomorrow},
        "ad009": {"starts": today, "ends": today},
    }
    taxonomy = build_taxonomy([replace(ad, **dates.get(ad.id, {})) for ad in english])
    assert ids(taxonomy.match(PAGE, 9)) == COFFEE - {"ad002", "ad008"}
    assert ids(taxonomy.match(PAGE, 9, rules=AdRules(allow="dates"))) == COFFEE


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("/teas/sencha", False),
        ("https://www.shop.example/teas/sencha/?gclid=1", False),
        ("./pages/teas/sencha/index.html", False),
        ("https://blog.example/teas/sencha", True),
        ("/teas", True),
    ],
)
def test_no_ad_for_the_page_itself(address, shown):
    taxonomy = build_taxonomy([Ad("1", "Sencha tea", url="https://shop.example/teas/sencha?variant=2")])
    assert bool(taxonomy.match("Sencha tea", address=address).ads) == shown
    assert taxonomy.match("Sencha tea", address=address, rules=AdRules(allow="own-page")).ads


def test_a_list_holds_each_offer_once():
    same = ["Washing machine", "washing machines", "Buy Washing Machine 8kg", "Washing Machine, Large"]
    ads = [Ad(f"w{number}", title) for number, title in enumerate(same)]
    ads += [Ad("p1", "Slim washing machine", product="p"), Ad("p2", "Family washing machine", product="p")]
    taxonomy = build_taxonomy([*ads, Ad("q", "Quiet washing machine")])
    assert sorted(id[0] for id in ids(taxonomy.match("A new washing machine", 9))) == ["p", "q", "w"]
    assert len(taxonomy.match("A new washing machine", 9, rules=AdRules(allow="duplicates")).ads) == 7


def test_one_product_in_the_colours_of_several_teams_is_one_offer():
    teams = [f"{team} Rolling Laptop Cabin Bag" for team in ("Harbour Seals", "Valley Hawks", "River Otters")]
    taxonomy = build_taxonomy([Ad(title, title) for title in (*teams, "Leather laptop bag")])
    assert len(taxonomy.match("A laptop bag for the cabin").ads) == 2


def test_the_current_page_decides_for_a_visit(english):
    taxonomy = build_taxonomy([*english, Ad("wine", "Rioja red wine", url="/rioja")])
    pages = {
        "/a": PAGE,
        "/b": "Three killed in a house fire",
        "/c": "Red wine from Rioja",
        "/d": "Contact us",
    }
    model = learn(Visits.from_lists([[page] for page in pages] * 3), "mwst")

    def visit(*viewed, rules=None):
        saved = {page: PageContent(text=text) for page, text in pages.items()}
        return taxonomy.match_visit(model, viewed, 9, saved, rules=rules)

    assert visit("/a", "/b").withheld == "sensitive"
    assert ids(visit("/b", "/a")) == ids(visit("/a", "/d")) == COFFEE
    assert "wine" in ids(visit("/a", "/c")) and "wine" not in ids(visit("/c", "/a"))
    assert not visit("/a", "/d", rules=AdRules(sections=[AdRule("/d", block_ads="*")])).ads
    assert visit().withheld == "unrelated"


def test_expected_pages_bring_no_ads_to_a_page_that_suits_none(small):
    model = learn(Visits.from_lists([["/p1", "/p2"]] * 9 + [["/p3"]] * 9), "mwst")
    saved = {"/p2": PageContent(text=PAGE)}
    assert small.match_visit(model, ["/p1"], saved_pages=saved).ads
    saved["/p1"] = PageContent("Privacy policy", text="We keep personal data as the law requires.")
    assert small.match_visit(model, ["/p1"], saved_pages=saved).withheld == "unrelated"


def test_a_saved_page_may_have_its_headings_in_a_list(small):
    model = learn(Visits.from_lists([["/a"], ["/b"]] * 3), "mwst")
    saved = {"/a": PageContent("Espresso", ["Coffee beans"], PAGE)}
    assert ids(small.match_visit(model, ["/a"], 9, saved)) == COFFEE


def test_a_page_that_was_read_before_follows_new_rules_and_edits(english):
    taxonomy, model = build_taxonomy(english), learn(Visits.from_lists([["/a"], ["/b"]] * 3), "mwst")

    def visit(rules=None):
        return taxonomy.match_visit(model, ["/a"], 9, {"/a": PageContent(text=PAGE)}, rules=rules)

    assert ids(visit()) == COFFEE
    assert ids(visit(AdRules(block_ads="ad002"))) == COFFEE - {"ad002"}
    taxonomy.rename(taxonomy.category_of("ad002"), "Brews")
    assert visit().categories[0].path[-1] == "Brews"


def test_the_command_follows_the_settings_and_a_files_address(bayleaf, small, tmp_path):
    small.save(xml := tmp_path / "ads.xml")
    (settings := tmp_path / "bayleaf.toml").write_text(
        '[ads]\nblock_ads = "ad002"\n[[ads.sections]]\npages = "/kids/*"\nblock_words = ["decaf"]\n'
    )
    (page := tmp_path / "page.html").write_text(
        f'<link rel=canonical href="{small.ads["ad009"].url}"><p>{PAGE}'
    )

    def shown(*arguments):
        found = bayleaf("ads", "match", xml, *arguments, "-n", 9, "--settings", settings, "--json").json
        return {ad["id"] for ad in found["ads"]}

    assert shown(PAGE, "--address", "/kids/a") == COFFEE - {"ad002", "ad008"}
    assert shown(page) == COFFEE - {"ad002", "ad009"}
    assert "about death" in bayleaf("ads", "match", xml, "Barista found dead").out


@pytest.mark.parametrize(
    "titles",
    [
        ("Sharp microwave in silver", "Sharp microwave in black"),
        ("Sharp solo microwave oven, Aurora", "Sharp solo microwave oven, Zenith"),
    ],
)
def test_a_list_holds_one_variant_of_a_product(titles):
    ads = [Ad(str(number), title) for number, title in enumerate([*titles, "Bosch microwave oven"])]
    assert sorted(ids(build_taxonomy(ads).match("Which microwave oven?"))) in (["0", "2"], ["1", "2"])


def test_a_blocked_category_may_be_typed_in_full_width_letters(small):
    label = small.match(PAGE).categories[0].path[-1]
    wide = "".join(chr(ord(letter) + 0xFEE0) if letter.isalpha() else letter for letter in label.upper())
    assert not small.match(PAGE, rules=AdRules(block_categories=[wide])).ads


def test_the_colours_of_the_general_vocabulary_make_no_other_offer():
    taxonomy = build_taxonomy([Ad(colour, f"Teapot, {colour}") for colour in ("teal", "maroon", "ivory")])
    assert len(taxonomy.match("A new teapot").ads) == 1
