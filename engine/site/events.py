"""What box.js reports, as the query of a request for events.txt."""

from typing import NamedTuple, Self
from urllib.parse import parse_qs

from bayleaf.engine.site.defaults import CONTROLS

MAX_LINKS = 100


class BoxEvent(NamedTuple):
    kind: str  # view, of any page while there is a hold-out; shown; or click
    day: str  # by the log's own clock, as 2025-03-18
    visit: str  # a random id
    group: str  # box, or the hold-out's control
    box: str  # a random id, which the clicks on a box share with its being shown
    page: str  # empty where the model lacks it
    slot: str  # links or ads
    items: tuple[tuple[str, str], ...]  # page or ad id, and basis: all that were shown, or the one clicked
    position: int  # of a click, from 1
    path: str = ""  # of a clicked ad that leads to a page of the site

    @classmethod
    def from_query(cls, query: str, day: str) -> Self | None:
        """None for what box.js would not send."""
        fields = parse_qs(query, keep_blank_values=True)
        kind, visit, group, box, page, slot, position, path = (
            fields.get(name, [""])[0]
            for name in ("event", "visit", "group", "box", "page", "slot", "position", "path")
        )
        targets, bases = fields.get("to", []), fields.get("basis", [])
        listed = slot in ("links", "ads") and 0 < len(targets) == len(bases) <= MAX_LINKS
        placed = position.isdecimal() and len(position) <= 3
        whole = {"view": True, "shown": listed, "click": listed and placed}.get(kind)
        if not (whole and visit and box and group in ("box", *CONTROLS)):
            return None
        items = tuple(zip(targets, bases, strict=False))
        return cls(kind, day, visit, group, box, page, slot, items, int(position) if placed else 0, path)
