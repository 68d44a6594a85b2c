"""From a DOM tree to lines of text with their effective style, without a browser."""

from itertools import islice

from ..text.detect import page_language
from ..tree import TEXT_NODE, Node
from .code import Listings, language_of, verbatim
from .features import describe
from .lists import Counter, mark_lists
from .model import LEVELS, Box, Ink, Layout, Line, Style
from .style import Look, Styler
from .tables import mark_data_tables
from .typeset import Typesetter
from .zones import WIDGETS, mark_zones

# A browser never shows what is inside these. In frames it is markup that was not parsed.
_NEVER_TEXT = frozenset(
    ["head", "script", "style", "template", "link", "meta", "iframe", "noframes"]
)
_NAMING_ATTRIBUTES = ("class", "id", "role", "itemprop")
_ROLES = {
    "list": "ul",
    "listitem": "li",
    "term": "dt",
    "definition": "dd",
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}


def lines(dom: Node, language: str | None = None) -> Layout:
    """Cut the page into lines where a browser would.

    p                              box p
    ├ "Senior\\nEngineer"           ├ line "Senior Engineer"
    ├ br                     →     └ line "Acme Ltd", bold
    └ b ─ "Acme Ltd"
    """
    reader = _Reader(dom)
    reader.element(dom, "/html", Ink(Style()))
    layout = Layout(_metadata(dom), reader.boxes, reader.setter.lines)
    layout.language = page_language(dom, (line.text for line in layout.lines), language)
    mark_data_tables(layout)
    mark_lists(layout)
    describe(layout)
    mark_zones(layout)
    return layout


def _metadata(dom: Node) -> dict[str, str]:
    """What Hadi et al. call the header: the head's title, keywords, description and author."""
    found: dict[str, str] = {}
    for node in (node for head in dom.children if head.tag == "head" for node in head.children):
        name = node.tag if node.tag == "title" else node.attrs.get("name", "").lower()
        value = " ".join(node.attrs.get("content", node.text()).split())
        if name in ("title", "keywords", "description", "author") and value:
            found.setdefault(name, value)
    return found


class _Reader:
    def __init__(self, dom: Node) -> None:
        self.boxes: list[Box] = []
        self.setter = Typesetter()
        self._styler, self._listings = Styler(dom), Listings(dom)
        self._counter = Counter(dom)
        self._above = [Look()]
        self._box = -1
        self._indent = 0.0

    def element(self, node: Node, step: str, ink: Ink) -> None:
        names = ""
        if node.attrs:
            names = " ".join([node.attrs[a] for a in _NAMING_ATTRIBUTES if a in node.attrs])
        seen = self._styler.look(node, self._above[-1])
        href = node.attrs.get("href", ink.href) if node.tag == "a" else ink.href
        self._above.append(seen)
        tag = _tag(node) if "role" in node.attrs or "aria-level" in node.attrs else node.tag
        if seen.block or tag != node.tag or (tag in WIDGETS and node.text().strip()):
            self._block(node, Box(tag, self._box, step, names, 0), seen, ink.tags, href)
        elif node.tag not in WIDGETS:
            tags = f"{ink.tags}/{node.tag}" if ink.tags else node.tag
            self._inline(node, step, seen, Ink(seen.style, tags, _join(ink.names, names), href))
        self._above.pop()

    def _inline(self, node: Node, step: str, seen: Look, ink: Ink) -> None:
        self.setter.opened = True
        if seen.floats:
            self.setter.tab()
        self._children(node, step, ink)
        if seen.floats:
            self.setter.tab()
        self.setter.closed = True

    def _block(self, node: Node, box: Box, seen: Look, tags: str, href: str) -> None:
        setter, indent, counter = self.setter, self._indent, self._counter
        self._end_line()
        box.first, box.span, box.bordered = len(setter.lines), _span(node), seen.bordered
        self._box, self._indent = len(self.boxes), indent + seen.margin
        self.boxes.append(box)
        if box.tag in ("ul", "ol"):
            self._counter = Counter(node)
        elif box.tag == "li" and seen.display != "none":
            box.number = counter.number(node, seen.list_style)
        setter.ruled = setter.ruled or box.tag == "hr"
        ink = Ink(seen.style, href=href)
        if not (seen.style.preformatted and self._code(node, box, seen, tags, ink)):
            self._children(node, "", ink)
        self._end_line()
        box.last = len(setter.lines)
        if box.first == box.last and box.tag not in ("td", "th", "tr"):
            del self.boxes[self._box :]  # empty cells stay, as they keep the columns in step
        self._box, self._indent, self._counter = box.parent, indent, counter

    def _code(self, node: Node, box: Box, seen: Look, tags: str, ink: Ink) -> bool:
        """Set the element as one verbatim line, if it is a code block."""
        if node.tag != "pre" and (self._above[-2].style.preformatted or not seen.style.monospace):
            return False
        around = islice(Layout({}, self.boxes, []).around(self._box), 3)
        names = " ".join(outer.names for outer in around if outer.tag not in ("body", "html"))
        if not self._listings.is_code(node, names, tags):
            return False
        pieces: list[tuple[str, Ink]] = []
        self._pieces(node, seen, ink, pieces)
        text, runs = verbatim(pieces)
        if text:
            box.language = language_of(node, names)
            self.setter.add(Line(text, runs, self._box, indent=self._indent, code=True))
        return True

    def _pieces(self, node: Node, seen: Look, ink: Ink, pieces: list[tuple[str, Ink]]) -> None:
        """The text as it would be copied: without the hidden parts of a block that shows."""
        for child in node.children:
            if child.tag in (TEXT_NODE, "br"):
                pieces.append((child.val or "\n", ink))
            elif child.tag not in _NEVER_TEXT and child.tag not in WIDGETS:
                look = self._styler.look(child, seen)
                if look.style.hidden <= ink.style.hidden:
                    href = child.attrs.get("href", ink.href) if child.tag == "a" else ink.href
                    _end_row(pieces, look)
                    self._pieces(child, look, Ink(ink.style, href=href), pieces)
                    _end_row(pieces, look)

    def _children(self, node: Node, path: str, ink: Ink) -> None:
        counts: dict[str, int] = {}
        for child in node.children:
            tag = child.tag
            if tag == TEXT_NODE:
                self._text(child.val, ink)
            elif tag == "br":
                self.setter.break_line(self._box, self._indent)
            elif tag not in _NEVER_TEXT:
                counts[tag] = count = counts.get(tag, 0) + 1
                if (
                    child.children
                    or tag in ("hr", "td", "th", "p", "div", "li")
                    or "role" in child.attrs
                ):
                    self.element(child, f"{path}/{tag}[{count}]", ink)
                elif tag in ("img", "input"):
                    self.setter.closed = self.setter.opened = True

    def _text(self, text: str, ink: Ink) -> None:
        if not ink.style.preformatted:
            if self.setter.busy or text.strip(" \t\r\n"):
                self.setter.write(text, ink)
            return
        for i, row in enumerate(text.split("\n")):
            if i:
                self.setter.break_line(self._box, self._indent)
            self.setter.write(row, ink)

    def _end_line(self) -> None:
        if self.setter.busy:
            self.setter.end_line(self._box, self._indent)


def _tag(node: Node) -> str:
    """The element that its ARIA role makes of it. The role 'heading' is of level 2 by default."""
    role, level = node.attrs.get("role", "").strip().lower(), node.attrs.get("aria-level", "")
    if node.tag in LEVELS or (role == "heading" and node.tag not in ("td", "th", "summary")):
        stated = _count(level.strip()) if level.strip().isdecimal() else LEVELS.get(node.tag, 2)
        return f"h{min(stated, 6)}"
    return _ROLES.get(role, node.tag) if node.tag in ("div", "span") else node.tag


def _end_row(pieces: list[tuple[str, Ink]], look: Look) -> None:
    if look.block and pieces and not pieces[-1][0].endswith("\n"):
        pieces.append(("\n", pieces[-1][1]))


def _join(outer: str, inner: str) -> str:
    return f"{outer} {inner}" if outer and inner else outer or inner


def _span(cell: Node) -> tuple[int, int]:
    if cell.tag not in ("td", "th"):
        return 1, 1
    rows, columns = (cell.attrs.get(name, "").strip() for name in ("rowspan", "colspan"))
    return _count(rows), _count(columns)


def _count(text: str) -> int:
    return min(max(int(text), 1), 100) if text.isdecimal() and len(text) < 6 else 1
