"""Replacing last night's model: says what changed, and refuses a model that has lost most of its data."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bayleaf.engine.errors import BayleafError, ConflictError
from bayleaf.engine.files import StrPath, locked
from bayleaf.engine.recommend.model import Model, load_model
from bayleaf.engine.text import counted, some_of

LEAST_SHARE = 0.5  # of the earlier model's visits, and of its pages
_FEW = 10  # a loss of so many may be chance


class ModelChanges(NamedTuple):
    visits_before: int
    pages_before: int
    new_pages: list[str]  # the most viewed first, as are the next
    lost_pages: list[str]  # also those that it still has, but that are gone from the site

    def __str__(self) -> str:
        sizes = f"{counted(self.pages_before, 'page')} from {counted(self.visits_before, 'visit')}"
        lists = {"New": self.new_pages, "No longer recommended": self.lost_pages}
        told = [f"{heading}: {some_of(pages, 3)}." for heading, pages in lists.items() if pages]
        return " ".join([f"The last model had {sizes}.", *(told or ["The pages are the same."])])


def replace_model(
    model: Model, path: StrPath, *, force: bool = False, pages: int | None = None
) -> ModelChanges | None:
    """Save it, and return how it differs from the model that was there. `pages` is the limit it was given."""
    with locked(path):
        earlier = None
        with suppress(BayleafError):  # a damaged model is best replaced
            earlier = load_model(path) if Path(path).is_file() else None
        before, now = _live_pages(earlier) if earlier else {}, _live_pages(model)
        if earlier and not (force or earlier.synthetic):
            _check_size(path, "visit", earlier.visit_count, model.visit_count)
            _check_size(path, "page", min(len(before), pages or len(before)), len(now))
        model.save(path)
    if not earlier:
        return None
    new, lost = [page for page in now if page not in before], [page for page in before if page not in now]
    return ModelChanges(earlier.visit_count, len(earlier.pages), new, lost)


def _live_pages(model: Model) -> dict[str, None]:
    """An evening on which the server answered 404 to everything leaves none."""
    return dict.fromkeys(page for page in model.pages if page not in model.gone)


def _check_size(path: StrPath, unit: str, before: int, now: int) -> None:
    if now < LEAST_SHARE * before and before - now > _FEW:
        raise ConflictError(
            f"{path} has {counted(before, unit)} and the new model only {now:,}, so it is left as it is. "
            "An input may be missing or cut short. If the new model is right, add `force=True`."
        )
