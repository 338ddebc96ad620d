"""bayleaf recommend"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.text import printable
from bayleaf.tui.cli.console import JsonOption, batch_lines, show_json, show_table, tell
from bayleaf.tui.cli.options import Count, ModelFile, Next, SettingsFile, open_model

if TYPE_CHECKING:
    from bayleaf.engine.recommend.model import Answer

commands = typer.Typer()


@commands.command()
def recommend(
    model_file: ModelFile,
    pages: Annotated[list[str] | None, typer.Argument(metavar="PAGE", help="The pages viewed.")] = None,
    n: Count = LIST_LENGTH,
    next: Next = False,
    box: Annotated[
        bool, typer.Option("--box", help="Give exactly what the box shows on the last of the pages.")
    ] = False,
    batch: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="One visitor's pages per line; - for standard input."
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the --batch file, such as cp1252.")
    ] = None,
    settings: SettingsFile = None,
    as_json: JsonOption = False,
) -> None:
    """Recommend pages for what a visitor has viewed.

    \b
    Example:
      bayleaf recommend site.bayleaf /teas /shipping
    """
    if batch and pages:
        raise UsageError("Give pages or --batch, not both.")
    if box and next:
        raise UsageError("Give --box or --next, not both.")
    from bayleaf.engine.recommend.box.selection import Box

    model = open_model(model_file, settings)
    ask = partial(Box(model).answer, n=n) if box else partial(model.answer, n=n, next=next)
    if model.synthetic and not as_json:
        tell("This model was learned from synthetic visits.")
    for evidence in (line.split() for line in batch_lines(batch, encoding)) if batch else [pages or []]:
        answer = ask(evidence)
        if as_json:
            show_json(answer.to_json())
            continue
        if batch:
            print(printable(f"Viewed: {' '.join(evidence) or 'nothing'}"))
        _show_answer(answer, box)
        if batch:
            print()


def _show_answer(answer: "Answer", box: bool) -> None:
    causes = {each.because for each in answer.recommendations}
    if ignored := [page for page in answer.unknown if page not in causes]:
        tell(f"Not in the model, so ignored: {', '.join(ignored)}")
    if guessed := [page for page in answer.unknown if page in causes]:
        tell(f"Not in the model, so known only by the words of the address: {', '.join(guessed)}")
    for note in answer.notes:
        tell(note)
    if not answer.recommendations:
        tell(
            "The box is empty: `bayleaf review` says why."
            if box
            else "The model has no other page to recommend."
        )
    elif answer.popular:
        print("Nothing that was viewed points to a page, so these are the most popular pages.")
    rows = [
        (
            str(rank),
            each.page,
            each.title or "",
            each.date or "",
            f"{each.probability:.1%}",
            f"{each.lift:,.1f}x",
            each.basis,
            each.reason if each.because and not each.pinned else "",
            each.image or "",
        )
        for rank, each in enumerate(answer.recommendations, 1)
    ]
    show_table((">#", "Page", "Title", "Date", ">Probability", ">Lift", "Basis", "Because", "Image"), rows)
