"""bayleaf ads show, score and export"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bayleaf.engine.files import check_output
from bayleaf.engine.text import counted, printable
from bayleaf.tui.cli.ads.options import Encoding, NamedColumns, TaxonomyFile, named_columns, open_taxonomy
from bayleaf.tui.cli.console import JsonOption, show_json, show_table, tell

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.ad import Ad
    from bayleaf.engine.taxonomy.category import Category
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy

Doubtful = Annotated[
    bool,
    typer.Option("--doubtful", help="Only the ads whose given category is in doubt, the least sure first."),
]


def show(
    file: TaxonomyFile,
    category: Annotated[
        str | None, typer.Argument(metavar="CATEGORY", help="An id or label: show that part, with its ads.")
    ] = None,
    ads: Annotated[bool, typer.Option("--ads", help="List the ads too.")] = False,
    depth: Annotated[int | None, typer.Option(min=1, metavar="N", help="Show only this many levels.")] = None,
    doubtful: Doubtful = False,
    as_json: JsonOption = False,
) -> None:
    """Print the tree.

    \b
    Example:
      bayleaf ads show ads.xml --depth 2
      bayleaf ads show ads.xml c7
      bayleaf ads show ads.xml --doubtful
    """
    taxonomy = open_taxonomy(file)
    top, levels = taxonomy.category(category or taxonomy.root), depth or sys.maxsize
    if doubtful:
        _show_doubtful(taxonomy, top, as_json)
        return
    if as_json:
        show_json(
            _as_json(taxonomy, top, levels) | {"synthetic": taxonomy.synthetic, "edited": taxonomy.edited}
        )
        return
    if taxonomy.synthetic:
        tell("These ads are synthetic.")
    print(printable(_heading(taxonomy, top, taxonomy.path_text(top))))
    for line in _branches(taxonomy, top, levels, ads or category is not None):
        print(printable(line))
    if top is taxonomy.root and top.ads and not (ads or category):
        tell(f"No category fits {counted(len(top.ads), 'ad')}, which --ads lists last.")


def _show_doubtful(taxonomy: "Taxonomy", top: "Category", as_json: bool) -> None:
    within = set(top.walk())
    paths = {category: taxonomy.path_text(category) for category in within}
    found = [(ad, home) for ad in taxonomy.doubtful() if (home := taxonomy.category_of(ad.id)) in within]
    if as_json:
        ads = [
            _ad_as_json(taxonomy, ad) | {"category_id": home.id, "category": paths[home]}
            for ad, home in found
        ]
        show_json({"ads": ads})
        return
    for ad, home in found:
        print(
            printable(
                f"{taxonomy.confidence(ad.id):4.0%}  {ad.id}: {ad.title}  ->  {paths[home]}  [{home.id}]"
            )
        )
    if not found:
        tell("No ad is doubtful.")


def _heading(taxonomy: "Taxonomy", category: "Category", path: str = "") -> str:
    inactive = sum(not ad.active for ad in category.all_ads())
    size = counted(category.size, "ad") + (f", {inactive:,} not active" if inactive else "")
    standard = taxonomy.given.get(category.given)
    marks = (category.proposed and "proposal", standard and f"standard id {standard}")
    return f"{path or category.label}  [{category.id}]  {size}" + "".join(
        f"  ({mark})" for mark in marks if mark
    )


def _branches(
    taxonomy: "Taxonomy", category: "Category", levels: int, with_ads: bool, indent: str = ""
) -> Iterator[str]:
    if not levels:
        return
    members: list[tuple[str, Category | None]] = [
        (_heading(taxonomy, child), child) for child in category.children
    ]
    for ad in category.ads if with_ads else ():
        sure = f"  {taxonomy.confidence(ad.id):.0%}" if taxonomy.given else ""
        members.append((f"{ad.id}: {ad.title}{sure}" + ("" if ad.active else f"  ({ad.status})"), None))
    for number, (text, child) in enumerate(members, 1):
        branch, trunk = ("└── ", "    ") if number == len(members) else ("├── ", "│   ")
        yield indent + branch + text
        if child:
            yield from _branches(taxonomy, child, levels - 1, with_ads, indent + trunk)


def _as_json(taxonomy: "Taxonomy", category: "Category", levels: int) -> dict[str, Any]:
    return {
        "id": category.id,
        "label": category.label,
        "words": category.words,
        "given": bool(category.given),
        "proposed": category.proposed,
        "standard_id": taxonomy.given.get(category.given) or None,
        "size": category.size,
        "ads": [_ad_as_json(taxonomy, ad) for ad in category.ads],
        "children": [_as_json(taxonomy, child, levels - 1) for child in category.children if levels],
    }


def _ad_as_json(taxonomy: "Taxonomy", ad: "Ad") -> dict[str, Any]:
    return {
        "id": ad.id,
        "title": ad.title,
        "url": ad.url,
        "status": ad.status,
        "confidence": taxonomy.confidence(ad.id),
    }


def score(
    file: TaxonomyFile,
    truth: Annotated[
        Path,
        typer.Option(metavar="FILE", readable=False, help="A table with a category for each ad's id or URL."),
    ],
    columns: NamedColumns = None,
    encoding: Encoding = None,
    as_json: JsonOption = False,
) -> None:
    """Score the tree against true categories, by F-score and NMI.

    Levels of a true category are separated by >.

    \b
    Example:
      bayleaf ads score ads.xml --truth ads.csv
    """
    from bayleaf.datasets.ads.reading import AdOptions, read_truth
    from bayleaf.engine.taxonomy.scoring import score_taxonomy

    options, taxonomy = AdOptions(named_columns(columns), encoding), open_taxonomy(file)
    result = score_taxonomy(taxonomy, read_truth(truth, taxonomy.ads.values(), options))
    if result.ads < len(taxonomy.ads):
        tell(f"Only {result.ads:,} of the {len(taxonomy.ads):,} ads have a true category and are scored.")
    if as_json:
        show_json(result.to_json())
        return
    rows = [
        (str(number), f"{level.categories:,}", f"{level.f_score:.3f}", f"{level.nmi:.3f}")
        for number, level in enumerate(result.levels, 1)
    ]
    mean = [("mean", "", f"{result.f_score:.3f}", f"{result.nmi:.3f}")] if len(rows) > 1 else []
    show_table(("Level", ">True categories", ">F-score", ">NMI"), rows + mean)


def export(
    file: TaxonomyFile,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="CSV", readable=False, help="In place of standard output."),
    ] = None,
    doubtful: Doubtful = False,
) -> None:
    """Write each ad and its category path as CSV that is safe to open in a spreadsheet.

    Ads that were filed into given categories have their confidence and standard id too.

    \b
    Example:
      bayleaf ads export ads.xml -o categories.csv
    """
    from bayleaf.datasets.outputs import check_replaceable
    from bayleaf.engine.taxonomy.export import save_csv, to_csv

    if output is None:
        sys.stdout.write(to_csv(open_taxonomy(file), doubtful))
        return
    check_output(output, [file])
    check_replaceable(output, "export")
    save_csv(open_taxonomy(file), output, doubtful)
