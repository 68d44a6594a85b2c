"""From a DOM tree to lines of text with their effective style, without a browser."""

from ..text.detect import page_language
from ..tree import TEXT_NODE, Node
from .model import Box, Layout, Style
from .style import Look, Styler
from .tables import mark_data_tables
from .typeset import Ink, Typesetter
from .zones import WIDGETS, mark_zones

# A browser never shows what is inside these. In frames it is markup that was not parsed.
_NEVER_TEXT = frozenset(
    ["head", "script", "style", "template", "link", "meta", "iframe", "noframes"]
)
_NAMING_ATTRIBUTES = ("class", "id", "role", "itemprop")


def lines(dom: Node, language: str | None = None) -> Layout:
    """Cut the page into lines where a browser would.

    p                              box p
    ├ "Senior\\nEngineer"           ├ line "Senior Engineer"
    ├ br                     →     └ line "Acme Ltd", bold
    └ b ─ "Acme Ltd"
    """
    reader = _Reader(Styler(dom))
    reader.element(dom, "/html", Ink(Style()))
    layout = Layout(_metadata(dom), reader.boxes, reader.setter.lines)
    layout.language = page_language(dom, (line.text for line in layout.lines), language)
    mark_data_tables(layout)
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
    def __init__(self, styler: Styler) -> None:
        self.boxes: list[Box] = []
        self.setter = Typesetter()
        self._styler = styler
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
        if seen.block or (node.tag in WIDGETS and node.text().strip()):
            self._block(node, step, names, seen, href)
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

    def _block(self, node: Node, step: str, names: str, seen: Look, href: str) -> None:
        setter, outer, indent = self.setter, self._box, self._indent
        self._end_line()
        box = Box(node.tag, outer, step, names, len(setter.lines), 0, _span(node), seen.bordered)
        self._box, self._indent = len(self.boxes), indent + seen.margin
        self.boxes.append(box)
        setter.bullet = setter.bullet or node.tag == "li"
        setter.ruled = setter.ruled or node.tag == "hr"
        self._children(node, "", Ink(seen.style, href=href))
        self._end_line()
        box.last = len(setter.lines)
        setter.bullet = setter.bullet and node.tag != "li"
        if box.first == box.last and node.tag not in ("td", "th", "tr"):
            del self.boxes[self._box :]  # empty cells stay, as they keep the columns in step
        self._box, self._indent = outer, indent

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
                if child.children or tag in ("hr", "td", "th", "p", "div", "li"):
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


def _join(outer: str, inner: str) -> str:
    return f"{outer} {inner}" if outer and inner else outer or inner


def _span(cell: Node) -> tuple[int, int]:
    if cell.tag not in ("td", "th"):
        return 1, 1
    rows, columns = (cell.attrs.get(name, "").strip() for name in ("rowspan", "colspan"))
    return _count(rows), _count(columns)


def _count(text: str) -> int:
    return min(max(int(text), 1), 100) if text.isdecimal() and len(text) < 6 else 1
