"""bayleaf open"""

from typing import Annotated

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.recommend.defaults import MIN_VISITORS, Learner
from bayleaf.tui.cli.ads.options import NamedColumns, named_columns
from bayleaf.tui.cli.options import MinVisitors
from bayleaf.tui.cli.reading import Clicks, reads_clicks
from bayleaf.tui.process.starting import run_app

commands = typer.Typer()


@commands.command("open")
@reads_clicks
def open_files(
    clicks: Clicks,
    learner: Annotated[
        Learner | None,
        typer.Option(case_sensitive=False, help="What to learn from clicks; the blend by default."),
    ] = None,
    min_visitors: MinVisitors = MIN_VISITORS,
    column: NamedColumns = None,
) -> None:
    """Open the app on logs, content, a model, ads or a taxonomy.

    Each file's kind is recognised, and kinds may be mixed. Two models are set side by side.
    --encoding and --column apply to ad exports too.

    \b
    Example:
      bayleaf open /var/log/nginx ads.csv --settings site.toml
    """
    if "-" in map(str, (*clicks.paths, *clicks.options["content"])):
        raise UsageError(
            "The app needs standard input for the keyboard. Name a file, or use `bayleaf train -`."
        )
    reading = {
        name: value for name, value in clicks.options.items() if value and (name, value) != ("by", "visit")
    }
    learning = {"learner": learner, "min_visitors": None if min_visitors == MIN_VISITORS else min_visitors}
    learning = {name: value for name, value in learning.items() if value}
    run_app(
        clicks.paths,
        reading=reading,
        learning=learning,
        settings_file=clicks.settings_file,
        columns=named_columns(column),
    )
