"""What would help a site's boxes most."""

from bayleaf.engine.text import counted
from bayleaf.tui.workspace import Workspace

_DAY = 86_400
_ENOUGH_DAYS, _ENOUGH_VISITS = 28, 20_000  # either will do


def best_advice(now: Workspace) -> str:
    """A sentence that follows "Next:"."""
    if not now.model:
        return "open your access logs too, to get a box of links on each page, and ads that suit each visit."
    model, content = now.model.learned, "a sitemap, a feed, a table or a folder of pages"
    if not model.visit_count:
        return "open your access logs too. So far, the boxes rest on words alone."
    if not now.visits:
        return "open the logs that this model came from, to compare learners and see how the box does."
    if not model.titles:
        return f"open your site's content ({content}). Links then get titles, and quiet pages get a box."
    if not now.visits.kept.content:
        return f"open your site's content ({content}). Quiet and new pages then get a box from their words."
    days = model.period and (model.period[1] - model.period[0]) // _DAY + 1
    if days and days < _ENOUGH_DAYS and model.visit_count < _ENOUGH_VISITS:
        return f"open more logs. These cover {counted(days, 'day')}, and a month gives surer links."
    if 4 * (untitled := len(model.pages) - len(model.titles)) > len(model.pages):
        return f"open more of your site's content: {counted(untitled, 'page')} would show no title."
    return "press 6 to review every box, and then export. No data is missing."
