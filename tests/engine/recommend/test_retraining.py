from dataclasses import replace

import pytest

from bayleaf.engine import BayleafError, Visits, learn, load_model
from bayleaf.engine.recommend.retraining import replace_model


def test_gone_pages_are_told_and_count_as_lost(tmp_path):
    model = learn(Visits.from_lists([[f"/a{n % 20}", f"/b{n % 20}"] for n in range(60)]), "mwst")
    model.save(path := tmp_path / "site.bayleaf")
    changes = replace_model(replace(model, gone=frozenset(["/a1"])), path)
    assert (changes.new_pages, changes.lost_pages) == ([], ["/a1"])
    with pytest.raises(BayleafError, match="39 pages and the new model only 1"):
        replace_model(replace(model, gone=frozenset(model.pages[1:])), path)
    assert load_model(path).gone == {"/a1"}
