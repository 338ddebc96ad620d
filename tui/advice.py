"""What would help a site's boxes most."""

from bayleaf.engine.text import counted
from bayleaf.tui.workspace import Workspace

_DAY = 86_400
_ENOUGH_DAYS, _ENOUGH_VISITS = 28, 20_000  # either will do
_CONTENT = "your site's content (a sitemap, a feed, a table or a folder of pages)"


def best_advice(now: Workspace) -> str:
    """A sentence that follows "Next:"."""
    missing = _most_missed(now)
    return f"press o and open {missing}" if missing else "press 6 to review every box, and then export."


def _most_missed(now: Workspace) -> str | None:
    if now.visits and not now.model:
        return f"more logs, or {_CONTENT}. No page here has enough visitors for a box."
    if not now.model:
        return "your access logs too, to get a box of links on each page, and ads that suit each visit."
    model = now.model.learned
    if not model.visit_count:
        return "your access logs too. So far, the boxes rest on words alone."
    if not now.visits:
        return "the logs that this model came from, to compare learners and see how the box does."
    if not model.titles:
        return f"{_CONTENT}. Links then get titles, and quiet pages get a box."
    if not (now.visits.kept.content or now.is_demo):  # the demo's is read last
        return f"{_CONTENT}. Quiet and new pages then get a box from their words."
    days = model.period and (model.period[1] - model.period[0]) // _DAY + 1
    if days and days < _ENOUGH_DAYS and model.visit_count < _ENOUGH_VISITS:
        return f"older logs too. These cover {counted(days, 'day')}, and a month gives surer links."
    if 4 * (untitled := len(model.pages) - len(model.titles)) > len(model.pages):
        return f"more of your site's content: {counted(untitled, 'page')} would show no title."
    return None
