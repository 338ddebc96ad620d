"""The options for reading clicks, declared once for every command that reads them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.progress import Progress
from bayleaf.tui.cli.console import tell
from bayleaf.tui.cli.options import SettingsFile

if TYPE_CHECKING:
    from bayleaf.datasets.clicks.report import Reading
    from bayleaf.datasets.settings import Settings
    from bayleaf.engine.visits import Visits


def _option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


@dataclass(frozen=True)
class Clicks:
    """The click files named on a command line, and how to read them."""

    paths: list[Path]
    settings_file: Path | None
    options: dict[str, Any]

    @cached_property
    def settings(self) -> "Settings":
        from bayleaf.datasets.settings import read_settings

        return read_settings(self.settings_file)

    @property
    def inputs(self) -> list[Path]:
        """Every file that may be read, so that no output replaces one."""
        content = map(Path, self.options["content"])
        named = [path for path in (*self.paths, *content, self.options["titles"], self.settings_file) if path]
        inside = (file for path in named if path.is_dir() for file in path.rglob("*"))
        # Last night's model is no input.
        return named + [file for file in inside if file.suffix != ".bayleaf"]

    def read(
        self, progress: Progress, paths: Sequence[Path] | None = None, like: "Visits | None" = None
    ) -> "Reading":
        """Read the files, or `paths` in the same way, and print any warnings."""
        from bayleaf.datasets.clicks.options import ReadOptions
        from bayleaf.datasets.clicks.reading import read_clicks

        options = ReadOptions(
            rule=self.settings.page_rule, visitor_rule=self.settings.visitor_rule, **self.options
        )
        reading = read_clicks(paths or self.paths, options, progress, like)
        for warning in reading.report.warnings:
            tell(warning)
        return reading


def _clicks(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            show_default=False,
            readable=False,
            help="Access logs, event tables or lists of visits: files, folders, or - for standard input.",
        ),
    ] = None,
    content: Annotated[
        list[str] | None,
        _option(
            "The site's pages: a table, a folder of HTML or Markdown, a feed, a sitemap or a WordPress "
            "export. May be repeated.",
            "SOURCE",
        ),
    ] = None,
    only_content: Annotated[
        bool, typer.Option("--only-content", help="Publish no page that the content does not name.")
    ] = False,
    fetch: Annotated[
        bool,
        typer.Option("--fetch", help="Download content that is a URL, and the pages that a sitemap lists."),
    ] = False,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Let --fetch reach private addresses, such as localhost.")
    ] = False,
    settings: SettingsFile = None,
    titles: Annotated[
        Path | None, _option("A table of page and title, or a folder of saved pages.", "PATH")
    ] = None,
    by: Annotated[
        Literal["visit", "visitor"],
        _option("A row per visit (the default), or one for all that a visitor viewed."),
    ] = "visit",
    since: Annotated[
        str | None, _option("Start at this date or time, or this long ago (30d).", "WHEN")
    ] = None,
    until: Annotated[str | None, _option("End with this date, or before this time.", "WHEN")] = None,
    site: Annotated[str | None, _option("Read only this host's pages.", "HOST")] = None,
    keep_bots: Annotated[
        bool, typer.Option("--keep-bots", help="Count bots and crawlers as visitors.")
    ] = False,
    log_format: Annotated[
        str | None, _option("An nginx log_format or Apache LogFormat line.", "LINE")
    ] = None,
    visitor_column: Annotated[str | None, _option("The column or key of the visitor.", "NAME")] = None,
    page_column: Annotated[str | None, _option("The column or key of the page.", "NAME")] = None,
    time_column: Annotated[str | None, _option("The column or key of the time.", "NAME")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, _option("Whether 01/02/2025 has the day or the month first.")
    ] = None,
    encoding: Annotated[
        str | None, _option("The encoding of tables and lists, such as cp1252.", "NAME")
    ] = None,
    cluster: Annotated[str | None, _option("Read on the workers of this Dask scheduler.", "ADDRESS")] = None,
) -> None:
    """Only the signature is used."""


def reads_clicks(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command FILE... and the reading options, gathered into its first parameter, a `Clicks`."""
    files, *shared = inspect.signature(_clicks).parameters.values()
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (files, *own, *shared)]

    @wraps(command)
    def run(**given: Any) -> None:
        options = {each.name: given.pop(each.name) for each in shared}
        files, options["content"] = given.pop("files") or [], options["content"] or []
        if "history" in given:  # an option of the command's own
            options["history"] = given["history"]
        if not (files or options["content"] or options.get("history")):
            raise UsageError("Name a FILE of clicks, or --content.")
        command(Clicks(files, options.pop("settings"), options), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
