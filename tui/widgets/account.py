"""The account of what was read, in sentences."""

from collections.abc import Iterator

from textual.content import Content

from bayleaf.engine.recommend.defaults import MIN_VISITORS
from bayleaf.engine.text import counted
from bayleaf.tui.advice import best_advice
from bayleaf.tui.widgets.text import KEY, MARKED, MUTED, Part, line, lines
from bayleaf.tui.wording import for_app
from bayleaf.tui.workspace import OpenModel, OpenTaxonomy, OpenVisits, Workspace

WELCOME = lines(
    ("Nothing is open yet.", "bold"),
    "",
    "Open access logs to get recommendations, or an export of text ads to get a category tree.",
    "",
    line(("o", KEY), " opens your files, and ", ("d", KEY), " the demo."),
)


def account(now: Workspace) -> Content | None:
    sections = [lines(*section) for section in _sections(now)]
    return Content("\n\n").join(sections) if sections else None


def _sections(now: Workspace) -> Iterator[Iterator[Part]]:
    if now.visits or now.model or now.taxonomy:
        yield iter([line(("Next: ", KEY), best_advice(now))])
    if now.visits:
        yield _about_visits(now.visits)
    if now.model:
        yield _about_model(now.model, now.visits)
    if now.taxonomy:
        yield _about_ads(now.taxonomy)
    if now.saved_pages:
        yield iter([line((counted(len(now.saved_pages), "saved page"), "bold"), (" to match ads to", MUTED))])


def _about_visits(visits: OpenVisits) -> Iterator[Part]:
    facts = visits.facts
    yield visits.source.name, "bold"
    sizes = {"visit": facts["visits"], "visitor": facts["visitors"], "page": len(facts["pages"])}
    order = "" if facts["ordered"] else ", no click order"
    read = f", of {facts['lines']:,} lines" if facts["dropped"] else ""
    if visits.source.paths:  # and not content alone
        yield ", ".join(counted(count, noun) for noun, count in sizes.items()) + order
        yield counted(facts["page_views"], "page view") + read
    if visits.kept.content:
        yield f"The content of {counted(len(visits.kept.content), 'page')}"
    yield from (line(("Note ", MARKED), for_app(warning)) for warning in facts["warnings"])
    if facts["period"]:
        yield "{} to {} UTC".format(*(time[:16].replace("T", " ") for time in facts["period"])), MUTED
    if visits.source.paths:
        yield ", ".join(dict.fromkeys(facts["formats"].values())), MUTED


def _about_model(opened: OpenModel, visits: OpenVisits | None) -> Iterator[Part]:
    model = opened.learned
    yield line((opened.file.name if opened.file else "Model", "bold"), (f"  {model.learner}", MUTED))
    sizes = f"{counted(len(model.pages), 'page')}, {counted(opened.arc_count, 'arc')}"
    yield f"{sizes}, from {counted(model.visit_count, 'synthetic visit' if model.synthetic else 'visit')}"
    learned_from_all = visits and visits.source is opened.source and "pages" not in opened.options
    if visits and learned_from_all and (rare := len(visits.facts["pages"].keys() - set(model.pages))):
        floor = opened.options.get("min_visitors", MIN_VISITORS)
        yield (f"Left out: {counted(rare, 'page')} that fewer than {floor} visitors saw.", MUTED)
    yield from ((for_app(note), MUTED) for note in model.notes)


def _about_ads(opened: OpenTaxonomy) -> Iterator[Part]:
    taxonomy = opened.tree
    yield line(("Ads" if opened.source.demo else opened.source.name, "bold"), (f"  {taxonomy.method}", MUTED))
    categories = counted(len(taxonomy.categories) - 1, "category", "categories")
    yield f"{counted(len(taxonomy.ads), 'ad')} in {categories}"
    yield from (line(("Note ", MARKED), for_app(note)) for note in opened.notes)
