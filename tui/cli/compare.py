"""bayleaf compare"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.network.defaults import DEFAULT_PARENTS, SEARCH_SECONDS
from bayleaf.engine.recommend.defaults import (
    BOX_PAGES,
    COMPARED_PAGES,
    LEARNERS,
    MIN_VISITORS,
    TEST_USERS,
    ProtocolName,
)
from bayleaf.engine.text import counted
from bayleaf.tui.cli.console import JsonOption, progress_bar, show, show_json, show_table
from bayleaf.tui.cli.options import Epsilon, MaxParents, MinVisitors, Seconds
from bayleaf.tui.cli.reading import Clicks, reads_clicks
from bayleaf.tui.wording import for_commands, result_cells

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Comparison

commands = typer.Typer()


@commands.command()
@reads_clicks
def compare(
    clicks: Clicks,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Test on these visits, not on held-out ones."),
    ] = None,
    learners: Annotated[str, typer.Option(metavar="A,B", help="The learners to compare.")] = ",".join(
        LEARNERS
    ),
    pages: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"Use the N most viewed pages; by default {COMPARED_PAGES}, or {BOX_PAGES:,} for box.",
        ),
    ] = None,
    users: Annotated[
        int, typer.Option(metavar="N", help="Test on up to N visits; the paper has 20.")
    ] = TEST_USERS,
    protocol: Annotated[
        ProtocolName | None,
        typer.Option(case_sensitive=False, help="What to ask; by default paper, or box on a small site."),
    ] = None,
    min_visitors: MinVisitors = MIN_VISITORS,
    epsilon: Epsilon = 0.0,
    max_parents: MaxParents = DEFAULT_PARENTS,
    seconds: Seconds = SEARCH_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Find out which learner suits a site, on visits kept out of training.

    Each model has a third of --seconds to answer. If one runs out, all are scored on fewer visits.

    \b
    Example:
      bayleaf compare /var/log/nginx --learners mwst,blend --protocol next-page
    """
    from bayleaf.engine.recommend.evaluation import comparison

    with progress_bar() as progress:
        visits = clicks.read(progress).visits
        outcome = comparison.compare(
            visits,
            test=clicks.read(progress, [test], like=visits).visits if test else None,
            learners=learners.lower().replace(",", " ").split(),
            protocol=protocol,
            pages=pages or "auto",
            users=users,
            epsilon=epsilon,
            min_visitors=min_visitors,
            max_parents=max_parents,
            seconds=seconds,
            progress=progress,
        )
    if as_json:
        show_json(outcome.to_json())
    else:
        _show_comparison(outcome)


def _show_comparison(outcome: "Comparison") -> None:
    from bayleaf.tui.chart import accuracy_chart

    sizes = counted(outcome.pages, "page"), counted(outcome.training_visits, "training visit")
    show(
        f"{', '.join(sizes)}, {counted(outcome.users, 'test visit')}.",
        f"Accuracy is {outcome.measure} (the {outcome.protocol} protocol).",
        "",
    )
    rows = [[result.model, *result_cells(result)] for result in outcome.results]
    show_table(("Model", ">Accuracy", "95% interval", ">Arcs", ">Learning", ">Query", ">Pages shown"), rows)
    counts = list(outcome.results[0].accuracy)
    if len(counts) > 1:
        cells = [
            [each.model, *(f"{each.accuracy[count]:.3f}" for count in counts)] for each in outcome.results
        ]
        show("")
        # Only the paper's protocol stops at four pages of evidence.
        labels = [f">{count}{'+' if count == 4 and outcome.protocol != 'paper' else ''}" for count in counts]
        show_table(["Evidence pages", *labels], cells)
        show("", accuracy_chart(outcome.results, 72, 18))
    show("")
    notes = (f"{result.model}: {note}" for result in outcome.results for note in result.notes)
    show(*map(for_commands, notes), outcome.verdict)
