"""Finds the request by which the box reports a click."""

from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.site.events import BoxEvent


def clicked_page(address: str) -> bytes:
    """The path of the page of the site that a click led to; empty for any other request."""
    _, found, rest = address.partition("/events.txt?event=click&")
    event = BoxEvent.from_query(f"event=click&{rest}", "") if found else None
    if not event:
        return b""
    path = split_host(event.items[0][0])[1] if event.slot == "links" else event.path
    return path.encode(errors="surrogateescape")
