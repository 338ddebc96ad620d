"""Japanese nouns and compound nouns, found by the Sudachi morphological analyser."""

import re
from functools import cache
from itertools import groupby
from typing import Any

JAPANESE = re.compile("[\u3005\u3041-\u30fa\u3400-\u9fff\U00020000-\U0002ffff]")
_PIECE = re.compile(".{1,4000}")  # Sudachi refuses more than 49,149 bytes at once
_LONGEST_COMPOUND = 12


@cache
def _sudachi() -> tuple[Any, Any, Any]:
    from sudachipy import Dictionary

    dictionary = Dictionary()
    noun = dictionary.pos_matcher(
        lambda pos: (
            pos[0] == "名詞"
            and pos[1] in ("普通名詞", "固有名詞")
            and pos[2] not in ("副詞可能", "助数詞可能")
        )
    )
    suffix = dictionary.pos_matcher(lambda pos: pos[:3] == ("接尾辞", "名詞的", "一般"))
    return dictionary, noun, suffix


def japanese_words(text: str) -> list[tuple[str, str]]:
    """(normal form, spelling) of each noun, of the nouns inside it, and of each run of nouns."""
    dictionary, noun, suffix = _sudachi()
    words = []
    for piece in _PIECE.findall(text):
        morphemes = dictionary.tokenizer().tokenize(piece)  # a tokenizer cannot be shared between threads
        for nominal, group in groupby(morphemes, lambda morpheme: noun(morpheme) or suffix(morpheme)):
            run = list(group) if nominal else []
            for morpheme in filter(noun, run):
                parts = [morpheme, *filter(noun, morpheme.split("A", add_single=False))]
                words += [(part.normalized_form().casefold(), part.surface()) for part in parts]
            spelling = "".join(morpheme.surface() for morpheme in run)
            if len(run) > 1 and noun(run[0]) and len(spelling) <= _LONGEST_COMPOUND:
                words.append(("".join(morpheme.normalized_form() for morpheme in run).casefold(), spelling))
    return words


def release_dictionary() -> None:
    """Free its 75 MB until Japanese is read again."""
    _sudachi.cache_clear()
