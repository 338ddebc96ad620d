"""What the filters and rules removed, and the settings that bring it back."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from bayleaf.tui.actions.ruling import change_settings
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.prompts import Pick, Prompt, some_text
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.widgets.rows import ListColumn
from bayleaf.tui.workspace import OpenVisits, Workspace

_OFFERED = 12  # examples


class Remedy(NamedTuple):
    table: str
    key: str
    question: str


_PATTERN = "Type a path, with * for any text."
_AS_PEOPLE = Remedy("visitors", "keep_agents", "Which are people? Type a part of their user agent.")
_AS_PAGES = Remedy("pages", "always", f"Which are pages? {_PATTERN}")
_AS_PUBLIC = Remedy("pages", "public", f"Which may every visitor be shown? {_PATTERN}")
_AS_ALLOWED = Remedy("recommend", "allow", f"Which may be recommended? {_PATTERN}")


class Removal(NamedTuple):
    reason: str
    amount: int  # of lines or, of gone and blocked pages, of pages
    examples: Sequence[str]
    remedy: Remedy | None


def removals(visits: OpenVisits, now: Workspace) -> list[Removal]:
    from bayleaf.datasets.clicks import reasons

    facts = visits.facts
    remedies = dict.fromkeys(facts["withheld"], _AS_PUBLIC)
    remedies |= dict.fromkeys((reasons.BOT, reasons.CRAWLER), _AS_PEOPLE)
    remedies |= dict.fromkeys((reasons.ASSET, reasons.FEED, reasons.API), _AS_PAGES)
    found = [
        Removal(reason, lines, facts["examples"].get(reason, []), remedies.get(reason))
        for reason, lines in facts["dropped"].items()
    ]
    blocked = facts["blocked"]
    if now.settings:  # the rules may have changed since the reading
        pages = list(facts["pages"])
        blocked = list(compress(pages, now.settings.rules.blocked(pages, visits.kept.rule.host)))
    found.append(Removal("blocked pages", len(blocked), blocked, _AS_ALLOWED))
    found.append(Removal("gone pages", len(facts["gone"]), facts["gone"], _AS_PUBLIC))
    return [each for each in found if each.amount]


def overrule(app: BaseApp, removal: Removal) -> None:
    """Offers the examples to start from. Their masked parts become wildcards."""
    from bayleaf.datasets.clicks.reasons import CRAWLER
    from bayleaf.datasets.settings_edits import add_pattern

    if not (remedy := removal.remedy):
        app.notify(f"No setting brings back the {removal.reason}.")
        return
    title = f"Keep some of the {removal.reason}"

    def ask(example: str) -> None:
        def keep(pattern: str) -> None:
            change_settings(app, add_pattern(remedy.table, remedy.key, pattern))

        app.ask(Prompt(title, remedy.question, some_text, example.replace("...", "*")), keep)

    if app.busy_with(JobKey.OPEN):
        return
    if removal.reason == CRAWLER or not removal.examples:  # a crawler's examples say how it behaved
        ask("")
    else:
        examples = [*removal.examples[:_OFFERED], ""]
        columns = ListColumn(), ListColumn(width=1)
        app.ask(Pick(title, examples, lambda each: (each or "Others…", ""), columns=columns), ask)
