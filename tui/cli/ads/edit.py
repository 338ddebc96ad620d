"""bayleaf ads edit"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.text import printable
from bayleaf.tui.cli.ads.options import TaxonomyFile

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy

CategoryName = Annotated[str, typer.Argument(metavar="CATEGORY", help="An id, a label or a path.")]
Destination = Annotated[str, typer.Argument(metavar="TARGET", help="A category, or root.")]

commands = typer.Typer(no_args_is_help=True)


@commands.callback()
def edit(context: typer.Context, file: TaxonomyFile) -> None:
    """Change the tree by hand. Edits can be undone, and outlast `ads build --update`.

    \b
    Example:
      bayleaf ads edit ads.xml rename c7 "Green tea"
      bayleaf ads edit ads.xml undo
    """
    context.obj = file


@commands.command()
def add(
    context: typer.Context,
    label: Annotated[str, typer.Argument(metavar="LABEL")],
    parent: Annotated[
        str, typer.Argument(metavar="PARENT", help="A category; the top level if not given.")
    ] = "root",
) -> None:
    """Make a category.

    \b
    Example:
      bayleaf ads edit ads.xml add Matcha c7
    """
    _apply(context, lambda taxonomy: taxonomy.add(label, parent))


@commands.command()
def rename(
    context: typer.Context, category: CategoryName, label: Annotated[str, typer.Argument(metavar="LABEL")]
) -> None:
    """Give a category a new label.

    \b
    Example:
      bayleaf ads edit ads.xml rename c7 "Green tea"
    """
    _apply(context, lambda taxonomy: taxonomy.rename(category, label))


@commands.command()
def move(
    context: typer.Context,
    items: Annotated[list[str], typer.Argument(metavar="ITEM", help="Ad ids and categories.")],
    target: Destination,
) -> None:
    """Move ads or categories into a category. A new label or path is made.

    \b
    Example:
      bayleaf ads edit ads.xml move ad012 ad031 c7
      bayleaf ads edit ads.xml move ad012 "Tea > Matcha"
    """
    _apply(context, lambda taxonomy: taxonomy.move(items, target))


@commands.command()
def merge(
    context: typer.Context,
    categories: Annotated[list[str], typer.Argument(metavar="CATEGORY", help="Ids, labels or paths.")],
    target: Destination,
) -> None:
    """Pour categories into another, which keeps its id and label.

    \b
    Example:
      bayleaf ads edit ads.xml merge c8 c9 c7
    """
    _apply(context, lambda taxonomy: taxonomy.merge(categories, target))


@commands.command()
def split(
    context: typer.Context,
    category: CategoryName,
    ads: Annotated[
        list[str] | None,
        typer.Argument(metavar="AD", help="Move only these, to a new category beside it."),
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="The label of that new category.")] = None,
) -> None:
    """Divide a category's ads among new subcategories or, if most are in some, move those up a level.

    \b
    Example:
      bayleaf ads edit ads.xml split c7
      bayleaf ads edit ads.xml split c7 ad012 ad031 --label Matcha
    """
    _apply(context, lambda taxonomy: taxonomy.split(category, ads or (), label))


@commands.command()
def undo(context: typer.Context) -> None:
    """Take back the latest edit or update.

    \b
    Example:
      bayleaf ads edit ads.xml undo
    """
    _apply(context, lambda taxonomy: taxonomy.undo())


def _apply(context: typer.Context, change: Callable[["Taxonomy"], str]) -> None:
    from bayleaf.engine.taxonomy.taxonomy import edit_taxonomy

    print(printable(edit_taxonomy(context.obj, change)))
