"""`bayleaf inspect`: what is read, kept and dropped, and why."""

import re
from itertools import islice
from typing import TYPE_CHECKING, Any

import typer

from bayleaf.engine.text import counted, printable
from bayleaf.tui.cli.console import JsonOption, progress_bar, show, show_json, show_table
from bayleaf.tui.cli.reading import Clicks, reads_clicks
from bayleaf.tui.wording import for_commands

if TYPE_CHECKING:
    from bayleaf.datasets.clicks.report import Reading

commands = typer.Typer()
_LISTED = 10
_IN_EVERY_AGENT = re.compile(r"^Mozilla/5\.0 | AppleWebKit/\S+ \(KHTML, like Gecko\)")


@commands.command()
@reads_clicks
def inspect(clicks: Clicks, json: JsonOption = False) -> None:
    """Show what is read, kept and dropped, and why.

    \b
    Examples:
      bayleaf inspect /var/log/nginx --since 30d
      bayleaf inspect events.csv --visitor-column customer --json
    """
    with progress_bar() as progress:
        reading = clicks.read(progress)
    facts = reading.facts(clicks.settings.rules)
    if json:
        show_json(facts | {"warnings": list(map(for_commands, facts["warnings"]))})
    else:
        _show(facts, reading)


def _show(facts: dict[str, Any], reading: "Reading") -> None:
    from bayleaf.datasets.clicks.report import files_by
    from bayleaf.engine.text import some_of

    for format, files in files_by(facts["formats"]).items():
        show(printable(f"{some_of(files, 3)}: {format}"))
    if facts["period"]:
        show("From {} to {} UTC".format(*(time[:16].replace("T", " ") for time in facts["period"])))
    show(
        f"{counted(facts['lines'], 'line')}: {counted(facts['page_views'], 'view')} of "
        f"{counted(len(facts['pages']), 'page')}, in {counted(facts['visits'], 'visit')} by "
        f"{counted(facts['visitors'], 'visitor')}{'' if facts['ordered'] else ', without click order'}"
    )
    if facts["dropped"]:
        show("")
        rows = [
            [
                reason,
                f"{count:,}",
                f"{count / facts['lines']:.0%}",
                _fitted(facts["examples"].get(reason, [])),
            ]
            for reason, count in facts["dropped"].items()
        ]
        show_table(["Dropped", ">Lines", ">Share", "Examples"], rows)
    if facts["withheld"]:
        pages = counted(sum(facts["withheld"].values()), "address", "addresses")
        show(f"Not published: {pages}. To publish one anyway, name it under public in the settings.")
    show("")
    top = islice(facts["pages"].items(), _LISTED)
    rows = [[page, f"{count:,}", reading.visits.titles.get(page, "")] for page, count in top]
    show_table(["Top pages", ">Visitors", "Title"], rows)
    if facts["agents"]:
        show("")
        top = islice(facts["agents"].items(), 5)
        rows = [[_IN_EVERY_AGENT.sub("", agent), f"{count:,}"] for agent, count in top]
        show_table(["Top agents that were kept", ">Visitors"], rows)
    show("")
    rows = [
        [pages, f"{count:,}", f"{count / facts['visits']:.0%}"]
        for pages, count in facts["visit_lengths"].items()
        if count
    ]
    show_table(["Pages in a visit", ">Visits", ">Share"], rows)
    for key, heading in {
        "blocked": "Never recommended, by the rules (see --settings)",
        "gone": "Never recommended, since the site no longer serves them",
        "dropped_parameters": "Parameters left out of page names",
    }.items():
        if facts[key]:
            show("", printable(f"{heading}: {some_of(facts[key], 2 * _LISTED)}"))


def _fitted(examples: list[str], width: int = 44) -> str:
    """As many as fit, or the start of the first."""
    while len(examples) > 1 and len(", ".join(examples)) > width:
        examples = examples[:-1]
    text = ", ".join(examples)
    return text if len(text) <= width else f"{text[: width - 3]}..."
