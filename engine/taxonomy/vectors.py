"""The words of ads as vectors."""

from collections.abc import Mapping, Sequence

from bayleaf.engine.language.vectors import Vectors
from bayleaf.engine.language.words import Analyser
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad


class AdVectors(Vectors):
    """An ad's heading is its title and the advertiser's keywords."""

    def __init__(
        self,
        ads: Sequence[Ad],
        landing_keywords: Mapping[str, Sequence[str]],
        analyse: Analyser,
        progress: Progress | None = None,
    ) -> None:
        self.ads = ads
        headings = [" . ".join((ad.title, *ad.keywords)) for ad in ads]
        landing = [" ".join(landing_keywords.get(ad.id, ())) for ad in ads]
        super().__init__(headings, [ad.text for ad in ads], landing, analyse, progress)
