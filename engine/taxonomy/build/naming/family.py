"""The subcategories of one category while they are being named."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bayleaf.engine.kernels import Floats
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.limits import FEWEST, trim
from bayleaf.engine.taxonomy.build.naming.labels import Usage
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN
from bayleaf.engine.taxonomy.category import Category, label_key
from bayleaf.engine.taxonomy.defaults import LEVELS


@dataclass
class Family:
    parent: Category
    path: Sequence[str]  # the parent's
    tidy: bool  # children may be merged, moved and dissolved
    said: list[str]  # the labels above, whose words a child's label avoids
    usage: Usage  # of the parent's ads,
    shares: Floats  # and the share of them that each subject describes
    department: int
    subject: int  # the aisle that it is or stands in, or else the department
    is_aisle: bool  # the vocabulary names the parent
    has_aisles: bool
    waiting: list[Category] = field(default_factory=list)
    nameless: list[Category] = field(default_factory=list)
    named: list[Category] = field(default_factory=list)
    kinds: list[Category] = field(default_factory=list)  # those of the named that their goods name

    @property
    def in_department(self) -> bool:
        return self.department != UNKNOWN

    @property
    def levels(self) -> int:
        """How many are left below the children."""
        return LEVELS - len(self.path) - 1

    @property
    def taken(self) -> set[str]:
        """The keys of the labels that a new child cannot have."""
        return {label_key(label) for label in (*self.path, *(child.label for child in self.parent.children))}

    def accept(self, child: Category, label: str) -> bool:
        """Give it the label and return true, or merge it into the sibling that has the label already."""
        twin = next((each for each in self.named if label_key(each.label) == label_key(label)), None)
        if twin:
            self.merge(child, twin)
        else:
            child.label = label
            self.named.append(child)
        return not twin

    def merge(self, child: Category, twin: Category) -> None:
        """Its subcategories, or else its ads, become the twin's."""
        self._remove(child)
        if child.children or twin.children:
            twin.children, twin.ads = _parts(twin) + _parts(child), []
        else:
            twin.ads += child.ads

    def nest(self, child: Category, home: Category) -> None:
        """It goes below a sibling, if there is a level left, and is named anew there."""
        self._remove(child)
        child.label, child.words = "", ()
        home.children, home.ads = [*_parts(home), child], []
        trim(home, self.levels)

    def dissolve(self, child: Category) -> None:
        """It loses its name and its subcategories."""
        self._remove(child)
        self.add_nameless(child.all_ads())

    def add_nameless(self, ads: list[Ad]) -> None:
        self.nameless.append(Category(ads=ads))
        self.parent.children.append(self.nameless[-1])

    def add_kinds(self, new: list[Category]) -> None:
        for listed in self.parent.children, self.named, self.kinds:
            listed += new

    def move(self, moves: Sequence[tuple[list[Ad], Category]], sources: list[Category]) -> None:
        """Ads go from the sources to their homes. A source that keeps too few loses its name."""
        moved, sizes = {ad.id for ads, _ in moves for ad in ads}, [source.size for source in sources]
        for source in sources:
            _take(source, moved)
        for ads, home in moves:
            self.merge(Category(ads=ads), home)
        for source, size in zip(sources, sizes, strict=True):
            if not source.size:
                self._remove(source)
            elif source.size < min(size, FEWEST):
                self.dissolve(source)

    def replace_all(self, kept: list[Category], new: list[Category], nameless: list[Ad]) -> None:
        """The parent is divided afresh."""
        self.parent.children, self.parent.ads = kept + new, nameless
        self.named, self.nameless = kept + new, []

    def _remove(self, child: Category) -> None:
        for listed in self.parent.children, self.nameless, self.named, self.kinds:
            if child in listed:
                listed.remove(child)

    def open(self, child: Category) -> None:
        """Its subcategories take its place."""
        self.parent.children.remove(child)
        self.parent.children += child.children
        if child.ads:
            self.add_nameless(child.ads)
        self.waiting += [each for each in child.children if not each.words]


def _take(category: Category, ids: set[str]) -> None:
    category.ads = [ad for ad in category.ads if ad.id not in ids]
    for child in category.children:
        _take(child, ids)
    category.children = [child for child in category.children if child.ads or child.children]


def _parts(category: Category) -> list[Category]:
    return category.children + [Category(ads=category.ads)] * bool(category.ads)
