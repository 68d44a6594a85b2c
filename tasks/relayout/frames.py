"""Cutting a section into a frame: the forms of its heading, its records and its other lines."""

from collections import Counter
from itertools import takewhile, zip_longest

from ..layout.model import Layout
from .align import profile
from .forms import Cutter
from .model import Block, Entry, Form, Frame, Kind, Mark, Mold, Section, Unit
from .molds import Molder, is_shown
from .outline import look


def is_usable(layout: Layout, section: Section) -> bool:
    filled = any(is_shown(layout, block) for block in section.blocks())
    return filled and section.heading is not None and is_shown(layout, section.heading)


def frames(cutter: Cutter, molder: Molder, sections: list[Section]) -> list[Frame]:
    layout = cutter.scan.layout
    # Among headings on lines of their own, one that runs into its text is more of a label.
    apart = [s for s in sections if s.heading and s.heading.lines != s.entries[0][0].lines[:1]]
    sections = apart if 2 * len(apart) >= len(sections) else sections
    found = [_frame(cutter, molder, s.heading, s) for s in sections if s.heading]
    body_size = Counter(line.style.size for line in layout.lines).most_common(1)[0][0]
    looks = [(frame.column, look(layout, layout.lines[frame.line])[:4]) for frame in found]
    counts = Counter(looks)
    most = {column: count for (column, _), count in reversed(counts.most_common())}
    for frame, key in zip(found, looks, strict=True):
        frame.regular = counts[key] == most[frame.column]
        style = layout.lines[frame.line].runs[0].style
        frame.stress = "b" if style.size > 1.1 * body_size else "i" if style.bold else "span"
    return found


def _frame(cutter: Cutter, molder: Molder, name: Block, section: Section) -> Frame:
    heading, layout = _heading(cutter, name), cutter.scan.layout
    records = [e for e in section.entries if e[0].kind == "head" and is_shown(layout, e[0])]
    loose = [b for e in section.entries if e[0].kind != "head" for b in e if is_shown(layout, b)]
    record = _record(cutter, molder, _near(cutter, heading, records)) if records else None
    plain = _plain(cutter, molder, heading, loose, record)
    lines, last = _lines([name, *section.blocks()]), section.entries[-1]
    forms = [heading, *plain.forms.values(), *(record.forms.values() if record else ())]
    unit = cutter.unit(lines, [slot.path for form in forms for slot in form.slots])
    unit.gap, heading.unit.gap = heading.unit.gap, []
    unit.opening = cutter.opening(lines, name.lines)
    unit.closing = cutter.closing(lines, _lines(last if last[0].kind == "head" else last[-1:]))
    heading.unit.closing += cutter.gap(lines.start + 1) if lines[1:] else []
    return Frame(
        section.name,
        heading,
        plain,
        record,
        unit,
        column=tuple(i for i in cutter.scan.box(heading.slots[0].path) if i not in unit.owned),
        concept=section.concept,
        listing=section.listing,
        profile=profile(section),
        size=sum(len(block.text) for block in section.blocks()),
    )


def _heading(cutter: Cutter, name: Block) -> Form:
    form, part = cutter.form(name), name.parts[0]
    line = cutter.lines[part.line]
    ornaments = line.text[line.marker : part.start], line.text[part.end :]
    if not any(map(str.isalnum, "".join(ornaments))):
        form.slots[0].around = ornaments
    return form


def _near(cutter: Cutter, heading: Form, records: list[Entry]) -> list[Entry]:
    """Those that have not run over into another column. The first may share the heading's row."""
    paths = [cutter.form(entry[0]).slots[0].path for entry in records]
    shared = [len(set(heading.slots[0].path).intersection(path)) for path in paths]
    wanted = max(shared[1:], default=0)
    return [entry for entry, depth in zip(records, shared, strict=True) if depth >= wanted]


def _plain(
    cutter: Cutter, molder: Molder, heading: Form, loose: list[Block], record: Mold | None
) -> Mold:
    """What is no record stands where the records do, and in their cells if the heading does."""
    path = heading.slots[0].path
    if loose or not record:
        return Mold(Unit(), molder.forms(loose, molder.room(path)))
    first = record.forms["head"].slots[0].path
    around = tuple(takewhile(lambda i: i not in record.unit.owned, first))
    room = cutter.shells.room(around)
    if path[: len(room) + 1] == around[: len(room) + 1] and len(room) < len(around):
        return Mold(record.unit, {kind: f for kind, f in record.forms.items() if kind != "head"})
    return Mold(Unit(), molder.forms([], room))


def _record(cutter: Cutter, molder: Molder, records: list[Entry]) -> Mold:
    """The record with the most to show is the mold for all."""
    model = max(records, key=_richness)
    head, lines = _head(cutter, model[0], [entry[0] for entry in records]), _lines(model)
    beside = next((slot for slot in reversed(head.slots) if slot.role != "date"), head.slots[-1])
    forms: dict[Kind, Form] = {"head": head, **molder.forms(model[1:], molder.below(beside.path))}
    paths = [slot.path for form in forms.values() for slot in form.slots]
    unit = cutter.unit(lines, paths, repeats=len(records) > 1)
    unit.opening = cutter.opening(lines, lines[:1])
    unit.closing = cutter.closing(lines, model[-1].lines)
    if records[1:]:
        unit.gap = cutter.gap((records[1] if model is records[0] else model)[0].lines.start)
    return Mold(unit, forms)


def _richness(record: Entry) -> float:
    roles = [part.role for part in record[0].parts]
    named = len(set(roles) - {""})
    others = len(roles) - named
    kinds = {block.kind for block in record[1:]} & {"text", "item"}
    return named + len(kinds) + 0.3 * min(others, 2) - 0.4 * max(others - 2, 0)


def _head(cutter: Cutter, model: Block, heads: list[Block]) -> Form:
    """What every record says, such as "Employer", is a label and no place for a value."""
    said = Counter(text for head in heads for text in {part.text for part in head.parts})
    labels = {text for text, count in said.items() if 1 < count == len(heads)}
    labels |= {part.text for part in model.parts if cutter.lines[part.line].cell == "row header"}
    values = [part for part in model.parts if part.role or part.text not in labels]
    form = cutter.form(Block("head", values or model.parts))
    form.unit.gap = []
    for slot, following in zip_longest(form.slots, form.slots[1:]):
        if slot.around == ("", ":"):  # it must not dangle where nothing follows
            slot.around = "", ""
            if following and following.line == slot.line:
                following.glue.insert(0, Mark(slot.path, ":"))
    for slot in form.slots:  # one acronym is no habit
        alike = [part.text for head in heads for part in head.parts if part.role == slot.role]
        slot.capitals &= 2 * sum(map(str.isupper, alike)) > len(alike) + 1
    return form


def _lines(blocks: list[Block]) -> range:
    return range(blocks[0].lines.start, max(block.lines.stop for block in blocks))
