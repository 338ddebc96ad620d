"""Ranks ads for a page: by meaning and words together, or by words alone where no model reads it.

A few hundred candidates each get three numbers:

- the fit: how close the ad is to the page, in its meaning, its category's meaning and its words;
- the merit: the fit, blended with the context, which is how typical the page's words are of that category;
- the score: the merit, lowered if the best ads, which vote for their categories, stand elsewhere.
"""

from math import inf, log
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import TINY, sums
from bayleaf.engine.taxonomy.match.inventory.inventory import Inventory
from bayleaf.engine.taxonomy.match.inventory.meanings import Meanings
from bayleaf.engine.taxonomy.match.inventory.words import PageTerms

# Candidates, beyond the number of ads asked for.
_FOUND_BY_WORDS, _FOUND_BY_CATEGORY, _MOST_OF_ONE_CATEGORY = 60, 90, 150
_VOTERS = 30
_VOTE_POWER = 0.15  # a score is the merit times this power of the category's share of the vote
_WORST = 0.15  # the least score, as a share of the best

_WORDS_IN_FIT, _CATEGORY_IN_FIT = 0.18, 0.35
_CONTEXT_IN_MERIT = 0.5
# The fit that chance gives: it rises with the logarithm of the number of ads, and with a page's cosine to
# the nearest background subject. It falls where the page's words are typical of the leading ads.
_CHANCE, _CHANCE_GROWTH, _CHANCE_OF_BACKGROUND, _CHANCE_OF_CONTEXT = 0.058, 0.014, 0.55, 0.3
_CHANCE_OF_MODEL = 0.09  # in place of the first, since an embedding model's cosines run higher
_WEAK = 0.6  # the least fit of an ad, as a share of the fit that chance gives
# A word that no ad uses, such as a name, is near some ad by its spelling alone: "xdotool" is near "stool".
_LEAST_SCORE = 0.02  # of the best ad, times the logarithm of the number of ads

# By words alone.
_NEIGHBOUR_IN_FIT = 0.2  # the share of the best ad of the same category
_WORD_CHANCE, _WORD_CHANCE_GROWTH = 0.085, 0.017


class AdRanking(NamedTuple):
    rows: Ints  # the best first
    scores: Floats
    fits: Floats
    votes: Floats  # each category's share
    chance: float = 0  # a page is unrelated unless its best ads fit better than this
    weak: float = 0  # an ad that fits less than this is not worth its slot


def rank_by_meaning(
    inventory: Inventory, meanings: Meanings, page: Floats, query: PageTerms, eligible: Flags, n: int
) -> AdRanking:
    words, categories = inventory.index.scores(query), meanings.to_categories(page)
    typical = inventory.index.context(query, len(categories))
    context = (typical + typical[inventory.levels[:, 1]]) / 2  # of a category, and of its second level
    likeliest = top(categories + 2 * context, _FOUND_BY_CATEGORY // 3 + n)
    rows = _candidates(inventory, words, likeliest, eligible, n)
    # A category's meaning evens out the odd wording of its ads. A bin has none.
    own, homes = meanings.to_ads(page, rows), inventory.homes[rows]
    shared = np.where(inventory.binned[rows], own / 2, categories[homes])
    fits = own + _CATEGORY_IN_FIT * (shared - own) + _WORDS_IN_FIT * (words[rows] - own)
    merits = (1 - _CONTEXT_IN_MERIT) * fits + _CONTEXT_IN_MERIT * context[homes]
    voters = top(merits, _VOTERS)
    votes = np.maximum(merits[voters] - merits.max(initial=0) / 2, 0) ** 2
    chance = (
        (_CHANCE if meanings.reader.is_static else _CHANCE_OF_MODEL)
        + _CHANCE_GROWTH * log(len(words))
        + _CHANCE_OF_BACKGROUND * meanings.to_background(page, rows[voters])
        - _CHANCE_OF_CONTEXT * context[homes[voters[:3]]].sum() / 3
    )
    ranking = _voted(inventory, rows, fits, merits, rows[voters], votes)
    related = ranking.scores.max(initial=0) >= _LEAST_SCORE * log(len(words))
    return ranking._replace(chance=chance if related else inf, weak=_WEAK * chance)


def rank_by_words(inventory: Inventory, query: PageTerms, eligible: Flags, n: int) -> AdRanking:
    words = inventory.index.scores(query) * eligible
    voters = top(words, _VOTERS, words.max(initial=0) / 10)
    votes, filed = words[voters] ** 2, voters[~inventory.binned[voters]]
    best = np.zeros(len(inventory.categories))
    np.maximum.at(best, inventory.homes[filed], words[filed])
    rows = _candidates(inventory, words, top(best, _VOTERS), eligible, n)
    fits = (1 - _NEIGHBOUR_IN_FIT) * words[rows] + _NEIGHBOUR_IN_FIT * best[inventory.homes[rows]]
    chance = max(_WORD_CHANCE, _WORD_CHANCE_GROWTH * log(len(words) + 1))
    related = len(voters) and inventory.index.closeness(query, voters, votes) >= chance
    ranking = _voted(inventory, rows, fits, fits, voters, votes)
    return ranking._replace(chance=0 if related else inf)


def _candidates(inventory: Inventory, words: Floats, categories: Ints, eligible: Flags, n: int) -> Ints:
    """The ads with the closest words, and those of the first few `categories`."""
    close = ((words > words.max(initial=0) / 5) & eligible).nonzero()[0]
    found: list[Ints] = [close[top(words[close], _FOUND_BY_WORDS + n)]]
    count = 0
    for category in categories.tolist():
        members = inventory.members(category)
        members = members[eligible[members]]
        if len(members) > _MOST_OF_ONE_CATEGORY + n:
            members = members[top(words[members], _MOST_OF_ONE_CATEGORY + n, -1)]
        found.append(members)
        if (count := count + len(members)) >= _FOUND_BY_CATEGORY + n:
            break
    rows = np.sort(np.concatenate(found))
    return np.asarray(rows[rows != np.append(-1, rows[:-1])])


def _voted(
    inventory: Inventory, rows: Ints, fits: Floats, merits: Floats, voters: Ints, votes: Floats
) -> AdRanking:
    """The candidates in the order of their scores."""
    votes = votes / max(votes.sum(), TINY)
    # A category's support is counted at each level, in a row of its own.
    levels, size = inventory.lineages.shape[1], len(inventory.categories)
    rows_start = size * np.arange(levels)
    support = sums((inventory.lineages[voters] + rows_start).ravel(), votes.repeat(levels), size * levels)
    agreement = support[inventory.lineages.take(rows, axis=0) + rows_start] @ np.full(levels, 1 / levels)
    scores = np.minimum(merits * agreement**_VOTE_POWER, 1)
    order = top(scores, len(rows), scores.max(initial=0) * _WORST)
    return AdRanking(rows[order], scores[order], fits[order], support[-size:])


def top(scores: Floats, count: int, least: float = 0) -> Ints:
    """The places of the highest scores above `least`, the highest first, and equal ones in order."""
    places = (scores > least).nonzero()[0]
    if len(places) > 4 * count:
        found = scores[places]
        places = places[found >= np.partition(found, -count)[-count]]
    return places[(-scores[places]).argsort(kind="stable")[:count]]
