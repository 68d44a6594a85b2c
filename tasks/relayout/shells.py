"""Elements of the page that lends its design, stripped to what sets their look."""

import re

from ..tree import Node
from .model import Path, Shell
from .scan import Scan
from .styles import Styles

CELLS = ("td", "th")
LISTS = ("ul", "ol")

_PRESENTATION = frozenset(
    "align alink bgcolor border bordercolor cellpadding cellspacing clear color colspan face frame "
    "hspace leftmargin link marginheight marginwidth noshade nowrap role rules size span text "
    "topmargin valign vlink vspace width".split()
)
_KEPT_TAGS = frozenset(
    "abbr address article aside b big blockquote body br caption center cite code col colgroup dd "
    "details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header "
    "hgroup hr html i img ins kbd label legend li main mark nav ol p pre samp section small span "
    "strong summary table tbody td tfoot th thead time tr tt u ul var".split()
)
_FLOWING = "position:static;height:auto;overflow:visible;white-space:normal"
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_FLOW = frozenset(
    "article aside blockquote body center dd details div fieldset footer header li main pre "
    "section td th".split()
)


class Shells:
    """One for each element of the scan, and then those that the design lacks."""

    def __init__(self, scan: Scan, styles: Styles) -> None:
        self._styles = styles
        count = len(scan.layout.lines)
        self.all = [
            self.strip(e.node, e.block, e.last - e.first > count / 3) for e in scan.elements
        ]
        for element, shell in zip(scan.elements, self.all, strict=False):
            if shell.tag in ("table", "colgroup"):
                shell.fixed = [i for i in element.children if scan.tag(i) in ("colgroup", "col")]
            elif shell.tag in ("thead", "tbody", "tfoot"):
                self._fix_cells(scan, element.children)
        self._unpin(scan)

    def strip(self, node: Node, block: bool = True, is_frame: bool = True) -> Shell:
        """Only listed tags and attributes stay. Ids are often made of a heading's words, so one
        stays only if a style sheet may need it."""
        styles, given = self._styles, node.attrs
        attrs = {name: value for name, value in given.items() if self._is_kept(name, value)}
        id = styles.alias(given.get("id", ""))
        attrs["class"] = " ".join(map(styles.alias, given.get("class", "").split()))
        attrs["id"] = id if id in styles.words or (is_frame and not styles.complete) else ""
        attrs["style"] = styles.inline(given["style"]) if "style" in given else ""
        attrs = {name: value for name, value in attrs.items() if value or given.get(name) == ""}
        if node.tag in _KEPT_TAGS or _CUSTOM_TAG.fullmatch(node.tag):
            return Shell(node.tag, attrs | ({"open": ""} if node.tag == "details" else {}), block)
        return Shell("div" if block else "span", attrs, block)

    def add(self, tag: str, **attrs: str) -> int:
        self.all.append(Shell(tag, attrs, tag != "br"))
        return len(self.all) - 1

    def room(self, path: Path) -> Path:
        """The path down to the last element that may hold a paragraph or a list."""
        depth = max(i for i, index in enumerate(path) if self.all[index].tag in _FLOW)
        return path[: depth + 1]

    def _is_kept(self, name: str, value: str) -> bool:
        if re.fullmatch(r"data-[\w-]+", name):
            return name in self._styles.words and (not value or value in self._styles.words)
        return name in _PRESENTATION

    def _unpin(self, scan: Scan) -> None:
        """Where each line has coordinates, as in a page made from a PDF, copies would overlap."""
        held = [
            (e, shell) for e, shell in zip(scan.elements, self.all, strict=False) if e.first >= 0
        ]
        pinned = {
            element.first
            for element, shell in held
            if element.last - element.first <= 2
            if self._styles.pinned
            & {shell.tag, shell.attrs.get("id"), *shell.attrs.get("class", "").split()}
        }
        for _, shell in held if 3 * len(pinned) > len(scan.layout.lines) else ():
            shell.attrs["style"] = shell.attrs.get("style", "") + _FLOWING

    def _fix_cells(self, scan: Scan, rows: list[int]) -> None:
        """Rows come and go, so a cell that spans several leaves an empty one in those below."""
        spanning: dict[int, tuple[int, int]] = {}
        for number, row in enumerate(rows):
            cells = [i for i in scan.elements[row].children if scan.tag(i) in CELLS]
            for place, (until, cell) in sorted(spanning.items()):
                if number < until:
                    cells.insert(place, self.add("td", **self.all[cell].attrs))
            for place, cell in enumerate(cells):
                given = scan.elements[cell].node.attrs if cell < len(scan.elements) else {}
                if re.fullmatch(r"[0-9]{1,4}", span := given.get("rowspan", "")):
                    spanning[place] = number + int(span), cell
            self.all[row].fixed = cells
