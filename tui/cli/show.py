"""bayleaf show"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.text import counted, printable
from bayleaf.tui.cli.console import JsonOption, show_json
from bayleaf.tui.cli.options import ModelFile, open_model

if TYPE_CHECKING:
    from bayleaf.engine.recommend.model import Model

DEEPEST_INDENT = 20  # levels; a long chain would otherwise print its length squared

commands = typer.Typer()


@commands.command()
def show(
    model_file: ModelFile,
    page: Annotated[
        str | None, typer.Argument(metavar="PAGE", help="Show only this page and those below it.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=0, metavar="N", help="Show only N levels.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Print a model's network as a tree.

    + marks an arc that attracts and - one that repels. The figure is its mutual information in nats.

    \b
    Example:
      bayleaf show site.bayleaf /teas --depth 2
    """
    model = open_model(model_file)
    network, names = model.network, model.pages
    top = None if page is None else model.number(page)
    if page is not None and top is None:
        raise BayleafError(f"{page} is not a page of {model_file}.")
    walk = list(_walk(model, list(network.roots) if top is None else [top], depth))
    if as_json:
        shown = {page for _, _, page, _ in walk}
        arcs = [(a, b) for a, b in network.arcs.tolist() if b in shown and (a in shown or b == top)]
        shown.update(parent for parent, _ in arcs)
        show_json(
            model.summary()
            | {
                "pages": [names[page] for page in sorted(shown)],
                "arcs": [[names[parent], names[child]] for parent, child in arcs],
                "strengths": [network.arc(*arc).strength for arc in arcs],
                "attracts": [network.arc(*arc).attracts for arc in arcs],
            }
        )
        return
    visits = counted(model.visit_count, "synthetic visit" if model.synthetic else "visit")
    print(
        printable(
            f"{model.learner}: {counted(len(names), 'page')}, {counted(len(network.arcs), 'arc')}, {visits}"
        )
    )
    for note in model.notes:
        print(printable(note))
    if top is not None:
        for parent in network.parents(top):
            print(printable(f"Parent: {_name(model, parent)}  {_strength(model, parent, top)}"))
    for indent, above, below, repeat in walk:
        arc = "" if above is None else f"  {_strength(model, above, below)}"
        print(printable(f"{indent}{_name(model, below)}{arc}{'  (also above)' if repeat else ''}"))


def _walk(
    model: "Model", tops: Sequence[int], depth: int | None
) -> Iterator[tuple[str, int | None, int, bool]]:
    """(indent, parent, page, seen before), depth first. A page with several parents unfolds only once."""
    seen = set()
    stack: list[tuple[int, str, str, int | None, int]] = [
        (0, "", "", None, int(top)) for top in reversed(tops)
    ]
    while stack:
        level, branch, trunk, parent, page = stack.pop()
        yield branch if level <= DEEPEST_INDENT else f"{branch}[level {level}] ", parent, page, page in seen
        if page in seen or level == depth:
            continue
        seen.add(page)
        children = sorted(
            map(int, model.network.children(page)), key=lambda c: -model.network.arc(page, c).strength
        )
        for place, child in enumerate(reversed(children)):
            twig, stem = ("├─ ", "│  ") if place else ("└─ ", "   ")
            stack.append(
                (level + 1, trunk + twig, trunk + stem if level < DEEPEST_INDENT else trunk, page, child)
            )


def _name(model: "Model", page: int) -> str:
    name = model.pages[page]
    return f"{name}  {model.titles[name]}" if name in model.titles else name


def _strength(model: "Model", parent: int, child: int) -> str:
    arc = model.network.arc(parent, child)
    return f"{'+' if arc.attracts else '-'}{arc.strength:.2g}"
