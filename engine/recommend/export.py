"""A model as text for other programs: the network, or each page's recommendations for a static site."""

import csv
import io
import json
from collections.abc import Iterator

from bayleaf.engine.errors import UsageError
from bayleaf.engine.network.export import to_bif, to_dot
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model, Recommendation
from bayleaf.engine.recommend.public import PublicModel
from bayleaf.engine.text import spreadsheet_safe


def export_model(
    model: Model, to: str, n: int = LIST_LENGTH, next: bool = False, progress: Progress | None = None
) -> str:
    """No format names a blocked page. The network needs them all, so there they go by their numbers."""
    public = PublicModel.of(model)
    lists = _lists(public, n, next, progress or Progress())
    names = [f"blocked-{at}" if page in public.blocked else page for at, page in enumerate(model.pages)]
    match to:
        case "bif":
            return to_bif(model.network, names)
        case "dot":
            return to_dot(model.network, names, model.titles)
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


def _json(lists: Iterator[tuple[str, list[Recommendation]]]) -> str:
    lines = (
        f"{json.dumps(page)}: {json.dumps([each._asdict() for each in results])}" for page, results in lists
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _csv(lists: Iterator[tuple[str, list[Recommendation]]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without the score, Excel misreads names that are not ASCII
    table = csv.writer(text)
    table.writerow(["page", "rank", "recommendation", "title", "probability", "lift"])
    for page, results in lists:
        for rank, each in enumerate(results, 1):
            names = map(spreadsheet_safe, (each.page, each.title or ""))
            table.writerow([spreadsheet_safe(page), rank, *names, each.probability, each.lift])
    return text.getvalue()
