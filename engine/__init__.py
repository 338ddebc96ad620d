"""The mathematics and bayleaf's own files. Knows no terminal and no outside input format."""

from typing import TYPE_CHECKING

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.engine.progress import Progress
    from bayleaf.engine.recommend.comparison import compare
    from bayleaf.engine.recommend.learning import learn
    from bayleaf.engine.recommend.model import Model, Recommendation
    from bayleaf.engine.recommend.rules import Rules
    from bayleaf.engine.recommend.storage import load_model
    from bayleaf.engine.taxonomy.ad import Ad
    from bayleaf.engine.taxonomy.building import build_taxonomy
    from bayleaf.engine.taxonomy.storage import load_taxonomy
    from bayleaf.engine.taxonomy.tree import Taxonomy
    from bayleaf.engine.visits import Visits
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Ad": "taxonomy.ad",
            "Model": "recommend.model",
            "Progress": "progress",
            "Recommendation": "recommend.model",
            "Rules": "recommend.rules",
            "Taxonomy": "taxonomy.tree",
            "Visits": "visits",
            "build_taxonomy": "taxonomy.building",
            "compare": "recommend.comparison",
            "learn": "recommend.learning",
            "load_model": "recommend.storage",
            "load_taxonomy": "taxonomy.storage",
        },
    )

__all__ = [
    "Ad",
    "BayleafError",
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
