"""The account of a reading: what was read, kept and dropped, and why."""

from collections import Counter
from dataclasses import dataclass, field

from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits


@dataclass
class Report:
    formats: dict[str, str] = field(default_factory=dict)  # file: its format
    skipped: dict[str, str] = field(default_factory=dict)  # file: why it was not read
    lines: int = 0
    dropped: Counter[str] = field(default_factory=Counter)  # reason: lines
    examples: dict[str, list[str]] = field(default_factory=dict)  # reason: a few, with nothing personal
    period: tuple[float, float] | None = None  # first and last page view, in seconds since 1970
    warnings: list[str] = field(default_factory=list)  # sentences that every command should show

    @property
    def subject(self) -> str:
        """What was read, for a message."""
        first = next(iter(self.formats), "")
        return (
            f"{first} and {counted(len(self.formats) - 1, 'other file')}" if len(self.formats) > 1 else first
        )


@dataclass(frozen=True)
class Reading:
    visits: Visits
    report: Report
