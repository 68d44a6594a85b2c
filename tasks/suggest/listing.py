"""The fields that the slots of a page's listing could be, for the draft of a topic."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import ValueType
from ...config.topic import Topic
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.slots import Record
from ..extract.fields.title import title
from ..extract.identify import identify
from ..extract.markup import classes
from ..extract.records.find import records
from ..extract.records.proposals import sample
from ..layout.model import TextRange
from .passages import Passages, excerpt, passages

NAME, DESCRIPTION = "name", "description"
_TYPED: dict[str, ValueType] = {
    "price": "money",
    "date": "date",
    "email": "email",
    "phone": "phone",
}
_FEWEST_RECORDS = 3
_LEAST_TEXT = 0.4  # the listing's share of the page's words
_USUAL = 0.5  # the share of the records that have a slot
_VARIED = 0.3  # the share of its texts that differ
_LONG = 12  # words of a description
_CLASS_WORD = re.compile(r"[A-Za-z][a-z]+")


class Slot(NamedTuple):
    name: str
    """Its label or its class, or else what it seems to hold."""
    type: ValueType | None
    example: str


class Listing(Struct):
    slots: list[Slot]
    around: Passages
    """Those before its records and after them."""


class _Part(NamedTuple):
    text: str
    label: str
    type: ValueType | None
    class_name: str
    stands_out: bool


@cache
def _any_listing() -> Topic:
    """The list finder asks for a topic. This one fits any list."""
    fields = {name: {"kind": "field", "type": type} for name, type in _TYPED.items()}
    concepts = fields | {
        "title": {"kind": "field", "main": True, "extent": "line"},
        "items": {"kind": "section", "record": [NAME, DESCRIPTION]},
    }
    return Topic.model_validate({"name": "page", "concepts": concepts})


def listing(document: Document) -> Listing | None:
    """If the page is mostly a list of like records.

    div.card                              name     "Alder Chair"
    ├ h3 "Alder Chair"                    price    "$120", of the type money
    ├ p "$120"                       →    Finish   "oiled"
    ├ p "Finish: oiled"
    └ button "Add to cart"
    """
    topic = _any_listing()
    mentions, parts = identify(document, topic.terms), (topic.structure, topic.signs)
    sections = records(document, mentions, title(document, mentions, *parts, None), [], *parts)
    entries, words = [e.lines for one in sections for e in one.entries], document.markup.words
    held = sum(words[lines.stop] - words[lines.start] for lines in entries)
    if len(entries) < _FEWEST_RECORDS or held < _LEAST_TEXT * words[-1]:
        return None
    context = Context(document, mentions, *parts, None)
    aligned = [Record(context, lines, ()) for lines in sample(entries)]
    slots = list(_slots(context, aligned))
    is_linked = all(any(run.href for run in document.lines[one.start].runs) for one in entries)
    if len(slots) < 2 or not (is_linked or any(slot.type for slot in slots) or len(slots) > 2):
        return None  # Sections look like records too, with a name and a description each.
    held_lines = range(entries[0].start, entries[-1].stop)
    outside = [heading for heading in document.headings if heading.line not in held_lines]
    return Listing(slots, passages(document.layout, outside))


def _slots(context: Context, aligned: list[Record]) -> Iterator[Slot]:
    """What is the same in every record is no field, and neither is what nothing names."""
    columns: dict[Hashable, list[_Part]] = defaultdict(list)
    for record in aligned:
        for slot, part in _parts(context, record).items():
            columns[slot].append(part)
    usual = [parts for parts in columns.values() if len(parts) >= _USUAL * len(aligned)]
    varied = [p for p in usual if len({part.text for part in p}) > max(_VARIED * len(p), 1)]
    class_uses = Counter(_commonest(parts).class_name for parts in usual)
    has_name = False
    for parts in varied:
        text, label, type, class_name, stands_out = _commonest(parts)
        name = label or next((name for name in _TYPED if _TYPED[name] == type), "")
        if not name and stands_out and not has_name:
            name, has_name = NAME, True
        elif not name and text.count(" ") < _LONG and class_uses[class_name] == 1:
            name = class_name
        if name:
            yield Slot(name, type, excerpt(text))
    lines = context.lines
    longest = [
        max((lines[n].text for n in one.content[1:]), key=len, default="") for one in aligned
    ]
    if len(long := {text for text in longest if text.count(" ") >= _LONG}) >= _USUAL * len(aligned):
        yield Slot(DESCRIPTION, None, excerpt(min(long)))


def _commonest(parts: list[_Part]) -> _Part:
    """The first part of the commonest kind."""
    kinds = Counter(part[1:] for part in parts)
    return max(parts, key=lambda part: kinds[part[1:]])


def _parts(context: Context, record: Record) -> dict[Hashable, _Part]:
    """By slot, the values of the record's labels, its typed values, and its other elements."""
    found: dict[Hashable, _Part] = {}
    for number in record.head:
        line, cells = context.lines[number], context.cells.of(number)
        typed = [(m, type) for name, type in _TYPED.items() for m in context.forms(name, number)]
        labelled = [cell for cell in cells if cell.label and cell.label.manner == "colon"]
        spans = [(cell.start, cell.end) for cell in labelled]
        spans += ((mention.start, mention.end) for mention, _ in typed)
        spans += ((run.start, run.end) for run in line.runs if not labelled)
        for start, end in spans:
            run, text = line.run_at(start), line.text[start:end].strip()
            label = next((c.label.text for c in labelled if c.label and start < c.end), line.column)
            type = next((type for m, type in typed if m.start < end and start < m.end), None)
            names = classes(run.names or context.document.boxes[line.box].names)
            class_name = "".join(_CLASS_WORD.findall("".join(names[:1]))[-1:]).lower()
            stands_out = bool(run.href or line.level or run.style.bold) and text[:1].isalnum()
            part = _Part(text, label, type, class_name, stands_out)
            found.setdefault(record.slot(TextRange(number, start, end, number)), part)
    return found
