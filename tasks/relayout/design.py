"""Cutting a page into a design: all of its markup that a result needs, and none of its words."""

import re
from collections import Counter
from itertools import takewhile

from msgspec.structs import replace

from ..layout.lines import lines as read_lines
from ..layout.model import Layout
from ..read.page import Page
from ..read.parse import parse
from ..rules.full import model as rules
from ..tree import Node
from .align import profile
from .document import document
from .entries import SHORT
from .forms import Cutter
from .model import Block, Design, Document, Entry, Form, Frame, Kind, Mark, Mold, Section, Unit
from .molds import Molder
from .outline import look
from .privacy import Privacy
from .scan import Scan
from .shells import Shells
from .styles import Styles

_SEPARATOR = re.compile(r" [|•·▪●◦♦/–—]+ ")
_PLAIN = b"<h2>Heading</h2><p>Text"


def design(dom: Node, page: Layout | rules.Grouped, read: Document) -> Design:
    """The first of a repeating partition stands for them all.

    section                          frame
    ├ h2 "Work"                      ├ heading: h2 ▢
    ├ div ─ i "2001", b "Acme"  →    └ record: div ─ i ▢ date, b ▢
    └ div ─ i "2003", b "Bolt"
    """
    layout = page.layout if isinstance(page, rules.Grouped) else page
    styles = Styles(dom, Privacy(read))
    if not any(_is_usable(layout, section) for section in read.sections):
        return _plain(dom, styles)
    return _cut(dom, layout, read, styles)


def _plain(dom: Node, styles: Styles) -> Design:
    plain = parse(Page(_PLAIN))
    page = rules.Grouped(read_lines(plain), [rules.Section("plain", "", 0, 2, len("Heading"))], [])
    plain.children[-1].attrs = dom.children[-1].attrs
    return replace(_cut(plain, page.layout, document(plain, page, None), styles), plain=True)


def _cut(dom: Node, layout: Layout, read: Document, styles: Styles) -> Design:
    scan = Scan(dom, layout)
    shells = Shells(scan, styles)
    cutter = Cutter(scan, shells)
    sections = [section for section in read.sections if _is_usable(layout, section)]
    molder = Molder(cutter, (block for section in sections for block in section.blocks()))
    frames = [_frame(cutter, molder, section) for section in sections]
    _compare_headings(layout, frames)
    title, lead = _lead(cutter, molder, read.lead, frames[0])
    apart = {
        b.kind: _line(cutter, b) for b in reversed(read.apart) if _is_shown(cutter.scan.layout, b)
    }
    return Design(
        shells.all,
        shells.strip(dom),
        styles.sheets,
        title,
        _photo(cutter, read.lead) if read.photo else None,
        lead,
        _intro(cutter, molder, read),
        frames,
        apart,
        read.peers,
    )


def _is_usable(layout: Layout, section: Section) -> bool:
    shown = any(_is_shown(layout, block) for block in section.blocks())
    return shown and section.heading is not None and _is_shown(layout, section.heading)


def _is_shown(layout: Layout, block: Block) -> bool:
    line = layout.lines[block.parts[0].line]
    unfit = line.hidden or line.cell == "column header" or block.kind == "hidden"
    return bool(block.parts[0].text) and not unfit


def _intro(cutter: Cutter, molder: Molder, read: Document) -> Frame | None:
    start = read.lead[-1].lines.stop if read.lead else 0
    for section in takewhile(lambda section: not section.name, read.sections):
        blocks = [b for b in section.blocks() if _is_shown(cutter.scan.layout, b)]
        prose = [b for b in blocks if b.kind == "text" and len(b.text) >= SHORT]
        if prose and prose[0].lines.start >= start and not section.concept:
            plain = Mold(Unit(), molder.forms(prose, ()))
            return Frame(
                "the opening text", "", {}, 0, (), Unit(), plain.forms["text"], plain, None, False
            )
    return None


def _frame(cutter: Cutter, molder: Molder, section: Section) -> Frame:
    assert section.heading
    heading, name = cutter.form(section.heading), section.heading.parts[0]
    line = cutter.lines[name.line]
    ornaments = line.text[line.marker : name.start], line.text[name.end :]
    if not any(map(str.isalnum, "".join(ornaments))):
        heading.slots[0].around = ornaments
    records = [entry for entry in section.entries if entry[0].kind == "head"]
    records = [entry for entry in records if _is_shown(cutter.scan.layout, entry[0])]
    loose = [block for entry in section.entries if entry[0].kind != "head" for block in entry]
    loose = [block for block in loose if _is_shown(cutter.scan.layout, block)]
    record = _record(cutter, molder, records) if records else None
    plain = _plain_mold(cutter, molder, heading, loose, record)
    lines = range(section.heading.lines.start, max(b.lines.stop for b in section.blocks()))
    forms = [heading, *plain.forms.values(), *(record.forms.values() if record else ())]
    count = len(cutter.scan.elements)
    paths = [tuple(i for i in slot.path if i < count) for form in forms for slot in form.slots]
    unit = cutter.unit(lines, paths)
    unit.gap, heading.unit.gap = heading.unit.gap, []
    unit.opening = cutter.opening(lines, section.heading.lines)
    last = section.entries[-1]
    unit.closing = cutter.closing(lines, _lines(last if last[0].kind == "head" else last[-1:]))
    heading.unit.closing += cutter.gap(lines.start + 1) if lines[1:] else []
    path = cutter.scan.box(heading.slots[0].path)
    size = sum(len(block.text) for block in section.blocks())
    column = tuple(i for i in path if i not in unit.owned)
    return Frame(
        section.name,
        section.concept,
        profile(section),
        size,
        column,
        unit,
        heading,
        plain,
        record,
        section.listing,
    )


def _plain_mold(
    cutter: Cutter, molder: Molder, heading: Form, loose: list[Block], record: Mold | None
) -> Mold:
    """What is no record stands where the records do, and in their cells if the heading does."""
    path = heading.slots[0].path
    if loose or not record:
        return Mold(Unit(), molder.forms(loose, molder.room(path)))
    around = tuple(
        takewhile(lambda i: i not in record.unit.owned, record.forms["head"].slots[0].path)
    )
    room = cutter.shells.room(around)
    if path[: len(room) + 1] == around[: len(room) + 1] and len(room) < len(around):
        return Mold(record.unit, {kind: f for kind, f in record.forms.items() if kind != "head"})
    return Mold(Unit(), molder.forms([], room))


def _compare_headings(layout: Layout, frames: list[Frame]) -> None:
    sizes = Counter(line.style.size for line in layout.lines)
    looks = [(frame.column, look(layout, layout.lines[frame.line])[:4]) for frame in frames]
    counts = Counter(looks)
    for frame, key in zip(frames, looks, strict=True):
        frame.regular = counts[key] == max(n for k, n in counts.items() if k[0] == frame.column)
        style = layout.lines[frame.line].runs[0].style
        larger = style.size > 1.1 * sizes.most_common(1)[0][0]
        frame.stress = "b" if larger else "i" if style.bold else "span"


def _lines(entry: Entry) -> range:
    return range(entry[0].lines.start, max(block.lines.stop for block in entry))


def _record(cutter: Cutter, molder: Molder, records: list[Entry]) -> Mold:
    """The record with the most to show is the mold for all."""

    def richness(entry: Entry) -> float:
        roles = [part.role for part in entry[0].parts]
        named = len(set(roles) - {""})
        others = len(roles) - named
        kinds = {block.kind for block in entry[1:]} & {"text", "item"}
        return named + len(kinds) + 0.3 * min(others, 2) - 0.4 * max(others - 2, 0)

    model = max(records, key=richness)
    # What every record says, such as "Employer", is a label and no place for a value.
    said = Counter(text for entry in records for text in {part.text for part in entry[0].parts})
    values = [
        p
        for p in model[0].parts
        if p.role
        or not (1 < said[p.text] == len(records) or cutter.lines[p.line].cell == "row header")
    ]
    head, lines = cutter.form(Block("head", values or model[0].parts)), _lines(model)
    head.unit.gap = []
    for slot in head.slots:  # one acronym is no habit
        alike = [p.text for entry in records for p in entry[0].parts if p.role == slot.role]
        slot.capitals &= 2 * sum(map(str.isupper, alike)) > len(alike) + 1
    beside = next((slot for slot in reversed(head.slots) if slot.role != "date"), head.slots[-1])
    forms: dict[Kind, Form] = {"head": head, **molder.forms(model[1:], molder.below(beside.path))}
    count = len(cutter.scan.elements)
    paths = [tuple(i for i in s.path if i < count) for f in forms.values() for s in f.slots]
    unit = cutter.unit(lines, paths, repeats=len(records) > 1)
    unit.owned += [i for f in forms.values() for s in f.slots for i in s.path if i >= count]
    unit.opening = cutter.opening(lines, range(lines.start, lines.start + 1))
    unit.closing = cutter.closing(lines, model[-1].lines)
    later = model if model is not records[0] else records[1] if records[1:] else None
    unit.gap = cutter.gap(later[0].lines.start) if later else []
    return Mold(unit, forms)


def _line(cutter: Cutter, block: Block) -> Form:
    """The form of a block's last part, for a whole line in the block's role."""
    part = replace(block.parts[block.kind == "pair"], role=block.parts[0].role)
    form = cutter.form(Block(block.kind, [part]))
    slot = form.slots[0]
    slot.around = "", ""
    if separator := _SEPARATOR.search(part.text):
        slot.glue = [Mark(slot.path, separator[0])]
    elif len({run.href for run in cutter.lines[part.line].runs} - {""}) > 1:
        slot.glue = [Mark(cutter.scan.box(slot.path), " \xa0 ")]
    return form


def _lead(
    cutter: Cutter, molder: Molder, blocks: list[Block], first: Frame
) -> tuple[Form, list[Form]]:
    shown = [block for block in blocks if _is_shown(cutter.scan.layout, block)]
    title = next((_line(cutter, block) for block in shown if block.kind == "title"), None)
    if title is None:
        title = molder.new(cutter.shells.room(first.column), "h1")
        title.slots[0].line, room = -1, title.slots[0].path[:-1]
    else:
        room = molder.room(title.slots[0].path)
    forms = [_line(cutter, block) for block in shown if block.kind != "title"]
    after = [f for f in forms if f.slots[0].line > title.slots[0].line]
    modest = [f for f in after if cutter.lines[f.slots[0].line].style.size < 20]
    modest = [f for f in modest if f.slots[0].role != "tagline"] or modest
    if modest:
        slot = modest[0].slots[0]
        typed = [mark for mark in slot.opening if mark.text]  # an icon suits one role only
        spare = Form(
            replace(modest[0].unit, gap=[]), [replace(slot, opening=typed, capitals=False)]
        )
    elif cutter.lines[title.slots[0].line].style.background:  # its banner is no place for text
        below = first.plain.forms["text"]
        spare = Form(
            below.unit, [replace(below.slots[0], line=max(first.line, title.slots[0].line))]
        )
    else:
        spare = molder.new(room, "div")
        spare.slots[0].line = max(form.slots[0].line for form in [title, *after])
    return title, [*forms, spare]


def _photo(cutter: Cutter, lead: list[Block]) -> Mark | None:
    lines = range(lead[0].lines.start, lead[-1].lines.stop) if lead else range(0)
    for leaf in cutter.leaves(lines):
        if cutter.scan.tag(leaf.path[-1]) == "img":
            return Mark(leaf.path)
    return None
