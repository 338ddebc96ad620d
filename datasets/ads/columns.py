"""Which column of an export holds which field of an ad. The names themselves are in columns.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from bayleaf.datasets.io.tables import fold
from bayleaf.engine.errors import UsageError

_DATA = tomllib.loads(Path(__file__).with_name("columns.toml").read_text("utf-8"))
_NAMES = {
    fold(name): (field, rank) for field, names in _DATA["fields"].items() for rank, name in enumerate(names)
}
STATUS_WORDS = {status: re.compile(pattern) for status, pattern in _DATA["statuses"].items()}
_NUMBERED = re.compile(r"(.*?)(\d{0,2})")
_IN_PARTS = ("title", "text", "keywords")  # made of all their columns, in the order of their numbers
_MAY_REPEAT = (*_IN_PARTS, "category", "status", "url", "image", "excluded", "tags")
_OWN_PATHS = ("g", "ad", "adgroupad", "creative", "attributes", "productattributes")
FIELDS = (
    *("id", "title", "text", "url", "keywords", "landing_text", "status", "category"),
    *("image", "price", "starts", "ends", "product"),
)


class Columns:
    """Knows the usual names, and those that the user has `named`: a field, and its column or columns."""

    def __init__(self, named: Mapping[str, str | Sequence[str]]) -> None:
        if unknown := named.keys() - set(FIELDS):
            raise UsageError(f"Ads have no field {min(unknown)!r}. The fields are {', '.join(FIELDS)}.")
        self.named = {field: [names] if isinstance(names, str) else names for field, names in named.items()}
        self._taken = {fold(name) for names in self.named.values() for name in names}

    def known(self, column: str) -> bool:
        return fold(column) in self._taken or _look_up(column) is not None

    def missing(self, header: Iterable[str], needs: str) -> list[str]:
        """The named columns that this header lacks. A file of categories need not have the ads' own."""
        present = set(map(fold, header))
        wanted = self.named.values() if needs == "title" else [self.named.get(needs, ())]
        return [name for names in wanted for name in names if fold(name) not in present]

    def assign(self, header: Iterable[str]) -> dict[str, list[str]]:
        """Each field's columns, the preferred first."""
        found: dict[str, list[tuple[tuple[int, int], str]]] = {}
        folded = {}
        for column in header:
            folded[fold(column)] = column
            if fold(column) not in self._taken and (entry := _look_up(column)):
                field, rank, number = entry
                found.setdefault(field, []).append(
                    ((number, rank) if field in _IN_PARTS else (rank, number), column)
                )
        if truths := found.get("category"):  # numbered columns are levels; other names are other schemes
            found["category"] = [entry for entry in truths if entry[0][0] == min(truths)[0][0]]
        fields = {field: [column for _, column in sorted(entries)] for field, entries in found.items()}
        for field, names in self.named.items():
            if present := [folded[fold(name)] for name in names if fold(name) in folded]:
                fields[field] = present
        if (names := fields.pop("name", [])) and "title" not in fields and "group" not in fields:
            fields["title"] = names[:1]
        if (delivery := fields.pop("delivery", [])) and "group" in fields and "status" not in self.named:
            fields["status"] = fields.get("status", []) + delivery
        if "status" in self.named:
            fields.pop("state", None)
        return fields


def parse_columns(pairs: Iterable[str] | None) -> dict[str, list[str]]:
    """Each field's columns, from pairs as people type them: "title=Kop"."""
    columns: dict[str, list[str]] = {}
    for pair in pairs or ():
        field, _, name = pair.partition("=")
        if not name.strip():
            raise UsageError(f"Name a column as FIELD=NAME, such as title=Kop, not {pair!r}.")
        columns.setdefault(field.strip().lower().replace("-", "_"), []).append(name)
    return columns


def _look_up(column: str) -> tuple[str, int, int] | None:
    """A column's field, rank and number. A path, as in Google's API, is tried by ever shorter endings."""
    steps = re.split(r"[.:]", column[:200].lower().removesuffix(" (ad settings)"))  # as Meta reports
    ours = len(steps) > 1 and fold(steps[0]) in _OWN_PATHS
    for start in range(len(steps) if ours else 1):
        name, digits = _NUMBERED.fullmatch(fold("".join(steps[start:]))).groups()  # type: ignore[union-attr]
        if name in _NAMES and (not digits or _NAMES[name][0] in _MAY_REPEAT):
            return *_NAMES[name], int(digits or 1)
    return None
