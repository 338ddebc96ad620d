"""Finds where a site serves the pages whose addresses were guessed from the names of their files.

If posts/tea.md and posts/pots.md were viewed as /blog/tea/ and /blog/pots/, then posts/cups.md, which nobody
has viewed yet, is /blog/cups/.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_ENDING = re.compile(r"(/index)?(\.(x?html?|php|aspx?|jsp))*/?$", re.IGNORECASE)
_DATE_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d-")
_DATE_MARKS = ("\1", "\2", "\3")  # stand for a page's year, month and day
_MOST_NAMESAKES = 20  # a last part that more pages share, such as /2, says nothing


class _Pattern(NamedTuple):
    prefix: str
    whole: bool  # whether the guess's whole path follows the prefix, or only its last part
    ending: str


def without_ending(path: str) -> str:
    """/teas for /teas/, /teas.html and /teas/index.php."""
    return _ENDING.sub("", path, count=1) if path.endswith("/") or "." in path[-20:] else path


def locate(guesses: Mapping[str, str], known: Iterable[str]) -> dict[str, str]:
    """The page for each guess. `guesses` has their dates, and `known` the pages that the site surely has."""
    by_path = {without_ending(page): page for page in sorted(known) if page[0] == "/" and "?" not in page}
    namesakes = defaultdict(list)
    for path in sorted(by_path.keys() - set(map(without_ending, guesses))):
        namesakes[_slug(path)].append(by_path[path])

    matches: dict[str, dict[_Pattern, str]] = {}
    votes: defaultdict[object, Counter[_Pattern]] = defaultdict(Counter)
    for guess, date in guesses.items():
        path = without_ending(guess)
        pages = [by_path[path]] if path in by_path else namesakes[_slug(path)]
        pages = pages if len(pages) <= _MOST_NAMESAKES else []
        matches[guess] = {_pattern(page, path, date): page for page in pages}
        folder, ending = _groups(guess, date)
        votes[folder].update(list(matches[guess]))
        votes[ending].update(pattern for pattern in matches[guess] if pattern.whole)

    def located(guess: str, date: str) -> str:
        path = without_ending(guess)
        if path in by_path:
            return by_path[path]
        for group in _groups(guess, date):
            for pattern, count in votes[group].most_common(1):
                # One namesake may be chance, as with /about and /team/about.
                if count > 1 or (pattern.whole and not pattern.prefix):
                    dated = (page for each, page in matches[guess].items() if _DATE_MARKS[1] in each.prefix)
                    return (
                        matches[guess].get(pattern)
                        or next(dated, "")
                        or _filled(pattern, path, date)
                        or guess
                    )
        return next((page for each, page in matches[guess].items() if _DATE_MARKS[1] in each.prefix), guess)

    return {guess: located(guess, date) for guess, date in guesses.items()}


def _groups(guess: str, date: str) -> tuple[tuple[str, str], str]:
    """Pages follow the pattern of their folder, or else that of all files which end alike."""
    path = without_ending(guess)
    ending = guess[len(path) :]
    return (_marked(path[: path.rfind("/") + 1], date), ending), ending


def _slug(path: str) -> str:
    return _DATE_PREFIX.sub("", path.rpartition("/")[2]).casefold()


def _pattern(page: str, guess: str, date: str) -> _Pattern:
    path = without_ending(page)
    if path.endswith(guess):
        return _Pattern(_marked(path.removesuffix(guess) + "/", date)[:-1], True, page[len(path) :])
    return _Pattern(_marked(path[: path.rfind("/") + 1], date), False, page[len(path) :])


def _marked(folder: str, date: str) -> str:
    for parts in (3, 2, 1) if date else ():
        folder = folder.replace(
            "/".join(["", *date.split("-")[:parts], ""]), f"/{'/'.join(_DATE_MARKS[:parts])}/"
        )
    return folder


def _filled(pattern: _Pattern, path: str, date: str) -> str:
    """Empty where the pattern needs a date and the page has none."""
    prefix = pattern.prefix
    for mark, part in zip(_DATE_MARKS, date.split("-") if date else (), strict=False):
        prefix = prefix.replace(mark, part)
    if _DATE_MARKS[0] in prefix or not (path or pattern.whole):
        return ""
    return prefix + (path if pattern.whole else path.rpartition("/")[2]) + pattern.ending
