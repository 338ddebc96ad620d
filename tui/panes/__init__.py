"""The panes, in the order of their keys.

To add one, name it here and write `NamePane` in `name.py`. Its tab, key, help and palette entries follow.
Each is imported when it is first shown.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayleaf.tui.panes.base import Pane

PANES = ("Data", "Compare", "Network", "Recommend", "Ads", "Review")


def pane_class(name: str) -> type["Pane"]:
    pane: type[Pane] = getattr(import_module(f"{__name__}.{name.lower()}"), f"{name}Pane")
    return pane
