"""Which ads may be shown on a page today, under the owner's rules."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from bayleaf.engine.errors import warn
from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.pages.patterns import any_of, any_page
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR, label_key
from bayleaf.engine.taxonomy.match.inventory.inventory import Inventory
from bayleaf.engine.taxonomy.match.rules import AdRule, AdRules
from bayleaf.engine.taxonomy.match.safety.vocabulary import Phrases, listed_words, words_of

_ENDING = re.compile(r"(/index)?(\.(x?html?|php|aspx?|jsp|md))?/?(?=\?|$)", re.IGNORECASE)
_NAMING = PageRule()
_URLS = 20_000  # of ads, that are remembered


class OwnAddress:
    """A page's URL or path. One that starts with neither a host nor `/` is the path of a saved page.

    The site's root may be any folder in that, so each of its ends counts.
    """

    def __init__(self, address: str) -> None:
        self._host, rest = split_host(address)
        steps = rest.split("/")
        ends = [rest] if rest[:1] in "/" else ["/" + "/".join(steps[at:]) for at in range(len(steps))]
        self._names = [_NAMING.name_on_host(end) or "" for end in ends]
        self._bare = {_bare(name) for name in self._names if name}
        # Advertisers have home pages too, and a saved index.html may be any folder's.
        self._bare -= set() if self._host else {"/"}

    def is_among(self, patterns: tuple[str, ...]) -> bool:
        return any(any_page(patterns).match(name) for name in (*self._names, *self._bare))

    def is_landing_page_of(self, ad: Ad) -> bool:
        if not (self._bare and ad.url):
            return False
        host, name = _host_and_name(ad.url)
        same_site = host == self._host or not (host and self._host)
        return same_site and (name in self._bare or name.partition("?")[0] in self._bare - {"/"})


@lru_cache(_URLS)
def _host_and_name(url: str) -> tuple[str, str]:
    host, rest = split_host(url)
    return host, _bare(_NAMING.name_on_host(rest) or "")


def _bare(name: str) -> str:
    return _ENDING.sub("", name, count=1) or "/"


@dataclass(frozen=True, eq=False)  # hashed by identity, as part of the key of a page's reading
class Policy:
    """What the rules that hold for a page add up to."""

    eligible: Flags
    lifted: frozenset[str]
    sensitive: Phrases | None  # the owner's own words


class Eligibility:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._active = np.array([ad.active for ad in inventory.ads], bool)
        self._dated = [(row, ad) for row, ad in enumerate(inventory.ads) if ad.starts or ad.ends]
        self._policy = lru_cache(64)(self._add_up)
        self._blocked = lru_cache(256)(self._blocked_by)

    def policy(self, rules: AdRules, address: OwnAddress) -> Policy:
        holding = (rule for rule in (rules, *rules.sections) if address.is_among(tuple(rule.pages)))
        return self._policy(tuple(holding), date.today().isoformat())

    def _add_up(self, rules: Iterable[AdRule], today: str) -> Policy:
        eligible, lifted, words = self._active.copy(), frozenset[str](), list[str]()
        for rule in rules:
            eligible &= ~self._blocked(rule)
            lifted |= rule.lifted
            words += rule.sensitive_words
        if "dates" not in lifted:
            out = [row for row, ad in self._dated if not ad.starts[:10] <= today <= (ad.ends or today)]
            eligible[out] = False
        return Policy(eligible, lifted, listed_words(words) if words else None)

    def _blocked_by(self, rule: AdRule) -> Flags:
        ads, landing = self._inventory.ads, self._inventory.landing
        blocked = np.zeros(len(ads), bool)
        for name in rule.block_categories:
            blocked |= self._in_category(name)
        if rule.block_ads:
            pattern = any_of(tuple(rule.block_ads))
            blocked |= np.array([bool(pattern.match(ad.id) or pattern.match(ad.url)) for ad in ads], bool)
        if rule.block_words:
            phrases = listed_words(rule.block_words)
            texts = (" ".join((ad.title, ad.text, *ad.keywords, *landing.get(ad.id, ()))) for ad in ads)
            blocked |= np.array([bool(phrases.find(words_of(text))) for text in texts], bool)
        return blocked

    def _in_category(self, name: str) -> Flags:
        """Every category of that name is meant, with all below it."""
        inventory = self._inventory
        ending = PATH_SEPARATOR.join(["", *(label_key(label.strip()) for label in name.split(">"))])
        named = {
            below
            for category, path in zip(inventory.categories, inventory.paths, strict=True)
            if category.id == name or label_key(PATH_SEPARATOR.join(["", *path])).endswith(ending)
            for below in category.walk()
        }
        if not named:
            warn([f"The settings block the category {name!r}, but the taxonomy has none of that name."])
        return np.array([category in named for category in inventory.categories])[inventory.homes]
