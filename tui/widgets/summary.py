"""What is open, in one line."""

from textual.content import Content

from bayleaf.engine.text import counted
from bayleaf.tui.widgets.text import MARKED, MUTED, line
from bayleaf.tui.workspace import Catalogue, Site, Workspace

NAME_CELLS = 24


def summary(now: Workspace) -> Content:
    parts = []
    if site := now.site:
        facts = f"{site.model.learner}, {counted(len(site.model.pages), 'page')}"
        parts.append(_part(site, site.model.synthetic, facts))
    if catalogue := now.catalogue:
        facts = counted(len(catalogue.taxonomy.ads), "ad")
        parts.append(_part(catalogue, catalogue.taxonomy.synthetic, facts, named=not now.is_demo))
    if now.settings_file:
        parts.append(line(("rules from ", MUTED), now.settings_file.name))
    return line((" · ", MUTED)).join(parts) if parts else line(("Nothing is open.", MUTED))


def _part(part: Site | Catalogue, synthetic: bool, facts: str, named: bool = True) -> Content:
    name = line(part.file.name if part.file else part.source.name).truncate(NAME_CELLS, ellipsis=True)
    heading = line(name, " (synthetic) " if synthetic and part.file else " ") if named or part.file else ""
    return line(heading, (facts, MUTED), (" unsaved" if part.unsaved else "", MARKED))
