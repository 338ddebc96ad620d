"""The demo site's pages, what they say, and how they link."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

HOST = "www.example.com"


@dataclass
class Page:
    path: str
    title: str
    text: str = ""
    shelf: str = ""  # the path of the shelf that it is about
    links: dict[str, float] = field(default_factory=dict)  # where visitors go next, and how readily


@dataclass(frozen=True)
class Shelf:
    page: Page
    department: Page
    products: list[Page]
    articles: list[Page]
    claims: list[str]
    companions: list[str]  # the paths of shelves that go with it


@dataclass(frozen=True)
class DemoSite:
    pages: dict[str, Page]
    shelves: dict[str, Shelf]


# Links among the pages that belong to no shelf. The order's last page has none: visits end there.
_HELP_LINKS: dict[str, dict[str, float]] = {
    "/": {"/search": 1.5, "/offers": 2, "/journal": 1.5, "/gifts": 0.7, "/about": 0.5, "/login": 0.4},
    "/offers": {"/newsletter": 1.5, "/gifts": 2},
    "/gifts": {"/shipping": 2, "/teas/teapots": 1, "/coffee/beans": 1, "/cookware/knives": 0.7},
    "/journal": {"/newsletter": 2},
    "/about": {"/contact": 2, "/journal": 1, "/": 2},
    "/contact": {"/faq": 2, "/returns": 1, "/": 1},
    "/faq": {"/shipping": 2, "/returns": 2, "/contact": 2},
    "/shipping": {"/returns": 2, "/faq": 1.5, "/cart": 1.5, "/offers": 1},
    "/returns": {"/contact": 2, "/faq": 1.5, "/cart": 1},
    "/newsletter": {"/offers": 2, "/journal": 1},
    "/cart": {"/login": 3, "/checkout": 1.5, "/shipping": 2, "/offers": 1, "/": 1.5},
    "/login": {"/checkout": 6, "/": 1},
    "/checkout": {"/checkout/thanks": 6, "/shipping": 1},
}


@cache
def demo_site() -> DemoSite:
    plan = tomllib.loads(Path(__file__).with_name("site.toml").read_text("utf-8"))
    pages = {path: Page(path, title, links=dict(_HELP_LINKS.get(path, {}))) for path, title in plan["help"]}
    pages |= {f"/{name}": Page(f"/{name}", title) for name, title in plan["departments"].items()}
    shelves = {}
    for path, entry in plan["shelves"].items():
        department, claims = pages[path.rpartition("/")[0]], entry["claims"]
        journal = "/ja/journal" if department.path == "/ja" else "/journal"
        shelves[path] = shelf = Shelf(
            Page(path, entry["title"], " ".join(claims), path),
            department,
            [_page(path, name, (claims * 3)[at : at + 3], path) for at, name in enumerate(entry["products"])],
            [_page(journal, name, claims, path) for name in entry["articles"]],
            claims,
            entry["with"],
        )
        pages |= {page.path: page for page in (shelf.page, *shelf.products, *shelf.articles)}
    site = DemoSite(pages, shelves)
    for shelf in shelves.values():
        _link(shelf, site)
    return site


def _page(folder: str, name: str, claims: list[str], shelf: str) -> Page:
    slug, _, title = name.rpartition(": ")
    slug = slug or re.sub(r"\W+", "-", title.lower().replace("'", ""))
    return Page(f"{folder}/{slug}", title, " ".join(claims), shelf)


def _link(shelf: Shelf, site: DemoSite) -> None:
    companions = [site.shelves[path] for path in shelf.companions]
    products = {page.path: 3 / (rank + 1) ** 0.7 for rank, page in enumerate(shelf.products)}
    articles = {page.path: 1.2 for page in shelf.articles}

    site.pages["/"].links[shelf.department.path] = 1.5
    site.pages["/search"].links[shelf.products[0].path] = 1
    site.pages["/offers"].links[shelf.products[1].path] = 0.5
    site.pages["/journal"].links[shelf.articles[0].path] = 1
    shelf.department.links |= {shelf.page.path: 3, shelf.articles[0].path: 0.5, "/shipping": 0.5, "/": 0.5}
    shelf.page.links |= products | articles | {shelf.department.path: 1.5, shelf.companions[0]: 1}
    for rank, page in enumerate(shelf.products):
        page.links |= {path: weight / 3 for path, weight in products.items() if path != page.path}
        page.links |= {shelf.page.path: 1.5, "/cart": 1.6, "/shipping": 0.9, shelf.department.path: 0.7}
        page.links[shelf.articles[rank % len(shelf.articles)].path] = 1
        for other in companions:  # "goes well with"
            page.links[other.products[rank % len(other.products)].path] = 2
    for rank, page in enumerate(shelf.articles):
        page.links |= {path: 2.0 for path in articles if path != page.path}
        page.links |= {product.path: 2.0 for product in shelf.products[rank::3]}
        page.links |= {other.articles[0].path: 2.0 for other in companions}
        page.links |= {shelf.page.path: 1.5, "/journal": 2, "/newsletter": 1}
