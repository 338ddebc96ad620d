"""Asks the user what to match ads to: pasted text, or a page."""

from collections.abc import Callable
from typing import NamedTuple

from bayleaf.engine.pages.content import PageContent
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.prompts import Pick, Prompt, pick_page, some_text
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.search import Index
from bayleaf.tui.widgets.rows import ListColumn
from bayleaf.tui.workspace import Workspace


class Subject(NamedTuple):
    name: str
    summary: PageContent | str
    address: str = ""

    @classmethod
    def of_text(cls, text: str) -> "Subject":
        return cls(f"'{text}'", text)

    @property
    def text(self) -> str:
        page = self.summary
        return (
            page if isinstance(page, str) else " ".join(filter(None, (page.title, *page.headings, page.text)))
        )


def ask_for_text(app: BaseApp, then: Callable[[Subject], None]) -> None:
    prompt = Prompt("Ads for a text", "Paste or type a page's text, or a few words:", some_text)
    app.ask(prompt, lambda text: then(Subject.of_text(text)))


def ask_for_page(app: BaseApp, then: Callable[[Subject], None]) -> None:
    """The model's pages or, without one, the saved ones."""
    now = app.workspace
    saved = now.saved_pages or {}

    def chosen(page: str) -> None:
        app.jobs.start(JobKey.MATCH, lambda _: Subject(page, _summary(page, now), page), then)

    if now.model:
        app.ask(pick_page("Ads for a page", now.model), chosen)
    else:
        pages, columns = list(saved), (ListColumn(), ListColumn())
        pick = Pick(
            "Ads for a page", pages, lambda p: (saved[p].title, p), index=Index(pages), columns=columns
        )
        app.ask(pick, chosen)


def _summary(page: str, now: Workspace) -> PageContent:
    if not now.model:
        return (now.saved_pages or {})[page]
    from bayleaf.engine.taxonomy.match.visit import content_of

    return content_of(page, now.model.learned, now.page_texts)
