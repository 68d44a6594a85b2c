"""The elements of the page that lends its design, stripped to what sets their look."""

import re

from ..layout.elements import span_of
from ..tree import Node
from .contrast import legacy_color
from .legible import look_of
from .model import Path, Tag
from .scan import Element, around
from .styles import Styles

CELLS = ("td", "th")

_PRESENTATION = frozenset(
    "align bgcolor border bordercolor cellpadding cellspacing clear color colspan face frame "
    "hspace leftmargin marginheight marginwidth noshade role rules size span topmargin valign "
    "vspace width".split()
)
_FLOW = frozenset(
    "article aside blockquote body center dd div fieldset footer header li main pre "
    "section td th".split()
)
_TABLE = ("table", "thead", "tbody", "tfoot", "tr")
_KEPT_TAGS = _FLOW.union(
    _TABLE,
    "abbr address b big caption cite code col colgroup dfn dl dt em figcaption figure font h1 h2 "
    "h3 h4 h5 h6 hgroup hr i img ins kbd label legend mark nav ol p samp small span strong "
    "time tt u ul var".split(),
)
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_MOST_COLUMNS = 4


class Skeleton:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._tags: dict[Element, Tag] = {}

    def path(self, element: Element) -> Path:
        return tuple(map(self.tag, element.path))

    def look(self, element: Element) -> str:
        return self._styles.clean(look_of(element.look))

    def tag(self, element: Element) -> Tag:
        if element not in self._tags:
            name, block = element.tag, element.box is element or element.tag == "frame"
            is_large = 3 * (element.last - element.first) > element.path[0].last
            attrs = self.attributes(element.node, is_large)
            if element.scoped:  # its sheets stay behind, and the page's own were not meant for it
                attrs = {key: value for key, value in attrs.items() if key in _PRESENTATION}
            is_known = name in _KEPT_TAGS or _CUSTOM_TAG.fullmatch(name)
            if not is_known or (name == "body" and element.number):
                name = "div" if block else "span"
            self._tags[element] = Tag(name, attrs, block, element.number, self._cells(element))
        return self._tags[element]

    def attributes(self, node: Node, is_large: bool = True) -> dict[str, str]:
        """Only listed ones stay. Ids are often made of a heading's words, so one stays only if a
        style sheet may need it."""
        styles, given = self._styles, node.attrs
        attrs = {name: value for name, value in given.items() if self._is_kept(name, value)}
        attrs |= {name: legacy_color(given[name]) for name in ("color", "bgcolor") if name in given}
        id = styles.alias(given.get("id", ""))
        attrs["class"] = " ".join(map(styles.alias, given.get("class", "").split()))
        attrs["id"] = id if id in styles.words or (is_large and not styles.complete) else ""
        color = legacy_color(given.get("text", "")) if node.tag == "body" else ""
        attrs["style"] = styles.clean(f"color:{color};" * bool(color) + given.get("style", ""))
        return {name: value for name, value in attrs.items() if value or given.get(name) == ""}

    def container(self, boxes: list[Element], beside: int) -> Path:
        """Where paragraphs can take the place of these boxes.

        tr ┬ td "Work", the line `beside`        Of rows and columns that also hold that
           ├ td "2001"                           line, it is the cell with the most text.
           └ td "Editor at Acme"   ← this
        """
        element = around(boxes)
        while _arranges(element) and element.path[-1 - (element.tag == "tr")].holds(beside):
            held = [child for child in element.children if any(child in box.path for box in boxes)]
            if not held:
                break
            element = max(held, key=lambda child: len(child.node.text()))
            if element.tag not in (*_FLOW, *_TABLE) and not element.holds(beside):
                self.tag(element).name = "div"
        return self.flow(element, beside)

    def flow(self, inner: Element, beside: int) -> Path:
        """The path to the last element around this in which paragraphs stand under one another."""
        for element in reversed(inner.path):
            name = self.tag(element).name
            if name in _FLOW and not _arranges(element) and (name != "li" or element.holds(beside)):
                return self.path(element)
        return self.tag(inner.path[0]), Tag("div", {"style": "grid-column:1/-1;flex:100%"})

    def keep_columns(self, row: Element) -> None:
        """A record that lacks its date still leaves room for it."""
        if _arranges(row) and row.tag not in _TABLE and len(row.children) <= _MOST_COLUMNS:
            self.tag(row).cells = [self.tag(child) for child in row.children if child.first >= 0]

    def _cells(self, element: Element) -> list[Tag]:
        if element.tag == "tr":
            # Rows come and go, so a cell that spans several leaves an empty one in those below.
            rows = element.parent.children
            above = rows[: rows.index(element)][::-1]
            firsts = ((n, row.children[0]) for n, row in enumerate(above, 1) if row.children)
            spanning = [Tag("td", self.tag(c).attrs) for n, c in firsts if span_of(c.node)[0] > n]
            return spanning + [self.tag(cell) for cell in element.children if cell.tag in CELLS]
        if element.look.display == "grid" and len(element.children) <= _MOST_COLUMNS:
            return [self.tag(child) for child in element.children if child.first >= 0]
        return [self.tag(child) for child in element.children if child.tag in ("colgroup", "col")]

    def _is_kept(self, name: str, value: str) -> bool:
        if re.fullmatch(r"data-[\w-]+", name):
            return name in self._styles.words and (not value or value in self._styles.words)
        return name in _PRESENTATION


def repeats(element: Element, lines: range) -> bool:
    """Whether it holds only these lines, and its copies would stand under one another."""
    once = element.tag in (*CELLS, "body", "tbody", "ul", "ol", "aside", "main")
    return element.within(lines) and element.look.block and not (once or element.floats)


def _arranges(element: Element) -> bool:
    context = element.look.context
    return element.tag in _TABLE or bool(context and context.axis == "row")
