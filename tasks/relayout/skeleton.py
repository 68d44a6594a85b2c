"""The elements of the page that lends its design, stripped to what sets their look."""

import re
from collections.abc import Iterable
from itertools import takewhile

from ..layout.elements import span_of
from ..layout.model import Style
from ..tree import Node
from .model import Path, Tag
from .scan import Branch, Scan
from .styles import Styles

CELLS = ("td", "th")

_PRESENTATION = frozenset(
    "align alink bgcolor border bordercolor cellpadding cellspacing clear color colspan face frame "
    "hspace leftmargin link marginheight marginwidth noshade nowrap role rules size span text "
    "topmargin valign vlink vspace width".split()
)
_KEPT_TAGS = frozenset(
    "abbr address article aside b big blockquote br caption center cite code col colgroup dd "
    "details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header "
    "hgroup hr i img ins kbd label legend li main mark nav ol p pre samp section small span "
    "strong summary table tbody td tfoot th thead time tr tt u ul var".split()
)
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_FLOW = frozenset(
    "article aside blockquote body center dd details div fieldset footer header li main pre "
    "section td th".split()
)
_TABLE = ("table", "thead", "tbody", "tfoot", "tr")
_MOST_TRACKS = 4


class Skeleton:
    """A tag for each element of the scan, and then those that the design lacks."""

    def __init__(self, scan: Scan, styles: Styles) -> None:
        self.scan, self._styles, self._elements = scan, styles, scan.elements
        self.tags = [self._tag(element) for element in scan.elements]
        self.tags[0].name = "body"
        for element, tag in zip(scan.elements, self.tags, strict=False):
            if tag.name in ("table", "colgroup"):
                tag.fixed = [i for i in element.children if scan.tag(i) in ("colgroup", "col")]
            elif tag.name in ("thead", "tbody", "tfoot"):
                self._fix_cells(element.children)
            elif element.look.display == "grid" and len(element.children) <= _MOST_TRACKS:
                # Without its neighbours, a column would slip into the first track.
                tag.fixed = [i for i in element.children if scan.elements[i].first >= 0]

    def attributes(self, node: Node, is_large: bool = True) -> dict[str, str]:
        """Only listed ones stay. Ids are often made of a heading's words, so one stays only if a
        style sheet may need it."""
        styles, given = self._styles, node.attrs
        attrs = {name: value for name, value in given.items() if self._is_kept(name, value)}
        id = styles.alias(given.get("id", ""))
        attrs["class"] = " ".join(map(styles.alias, given.get("class", "").split()))
        attrs["id"] = id if id in styles.words or (is_large and not styles.complete) else ""
        attrs["style"] = styles.inline(given["style"]) if "style" in given else ""
        return {name: value for name, value in attrs.items() if value or given.get(name) == ""}

    def css(self, style: Style) -> str:
        """Declarations that give text this look anywhere."""
        found = {
            "font-size": f"{style.size:g}px",
            "font-weight": "bold" if style.bold else "normal",
            "font-style": "italic" * style.italic,
            "text-decoration": "underline" * style.underline,
            "text-transform": "uppercase" * style.capitals,
            "color": style.color,
            "background-color": style.background,
        }
        return self._styles.inline(";".join(f"{k}:{value}" for k, value in found.items() if value))

    def add(self, name: str, **attrs: str) -> int:
        self.tags.append(Tag(name, attrs))
        return len(self.tags) - 1

    def innermost(self, path: Path) -> Branch:
        """The last of the page's own elements on a path."""
        return next(self._elements[i] for i in reversed(path) if i < len(self._elements))

    def row(self, rows: Path) -> Path:
        """A new cell across all columns of these rows."""
        widths = (
            sum(span_of(self.innermost((row, cell)).node)[1] for cell in self.tags[row].fixed)
            for row in self._elements[rows[-1]].children
        )
        return (*rows, self.add("tr"), self.add("td", colspan=str(max(widths, default=1))))

    def container(self, lines: Iterable[int], beside: int) -> Path:
        """The element in which paragraphs can take the place of these lines.

        table                                    Of rows and columns that also hold the line
        └ tr ┬ td "Work", `beside`               `beside`, it is the cell with most text. If
             ├ td "2001"                         that line fills a row, it is a new row.
             └ td "Editor at Acme"   ← this
        """
        held = {n: self.scan.box(self.scan.path(n)) for n in lines}
        element = self._elements[common(held.values())[-1]]
        while element.holds(beside) and self._arranges(element):
            children = [self._elements[index] for index in element.children]
            if any(
                e.node.tag == "tr" and e.within(range(beside, beside + 1)) and e.first >= 0
                for e in children
            ):
                return self.row(element.path)
            sizes = [
                sum(len(self.scan.layout.lines[n].text) for n in held if child.holds(n))
                for child in children
            ]
            if not any(sizes):
                return (*element.path, self.add("div"))
            element = children[sizes.index(max(sizes))]
            if self.tags[element.path[-1]].name not in (*_FLOW, *_TABLE):
                self.tags[element.path[-1]].name = "div"
        return self._widened(self.flow(element.path, beside), beside)

    def _widened(self, path: Path, beside: int) -> Path:
        """A cell under the line `beside` takes the whole row if it only led to others there."""
        cell = self.innermost(path)
        if cell.node.tag not in CELLS or cell.path != path:
            return path
        row = self._elements[path[-2]]
        return self.row(path[:-2]) if row.last > cell.last and not row.holds(beside) else path

    def flow(self, path: Path, beside: int = -1) -> Path:
        """The path down to the last element in which paragraphs stand one under another."""
        for element in (self._elements[i] for i in reversed(path) if i < len(self._elements)):
            name = self.tags[element.path[-1]].name
            if name in _FLOW and (name != "li" or element.holds(beside)):
                if not self._arranges(element):
                    return element.path
                if element.holds(beside):
                    return (*element.path, self.add("div", style="grid-column:1/-1;flex:100%"))
        return (0, self.add("div"))

    def keep_columns(self, row: Path, paths: list[Path]) -> None:
        """A record that lacks its date still leaves room for it."""
        count, tag = len(self._elements), self.tags[row[-1]]
        if row[-1] < count and self._elements[row[-1]].look.display == "flex":
            used = {index for path in paths for index in path[len(row) : len(row) + 1]}
            tag.fixed = sorted(used) if self._arranges(self._elements[row[-1]]) else []

    def track(self, path: Path) -> Path:
        """The path down to the last element that has another beside it."""
        elements = (self._elements[i] for i in reversed(path) if i < len(self._elements))
        beside = (e for e in elements if e.look.floats or e.node.tag in (*CELLS, "aside"))
        return next((element.path for element in beside), ())

    def repeated(self, lines: range, paths: list[Path]) -> list[int]:
        """The elements on these paths that hold nothing but the lines. A column that happens to
        hold no more is left out, as its copies would stand side by side."""
        shared, count = common(paths), len(self._elements)
        around = [self._elements[i] for i in shared[1:] if i < count]
        around = [e for e in around if e.within(lines)]
        root = next((e for e in around if e.node.tag == "tr"), None) if len(lines) < 3 else None
        root = root or next(filter(self._stacks, around), None)
        kept = root.path[:-1] if root else shared
        inside = {i for path in paths for i in path[1:] if i not in kept}
        return sorted(i for i in inside if i >= count or self._elements[i].within(lines))

    def _stacks(self, element: Branch) -> bool:
        once = element.node.tag in (*CELLS, "tbody", "ul", "ol", "aside", "main")
        return element.look.block and not once and not element.look.floats

    def _arranges(self, element: Branch) -> bool:
        context = element.look.context
        return element.node.tag in _TABLE or bool(context and context.axis == "row")

    def _tag(self, element: Branch) -> Tag:
        node, look = element.node, element.look
        attrs = self.attributes(
            node, 3 * (element.last - element.first) > len(self.scan.layout.lines)
        )
        if element.scoped:  # its sheets stay behind, and the page's own were not meant for it
            attrs = {k: v for k, v in attrs.items() if k in _PRESENTATION}
            attrs["style"] = self.css(look.style)
        if node.tag in _KEPT_TAGS or _CUSTOM_TAG.fullmatch(node.tag):
            return Tag(
                node.tag, attrs | ({"open": ""} if node.tag == "details" else {}), element.block
            )
        block = element.block or node.tag == "frame"
        return Tag("div" if block else "span", attrs, block)

    def _is_kept(self, name: str, value: str) -> bool:
        if re.fullmatch(r"data-[\w-]+", name):
            return name in self._styles.words and (not value or value in self._styles.words)
        return name in _PRESENTATION

    def _fix_cells(self, rows: list[int]) -> None:
        """Rows come and go, so a cell that spans several leaves an empty one in those below."""
        spanning: dict[int, tuple[int, int]] = {}
        for number, row in enumerate(rows):
            cells = [i for i in self._elements[row].children if self.scan.tag(i) in CELLS]
            for place, (until, cell) in sorted(spanning.items()):
                if number < until:
                    cells.insert(place, self.add("td", **self.tags[cell].attrs))
            for place, cell in enumerate(cells):
                given = self._elements[cell].node.attrs if cell < len(self._elements) else {}
                if re.fullmatch(r"[0-9]{1,4}", span := given.get("rowspan", "")):
                    spanning[place] = number + int(span), cell
            self.tags[row].fixed = cells


def common(paths: Iterable[Path]) -> Path:
    """What they all begin with."""
    steps = takewhile(lambda step: len(set(step)) == 1, zip(*paths, strict=False))
    return tuple(step[0] for step in steps)
