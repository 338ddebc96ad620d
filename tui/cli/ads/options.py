"""Arguments and options that several commands on ads share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy

TaxonomyFile = Annotated[
    Path, typer.Argument(metavar="XML", readable=False, help="A file from `bayleaf ads build`.")
]
NamedColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column that holds id, title, text, url, keywords, landing_text, status, category, "
        "image, price, starts, ends or product. Repeatable.",
    ),
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1250, if the guess is wrong.")]
AllowPrivate = Annotated[
    bool, typer.Option("--allow-private", help="Let --fetch reach private and loopback addresses.")
]


def named_columns(options: list[str] | None) -> dict[str, list[str]]:
    if not options:  # `bayleaf open` asks before its first frame, and the readers are slow to import
        return {}
    from bayleaf.datasets.ads.columns import parse_columns

    return parse_columns(options)


def open_taxonomy(path: Path) -> "Taxonomy":
    from bayleaf.engine.taxonomy.taxonomy import load_taxonomy

    return load_taxonomy(path)
