"""A network as BIF, for other Bayesian tools, and as DOT, for Graphviz."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from bayleaf.engine.network.network import Network
from bayleaf.engine.text import printable

STATES = ("no", "yes")

_BIF_KEYWORDS = {"default", "discrete", "network", "probability", "property", "table", "type", "variable"}
# pgmpy reads "table" or "default" inside a name as a keyword if something like a number follows.
_BEFORE_NUMBER = "(?<=tabl)e(?=[0-9eE.-])|(?<=defaul)t(?=[0-9eE.-])"


def to_bif(network: Network, pages: Sequence[str]) -> str:
    """A page whose name BIF cannot hold gets an escaped one, and its own, percent-encoded, as a property."""
    names = bif_names(pages)
    lines = ["network bayleaf {", "}"]
    for page, name in zip(pages, names, strict=True):
        lines += [f"variable {name} {{", f"  type discrete [ 2 ] {{ {', '.join(STATES)} }};"]
        if name != page:
            lines.append(f'  property page = "{quote(_utf8(page))}";')
        lines.append("}")
    for number, name in enumerate(names):
        parents = [names[parent] for parent in network.parents(number)]
        lines.append(
            f"probability ( {name} | {', '.join(parents)} ) {{" if parents else f"probability ( {name} ) {{"
        )
        for state, chance in enumerate(network.table(number).tolist()):
            given = ", ".join(STATES[state >> slot & 1] for slot in range(len(parents)))
            lines.append(f"  {f'({given})' if parents else 'table'} {1 - chance!r}, {chance!r};")
        lines.append("}")
    return "\n".join([*lines, ""])


def bif_names(pages: Sequence[str]) -> list[str]:
    """Distinct even without regard to case, as pgmpy needs. Of two such names, the first is kept."""
    kept = {page.lower(): page for page in reversed(pages) if _is_bif_name(page)}
    taken, names = set(kept), []
    for page in pages:
        name = page
        if kept.get(page.lower()) != page:
            escaped = re.sub(f"[^A-Za-z0-9-]|{_BEFORE_NUMBER}", lambda found: _hex(found[0], "_"), page)
            name, copies = f"page-{escaped}", 1
            while name.lower() in taken:
                copies += 1
                name = f"page-{escaped}__{copies}"
            taken.add(name.lower())
        names.append(name)
    return names


def to_dot(network: Network, pages: Sequence[str], titles: Mapping[str, str]) -> str:
    """Stronger arcs are wider, and arcs that repel are dashed."""
    names = [f'"{_dot_escaped(page)}"' for page in pages]
    lines = ["digraph bayleaf {", "  rankdir=LR;", "  node [shape=box];"]
    for page, name in zip(pages, names, strict=True):
        label = "\\n".join(_dot_escaped(printable(text)) for text in (page, titles.get(page)) if text)
        lines.append(f'  {name} [label="{label.replace("&", "&amp;")}"];')
    arcs = [(parent, child, network.arc(parent, child)) for parent, child in network.arcs.tolist()]
    strongest = max((arc.strength for *_, arc in arcs), default=0) or 1
    for parent, child, arc in arcs:
        width, style = 0.5 + 3.5 * (arc.strength / strongest) ** 0.5, "solid" if arc.attracts else "dashed"
        looks = f'penwidth={width:.2f}, style={style}, tooltip="{arc.strength:.4g} nats"'
        lines.append(f"  {names[parent]} -> {names[child]} [{looks}];")
    return "\n".join([*lines, "}", ""])


def _is_bif_name(page: str) -> bool:
    word = re.fullmatch("[A-Za-z_][A-Za-z0-9_.-]*", page)
    return bool(word) and page not in _BIF_KEYWORDS and not re.search(_BEFORE_NUMBER, page)


def _dot_escaped(text: str) -> str:
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    if quoted.isprintable():
        return quoted
    return "".join(letter if printable(letter) == letter else _hex(letter, "\\x") for letter in quoted)


def _hex(letter: str, prefix: str) -> str:
    return "".join(f"{prefix}{byte:02X}" for byte in _utf8(letter))


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
