"""The texts by which a page is read."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase, punctuation

from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.visits import Visits

PageFields = Sequence[tuple[str, ...]]  # for each page, what `fields_of` gives

FIELD_WEIGHTS = (3.0, 1.5, 1.0)  # of a word in each text that `fields_of` gives
LONGEST_NAME, OPENING = 500, 1500  # the characters that are read of an address or title, and of the text
TEASERS = 3  # so many headings that are the titles of other pages make a list of them

_LETTER = re.compile(r"[^\W\d_]")
_HOST = re.compile(r"^//[^/]*")
_FILE = re.compile(r"(?:/(?:index|default|main))?(?:\.[a-z][a-z0-9]{1,4}){1,2}$|/index$", re.IGNORECASE)
# Folders that sites of any subject have. Two pages are no more alike for standing in one of them.
_PLAIN_FOLDER = re.compile(
    r"""/(?: (?:article|archive|blog|blogpost|collection|content|doc|download|entry|file|item|page|post
    |product|public|site|static|tag|topic|wiki)s? | categor(?:y|ies) | misc | news | html | node
    | taxonomy/term)(?=/|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKUP = re.compile(r"https?://\S+|www\.\S+|&#?\w+;")
_MARKS = punctuation.replace("'", "")
_PLAIN = bytes.maketrans(
    f"{ascii_uppercase}{_MARKS}".encode(), f"{ascii_lowercase}{' ' * len(_MARKS)}".encode()
)
_BREAK = re.compile(r"%[0-9A-F]{2}|(?<=[a-z]{2})(?=[A-Z][a-z])")


def fields_of(page: str, title: str = "", content: PageContent | None = None) -> tuple[str, str, str]:
    """What the page is called, the folders that it is in, and what it says."""
    path, _, query = _HOST.sub("", page[:LONGEST_NAME]).partition("?")
    folders, _, name = _PLAIN_FOLDER.sub("", _FILE.sub("", path)).rstrip("/").rpartition("/")
    values = " ".join(parameter.partition("=")[2] for parameter in query.split("&")) if query else ""
    text = _text_of(content, title) if content else ""
    name = f"{_prose(title[:LONGEST_NAME])} {_plain(_BREAK.sub(' ', f'{name} {values}'))}"
    return name, _plain(_BREAK.sub(" ", folders)), _prose(text)


def _text_of(content: PageContent, title: str) -> str:
    """Its headings and its opening. A page of HTML has its title as a heading, where a table does not."""
    headings, text = content.headings, content.text[:OPENING]
    if title in headings:
        headings, text = tuple(each for each in headings if each != title), text.replace(title, " ", 1)
    return f"{' '.join(headings)[: OPENING // 3]} {text}"


def _prose(text: str) -> str:
    if not text:
        return ""
    return _plain(_MARKUP.sub(" ", text) if "://" in text or "www." in text or "&" in text else text)


def _plain(text: str) -> str:
    """Without ASCII capitals and punctuation. Each spelling is analysed apart, and this halves them."""
    return text.encode(errors="replace").translate(_PLAIN).decode()


def page_fields(visits: Visits) -> PageFields:
    """Those of every page. A numbered page with nothing else known of it has none."""
    titles, content = visits.titles, visits.content
    named = {title for title in titles.values() if " " in title or not title.isascii()}  # not just "Usage"
    return [
        ("", "", "")
        if page.isdigit() and page not in titles and page not in content
        else fields_of(page, titles.get(page, ""), _without_teasers(content.get(page), named))
        for page in visits.pages
    ]


def _without_teasers(content: PageContent | None, titles: Container[str]) -> PageContent | None:
    """The text ends where it starts to list other pages, as an index or a row of latest posts does."""
    if not content or len(content.headings) < TEASERS:
        return content
    others = [each for each in content.headings if each in titles and each != content.title]
    others = [each for each in others if each in content.text]
    if len(others) < max(TEASERS, len(content.headings) / 2):
        return content
    own = content.headings[: content.headings.index(others[0])]
    return replace(content, headings=own, text=content.text[: content.text.rindex(others[0])])


def has_words(fields: PageFields) -> bool:
    return any(_LETTER.search(text) for texts in fields for text in texts if text)


def only_numbered(visits: Visits) -> bool:
    """Whether nothing is known of the pages but numbers. It needs no reading."""
    return not (visits.titles or visits.content) and all(map(str.isdigit, visits.pages))
