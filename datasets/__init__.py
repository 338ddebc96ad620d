"""Turns outside files into the engine's visits, content and ads."""

from typing import TYPE_CHECKING

from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.datasets.ads.reading import read_ads
    from bayleaf.datasets.box_events import read_box_events
    from bayleaf.datasets.categories import read_categories
    from bayleaf.datasets.clicks.reading import read_visits
    from bayleaf.datasets.content.reading import read_content
    from bayleaf.datasets.demo.ads import demo_ads
    from bayleaf.datasets.demo.visits import demo_visits
    from bayleaf.datasets.examples import read_examples
    from bayleaf.datasets.settings import read_settings
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "demo_ads": "demo.ads",
            "demo_visits": "demo.visits",
            "read_ads": "ads.reading",
            "read_box_events": "box_events",
            "read_categories": "categories",
            "read_content": "content.reading",
            "read_examples": "examples",
            "read_settings": "settings",
            "read_visits": "clicks.reading",
        },
    )

__all__ = [
    "demo_ads",
    "demo_visits",
    "read_ads",
    "read_box_events",
    "read_categories",
    "read_content",
    "read_examples",
    "read_settings",
    "read_visits",
]
