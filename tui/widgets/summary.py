"""What is open, in one line."""

from textual.content import Content

from bayleaf.engine.text import counted
from bayleaf.tui.widgets.text import MARKED, MUTED, line
from bayleaf.tui.workspace import OpenModel, OpenTaxonomy, Workspace

NAME_CELLS = 24


def summary(now: Workspace) -> Content:
    parts = []
    if model := now.model:
        facts = f"{model.learned.learner}, {counted(len(model.learned.pages), 'page')}"
        parts.append(_part(model, model.learned.synthetic, facts))
    elif now.visits:
        name = line(now.visits.source.name).truncate(NAME_CELLS, ellipsis=True)
        parts.append(line(name, (" too few visits for a model", MUTED)))
    if taxonomy := now.taxonomy:
        facts = counted(len(taxonomy.tree.ads), "ad")
        parts.append(_part(taxonomy, taxonomy.tree.synthetic, facts, named=not now.is_demo))
    if now.settings_file:
        parts.append(line(("rules from ", MUTED), now.settings_file.name))
    return line((" · ", MUTED)).join(parts) if parts else line(("Nothing is open.", MUTED))


def _part(part: OpenModel | OpenTaxonomy, synthetic: bool, facts: str, named: bool = True) -> Content:
    name = line(part.file.name if part.file else part.source.name).truncate(NAME_CELLS, ellipsis=True)
    heading = line(name, " (synthetic) " if synthetic and part.file else " ") if named or part.file else ""
    return line(heading, (facts, MUTED), (" unsaved" if part.unsaved else "", MARKED))
