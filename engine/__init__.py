"""The mathematics and bayleaf's own files. Knows no terminal and no outside input format."""

from typing import TYPE_CHECKING

from bayleaf.engine.errors import BayleafError, BayleafWarning
from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.engine.progress import Progress
    from bayleaf.engine.recommend.evaluation.comparison import compare
    from bayleaf.engine.recommend.learning import learn
    from bayleaf.engine.recommend.model import Model, Recommendation, load_model
    from bayleaf.engine.recommend.rules import Rules
    from bayleaf.engine.taxonomy.ad import Ad
    from bayleaf.engine.taxonomy.match.rules import AdRule, AdRules
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy, build_taxonomy, load_taxonomy
    from bayleaf.engine.visits import Visits
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Ad": "taxonomy.ad",
            "AdRule": "taxonomy.match.rules",
            "AdRules": "taxonomy.match.rules",
            "Model": "recommend.model",
            "Progress": "progress",
            "Recommendation": "recommend.model",
            "Rules": "recommend.rules",
            "Taxonomy": "taxonomy.taxonomy",
            "Visits": "visits",
            "build_taxonomy": "taxonomy.taxonomy",
            "compare": "recommend.evaluation.comparison",
            "learn": "recommend.learning",
            "load_model": "recommend.model",
            "load_taxonomy": "taxonomy.taxonomy",
        },
    )

__all__ = [
    "Ad",
    "AdRule",
    "AdRules",
    "BayleafError",
    "BayleafWarning",
    "Model",
    "Progress",
    "Recommendation",
    "Rules",
    "Taxonomy",
    "Visits",
    "build_taxonomy",
    "compare",
    "learn",
    "load_model",
    "load_taxonomy",
]
