"""The page where ads are to be shown, and what it lets through."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.match.eligibility import OwnAddress, Policy
from bayleaf.engine.taxonomy.match.inventory.inventory import Inventory
from bayleaf.engine.taxonomy.match.inventory.offers import Offer
from bayleaf.engine.taxonomy.match.safety.goods import barred_goods
from bayleaf.engine.taxonomy.match.safety.grave import gravity
from bayleaf.engine.taxonomy.match.safety.vocabulary import words_of

_PHRASES = 4  # that an objection names


def objection(page: PageContent, policy: Policy) -> str | None:
    """Why no ads should be drawn from a page."""
    if policy.sensitive:
        uses = policy.sensitive.find(words_of(" ".join((page.title, *page.headings, page.text))))
        if uses:
            return f"The settings allow no ads beside these words: {uses[0].phrase}."
    if found := gravity(page, policy.lifted):
        phrases = f" ({', '.join(found.phrases[:_PHRASES])})" if found.phrases else ""
        return f"No ads are shown beside a page about {found.subject}{phrases}."
    return None


@dataclass
class Placement:
    inventory: Inventory
    page: PageContent
    address: OwnAddress
    policy: Policy

    def admitted(self, rows: list[int]) -> Iterator[int]:
        """The places of those ads that may be shown here together."""
        ads = self.inventory.ads
        return self.distinct((place, ads[row]) for place, row in enumerate(rows) if self._admits(row))

    def distinct(self, ads: Iterable[tuple[int, Ad]]) -> Iterator[int]:
        """The numbers of the ads that repeat no earlier one."""
        offers: list[Offer] = []
        for number, ad in ads:
            offer = self.inventory.offer(ad)
            if "duplicates" in self.policy.lifted or not any(map(offer.repeats, offers)):
                offers.append(offer)
                yield number

    def _admits(self, row: int) -> bool:
        if (goods := int(self.inventory.goods[row])) and goods & self._barred:
            return False
        return "own-page" in self.policy.lifted or not self.address.is_landing_page_of(
            self.inventory.ads[row]
        )

    @cached_property
    def _barred(self) -> int:
        return barred_goods(self.page, self.policy.lifted)
