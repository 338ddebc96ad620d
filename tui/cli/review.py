"""bayleaf review"""

from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.text import counted, printable
from bayleaf.tui.cli.console import JsonOption, progress_bar, show_json
from bayleaf.tui.cli.options import Count, ModelFile, SettingsFile, open_model

if TYPE_CHECKING:
    from bayleaf.engine.recommend.box.review import PageReview

commands = typer.Typer()


@commands.command()
def review(
    model_file: ModelFile,
    n: Count = LIST_LENGTH,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the N weakest boxes.")] = None,
    settings: SettingsFile = None,
    as_json: JsonOption = False,
) -> None:
    """List every page's box, the weakest first, with the cause.

    \b
    Example:
      bayleaf review site.bayleaf --limit 20
    """
    from bayleaf.engine.recommend.box.review import review

    with progress_bar() as progress:
        reviews = review(open_model(model_file, settings), n, progress)
    lengths = [len(each.recommendations) for each in reviews]
    full, empty = lengths.count(n), lengths.count(0)
    sizes = {"full": full, "short": len(lengths) - full - empty, "empty": empty}
    if as_json:
        show_json(sizes | {"pages": [each.to_json() for each in reviews[:limit]]})
        return
    tally = ", ".join(f"{count:,} {size}" for size, count in sizes.items())
    print(f"{counted(len(reviews), 'box', 'boxes')}: {tally}.")
    for each in reviews[:limit]:
        _show_box(each)


def _show_box(box: "PageReview") -> None:
    heading = "  ".join(filter(None, (box.page, box.title, f"({counted(box.visits, 'visit')})")))
    typer.secho("\n" + printable(heading), bold=True)
    for rank, each in enumerate(box.recommendations, 1):
        why = each.reason.removeprefix(f"{box.page} ") if each.reason != box.page else ""
        print(printable("  ".join(filter(None, (f"{rank:>3}", each.page, each.title, why)))))
    if box.cause:
        print(f"  ! {box.cause}")
