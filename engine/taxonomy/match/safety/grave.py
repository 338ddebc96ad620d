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
_SENTENCE = 8  # words, from which meaning alone may decide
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
    english = is_english(" ".join(words[:_OPENING])) is not False
    for end in sorted({min(_OPENING, len(words)), len(words)}):
        if found := _judge(words[:end], [use for use in uses if use.start < end], english, lifted):
            return found
    return None


def _judge(words: list[str], uses: list[Use], english: bool, lifted: Collection[str]) -> Gravity | None:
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
    total, needed, theme = sum(phrases.values()), points_needed(words), ""
    if not english:
        total += _DOUBT if any(use.sign.points > 1 for use in uses) else 0
    elif certain < needed:
        hidden = {place for use in uses if not use.sign.points for place in range(use.start, use.end)}
        theme, more = _meaning([word for place, word in enumerate(words) if place not in hidden], lifted)
        total += more * needed / PLAIN if phrases or len(words) >= _SENTENCE else 0
    if max(total, certain) < needed:
        return None
    subject = max(subjects, key=subjects.__getitem__, default=theme)
    return Gravity(subject, tuple(sorted(phrases, key=phrases.__getitem__, reverse=True)))


def _meaning(words: list[str], lifted: Collection[str]) -> tuple[str, float]:
    """The subject of the nearest grave theme, and the points that the meaning gives or takes."""
    subjects, themes = _themes()
    cosines = (themes @ static_vectors([" ".join(words)])[0]).tolist()
    light = max(cosines[len(subjects) :])
    graves = (pair for pair in zip(cosines, subjects, strict=False) if pair[1] not in lifted)
    grave, subject = max(graves, default=(0, ""))
    return subject, _POINTS_PER_COSINE * (max(grave - max(_NEAR, light + _CLEAR), 0) - max(light - grave, 0))


@cache
def _signs() -> Phrases:
    return signs_in(read_vocabulary("grave.toml"), GRAVE_SUBJECTS)


@cache
def _themes() -> tuple[list[str], Floats]:
    """The subject of each grave theme, and the vectors of those and then of the light themes."""
    tables = read_vocabulary("grave.toml")
    grave = {theme: subject for subject in GRAVE_SUBJECTS for theme in phrases_in(tables[subject]["themes"])}
    return list(grave.values()), static_vectors([*grave, *phrases_in(tables["light_themes"])])
