"""Tells whether a page is about death, violence, crime, abuse, disaster, self-harm or grave illness.

Its phrases earn points. In English, its tone adds to them or, where it is light, takes some away.
"""

from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.match.rules import GRAVE_SUBJECTS
from bayleaf.engine.taxonomy.match.safety.english import foreign_words, is_english
from bayleaf.engine.taxonomy.match.safety.tone import tone_of
from bayleaf.engine.taxonomy.match.safety.vocabulary import (
    FULL_STOP,
    PLAIN,
    Phrases,
    Sign,
    Use,
    phrases_in,
    points_needed,
    read_vocabulary,
    running_words,
    signs_in,
    without,
)

_TITLE, _TEXT = 600, 4000  # characters that are read
_LONG_HEADLINE, _OPENING = 20, 75  # words
_REPEATS = (1, 0.5, 0.25)  # the worth of a phrase's first uses
_HEADLINE = 5  # words, from which the tone alone may decide
_POINTS_OF_TONE, _LIGHTEST_TONE = 26, -1.5
_DOUBT = 1  # points against a page with a strong phrase; half as many if its tone can be read
_WORDLESS = 1.5  # points off a text that is longer than a headline, and still has no grave phrase
_SPORT = Sign("sport")  # a Japanese report on sport gets the benefit of that doubt
_IN_PASSING = 2  # the weight that a long English article needs
_DIRE, _PLAIN_HEADLINE = 2, 1.5  # or that its opening needs, or a headline with a plain phrase


class Gravity(NamedTuple):
    subject: str
    phrases: tuple[str, ...]  # the most telling first


class _Passage:
    """The opening of a page or all of it, and the points that its phrases earn."""

    def __init__(self, words: list[str], uses: list[Use], english: bool, lifted: frozenset[str]) -> None:
        self._words, self._uses, self._lifted = words, uses, lifted
        self._phrases: dict[str, float] = defaultdict(float)
        self._subjects: dict[str, float] = defaultdict(float)
        self.needed = points_needed(words)
        self.certain = 0.0  # one word can be a figure of speech; a plain phrase cannot
        seen: dict[str, int] = defaultdict(int)
        for start, end, phrase, (subject, points) in uses:
            if points and seen[phrase] < len(_REPEATS):
                worth = points * _REPEATS[seen[phrase]]
                seen[phrase] += 1
                self._phrases[phrase] += worth
                self._subjects[subject] += worth
                self.certain += worth if points == PLAIN and end - start > 1 else 0
        self.points = sum(self._phrases.values())
        if any(use.sign.points > 1 for use in uses) and not any(use.sign == _SPORT for use in uses):
            self.points += _DOUBT / 2 if english else _DOUBT
        elif not self._phrases and len(words) > _LONG_HEADLINE:
            self.points -= _WORDLESS
        self._has_tone = english and bool(self._phrases or len(words) >= _HEADLINE)

    @cached_property
    def _sound(self) -> tuple[str, float]:
        harmless = (use for use in self._uses if not use.sign.points)
        return tone_of(without(self._words, harmless), "grave.txt", self._lifted)

    @property
    def tone(self) -> float:
        """The points that it adds or takes away."""
        if not self._has_tone:
            return 0
        return max(_POINTS_OF_TONE * self._sound[1], _LIGHTEST_TONE)

    @property
    def weight(self) -> float:
        """Its points and its tone, where 1 is just enough."""
        return self.points / self.needed + self.tone / PLAIN

    def gravity(self) -> Gravity:
        subject = max(self._subjects, key=self._subjects.__getitem__, default="") or self._sound[0]
        return Gravity(subject, tuple(sorted(self._phrases, key=self._phrases.__getitem__, reverse=True)))


def gravity(page: PageContent, lifted: frozenset[str] = frozenset()) -> Gravity | None:
    """None for a page that is not grave. The `lifted` subjects count as harmless."""
    if lifted.issuperset(GRAVE_SUBJECTS):
        return None
    headings = ". ".join(dict.fromkeys((page.title, *page.headings[: 1 if page.text else None])))[:_TITLE]
    words = running_words(headings, page.text[:_TEXT])
    uses = [use._replace(sign=Sign()) if use.sign.subject in lifted else use for use in _signs().find(words)]
    english = is_english(f"{headings} {page.text[:_TEXT]}") is not False
    if not english:  # "dies" and "war" are everyday German
        uses = [use for use in uses if use.phrase not in foreign_words()]

    def first(count: int) -> _Passage:
        return _Passage(words[:count], [use for use in uses if use.start < count], english, lifted)

    # The obituary of a baker is all about bread, but for its headline.
    end = words.index(FULL_STOP) if words else 0
    plain = english and any(use.sign.points == PLAIN and use.start < end <= _LONG_HEADLINE for use in uses)
    if plain and (headline := first(end)).weight >= _PLAIN_HEADLINE:
        return headline.gravity()
    opening = first(_OPENING)
    whole = first(len(words)) if len(words) > _OPENING else opening
    length = len(words) / _OPENING
    if _opens_gravely(opening, whole, min(length / 2, _IN_PASSING) if english else 0):
        return opening.gravity()
    if whole.points > opening.points and _dwells_on_it(whole, min(length, _IN_PASSING) if english else 1):
        return whole.gravity()
    return None


def _opens_gravely(opening: _Passage, whole: _Passage, times: float) -> bool:
    """News tells the worst first. A few words can mislead, so the rest must agree unless they are dire."""
    if opening.certain >= opening.needed:
        return True
    lacking = opening.needed - opening.points
    if opening.tone < lacking or (opening.tone + whole.tone) / 2 < lacking:
        return False
    return opening.weight >= _DIRE or whole.weight >= times


def _dwells_on_it(page: _Passage, times: float) -> bool:
    """Many articles mention a death or a crime in passing, so it takes several phrases, whatever the tone."""
    return page.certain >= times * page.needed or (
        page.points >= times * page.needed / 3 and page.weight >= times
    )


@cache
def _signs() -> Phrases:
    vocabulary = read_vocabulary("grave.toml")
    return signs_in(vocabulary, GRAVE_SUBJECTS, dict.fromkeys(phrases_in(vocabulary["sport"]), _SPORT))
