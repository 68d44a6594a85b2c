"""The tags around each paragraph: text, subheadings, lists, definitions, tables and code."""

import re
from collections.abc import Iterator

from .model import LOOK, OWN, Paragraph, Path, Tag

_BOLD = "font-weight:700;"


def paths(own: list[Paragraph], tags: dict[str, list[Tag]]) -> Iterator[Path]:
    """A path for each, in the design's tags. Equal tags of neighbours become one element.

    item "Dough"                       ul, li 0
    text "Rest it", depth 1       →    ul, li 0, div 1
    item "flour", depth 2              ul, li 0, ul, li 2
    """
    look, cells = tags["text"][0].attrs.get(LOOK, ""), dict(_cells(own))
    top = min((one.rank for one in own if one.kind == "heading"), default=0)
    lists: dict[int, Path] = {}
    for n, one in enumerate(own):
        is_apart = one.kind == "small" or cells.get(n) != cells.get(n - 1)
        last = one.depth - (one.kind == "item") if one.kind != "hidden" else len(own)
        lists = {depth: lists[depth] for depth in lists if depth <= last and not is_apart}
        outer = cells.get(n, ()) + lists.get(max(lists, default=-1), ())
        if one.kind == "item":
            *inner, block = _item(one, tags, look)
        else:
            *inner, block = _block(one, {} if outer else tags, look, one.rank > top)
        opens = one.spaced or (n and (one.kind == "heading" or one.line == one.record))
        spacing = {OWN: "spaced"} if opens and block.name == "div" and n not in cells else {}
        path = (*outer, *inner, Tag(block.name, block.attrs | spacing, number=-2 - n))
        if one.kind == "item":
            lists[one.depth] = path[len(cells.get(n, ())) :]
        yield path


def _block(one: Paragraph, tags: dict[str, list[Tag]], look: str, is_minor: bool) -> list[Tag]:
    match one.kind:
        case "hidden":
            return [Tag("div", {"hidden": ""})]
        case "code":
            return [Tag("pre")]
        case "small":
            return [
                Tag("footer", {OWN: "boilerplate"}),
                Tag("div", {LOOK: f"{look}font-size:12px"}),
            ]
        case "term":
            return [Tag("dl"), Tag("dt", {LOOK: look + _BOLD})]
        case "description":
            return [Tag("dl"), Tag("dd", {LOOK: look})]
        case "heading" if is_minor or "heading" not in tags:
            look += _BOLD + "font-style:italic" * is_minor
            return [Tag(f"h{3 + is_minor}", {OWN: "subheading", LOOK: look})]
    return tags.get(one.kind, [Tag("div", {LOOK: look + _BOLD * one.header})])


def _item(one: Paragraph, tags: dict[str, list[Tag]], look: str) -> list[Tag]:
    """The design's counters know nothing of the page's numbers, so each item states its own."""
    name, number = "ol" if one.number else "ul", one.number
    outer, item = tags.get(name, [Tag(name), Tag("li", {LOOK: look})])
    if not number:
        return [outer, item]
    value = {"value": number} if number.lstrip("-").isdecimal() else {}
    typed = re.match(rf"{re.escape(number)}(?:[.)] |[.)]?$)", one.text)
    marker = "none" if typed else "decimal" if value else f'"{number}. "'
    attrs = item.attrs | value | {"style": f"list-style:{marker}!important"}
    return [Tag(name, outer.attrs | {OWN: "numbered"}), Tag("li", attrs)]


def _cells(own: list[Paragraph]) -> Iterator[tuple[int, Path]]:
    """The cell of each that is in a data table. A gap gets an empty one, unless it is spanned."""
    placed = [(n, one.position, one) for n, one in enumerate(own) if one.position]
    rows = {at[:2]: Tag("tr", number=at.row) for _, at, _ in placed}
    columns, covered = sorted({(at.table, at.column) for _, at, _ in placed}), set[object]()
    for n, at, one in placed:
        row, beside = rows[at[:2]], [column for table, column in columns if table == at.table]
        if at not in covered:
            gaps = {(*at[:2], column) for column in beside if column < at.column} - covered
            down = [r for r in range(at.row, at.row + one.span[0]) if (at.table, r) in rows]
            across = [column for column in beside if 0 <= column - at.column < one.span[1]]
            covered |= gaps | {(at.table, r, column) for r in down for column in across}
            spans = {"rowspan": len(down), "colspan": len(across)}
            attrs = {name: str(count) for name, count in spans.items() if count > 1}
            cell = Tag("th" if one.header else "td", attrs, number=at.column)
            row.cells += [Tag("td")] * len(gaps) + [cell]
        if beside[1:] and row.cells:
            yield (
                n,
                (
                    Tag("table", {OWN: "table"}, number=-2 - at.table),
                    Tag("tbody"),
                    row,
                    row.cells[-1],
                ),
            )
