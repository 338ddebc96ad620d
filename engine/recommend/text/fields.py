"""The texts by which a page is read."""

import re

from bayleaf.engine.pages.content import PageContent

FIELD_WEIGHTS = (3.0, 1.5, 1.0)  # of a word in each text that `fields_of` gives
LONGEST_NAME, OPENING = 500, 1500  # the characters that are read of an address or title, and of the text

_HOST = re.compile(r"^//[^/]*")
_FILE = re.compile(r"(?:/(?:index|default|main))?(?:\.[a-z][a-z0-9]{1,4}){1,2}$|/index$", re.IGNORECASE)
_BREAK = re.compile(r"%[0-9A-F]{2}|[!-&(-/:-@\[-`{-~]|(?<=[a-z]{2})(?=[A-Z][a-z])")


def fields_of(page: str, title: str = "", content: PageContent | None = None) -> tuple[str, str, str]:
    """What the page is called, the folders that it is in, and what it says."""
    path, _, query = _HOST.sub("", page[:LONGEST_NAME]).partition("?")
    folders, _, name = _FILE.sub("", path).rstrip("/").rpartition("/")
    values = " ".join(parameter.partition("=")[2] for parameter in query.split("&"))
    text = f"{' '.join(content.headings)[: OPENING // 3]} {content.text[:OPENING]}" if content else ""
    return f"{title[:LONGEST_NAME]} {_BREAK.sub(' ', f'{name} {values}')}", _BREAK.sub(" ", folders), text
