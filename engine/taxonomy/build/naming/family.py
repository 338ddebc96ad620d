"""The subcategories of one category while they are being named."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bayleaf.engine.kernels import Floats
from bayleaf.engine.taxonomy.build.naming.labels import Usage
from bayleaf.engine.taxonomy.build.naming.others import merge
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
    has_aisles: bool
    waiting: list[Category] = field(default_factory=list)
    nameless: list[Category] = field(default_factory=list)
    named: list[Category] = field(default_factory=list)
    kinds: list[Category] = field(default_factory=list)  # those of the named that their goods name,
    features: list[Category] = field(default_factory=list)  # and those that a brand or a feature does

    @property
    def in_department(self) -> bool:
        return self.department != UNKNOWN

    @property
    def levels(self) -> int:
        """How many are left below the children."""
        return LEVELS - len(self.path) - 1

    @property
    def taken(self) -> set[str]:
        return taken_labels(self.parent, self.path)

    def accept(self, child: Category, label: str) -> bool:
        """Give it the label and return true, or merge it into the sibling that has the label already."""
        twin = next((each for each in self.named if label_key(each.label) == label_key(label)), None)
        if twin:
            self.parent.children.remove(child)
            merge(child, twin)
        else:
            child.label = label
            self.named.append(child)
        return not twin

    def open(self, child: Category) -> None:
        """Its subcategories take its place."""
        self.parent.children.remove(child)
        self.parent.children += child.children
        self.parent.ads += child.ads
        self.waiting += [each for each in child.children if not each.words]


def taken_labels(parent: Category, path: Sequence[str]) -> set[str]:
    """The keys of those that a new child cannot have."""
    return {label_key(label) for label in (*path, *(child.label for child in parent.children))}
