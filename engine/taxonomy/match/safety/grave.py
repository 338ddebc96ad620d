"""Tells whether a page is about death, violence, crime, abuse, disaster, self-harm or grave illness.

Its phrases earn points. In English, its meaning adds to them or, where it is light, takes some away.
"""

from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.match.rules import GRAVE_SUBJECTS
from bayleaf.engine.taxonomy.match.safety.english import is_english
from bayleaf.engine.taxonomy.match.safety.vocabulary import (
    PLAIN,
    Phrases,
    Use,
    phrases_in,
    points_needed,
    read_vocabulary,
    signs_in,
    words_of,
)

_TITLE, _TEXT = 300, 4000  # characters that are read
_OPENING = 70  # words, which are also judged alone, since news tells the worst first
_USES = (1, 0.5, 0.25)  # the worth of a phrase's first uses
_NEAR, _CLEAR = 0.27, 0.08  # a grave theme counts from this cosine, and this far ahead of the light ones
_POINTS_PER_COSINE = 12
_DOUBT = 1  # points against a page with a strong phrase, if its meaning cannot be read


class Gravity(NamedTuple):
    subject: str
    phrases: tuple[str, ...]  # the most telling first


def gravity(page: PageContent, lifted: Collection[str] = ()) -> Gravity | None:
    """None for a page that is not grave. The `lifted` subjects count as harmless."""
    words = words_of(f"{page.title[:_TITLE] or ' '.join(page.headings[:1])[:_TITLE]} . {page.text[:_TEXT]}")
    words = words or words_of(" ".join(page.headings)[:_TEXT])
    uses = [
        use._replace(sign=use.sign._replace(points=0)) if use.sign.subject in lifted else use
        for use in _signs().find(words)
    ]
    for end in sorted({min(_OPENING, len(words)), len(words)}):
        if found := _judge(words[:end], [use for use in uses if use.start < end], lifted):
            return found
    return None


def _judge(words: list[str], uses: list[Use], lifted: Collection[str]) -> Gravity | None:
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
    if not phrases:
        return None
    total, needed = sum(phrases.values()), points_needed(words)
    if is_english(" ".join(words[:_OPENING])) is False:
        total += _DOUBT if any(use.sign.points > 1 for use in uses) else 0
    elif certain < needed:
        hidden = {place for use in uses if not use.sign.points for place in range(use.start, use.end)}
        rest = " ".join(word for place, word in enumerate(words) if place not in hidden)
        total += _points_of_meaning(rest, lifted) * needed / PLAIN
    if max(total, certain) < needed:
        return None
    subject = max(subjects, key=subjects.__getitem__)
    return Gravity(subject, tuple(sorted(phrases, key=phrases.__getitem__, reverse=True)))


def _points_of_meaning(text: str, lifted: Collection[str]) -> float:
    subjects, themes = _themes()
    cosines = (themes @ static_vectors([text])[0]).tolist()
    light = max(cosines[len(subjects) :])
    grave = max(cosine for cosine, subject in zip(cosines, subjects, strict=False) if subject not in lifted)
    return float(_POINTS_PER_COSINE * (max(grave - max(_NEAR, light + _CLEAR), 0) - max(light - grave, 0)))


@cache
def _signs() -> Phrases:
    return signs_in(read_vocabulary("grave.toml"), GRAVE_SUBJECTS)


@cache
def _themes() -> tuple[list[str], Floats]:
    """The subject of each grave theme, and the vectors of those and then of the light themes."""
    tables = read_vocabulary("grave.toml")
    grave = {theme: subject for subject in GRAVE_SUBJECTS for theme in phrases_in(tables[subject]["themes"])}
    return list(grave.values()), static_vectors([*grave, *phrases_in(tables["light_themes"])])
