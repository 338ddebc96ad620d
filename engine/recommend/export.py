"""A model as text for other programs: the network, or each page's recommendations for a static site."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from bayleaf.engine.errors import UsageError
from bayleaf.engine.network.export import to_bif, to_dot
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model, Recommendation
from bayleaf.engine.recommend.public import PublicModel
from bayleaf.engine.text import spreadsheet_safe


def export_model(
    model: Model, to: str, n: int = LIST_LENGTH, next: bool = False, progress: Progress | None = None
) -> Iterable[str]:
    """The text, in pieces. No format names a blocked page: in the network, it goes by its number."""
    public = PublicModel.of(model)
    public.answer([], n, next)  # refuses what it cannot answer, before a piece is written
    lists = _lists(public, n, next, progress or Progress())
    names = [f"blocked-{at}" if page in public.blocked else page for at, page in enumerate(model.pages)]
    match to:
        case "bif":
            return [to_bif(model.network, names)]
        case "dot":
            return [to_dot(model.network, names, model.titles)]
        case "json":
            return _json(lists)
        case "csv":
            return _csv(lists)
    raise UsageError(f"There is no export format {to!r}.")


def _lists(
    model: PublicModel, n: int, next: bool, progress: Progress
) -> Iterator[tuple[str, list[Recommendation]]]:
    for done, page in enumerate(model.public_pages):
        if done % 500 == 0:
            progress.step("Exporting", done, len(model.public_pages))
        yield page, model.recommend([page], n, next)


def _json(lists: Iterator[tuple[str, list[Recommendation]]]) -> Iterator[str]:
    yield "{"
    for place, (page, results) in enumerate(lists):
        line = json.dumps({page: [each.to_json() for each in results]})[1:-1]
        yield f",\n{line}" if place else f"\n{line}"
    yield "\n}\n"


def _csv(lists: Iterator[tuple[str, list[Recommendation]]]) -> Iterator[str]:
    yield "\ufeffpage,rank,recommendation,title,probability,lift\r\n"  # Excel needs the mark to read UTF-8
    for page, results in lists:
        table = csv.writer(text := io.StringIO())
        for rank, each in enumerate(results, 1):
            names = map(spreadsheet_safe, (each.page, each.title or ""))
            table.writerow([spreadsheet_safe(page), rank, *names, each.probability, each.lift])
        yield text.getvalue()
