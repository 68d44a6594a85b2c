"""Paragraphs as HTML: text, subheadings, lists, definitions, tables and code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from ..tree import Node
from .model import Paragraph, Tag

OWN = "data-unrender"
"""Marks the elements that `legible.RULES` has rules for."""

_BARE = {"text": [Tag("div")], "ul": [Tag("ul"), Tag("li")], "ol": [Tag("ol"), Tag("li")]}


class Markup:
    """Sets each kind in the design's tags, and in plain ones where it has none."""

    def __init__(
        self, tags: dict[str, list[Tag]], level: int = 2, ranks: Iterable[int] = ()
    ) -> None:
        """`level` is that of the section's heading, and `ranks` are those of its subheadings."""
        self._tags, self._level, self._ranks = _BARE | tags, level, set(ranks)

    def blocks(self, paragraphs: list[Paragraph]) -> list[Node]:
        nodes: list[Node] = []
        for table, group in groupby(paragraphs, key=lambda p: p.position and p.position.table):
            held = list(group)
            columns = sorted({p.position.column for p in held if p.position})
            nodes += [self._table(held, columns)] if table and columns[1:] else self._flow(held)
        return nodes

    def _flow(self, paragraphs: list[Paragraph]) -> list[Node]:
        """
        item "Dough"                        ul ─ li ┬ "Dough"
        text "Rest it", depth 1        →            ├ div "Rest it"
        item "flour", depth 2                       └ ul ─ li "flour"
        """
        root = Node("")
        lists: list[tuple[int, Node]] = []
        for paragraph in paragraphs:
            is_item, name = paragraph.kind == "item", "ol" if paragraph.number else "ul"
            while lists and paragraph.kind != "hidden" and lists[-1][0] > paragraph.depth:
                lists.pop()
            if is_item and lists and lists[-1][0] == paragraph.depth and lists[-1][1].tag != name:
                lists.pop()
            holder = lists[-1][1].children[-1] if lists else root
            if not is_item:
                self._add(holder, paragraph, in_item=bool(lists))
                continue
            outer, *inner = self._tags[name]
            if not lists or lists[-1][0] < paragraph.depth:
                holder.children.append(Node(name, "", [], dict(outer.attrs)))
                lists.append((paragraph.depth, holder.children[-1]))
            lists[-1][1].children.append(item := _wrapped(inner, paragraph.nodes))
            if paragraph.number:
                lists[-1][1].attrs[OWN] = "numbered"
                _number(item, paragraph)
        return root.children

    def _add(self, holder: Node, paragraph: Paragraph, in_item: bool) -> None:
        kind, nodes = paragraph.kind, paragraph.nodes
        fonts = self._tags["text"][1:]
        if kind in ("term", "description"):
            if not holder.children or holder.children[-1].tag != "dl":
                holder.children.append(Node("dl"))
            node = _wrapped([Tag("dt" if kind == "term" else "dd"), *fonts], nodes)
            holder.children[-1].children.append(node)
        elif kind == "hidden":
            holder.children.append(Node("div", "", nodes, {"hidden": ""}))
        elif kind == "code":
            holder.children.append(Node("pre", "", [Node("code", "", nodes)]))
        elif kind == "heading":
            holder.children.append(self._heading(paragraph))
        else:
            node = _wrapped([Tag("div"), *fonts] if in_item else self._tags["text"], nodes)
            if in_item and "margin-bottom" not in holder.attrs.get("style", ""):
                add_style(holder, "margin-bottom:.5em")  # the design may have no bullets
            elif paragraph.spaced and holder.children and not in_item:
                add_style(node, "margin-top:.8em")
            holder.children.append(node)

    def _heading(self, paragraph: Paragraph) -> Node:
        below = sum(rank < paragraph.rank for rank in self._ranks)
        if not below and "heading" in self._tags:
            return _wrapped(self._tags["heading"], paragraph.nodes)
        tag = Tag(f"h{min(self._level + 1 + below, 6)}", {OWN: "minor" if below else "subheading"})
        return _wrapped([tag, *self._tags["text"][1:]], paragraph.nodes)

    def _table(self, paragraphs: list[Paragraph], columns: list[int]) -> Node:
        cells: dict[tuple[int, int], list[Paragraph]] = defaultdict(list)
        for paragraph in paragraphs:
            assert paragraph.position
            place = paragraph.position.row, paragraph.position.column
            cells[place].append(replace(paragraph, position=None))
        rows = sorted({row for row, _ in cells})
        covered: set[tuple[int, int]] = set()
        body = [Node("tr", "", list(self._row(cells, row, rows, columns, covered))) for row in rows]
        return Node("table", "", [Node("tbody", "", body)], {OWN: "table"})

    def _row(
        self,
        cells: dict[tuple[int, int], list[Paragraph]],
        row: int,
        rows: list[int],
        columns: list[int],
        covered: set[tuple[int, int]],
    ) -> Iterator[Node]:
        inside = Markup({"text": [Tag("div"), *self._tags["text"][1:]]}, self._level)
        for column in (column for column in columns if (row, column) not in covered):
            held = cells.get((row, column), [])
            height, width = held[0].span if held else (1, 1)
            down = [r for r in rows if row <= r < row + height] if height > 1 else [row]
            across = [c for c in columns if column <= c < column + width]
            area = {(r, c) for r in down for c in across} - {(row, column)}
            cell = Node("th" if held and held[0].header else "td", "", inside.blocks(held))
            if area.isdisjoint(cells):
                covered |= area
                spans = {"rowspan": len(down), "colspan": len(across)}
                cell.attrs = {name: str(count) for name, count in spans.items() if count > 1}
            yield cell


def add_style(node: Node, css: str) -> None:
    node.attrs["style"] = ";".join(filter(None, [node.attrs.get("style", "").rstrip(";"), css]))


def _wrapped(tags: list[Tag], nodes: list[Node]) -> Node:
    for tag in reversed(tags):
        nodes = [Node(tag.name, "", list(nodes), dict(tag.attrs))]
    return nodes[0]


def _number(item: Node, paragraph: Paragraph) -> None:
    """The design's counters know nothing of the page's numbers, so each item states its own."""
    number = paragraph.number
    marker = f'"{number}. "'
    if number.lstrip("-").isdecimal():
        item.attrs["value"], marker = number, "decimal"
    typed = re.match(rf"{re.escape(number)}(?:[.)] |[.)]?$)", paragraph.text)
    add_style(item, f"list-style:{'none' if typed else marker}!important")
