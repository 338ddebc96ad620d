from dataclasses import replace

import pytest
from platformdirs import user_cache_path

from bayleaf.engine.taxonomy.match.inventory import inventory
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy

PAGE = "Which coffee beans make the best espresso?"


@pytest.fixture
def folder(monkeypatch):
    monkeypatch.setattr(inventory, "_MANY", 1)
    return user_cache_path("bayleaf") / "matching"


def test_a_cached_answer_is_the_same_and_a_damaged_cache_is_made_again(english, folder):
    first, second, third = (build_taxonomy(english) for _ in range(3))
    assert first.match(PAGE) == second.match(PAGE)
    assert first.matcher.vectors and not second.matcher.vectors
    for file in folder.iterdir():
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 255
        file.write_bytes(data)
    assert third.match(PAGE) == first.match(PAGE)


def test_changed_ads_are_never_answered_from_the_cache(english, folder):
    for word in ("ukulele", "trombone", "canoe", "saddle", "teapot", "hammock"):
        taxonomy = build_taxonomy([*english, replace(english[0], id="x", title=word, text=word)])
        assert taxonomy.match(word).ads[0].ad.id == "x"
    assert len(list(folder.iterdir())) == 3 * 4  # kinds, and files of each


def test_a_cache_that_cannot_be_written_is_done_without(small, folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("in the way")
    assert small.match(PAGE).ads


def test_a_new_category_without_ads_changes_no_answer(english, folder):
    taxonomy = build_taxonomy(english)
    before = taxonomy.match(PAGE)
    taxonomy.add("Seasonal")
    assert taxonomy.match(PAGE) == before
