"""Keeps tokens and typed words out of the stored names of pages.

Where a page is not public, such parts of its name give way to decoys of the same shape: /share/x7Kq92mfLp is
stored as /share/b3Tn58zcRw. Pages are judged by their shapes, so the verdict hardly changes. A name with a
decoy is never published, and the true name comes back whenever a new log has it.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import shake_256
from itertools import cycle, islice
from string import ascii_lowercase, ascii_uppercase, digits, hexdigits

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.addresses import qualified, split_host
from bayleaf.engine.pages.publishing.evidence import SEVERAL, Evidence
from bayleaf.engine.pages.publishing.hints import ADMIN, hint, is_log_in
from bayleaf.engine.pages.publishing.verdict import PRIVATE, SEARCH, Verdict
from bayleaf.engine.pages.secrets import masked

_PART = re.compile(r"[^/?&=#;]+")
_HARMLESS = re.compile(r"\d{1,4}|\w{1,2}")  # a page number or a language
_LEAST_LENGTH = 9  # so that no decoy is a true name, and none looks like a token for its length


class Decoys:
    def __init__(self, parts: set[str], salt: bytes) -> None:
        self.parts, self._salt = parts, salt

    def among(self, names: Sequence[str]) -> Flags:
        """Which names have one."""
        found = (not self.parts.isdisjoint(_PART.findall(name)) for name in names)
        return np.fromiter(found, bool, len(names))

    def unveiled(self, pages: dict[int, str], true_names: Iterable[str]) -> dict[int, str]:
        """With the true part for each decoy that one of these names gives away."""
        if not self.parts:
            return pages
        parts = {part for name in true_names for part in _PART.findall(name)}
        true = {decoy: part for part in parts if (decoy := self._decoy(part)) in self.parts}
        return pages | {
            page: _PART.sub(lambda part: true.get(part[0], part[0]), name)
            for page, name in pages.items()
            if not true.keys().isdisjoint(_PART.findall(name))
        }

    def storable(
        self, pages: dict[int, str], judged: Sequence[int], evidence: Evidence, verdict: Verdict
    ) -> dict[int, str]:
        """`judged` are those of the pages that `evidence` has. Forgets the decoys that no name needs."""
        public = np.append(public_pages(verdict), False).tolist()
        secret = np.append(
            np.any([verdict.withheld[reason] for reason in (*PRIVATE, SEARCH)], 0), False
        ).tolist()
        finals, names = [*verdict.evidence.pages, ""], {}
        places = _final_pages(evidence, verdict.evidence).tolist()
        for page, name, place in zip(judged, evidence.pages, places, strict=True):
            final = finals[place] if public[place] else ""
            names[page] = name if name == final else self._veiled(name, final, secret[place])
        names = pages | names
        self.parts &= {part for name in names.values() for part in _PART.findall(name)}
        return names

    def _veiled(self, name: str, public: str, is_secret: bool) -> str:
        """`public` is the page that the name stands for, if that is public. Its parts need no veil."""
        shown = _PART.findall(public)
        host, address = split_host(name)
        path, mark, query = address.partition("?")

        def veil(found: re.Match[str], doubtful: bool) -> str:
            part = found[0]
            if not doubtful or _HARMLESS.fullmatch(part) or part in self.parts or part in shown:
                return part
            self.parts.add(decoy := self._decoy(part))
            return decoy

        # Of a private page only the first part shows, unless its name tells who is staff or who was refused.
        hides = is_secret and hint(name) != ADMIN and not is_log_in(path)
        path = _PART.sub(
            lambda part: veil(part, (hides and part.start() > 1) or masked(part[0]) != part[0]), path
        )
        # Any value may have been typed.
        query = _PART.sub(
            lambda part: veil(part, query[part.end() : part.end() + 1] != "=" or masked(part[0]) != part[0]),
            query,
        )
        return qualified(host, path + mark + query) if name.startswith("//") else path + mark + query

    def _decoy(self, part: str) -> str:
        length = max(len(part), _LEAST_LENGTH)
        noise = shake_256(self._salt + part.encode(errors="surrogatepass")).digest(length)
        letters = 6 if set(part) <= {*hexdigits, "-"} and not part.isalpha() else 26

        def like(character: str, chance: int) -> str:
            if character.isdecimal():
                return digits[chance % 10]
            if not character.isalnum() and character.isascii():
                return character
            return (ascii_uppercase if character.isupper() else ascii_lowercase)[chance % letters]

        return "".join(map(like, islice(cycle(part), length), noise))


def public_pages(verdict: Verdict) -> Flags:
    return verdict.published & ((verdict.evidence.visitors_per_page >= SEVERAL) | verdict.indexed)


def _final_pages(evidence: Evidence, judged: Evidence) -> Ints:
    """The page that each became in the verdict; -1 for those that nobody asked for."""
    pages = np.full(len(evidence.pages), -1)
    pages[evidence.views.pages], pages[evidence.answers.pages] = judged.views.pages, judged.answers.pages
    return pages
