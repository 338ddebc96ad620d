import random

import pytest

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.scoring import score_taxonomy
from bayleaf.engine.taxonomy.taxonomy import Taxonomy


def flat(*groups):
    return Taxonomy(
        Category(children=[Category(label="x", ads=[Ad(id, "") for id in ids]) for ids in groups])
    )


def test_f_score_takes_each_true_categorys_best_node():
    truth = {"a": ("x", "1"), "b": ("x", "1"), "c": ("x", "2"), "d": ("y", "3"), "absent": ("y", "3")}
    score = score_taxonomy(flat("ab", "cd"), truth)
    upper, lower = (3 * 6 / 7 + 2 / 3) / 4, (2 + 2 / 3 + 2 / 3) / 4
    assert [level.f_score for level in score.levels] == pytest.approx([upper, lower])
    assert (score.f_score, score.ads) == (pytest.approx((upper + lower) / 2), 4)


def test_nmi_equals_scikit_learns():
    from sklearn.metrics import normalized_mutual_info_score

    chance = random.Random(0)
    found = [chance.randrange(5) for _ in range(200)]
    true = [str(min(group, chance.randrange(6))) for group in found]
    taxonomy = flat(*([str(n) for n in range(200) if found[n] == group] for group in range(5)))
    score = score_taxonomy(taxonomy, {str(n): (name,) for n, name in enumerate(true)})
    assert score.nmi == pytest.approx(normalized_mutual_info_score(true, found))


def test_a_truth_with_other_ids_is_refused():
    with pytest.raises(BayleafError, match="same ids"):
        score_taxonomy(flat("ab"), {"z": ("x",)})
