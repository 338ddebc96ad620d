"""Tells whether a page is about death, violence, crime, abuse, disaster, self-harm or grave illness.

Its phrases earn points. In English, its tone adds to them or, where it is light, takes some away.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.match.rules import GRAVE_SUBJECTS
from bayleaf.engine.taxonomy.match.safety.english import foreign_words, is_english
from bayleaf.engine.taxonomy.match.safety.tone import tone_of
from bayleaf.engine.taxonomy.match.safety.vocabulary import (
    PLAIN,
    Phrases,
    Sign,
    Use,
    points_needed,
    read_vocabulary,
    signs_in,
    without,
    words_of,
)

_TITLE, _TEXT = 600, 4000  # characters that are read
_OPENING = 70  # words, which are also judged alone, since news tells the worst first
_USES = (1, 0.5, 0.25)  # the worth of a phrase's first uses
_HEADLINE = 4  # words, from which the tone alone may decide
_POINTS_OF_TONE, _LIGHTEST = 26, -1.5
_DOUBT = 1  # points against a page with a strong phrase; half as many if its tone can be read


class Gravity(NamedTuple):
    subject: str
    phrases: tuple[str, ...]  # the most telling first


def gravity(page: PageContent, lifted: frozenset[str] = frozenset()) -> Gravity | None:
    """None for a page that is not grave. The `lifted` subjects count as harmless."""
    if lifted.issuperset(GRAVE_SUBJECTS):
        return None
    headings = " . ".join(dict.fromkeys((page.title, *page.headings[: 1 if page.text else None])))
    words = words_of(f"{headings[:_TITLE]} . {page.text[:_TEXT]}")
    uses = [use._replace(sign=Sign()) if use.sign.subject in lifted else use for use in _signs().find(words)]
    english = is_english(f"{headings} {page.text[:_TEXT]}") is not False
    if not english:  # "dies" and "war" are everyday German
        uses = [use for use in uses if use.phrase not in foreign_words()]
    found = _judge(words[:_OPENING], [use for use in uses if use.start < _OPENING], english, lifted)
    if not found and any(use.sign.points and use.start >= _OPENING for use in uses):
        return _judge(words, uses, english, lifted)
    return found


def _judge(words: list[str], uses: list[Use], english: bool, lifted: frozenset[str]) -> Gravity | None:
    seen: Counter[str] = Counter()
    phrases: dict[str, float] = {}
    subjects: dict[str, float] = {}
    certain = 0.0  # one word can be a figure of speech; a plain phrase cannot
    for start, end, phrase, (subject, points) in uses:
        if points and seen[phrase] < len(_USES):
            worth = points * _USES[seen[phrase]]
            seen[phrase] += 1
            phrases[phrase] = phrases.get(phrase, 0) + worth
            subjects[subject] = subjects.get(subject, 0) + worth
            certain += worth if points == PLAIN and end - start > 1 else 0
    total, needed, nearest = sum(phrases.values()), points_needed(words), ""
    if any(use.sign.points > 1 for use in uses):
        total += _DOUBT / 2 if english else _DOUBT
    if english and certain < needed and (phrases or len(words) >= _HEADLINE):
        harmless = (use for use in uses if not use.sign.points)
        nearest, tone = tone_of(without(words, harmless), "grave.txt", lifted)
        total += max(_POINTS_OF_TONE * tone, _LIGHTEST) * needed / PLAIN
    if max(total, certain) < needed:
        return None
    subject = max(subjects, key=subjects.__getitem__, default=nearest)
    return Gravity(subject, tuple(sorted(phrases, key=phrases.__getitem__, reverse=True)))


@cache
def _signs() -> Phrases:
    return signs_in(read_vocabulary("grave.toml"), GRAVE_SUBJECTS)
