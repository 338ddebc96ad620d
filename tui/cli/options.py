"""Arguments and options that several commands on models share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bayleaf.engine.recommend.model import Model

ModelFile = Annotated[
    Path, typer.Argument(metavar="MODEL", readable=False, help="A file from `bayleaf train`.")
]
SettingsFile = Annotated[
    Path | None,
    typer.Option(
        "--settings", metavar="FILE", readable=False, help="A TOML file that blocks and pins pages."
    ),
]
Count = Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many pages to recommend.")]
Next = Annotated[
    bool, typer.Option("--next", help="Take the pages as clicks in order, and predict the next one.")
]
Epsilon = Annotated[
    float,
    typer.Option(
        min=0, max=1, metavar="E", help="Span only pages and pairs seen in more than this share of visits."
    ),
]
MinVisitors = Annotated[
    int, typer.Option(min=1, metavar="N", help="Leave out pages that fewer visitors saw.")
]
MaxParents = Annotated[int, typer.Option(min=1, metavar="N", help="The most parents that a page may have.")]
Seconds = Annotated[float, typer.Option(min=0, metavar="S", help="The time budget of an aic or mdl search.")]


def open_model(path: Path, settings: Path | None = None) -> "Model":
    from bayleaf.engine.recommend.model import load_model

    if settings is None:
        return load_model(path)
    from bayleaf.datasets.settings import read_settings

    return load_model(path).with_rules(read_settings(settings).rules)


def spare_other_files(output: Path, kind: str, suffix: str) -> None:
    from bayleaf.datasets.outputs import check_replaceable

    check_replaceable(output, "taxonomy")
