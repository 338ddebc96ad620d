"""bayleaf report"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.text import counted
from bayleaf.tui.cli.console import JsonOption, progress_bar, show, show_json, show_table

if TYPE_CHECKING:
    from bayleaf.engine.site.report import BoxReport, ClickRate

commands = typer.Typer()

_BAR_CELLS = 40
_MOST_BARS = 31


@commands.command()
def report(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE", readable=False, help="Access logs: files, folders, or - for standard input."
        ),
    ],
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Start at this date or time, or this long ago (30d).")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help="End with this date, or before this time.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most rows in a table; JSON has all.")
    ] = 10,
    keep_bots: Annotated[bool, typer.Option("--keep-bots", help="Count bots and headless browsers.")] = False,
    log_format: Annotated[
        str | None, typer.Option(metavar="LINE", help="An nginx log_format or Apache LogFormat line.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say how the box did, from the site's own logs.

    \b
    Example:
      bayleaf report /var/log/nginx --since 14d
    """
    from bayleaf.datasets.box_events import read_box_events
    from bayleaf.engine.site.report import report_box

    with progress_bar() as progress:
        outcome = report_box(
            read_box_events(
                files, progress, since=since, until=until, keep_bots=keep_bots, log_format=log_format
            )
        )
    if as_json:
        show_json(outcome.to_json())
    else:
        _show_report(outcome, limit)


def _show_report(outcome: "BoxReport", limit: int) -> None:
    for name, rate in {"The box": outcome.total, "The box of ads": outcome.ads}.items():
        if rate.shown or rate is outcome.total:
            _, _, share, interval = _cells(rate)
            figures = f"seen {counted(rate.shown, 'time')} and got {counted(rate.clicks, 'click')}"
            show(f"{name} was {figures}" + (f": {share} (95% interval {interval})." if rate.shown else "."))
    hint = "To learn whether it adds pages per visit, give `export` or `serve` a --holdout."
    show(*([trial.verdict for trial in outcome.trials] or [hint]))
    headings = (">Seen", ">Clicks", ">Rate", ">95% interval")
    for name, table in outcome.tables.items():
        if not table:
            continue
        show("")
        if name == "day":
            _show_chart(outcome, headings)
            continue
        rows = [(key or "(not in the model)", *_cells(rate)) for key, rate in table.items()]
        show_table((name.capitalize(), *headings), rows[:limit])
        if rows[limit:]:
            show(f"and {len(rows) - limit:,} more")


def _show_chart(outcome: "BoxReport", headings: tuple[str, ...]) -> None:
    """A bar for the rate of each day or, over a long time, of each run of days."""
    span, runs = outcome.periods(_MOST_BARS)
    highest = max(run.rate for run in runs.values()) or 1
    rows = [(day, *_cells(run), "█" * round(run.rate / highest * _BAR_CELLS)) for day, run in runs.items()]
    show_table(("Day" if span == 1 else f"{span} days from", *headings, ""), rows)


def _cells(rate: "ClickRate") -> tuple[str, str, str, str]:
    return f"{rate.shown:,}", f"{rate.clicks:,}", f"{rate.rate:.1%}", "{:.1%}–{:.1%}".format(*rate.interval)
