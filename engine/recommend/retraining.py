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
    lost_pages: list[str]

    def __str__(self) -> str:
        sizes = f"{counted(self.pages_before, 'page')} from {counted(self.visits_before, 'visit')}"
        lists = {"New": self.new_pages, "No longer in it": self.lost_pages}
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
        if earlier and not (force or earlier.synthetic):
            _check_size(path, "visit", earlier.visit_count, model.visit_count)
            _check_size(path, "page", min(len(earlier.pages), pages or len(earlier.pages)), len(model.pages))
        model.save(path)
    if not earlier:
        return None
    before, now = set(earlier.pages), set(model.pages)
    new, lost = [p for p in model.pages if p not in before], [p for p in earlier.pages if p not in now]
    return ModelChanges(earlier.visit_count, len(before), new, lost)


def _check_size(path: StrPath, unit: str, before: int, now: int) -> None:
    if now < LEAST_SHARE * before and before - now > _FEW:
        raise ConflictError(
            f"{path} has {counted(before, unit)} and the new model only {now:,}, so it is left as it is. "
            "An input may be missing or cut short. If the new model is right, add `force=True`."
        )
