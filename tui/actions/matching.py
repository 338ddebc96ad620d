"""Asks the user what to match ads to: pasted text, or a page."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bayleaf.engine.pages.content import PageContent
from bayleaf.tui.dialogs.prompts import Pick, Prompt, some_text
from bayleaf.tui.search import Index
from bayleaf.tui.widgets.rows import Column
from bayleaf.tui.workspace import Workspace

if TYPE_CHECKING:
    from bayleaf.tui.app import BayleafApp


class Question(NamedTuple):
    name: str
    summary: PageContent | str

    @classmethod
    def of_text(cls, text: str) -> "Question":
        return cls(f"'{text}'", text)

    @property
    def text(self) -> str:
        page = self.summary
        return (
            page if isinstance(page, str) else " ".join(filter(None, (page.title, *page.headings, page.text)))
        )


def ask_for_text(app: "BayleafApp", then: Callable[[Question], None]) -> None:
    prompt = Prompt("Ads for a text", "Paste or type a page's text, or a few words:", some_text)
    app.ask(prompt, lambda text: then(Question.of_text(text)))


def ask_for_page(app: "BayleafApp", then: Callable[[Question], None]) -> None:
    """The model's pages or, without one, the saved ones."""
    now = app.workspace
    saved = now.saved_pages or {}
    pages = now.site.model.pages if now.site else list(saved)

    def describe(page: str) -> tuple[str, str]:
        return page, now.site.model.titles.get(page, "") if now.site else saved[page].title

    def chosen(page: str) -> None:
        app.jobs.start("match", lambda _: Question(page, _summary(page, now)), then)

    index = now.site.index if now.site else Index(pages)
    app.ask(Pick("Ads for a page", pages, describe, index=index, columns=(Column(), Column())), chosen)


def _summary(page: str, now: Workspace) -> PageContent:
    if not now.site:
        return (now.saved_pages or {})[page]
    from bayleaf.engine.taxonomy.match.visit import content_of

    return content_of(page, now.site.model, now.saved_pages)
