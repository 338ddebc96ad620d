"""A tree drawn as rows. Children are fetched on expanding, and no depth pushes a label off the screen."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.style import Style

from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import FAINT, MUTED, line

Key = TypeVar("Key", bound=Hashable)
_ARROW = Style.from_meta({"arrow": True})


@dataclass(frozen=True, slots=True)
class Branch(Generic[Key]):
    """The children of one node, which share all but their keys."""

    parent: Key | None
    above: "Branch[Key] | None"
    keys: Sequence[Key]
    depth: int


Node = tuple[Key, Branch[Key]]


class OutlineView(RowList[Node[Key]]):
    """`children(key, parent)` lists a node's children; `cells(key, parent)` starts with its label."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "expand", show=False),
        Binding("left,h", "collapse", show=False),
    ]

    def __init__(
        self,
        columns: Sequence[ListColumn],
        children: Callable[[Key, Key | None], Sequence[Key]],
        cells: Callable[[Key, Key | None], Sequence[Cell]],
        *,
        id: str | None = None,
    ) -> None:
        super().__init__(columns, self._indented_cells, id=id)
        self._children_of = children
        self._node_cells = cells
        self._roots: Sequence[Key] = ()
        self.expanded: set[Key] = set()

    @property
    def key(self) -> Key | None:
        return self.current[0] if self.current else None

    def plant(self, roots: Sequence[Key], lines: int) -> None:
        """Show a new forest. Tree by tree, it is opened level by level until it fills about these lines."""
        self._roots, self.expanded = roots, set()
        for root in roots[:lines]:
            shown: list[tuple[Key, Key | None]] = [(root, None)]
            for key, parent in shown:  # grows as it goes
                if self.expanded and len(shown) >= lines:
                    break
                if children := self._children_of(key, parent):
                    self.expanded.add(key)
                    shown += [(child, key) for child in children]
            lines -= len(shown)
        self.reveal(roots[:1])

    def reveal(self, path: Sequence[Key]) -> None:
        """Read the tree again, open the way from a root to a node, and put the cursor there."""
        self.expanded.update(path[:-1])
        top = self.scroll_offset.y
        nodes = self._unfolded(Branch(None, None, self._roots, 0))
        goal, parent = path[-1], path[-2] if len(path) > 1 else None
        self.show(
            nodes, next(i for i, node in enumerate(nodes) if node[0] == goal and node[1].parent == parent)
        )
        if self.scroll_offset.y != top:  # after a jump, show what lies below as well as above
            self.scroll_to(y=self.cursor - self.size.height // 2, animate=False)

    def toggle(self) -> None:
        if not self.current or not (below := self._branch_below(self.current)):
            return
        key, after = self.current[0], self.cursor + 1
        nodes = list(self.items)
        if key in self.expanded:
            end = next((i for i in range(after, len(nodes)) if nodes[i][1].depth < below.depth), len(nodes))
            del nodes[after:end]
        else:
            nodes[after:after] = self._unfolded(below)
        self.expanded ^= {key}
        self.show(nodes, self.cursor)

    def action_expand(self) -> None:
        if self.current and self._is_open(self.current):
            self.action_move(1)
        else:
            self.toggle()

    def action_collapse(self) -> None:
        if not self.current:
            return
        if self._is_open(self.current):
            self.toggle()
        elif depth := self.current[1].depth:
            self.move_to(next(i for i in range(self.cursor, -1, -1) if self.items[i][1].depth < depth))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        super().on_click(event)
        if event.chain == 1 and event.style.meta.get("arrow"):
            self.toggle()

    def _is_open(self, node: Node[Key]) -> bool:
        return node[0] in self.expanded and self._branch_below(node) is not None

    def _branch_below(self, node: Node[Key]) -> Branch[Key] | None:
        key, branch = node
        keys = self._children_of(key, branch.parent)
        return Branch(key, branch, keys, branch.depth + 1) if keys else None

    def _unfolded(self, top: Branch[Key]) -> list[Node[Key]]:
        """The visible nodes of a branch, in order. No recursion: a tree may be one long chain."""
        nodes: list[Node[Key]] = []
        stack = [(top, iter(top.keys))]
        while stack:
            branch, keys = stack[-1]
            for key in keys:
                nodes.append((key, branch))
                if key in self.expanded and (below := self._branch_below(nodes[-1])):
                    stack.append((below, iter(below.keys)))
                    break
            else:
                stack.pop()
        return nodes

    def _indented_cells(self, node: Node[Key]) -> Sequence[Cell]:
        label, *others = self._node_cells(node[0], node[1].parent)

        def indented(width: int) -> Content:
            guides = self._guides(node, width)
            return line(guides, label(width - guides.cell_length) if callable(label) else label)

        return [indented, *others]

    def _guides(self, node: Node[Key], width: int) -> Content:
        """Lines that join a node to its ancestors. Levels far above the cursor slide out to the left."""
        key, branch = node
        slid = max(self.items[self.cursor][1].depth - width // 5, 0)
        guides = ["└" if key == branch.keys[-1] else "├"] if branch.depth > slid else []
        while branch.above and branch.above.depth > slid and len(guides) < width:
            guides.append(" " if branch.parent == branch.above.keys[-1] else "│")
            branch = branch.above
        indent = " ".join(reversed(guides)) + ("─" if guides else "")
        if not self._branch_below(node):
            return line(("…" if slid else "", MUTED), (indent + ("─ " if guides else "  "), FAINT))
        arrow = line(("▾ " if key in self.expanded else "▸ ", MUTED)).stylize(_ARROW)
        return line(("…" if slid else "", MUTED), (indent, FAINT), arrow)
