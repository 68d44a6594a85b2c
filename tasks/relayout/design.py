"""Cutting a page into a design: all of its markup that a result needs, and none of its words."""

import re
from itertools import takewhile

from msgspec.structs import replace

from ..layout.lines import lines
from ..layout.model import Layout
from ..read.page import Page
from ..read.parse import parse
from ..rules.full import model as rules
from ..tree import Node
from .document import document
from .entries import SHORT
from .forms import Cutter
from .frames import frames, is_usable
from .model import Block, Design, Document, Form, Frame, Mark, Mold, Unit
from .molds import Molder, is_shown
from .privacy import Privacy
from .scan import Scan
from .shells import Shells
from .styles import Styles

_SEPARATOR = re.compile(r" [|•·▪●◦♦/–—]+ ")
_PLAIN = b"<h2>Heading</h2><p>Text"


def design(dom: Node, layout: Layout, read: Document) -> Design:
    """One record of a repeating partition stands for them all.

    section                          frame
    ├ h2 "Work"                      ├ heading: h2 ▢
    ├ div ─ i "2001", b "Acme"  →    └ record: div ─ i ▢ date, b ▢
    └ div ─ i "2003", b "Bolt"
    """
    styles = Styles(dom, Privacy(read))
    if any(is_usable(layout, section) for section in read.sections):
        return _cut(dom, layout, read, styles)
    plain = parse(Page(_PLAIN))
    layout, grouped = (
        lines(plain),
        rules.Grouped([rules.Section("plain", "", 0, 2, len("Heading"))], []),
    )
    # The page may have no sections because it hides its whole body.
    plain.children[-1].attrs = dom.children[-1].attrs | {"style": "display:block!important"}
    return replace(_cut(plain, layout, document(plain, layout, [], grouped), styles), plain=True)


def _cut(dom: Node, layout: Layout, read: Document, styles: Styles) -> Design:
    scan = Scan(dom, layout)
    cutter = Cutter(scan, Shells(scan, styles))
    sections = [section for section in read.sections if is_usable(layout, section)]
    molder = Molder(cutter, (block for section in sections for block in section.blocks()))
    found = frames(cutter, molder, sections)
    shown = [block for block in read.lead if is_shown(layout, block)]
    title = _title(cutter, molder, shown, found[0])
    lead = [_line(cutter, block) for block in shown if block.kind != "title"]
    return Design(
        cutter.shells.all,
        cutter.shells.strip(dom),
        styles.sheets,
        title,
        _photo(cutter, read.lead) if read.photo else None,
        [*lead, _spare(cutter, molder, title, lead, found[0])],
        _intro(cutter, molder, read),
        found,
        {b.kind: _line(cutter, b) for b in reversed(read.apart) if is_shown(layout, b)},
        read.peers,
    )


def _line(cutter: Cutter, block: Block) -> Form:
    """The form of a line, or of the value in a labelled one. It has glue if it held a series."""
    part = replace(block.parts[block.kind == "pair"], role=block.parts[0].role)
    form = cutter.form(Block(block.kind, [part]))
    slot = form.slots[0]
    slot.around = "", ""
    if separator := _SEPARATOR.search(part.text):
        slot.glue = [Mark(slot.path, separator[0])]
    elif len({run.href for run in cutter.lines[part.line].runs} - {""}) > 1:
        slot.glue = [Mark(cutter.scan.box(slot.path), " \xa0 ")]
    return form


def _title(cutter: Cutter, molder: Molder, lead: list[Block], first: Frame) -> Form:
    if title := next((block for block in lead if block.kind == "title"), None):
        return _line(cutter, title)
    form = molder.new(cutter.shells.room(first.column), "h1")
    form.slots[0].line = -1
    return form


def _spare(cutter: Cutter, molder: Molder, title: Form, lead: list[Form], first: Frame) -> Form:
    """The form for lines of the lead that have no like in it."""
    top = title.slots[0]
    after = [form for form in lead if form.slots[0].line > top.line]
    modest = [form for form in after if cutter.lines[form.slots[0].line].style.size < 20]
    if modest:
        form = min(modest, key=lambda form: form.slots[0].role == "tagline")
        typed = [mark for mark in form.slots[0].opening if mark.text]  # an icon suits one role only
        slot = replace(form.slots[0], opening=typed, capitals=False)
        return Form(replace(form.unit, gap=[]), [slot])
    if top.line >= 0 and cutter.lines[top.line].style.background:  # a banner is no place for text
        form, line = first.plain.forms["text"], max(first.line, top.line)
    else:
        room = molder.room(top.path) if top.line >= 0 else top.path[:-1]
        form, line = molder.new(room, "div"), (after or [title])[-1].slots[0].line
    return Form(form.unit, [replace(form.slots[0], line=line)])


def _photo(cutter: Cutter, lead: list[Block]) -> Mark | None:
    around = range(lead[0].lines.start, lead[-1].lines.stop) if lead else range(0)
    paths = (leaf.path for leaf in cutter.leaves(around))
    return next((Mark(path) for path in paths if cutter.scan.tag(path[-1]) == "img"), None)


def _intro(cutter: Cutter, molder: Molder, read: Document) -> Frame | None:
    start = read.lead[-1].lines.stop if read.lead else 0
    for section in takewhile(lambda section: not section.name, read.sections):
        blocks = [block for block in section.blocks() if is_shown(cutter.scan.layout, block)]
        prose = [block for block in blocks if block.kind == "text" and len(block.text) >= SHORT]
        if prose and prose[0].lines.start >= start and not section.concept:
            plain = Mold(Unit(), molder.forms(prose, ()))
            return Frame("the opening text", plain.forms["text"], plain, None, Unit())
    return None
