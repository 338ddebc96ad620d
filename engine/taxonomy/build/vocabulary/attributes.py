"""What never makes a category or a label: sizes, units, colours, a shop's internal tags, and markup."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary

_LISTS = tomllib.loads(Path(__file__).with_name("attributes.toml").read_text("utf-8"))
_TAGS = "|".join(_LISTS.pop("tags").split()).replace("-", r"\W?")
_UNITS = _LISTS.pop("units").split()
_MEASURE = re.compile(rf"(?:^| )x?\d[\dx]*(?:{'|'.join(_UNITS)})?(?: |$)")
_MARKUP = re.compile(
    r"<(style|script)\b[^<]*|</?[a-z!][^<>]*>"  # HTML
    r"|\{\{[^{}]*\}\}|\{%[^{}]*%\}"  # templates
    r"|__[a-z]+__"  # wiki switches
    r"|\[/\w+\]|\[\w+_\w+\]|\[\w+ [^\[\]=]*=[^\[\]]*\]",  # shortcodes
    re.IGNORECASE,
)
_INTERNAL_TAG = re.compile(
    rf"[_:=|]|^\W*(?:[a-z0-9]+(?:-[a-z0-9]+){{2,}}|(?:{_TAGS})s?\W*\d*)$", re.IGNORECASE
)


def without_markup(text: str) -> str:
    return _MARKUP.sub(" ", text) if "<" in text or "{" in text or "[" in text else text


def as_shown(ad: Ad) -> Ad:
    """The ad as a visitor reads it: without markup, and without tags such as `feed_group:7`."""
    title, text = without_markup(ad.title), without_markup(ad.text)
    keywords = tuple(keyword for keyword in ad.keywords if not _INTERNAL_TAG.search(keyword))
    if (title, text, keywords) == (ad.title, ad.text, ad.keywords):
        return ad
    return replace(ad, title=title, text=text, keywords=keywords)


@cache
def attribute_words(languages: tuple[str, ...]) -> frozenset[str]:
    """The sizes, units, colours and bookkeeping words of these languages and of English."""
    lists = (table.get(code, "") for table in _LISTS.values() for code in ("en", *languages))
    return frozenset(" ".join(lists).split()).union(_UNITS)


def are_attributes(names: Sequence[str], languages: Sequence[str]) -> Flags:
    """Which words and phrases hold a size, a unit or a colour. "green tea" is known to be more than that."""
    listed, goods = attribute_words(tuple(languages)), vocabulary().forms
    found = (not listed.isdisjoint(name.split()) or _MEASURE.search(name) for name in names)
    return np.array(
        [bool(hit) and not (" " in name and name in goods) for name, hit in zip(names, found, strict=True)],
        bool,
    )
