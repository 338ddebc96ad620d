"""The user's own categories and examples: how they are handed over, checked and looked up."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR, CategoryPath, label_key, split_path, tidy_label
from bayleaf.engine.taxonomy.defaults import MAX_GIVEN, MAX_GIVEN_DEPTH, MAX_LABEL

# A path is "Tea > Green tea" or a list of labels. In a mapping, each has its standard id.
Categories: TypeAlias = Iterable[str | Sequence[str]] | Mapping[str, str] | Mapping[CategoryPath, str]
# The category of each example. An ad of the export is named by its id; any other `Ad` only teaches.
FiledAds: TypeAlias = (
    Mapping[str, str | Sequence[str]]
    | Mapping[Ad, str | Sequence[str]]
    | Mapping[str | Ad, str | Sequence[str]]
)


def checked_categories(categories: Categories) -> dict[CategoryPath, str]:
    """Each path once, with its standard id or "". Of two spellings of a level, the first stands."""
    names = categories.splitlines() if isinstance(categories, str) else categories
    ids = dict(categories.items()) if isinstance(categories, Mapping) else None
    spellings: dict[CategoryPath, CategoryPath] = {}
    given: dict[CategoryPath, str] = {}
    for name in names:
        path: CategoryPath = ()
        for label in checked_path(name):
            path = spellings.setdefault((*path, label_key(label)), (*path, label))
        if path and not given.get(path):
            given[path] = tidy_label(str(ids[name])) if ids else ""
        check_count(len(spellings))
    if not given:
        raise BayleafError("The list of categories is empty.")
    return given


def checked_path(name: str | Sequence[str]) -> CategoryPath:
    path = split_path(name)
    if len(path) > MAX_GIVEN_DEPTH or any(len(label) > MAX_LABEL for label in path):
        raise BayleafError(
            f"{PATH_SEPARATOR.join(path)[:60]!r}... is no category: one has at most {MAX_GIVEN_DEPTH} "
            f"levels, of at most {MAX_LABEL} characters each."
        )
    return path


def check_count(categories: int) -> None:
    if categories > MAX_GIVEN:
        raise BayleafError(f"There are more categories than the limit of {MAX_GIVEN:,}.")


class GivenIndex:
    """Finds a given category by its path, by an ending that only its path has, or by its standard id."""

    def __init__(self, given: Mapping[CategoryPath, str]) -> None:
        self._paths: dict[CategoryPath, CategoryPath | None] = {}
        paths = sorted(all_levels(given))
        for path in paths:
            for start in range(1, len(path)):
                ending = folded(path[start:])
                self._paths[ending] = None if ending in self._paths else path
        self._paths |= {folded([id]): path for path, id in given.items() if id}
        self._paths |= {folded(path): path for path in paths}

    def find(self, labels: CategoryPath) -> CategoryPath | None:
        return self._paths.get(folded(labels))


def all_levels(paths: Iterable[CategoryPath]) -> set[CategoryPath]:
    """These paths, and those above them."""
    return {path[: depth + 1] for path in paths for depth in range(len(path))}


def folded(labels: Iterable[str]) -> CategoryPath:
    return tuple(label_key(label) for label in labels)
