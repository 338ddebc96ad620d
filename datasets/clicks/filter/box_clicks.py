"""Finds the request by which the box reports a click."""

from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.site.events import BoxEvent


def clicked_page(address: str) -> str:
    """The path of the page whose link was clicked; empty for any other request."""
    _, found, rest = address.partition("/event.gif?event=click&")
    event = BoxEvent.from_query(f"event=click&{rest}", "") if found else None
    return split_host(event.items[0][0])[1] if event and event.slot == "links" else ""
