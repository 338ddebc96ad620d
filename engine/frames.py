"""Results as pandas data frames. pandas is no dependency, so it loads only when a frame is asked for."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from bayleaf.engine.errors import BayleafError

_Record = TypeVar("_Record")


def frame_of(rows: Iterable[Any], columns: Sequence[str] | None = None) -> Any:
    """A row for each mapping or named tuple. With `columns`, a frame of no rows has them too."""
    try:
        import pandas  # type: ignore[import-untyped]
    except ImportError as error:
        raise BayleafError("to_frame() needs pandas: pip install pandas") from error
    records = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    return pandas.DataFrame(records, columns=columns)


class ResultList(list[_Record]):
    """A list of named tuples that can become a data frame."""

    def __init__(self, records: Iterable[_Record] = (), columns: Sequence[str] | None = None) -> None:
        super().__init__(records)
        self._columns = columns

    def to_frame(self) -> Any:
        return frame_of(self, self._columns)
