"""From a DOM tree to lines of text with their effective style, without a browser."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from ...config.cldr import currencies
from ..text.detect import named_currency, page_locale
from ..tree import BASE_URL, TEXT_NODE, Node
from .cloaks import Hidden, cloak, is_blank
from .code import Listings, language_of, verbatim
from .css.selectors import select
from .elements import NEVER_TEXT, names_of, span_of, tag_of
from .features import MOST_LINES_IN_A_HEADING, describe
from .formulas import formula
from .inline import alternative, aside, is_cents, is_icon, shifted, text_of
from .lists import Counter, mark_lists
from .model import LEVELS, Box, InlineContext, Layout, Line, Style, TextRange, Zone
from .split_headings import join_split_headings
from .stated import statements
from .style import Look, Styler
from .tables import mark_data_tables
from .things import machine_value
from .typeset import Typesetter
from .zones import WIDGETS, mark_zones

_COUNT_WHEN_EMPTY = ("hr", "td", "th", "p", "div", "li")
_LONGEST_HEADING = 300
_MOST_CLOAKS = 3  # within one another. The page is read again for each.
_CELLS = ("table-cell", "inline-block")


def lines(
    dom: Node, language: str | None = None, ignore: Sequence[str] = (), marked: Sequence[str] = ()
) -> Layout:
    """Cut the page into lines where a browser would.

    p                              box p
    ├ "Senior\\nEngineer"           ├ line "Senior Engineer"
    ├ br                     →     └ line "Acme Ltd", bold
    └ b ─ "Acme Ltd"

    What the selectors `ignore` match gets lines of its own, in the zone `ignored`. The text of
    those `marked` is noted in `selected`. A page that is hidden as a whole is read as it will
    be once its script has shown it.
    """
    styler, shown = Styler(dom), set[int]()
    for _ in range(_MOST_CLOAKS + 1):
        reader = _LineReader(dom, styler, shown, ignore, marked)
        layout = _read(dom, reader, language)
        if not (wrapper := cloak(layout.lines, reader.hidden)):
            break
        shown.add(id(wrapper))
    if is_blank(layout.lines):  # no one element hides it, but a rule such as `body > *`
        layout.lines = [line if line.zone else line.unhidden() for line in layout.lines]
    layout.stated = statements(dom, _titles(layout))
    layout.locale = layout.locale._replace(currency=_currency(layout))
    return layout


def _read(dom: Node, reader: "_LineReader", language: str | None) -> Layout:
    reader.element(dom, "/html", InlineContext(Style()))
    layout = Layout(_metadata(dom), reader.boxes, reader.setter.lines)
    layout.locale = page_locale(dom, (line.text for line in layout.lines), language)
    layout.moved, layout.base = reader.moved, dom.attrs.get(BASE_URL, "")
    ignored = [line for first, last in reader.ignored for line in layout.lines[first:last]]
    mark_data_tables(layout)
    join_split_headings(layout, reader.rows)
    mark_lists(layout)
    describe(layout)
    mark_zones(layout)
    for line in ignored:
        line.zone = "ignored"
    for selector, offsets in reader.selected.items():
        layout.selected[selector] = [s for at in sorted(offsets) for s in _span(layout.lines, *at)]
    for start, end, value in reader.machine_values:
        for span in _span(layout.lines, start, end):
            if span.line == span.last_line:
                layout.machine_values.setdefault(span.line, []).append((*span[1:3], value))
    return layout


def _titles(layout: Layout) -> list[str]:
    headings = [line.text for line in layout.lines if line.level == 1 and not line.zone]
    head = re.split(r" [-–—|:·•»]+ ", layout.metadata.get("title", ""))
    return headings[:5] + head[: not headings or len(headings) > 1]


def _currency(layout: Layout) -> str:
    """That which the page states for its prices, to machines or else to readers."""
    stated = (one.currency for one in layout.stated if one.currency in currencies())
    return next(stated, "") or named_currency((line.text for line in layout.lines), layout.locale)


def _span(lines: list[Line], start: int, end: int) -> Iterator[TextRange]:
    """The lines' own text between two offsets in the page's text, if there is any."""
    first, last = (bisect(lines, at, key=lambda line: line.offset) for at in (start, end - 1))
    held = []
    for number in range(max(first - 1, 0), last):
        line = lines[number]
        left = max(start - line.offset, line.start)
        text = line.text[left : end - line.offset]
        if text.strip() and not line.lifted and line.zone != "ignored":
            right = left + len(text.rstrip())
            held.append((number, right - len(text if line.code else text.strip()), right))
    if held:
        yield TextRange(held[0][0], max(held[0][1], 0), held[-1][2], held[-1][0])


def _metadata(dom: Node) -> dict[str, str]:
    """What Hadi et al. call the header: the head's title, keywords, description and author."""
    found: dict[str, str] = {}
    for node in (node for head in dom.children if head.tag == "head" for node in head.children):
        name = node.tag if node.tag == "title" else node.attrs.get("name", "").lower()
        value = " ".join(node.attrs.get("content", node.text()).split())
        if name in ("title", "keywords", "description", "author") and value:
            found.setdefault(name, value)
    return found


class _LineReader:
    def __init__(
        self,
        dom: Node,
        styler: Styler,
        shown: set[int],
        ignore: Sequence[str],
        marked: Sequence[str],
    ) -> None:
        """`shown` has the ids of elements that are read as shown, whatever their style."""
        self.boxes: list[Box] = []
        self.setter = Typesetter()
        self._styler, self._shown, self._listings = styler, shown, Listings(dom)
        self._counter = Counter(dom)
        self._above = [Look()]
        self._box = -1
        self._indent = 0.0
        self._heading = ""
        """The text of the heading or term that is being read."""
        self._notes: list[tuple[str, InlineContext, Zone]] = []
        self.moved: list[str] = []
        self._ignore = {id(node) for selector in ignore for node in select(dom, selector)}
        self._marked: dict[int, list[str]] = defaultdict(list)
        for selector in marked:
            for node in select(dom, selector):
                self._marked[id(node)].append(selector)
        self.machine_values: list[tuple[int, int, str]] = []
        self.ignored: list[tuple[int, int]] = []
        """The lines of each ignored block."""
        self.selected: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """Where the text of each selector's elements starts and ends in the page's text."""
        self.hidden: list[Hidden] = []
        self.rows: list[int] = []
        """The boxes that hold just two lines, side by side."""
        self._cells: set[tuple[int, int]] = set()
        """Each cell that holds one line, as its parent and that line."""

    def element(
        self, node: Node, step: str, context: InlineContext, after: Sequence[Node] = ()
    ) -> None:
        """`step` is its path from the box around it, and `after` are its next siblings."""
        names, tag = (names_of(node), tag_of(node)) if node.attrs else ("", node.tag)
        shown = node.tag in ("html", "body") or id(node) in self._shown
        seen = self._styler.look(node, self._above[-1], shown)
        href = node.attrs.get("href", context.href) if node.tag == "a" else context.href
        tags = f"{context.tags}/{node.tag}" if context.tags else node.tag
        own = InlineContext(seen.style, tags, _join(context.names, names), href)
        self._above.append(seen)
        start = self.setter.reached
        if self._replaced(node, names, own):
            self.moved.append("".join([box.step for box in self._around()][::-1]) + step)
        elif seen.block or tag != node.tag or (tag in WIDGETS and node.text().strip()):
            self._block(node, Box(tag, self._box, step, names, 0), seen, context.tags, href)
        elif tag not in WIDGETS:
            self._inline(node, step, own, context.style, after)
        if node.attrs and (value := machine_value(node).strip()):
            self.machine_values.append((start, self.setter.reached, value))
        for selector in self._marked.get(id(node), ()):
            self.selected[selector].append((start, self.setter.reached))
        self._above.pop()
        if seen.style.hidden and not (shown or context.style.hidden):
            self.hidden.append(Hidden(node, start, self.setter.reached))

    def _around(self) -> Iterator[Box]:
        return Layout({}, self.boxes, []).around(self._box)

    def _replaced(self, node: Node, names: str, context: InlineContext) -> bool:
        """Deal with an element whose text does not belong in the line as it stands."""
        if id(node) in self._ignore and not self._above[-1].block:
            if ignored := text_of(node).strip("\u200b"):
                self._notes.append((ignored, replace(context, added=True), "ignored"))
            self.setter.closed = self.setter.opened = True
        elif node.tag == "rp" or is_icon(node, names, context.style):
            self.setter.closed = self.setter.opened = True
        elif (text := formula(node, names)) is not None:
            self.setter.write(text, replace(context, added=True))
        elif zone := self._aside(node, names, context.style):
            href = next((n.attrs["href"] for n in node.walk() if "href" in n.attrs), context.href)
            if text := text_of(node).strip("\u200b"):
                self._notes.append((text, replace(context, href=href, added=True), zone))
        else:
            return False
        return True

    def _aside(self, node: Node, names: str, style: Style) -> Zone:
        if node.tag in ("rt", "rtc"):
            return "note"
        setter = self.setter
        if self._heading:
            if text_of(node) == self._heading or self._above[-2].style.hidden:
                return ""
            return "widget" if node.tag in WIDGETS else aside(node, names, style, setter.tail, True)
        marks = style.shift and not setter.in_cell and setter.is_bold_phrase
        before = setter.tail if marks else ""
        return aside(node, names, style, before, False) if names or marks else ""

    def _inline(
        self, node: Node, step: str, context: InlineContext, outer: Style, after: Sequence[Node]
    ) -> None:
        setter, floats = self.setter, self._above[-1].floats
        opening = closing = ""
        if is_cents(node, context, outer) and setter.tail[-1:].isdigit():
            opening = "^"
        elif context.style.shift not in ("", outer.shift) and not context.style.hidden:
            following = "".join(
                inner.val for sibling in after for inner in islice(sibling.walk(), 3)
            )
            opening, closing = shifted(text_of(node), context.style.shift, setter.tail, following)
        setter.opened = True
        if floats:
            setter.tab()
        if opening:
            setter.write(opening, replace(context, added=True))
        self._children(node, step, context)
        if closing:
            setter.write(closing, replace(context, added=True))
        if floats:
            setter.tab()
        setter.closed = True

    def _block(self, node: Node, box: Box, seen: Look, tags: str, href: str) -> None:
        setter = self.setter
        outer = self._indent, self._counter, self._heading, setter.in_cell
        self._end_line()
        box.first, box.span, box.bordered = len(setter.lines), span_of(node), seen.bordered
        self._box, self._indent = len(self.boxes), self._indent + seen.margin
        self.boxes.append(box)
        self._open(node, box, seen)
        context = InlineContext(seen.style, href=href)
        if not (seen.style.preformatted and self._code(node, box, seen, tags)):
            self._children(node, "", context)
        self._end_line()
        if box.tag in LEVELS:
            self._close_heading(node, box, context)
        box.last = len(setter.lines)
        if id(node) in self._ignore:
            self.ignored.append((box.first, box.last))
        else:
            self._note_row(box, seen)
        if box.first == box.last and box.tag not in ("td", "th", "tr"):
            del self.boxes[self._box :]  # empty cells stay, as they keep the columns in step
        self._box = box.parent
        self._indent, self._counter, self._heading, setter.in_cell = outer
        self._end_line()

    def _note_row(self, box: Box, seen: Look) -> None:
        if box.last - box.first == 2 and (self._box, box.first) in self._cells:
            if not (self.ignored and self.ignored[-1][1] > box.first):
                self.rows.append(self._box)
        elif box.last - box.first == 1 and (seen.floats or seen.display in _CELLS):
            self._cells.add((box.parent, box.first))

    def _open(self, node: Node, box: Box, seen: Look) -> None:
        if box.tag in ("ul", "ol"):
            self._counter = Counter(node)
        elif box.tag == "li" and seen.display != "none":
            box.number = self._counter.number(node, seen.list_style)
        elif box.tag in LEVELS or box.tag in ("dt", "summary"):
            text = text_of(node)
            text += alternative(node) if len(text) < 3 else ""
            self._heading = text if len(text) < _LONGEST_HEADING else ""
        self.setter.in_cell = self.setter.in_cell or box.tag in ("td", "th", "li")
        self.setter.ruled = self.setter.ruled or box.tag == "hr"

    def _close_heading(self, node: Node, box: Box, context: InlineContext) -> None:
        """A heading of pictures is named by them, and one with line breaks is one line."""
        held = self.setter.lines[box.first :]
        if not held:
            self.setter.write(alternative(node), replace(context, added=True))
            self._end_line()
        elif 1 < len(held) <= MOST_LINES_IN_A_HEADING and self.setter.join(box.first, self._box):
            del self.boxes[self._box + 1 :]
            while self.rows and self.rows[-1] > self._box:
                self.rows.pop()
        if self._notes and held and (brackets := self.setter.take_brackets()):
            text, own, zone = self._notes.pop()
            self._notes.append((brackets[0] + text + brackets[-1], own, zone))

    def _code(self, node: Node, box: Box, seen: Look, tags: str) -> bool:
        """Set the element as one verbatim line, if it is a code block."""
        if node.tag != "pre" and (self._above[-2].style.preformatted or not seen.style.monospace):
            return False
        around = islice(self._around(), 3)
        names = " ".join(outer.names for outer in around if outer.tag not in ("body", "html"))
        if not self._listings.is_code(node, names, tags):
            return False
        text, runs, left_out = verbatim(node, seen, self._styler)
        for inner, look in left_out:
            if said := text_of(inner).strip("\u200b"):
                self._notes.append((said, InlineContext(look.style, added=True), "widget"))
        if text:
            box.language = language_of(node, names)
            self.setter.add(Line(text, runs, self._box, indent=self._indent, code=True))
        return True

    def _children(self, node: Node, path: str, context: InlineContext) -> None:
        counts: dict[str, int] = {}
        for index, child in enumerate(node.children, 1):
            tag = child.tag
            if tag == TEXT_NODE:
                self._text(child.val, context)
            elif tag == "br":
                self.setter.break_line(self._box, self._indent)
                self._end_line()
            elif tag not in NEVER_TEXT:
                counts[tag] = count = counts.get(tag, 0) + 1
                if (
                    child.children
                    or tag in _COUNT_WHEN_EMPTY
                    or "cell" in child.attrs.get("role", "")
                ):
                    after = node.children[index : index + 2]
                    self.element(child, f"{path}/{tag}[{count}]", context, after)
                elif tag in ("img", "input"):
                    self.setter.closed = self.setter.opened = True
                elif self.setter.busy and self._styler.look(child, self._above[-1]).block:
                    self.setter.tab()  # it may be an icon, so the words are parted but not the line

    def _text(self, text: str, context: InlineContext) -> None:
        if not context.style.preformatted and self._above[-1].white_space != "pre-line":
            if self.setter.busy or text.strip(" \t\r\n"):
                self.setter.write(text, context)
            return
        for i, row in enumerate(text.split("\n")):
            if i:
                self.setter.break_line(self._box, self._indent)
            self.setter.write(row, context)

    def _end_line(self) -> None:
        if self.setter.busy:
            self.setter.end_line(self._box, self._indent)
        if self._notes and not self._heading and self._box >= 0:
            self.setter.add_notes(self._notes, self._box, self._indent)
            self._notes = []


def _join(outer: str, inner: str) -> str:
    return f"{outer} {inner}" if outer and inner else outer or inner
