"""From text to terms: the content words of spaced languages, stemmed, and the nouns of Japanese."""

import re
import threading
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from Stemmer import Stemmer

from bayleaf.engine.language.japanese import JAPANESE, japanese_words
from bayleaf.engine.text import xml_text

_LISTS = tomllib.loads(Path(__file__).with_name("stop_words.toml").read_text("utf-8"))
_STEMMED = "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt nl no pl pt ro ru sv tr"
# \w leaves out combining marks, such as the vowels of Indic scripts.
_LETTER = "(?:[^\\W_]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e])"
_WORD = re.compile(f"{_LETTER}+(?:'{_LETTER}+)*")
_INITIAL = r"(?<![\w'-])[a-z]-(?=[a-z]{2})"  # "t-shirt" is one word, with the term of "tshirt"
_TOKEN = re.compile(f"(?:{_INITIAL})?{_WORD.pattern}|^[-–—]+$|[,.:;!?|(](?![0-9])")
_ELISION = re.compile("^(?:[cdjlmnst]|qu|dell|all|un)'(?=..)|'s$")
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|&#?\w+;")
_CODE = re.compile(r"\d*([a-z]{2,})\d|\d+([a-z]+)$")
_LONGEST_WORD = 40
_USERS = 0.4  # a language whose stop words this share of the texts have is surely theirs

Word = tuple[str, str]  # its term, which its inflections share, and its spelling
GAP: Word = ("", "")  # a number, a single letter or a sales word
STOP: Word = ("", ".")  # a stop word or punctuation
FAMILY = "#"  # starts the term that like codes share: the series of "kgn39" and "kgn56", the unit of "8kg"


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("™", " ")).replace("İ", "i").lower().replace("’", "'")


def is_wordlike(spelling: str) -> bool:
    """Whether it is a word, and no code or number."""
    return spelling.replace("-", "").replace("'", "").isalpha()


def listed(words: str) -> list[str]:
    """The entries of a word list, in which a hyphen joins two words unless it follows an initial."""
    return [re.sub(r"(?<=\w\w)-", " ", word) for word in words.split()]


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_LISTS["english"].split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language)) - set(_LISTS["content"].get(language, "").split())


def find_languages(texts: Sequence[str]) -> tuple[str, ...]:
    """The languages whose stop words explain the texts, the main one first."""
    import stopwordsiso

    sample = [fold(text[:1000]) for text in texts]
    japanese = sum(bool(JAPANESE.search(text)) for text in sample)
    words = [{word for word in _WORD.findall(text) if word.isalpha() and word[1:]} for text in sample]
    counts, least = Counter(chain.from_iterable(words)), max(2, len(sample) / 8)
    found = []
    candidates = ["en", *sorted(stopwordsiso.langs() - {"en", "ja", "zh"})]
    for _ in range(3):
        hits = {name: sorted(counts[w] for w in stop_words(name) & counts.keys()) for name in candidates}
        # Leaving out the two commonest keeps a brand such as "LG" from passing for a language.
        best = max(candidates, key=lambda name: sum(hits[name][:-2]))
        if sum(hits[best][:-2]) < least:
            break
        found.append(best)
        least = max(least, sum(hits[best]) / 5)
        counts = Counter({word: count for word, count in counts.items() if word not in stop_words(best)})
    if found and found[0] != "en":
        # Titles have few stop words, so a few long texts, or some abbreviations, could outvote English.
        main, english = (
            sum(not stop_words(name).isdisjoint(each) for each in words) for name in (found[0], "en")
        )
        if main < min(_USERS * len(sample), 2 * english):
            found = ["en", *(name for name in found if name != "en")]
    if japanese > len(sample) / 2:
        return ("ja", *found)
    return (*(found or ["en"]), *(["ja"] if japanese else []))


class Analyser:
    """Turns a chunk of text between spaces into words, with a GAP or a STOP where a phrase ends."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = tuple(languages)
        self._stop_words = stop_words("en").union(*map(stop_words, languages))
        self._sales_words = {
            word for name in ("en", *languages) for word in _LISTS["sales"].get(name, "").split()
        }
        main = next((name for name in languages if name != "ja"), "en")
        self._stemmer = Stemmer(main, 0) if main in _STEMMED.split() else None
        self._lock = threading.Lock()  # a stemmer has state

    def __call__(self, chunk: str) -> list[Word]:
        if chunk.isascii() and chunk.isalnum():
            return self._words(chunk.lower())
        chunk = _ADDRESS.sub(" ", fold(xml_text(chunk)))
        if not JAPANESE.search(chunk):
            return [word for token in _TOKEN.findall(chunk) for word in self._words(token)]
        words = []
        for term, spelling in japanese_words(chunk):
            if not JAPANESE.search(spelling):
                words += [word for token in _WORD.findall(spelling) for word in self._words(token) if word[0]]
            elif spelling not in self._stop_words and spelling not in self._sales_words:
                words.append((term, spelling))
        return [each for word in words for each in (word, GAP)]  # compounds are Japanese's phrases

    def _words(self, token: str) -> list[Word]:
        token = _ELISION.sub("", token) if "'" in token else token
        if token in self._stop_words or not token[:1].isalnum():
            return [STOP]
        if not 1 < len(token) <= _LONGEST_WORD or token.isdigit() or token in self._sales_words:
            return [GAP]
        joined = token.replace("-", "")
        with self._lock:
            word = (self._stemmer.stemWord(joined) if self._stemmer else joined, token)
        code = not token.isalpha() and _CODE.match(token)
        return [(FAMILY + (code[1] or f"0{code[2]}"), token), GAP, word] if code else [word]
