"""The mathematics and bayleaf's own files. Knows no terminal and no outside input format."""

from typing import TYPE_CHECKING

from bayleaf.engine.errors import BayleafError, BayleafWarning
from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.engine.pages.content import PageContent
    from bayleaf.engine.progress import Progress
    from bayleaf.engine.recommend.box.review import review
    from bayleaf.engine.recommend.box.selection import Box
    from bayleaf.engine.recommend.evaluation.comparison import compare
    from bayleaf.engine.recommend.learning import learn
    from bayleaf.engine.recommend.model import Model, Recommendation, load_model
    from bayleaf.engine.recommend.rules import BoxRule, Rules
    from bayleaf.engine.site.folder import export_site
    from bayleaf.engine.site.report import report_box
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
            "Box": "recommend.box.selection",
            "BoxRule": "recommend.rules",
            "Model": "recommend.model",
            "PageContent": "pages.content",
            "Progress": "progress",
            "Recommendation": "recommend.model",
            "Rules": "recommend.rules",
            "Taxonomy": "taxonomy.taxonomy",
            "Visits": "visits",
            "build_taxonomy": "taxonomy.taxonomy",
            "compare": "recommend.evaluation.comparison",
            "export_site": "site.folder",
            "learn": "recommend.learning",
            "load_model": "recommend.model",
            "load_taxonomy": "taxonomy.taxonomy",
            "report_box": "site.report",
            "review": "recommend.box.review",
        },
    )

__all__ = [
    "Ad",
    "AdRule",
    "AdRules",
    "BayleafError",
    "BayleafWarning",
    "Box",
    "BoxRule",
    "Model",
    "PageContent",
    "Progress",
    "Recommendation",
    "Rules",
    "Taxonomy",
    "Visits",
    "build_taxonomy",
    "compare",
    "export_site",
    "learn",
    "load_model",
    "load_taxonomy",
    "report_box",
    "review",
]
