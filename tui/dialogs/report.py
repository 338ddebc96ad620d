"""How the box did on the site, by the events in its logs."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from bayleaf.engine.text import counted
from bayleaf.tui.dialogs.messages import Message
from bayleaf.tui.widgets.pages import keeping_end
from bayleaf.tui.widgets.text import GOOD, MUTED, Part, bar, line, lines

if TYPE_CHECKING:
    from bayleaf.engine.site.report import BoxReport, ClickRate

_PERIODS, _ROWS, _NAME_CELLS, _BAR_CELLS = 14, 10, 24, 20


class ReportView(Message[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "close", show=False)]

    def __init__(self, report: "BoxReport", titles: Mapping[str, str]) -> None:
        rows: list[Part] = [(f"The box {_sentence(report.total)}", "bold")]
        if report.ads.shown:
            rows.append(f"The box of ads {_sentence(report.ads)}")
        rows += [trial.verdict for trial in report.trials]
        span, periods = report.periods(_PERIODS) if report.tables["day"] else (1, {})
        tables = {"By day" if span == 1 else f"By {span} days from": periods} | {
            f"By {name}": dict(list(table.items())[:_ROWS])
            for name, table in report.tables.items()
            if name != "day"
        }
        for heading, table in tables.items():
            rows += _chart(heading, table, titles) if table else ()
        super().__init__("How the box did", lines(*rows))
        self.box.label(note="↑ ↓ scroll")


def _sentence(rate: "ClickRate") -> str:
    share = "{:.1%} (95% interval {:.1%} to {:.1%})".format(rate.rate, *rate.interval)
    return f"was seen {counted(rate.shown, 'time')} and got {counted(rate.clicks, 'click')}: {share}."


def _chart(heading: str, table: Mapping[str, "ClickRate"], titles: Mapping[str, str]) -> Iterator[Content]:
    highest = max(each.rate for each in table.values()) or 1
    yield line()
    yield line((heading.ljust(_NAME_CELLS), f"bold {GOOD}"), (f"{'Seen':>8}{'Clicks':>7}{'Rate':>7}", MUTED))
    for key, each in table.items():
        name = line(titles[key]) if key in titles else keeping_end(key or "(not in the model)", _NAME_CELLS)
        yield line(
            name.truncate(_NAME_CELLS, ellipsis=True, pad=True),
            f"{each.shown:>8,}{each.clicks:>7,}{each.rate:>7.1%} ",
            bar(each.rate / highest, _BAR_CELLS),
        )
