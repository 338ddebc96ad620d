"""Help and the command palette, both read from the bindings, so that neither can fall out of step."""

from collections.abc import Iterator

from textual.binding import Binding
from textual.dom import DOMNode

MOVING = [
    ("↑ ↓ j k", "Move in a list; also PgUp, PgDn, Home and End"),
    ("← → h l", "Close and open a branch of a tree"),
    ("tab", "Go to the next panel"),
    ("mouse", "Click tabs, rows and keys; double-click for Enter; Shift-drag to select"),
]


def explained(node: DOMNode | type[DOMNode]) -> Iterator[Binding]:
    """A node's bindings that have a tooltip, which is their sentence in the help and the palette."""
    for binding in getattr(node, "BINDINGS", ()):
        if isinstance(binding, Binding) and binding.tooltip:
            yield binding


def first_key(binding: Binding) -> Binding:
    return next(iter(Binding.make_bindings([binding])))
