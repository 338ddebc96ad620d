"""Turns pages' texts into weighted terms. It loads the analyser, so it is imported only to read a page."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.language.sparse import tally, with_values
from bayleaf.engine.language.words import FAMILY, Analyser, find_languages
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.text.fields import FIELD_WEIGHTS, PageFields
from bayleaf.engine.recommend.text.index import TermTable, heaviest

PAGE_TERMS = 96  # kept for each page
UNSHARED = 0.5  # the weight of a term that at most one page has, which is often a code
EVERYDAY = 0.2  # and of one that names no subject, in a name that has one that does
LANGUAGE_SAMPLE = 300  # pages

_analyser = cache(Analyser)


class Uses(NamedTuple):
    """How much each page uses each of its terms."""

    terms: list[str]
    spellings: list[str]  # one for each term
    pages: Ints
    columns: Ints  # into `terms`
    amounts: Floats


def languages_of(fields: PageFields) -> tuple[str, ...]:
    return find_languages([" ".join(texts) for texts in fields[:: len(fields) // LANGUAGE_SAMPLE + 1]])


def count_uses(fields: PageFields, languages: tuple[str, ...], progress: Progress) -> Uses:
    lexicon = Lexicon(list(zip(*fields, strict=True)), _analyser(languages), progress)
    usable, shape = [tokens.usable() for tokens in lexicon.tokens], (len(fields), len(lexicon.terms))
    name, folders, text = (tally(rows, lexicon.term_of[words], shape) for rows, words in usable)
    # A name repeats its title, and a path its folders, so only in the text do repeats count.
    repeats = np.ones(name.nnz), np.ones(folders.nnz), 1 + np.log(text.data)
    name, folders, text = (
        with_values(counts, weight * amount)
        for counts, weight, amount in zip((name, folders, text), FIELD_WEIGHTS, repeats, strict=True)
    )
    terms = list(lexicon.terms)
    everyday = np.fromiter(map(_everyday_terms(languages).__contains__, terms), bool, len(terms))
    everyday[folders.indices] = False  # what names a folder is a subject of the site
    named_better = np.repeat(name @ ~everyday > 0, np.diff(name.indptr))
    name = with_values(name, np.where(everyday[name.indices] & named_better, EVERYDAY, 1) * name.data)
    total = (name + folders + text).tocoo()
    kept = np.array([not term.startswith(FAMILY) for term in terms])[total.col]
    spellings = _plain_spellings(lexicon, np.concatenate([words for _, words in usable]))
    return Uses(terms, spellings, total.row[kept], total.col[kept], total.data[kept])


@cache
def _everyday_terms(languages: tuple[str, ...]) -> set[str]:
    words = re.sub("#.*", "", Path(__file__).with_name("everyday_words.txt").read_text("utf-8")).split()
    analyse = _analyser(languages)  # on Japanese, it would load a dictionary
    return {term for word in words for term, _ in (analyse(word) if word.isascii() else [(word, word)])}


def _plain_spellings(lexicon: Lexicon, words: Ints) -> list[str]:
    """For each term, a short and common spelling: a reader finds "tea" in "teas", but not the reverse."""
    lengths = np.array(list(map(len, lexicon.spellings)))
    rising = np.argsort(np.log1p(np.bincount(words, minlength=len(lengths))) - 2 * lengths, kind="stable")
    plain = dict(zip(lexicon.term_of[rising].tolist(), rising.tolist(), strict=True))
    return [lexicon.spellings[plain[term]] for term in range(len(lexicon.terms))]


def rarity(users: Ints, pages: int) -> Floats:
    """The weight of terms that so many pages have: next to nothing for one that all have."""
    return np.asarray(np.log((pages + 1) / (users + 0.5)) * np.where(users > 1, 1, UNSHARED), np.float32)


def unshared_rarity(pages: int) -> float:
    return float(rarity(np.ones(1, int), pages)[0])


def weighted(uses: Uses, rarities: Floats, numbers: Ints, pages: int, unshared: float) -> TermTable:
    """Each page's weightiest terms, by their `numbers`. Those below 0 only add to the length of its row.

    A row that says less than a name of one `unshared` term stays short, and so is close to no other.
    """
    weights = uses.amounts * rarities[uses.columns]
    lengths = np.sqrt(np.bincount(uses.pages, weights * weights))
    weights = weights / np.maximum(lengths, FIELD_WEIGHTS[0] * unshared)[uses.pages]
    known = numbers[uses.columns] >= 0
    return heaviest(uses.pages[known], numbers[uses.columns[known]], weights[known], pages, PAGE_TERMS)
