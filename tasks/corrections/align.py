"""Placing corrected XML on a page's lines, by its text alone."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from ...config.parts import ConceptKind, Structure
from ..attributes import REPEATED
from ..extract.span import Span, page_span
from ..layout.model import Layout, Statement, TextRange
from ..tree import ENTRY, OTHER, SECTION, TEXT, TEXT_NODE, Node
from .changed import Rest
from .mends import Mends
from .place import Place, key_of, place

WHY = "corrected"

Cause = Literal[
    "is not on the page",
    "has changed",
    "is not a concept of the topic",
    "overlaps another field",
    "has no line of its own",
    "stands outside its section on the page",
]


class Misfit(Struct, array_like=True, gc=False):
    """An element that could not be kept as it was written."""

    tag: str
    text: str
    cause: Cause

    def __str__(self) -> str:
        text = self.text if len(self.text) <= 50 else f"{self.text[:49]}…"
        return f"<{self.tag}> {text!r} {self.cause}"


class Scope(Struct, frozen=True):
    """What a correction speaks of."""

    concepts: dict[str, ConceptKind | None] | None = None
    """Those that existed when it was made. By default, the present ones."""
    omitted: list[int] | None = None
    """The checksums of the lines that it left out, wholly or in part, when it was made. By
    default they are inferred from the page as it is now."""
    mends: Mends | None = None
    """As stored, if they are known."""
    by_model: bool = False


class Aligned(Struct, gc=False):
    page: Span
    apart: list[int]
    """The lines that stand in `other`."""
    unseen: list[int]
    """The lines with words of which the XML says nothing."""
    misfits: list[Misfit]
    fit: float
    """The share of the XML's letters that the page has."""
    changed: list[int] = []
    """The lines that have changed since the correction was made."""
    undecided: list[str] = []
    """The concepts of which it says nothing."""
    omitted: list[int] = []
    """As in `Scope`."""
    mends: Mends | None = None
    by_model: bool = False
    """A model made the label, so any part of it may be wrong."""


def align(layout: Layout, corrected: Node, structure: Structure) -> Aligned:
    """For XML that was made on this very page, with the present concepts."""
    return align_within(layout, corrected, Scope(), structure)


def align_within(layout: Layout, corrected: Node, scope: Scope, structure: Structure) -> Aligned:
    """The sections, entries and fields that the XML gives the page, and what does not fit.

    education val="Studies"        0 Studies            section education, lines 0 to 2
    ├ date val="1999"         +    1 1999, BA      →    field date, line 1
    └ degree val="MA"                                   misfit: "MA" is not on the page
    """
    reader = _CorrectionReader(structure, layout.stated)
    root = _Element(corrected.tag, range(0), reader.children(corrected))
    ordered = len(reader.texts)
    while reader.others:
        root.children += reader.children(reader.others.pop(0))
    page = "\n".join(line.text for line in layout.lines)
    places = place(page, [text.value for text in reader.texts], ordered)
    sizes = [len(key_of(text.value)) for text in reader.texts]
    lost = [n for n, size in enumerate(sizes) if size and not places[n]]
    rest = Rest(layout, places)
    omitted = rest.omitted(set(lost)) if scope.omitted is None else scope.omitted
    changed = rest.changed(set(omitted))
    placer = _Placer(layout, reader.texts, places)
    sections = placer.sections(root, range(len(layout.lines)))
    fields = placer.fields(root, rest, set(changed))
    drop_tagged_headings(sections, fields)
    fields += (field for one in reader.repeated if (field := placer.repeated(page, *one)))
    own, apart = placer.lines_of(range(ordered)), placer.lines_of(range(ordered, len(places)))
    unseen = [n for n, line in enumerate(layout.lines) if n not in own and n not in apart]
    gone = [Misfit(*reader.texts[n], "is not on the page") for n in lost]
    return Aligned(
        page_span(layout, sections, fields + reader.stated),
        sorted(apart - own),
        [n for n in unseen if key_of(layout.lines[n].text)],
        reader.misfits + gone + placer.misfits,
        1 - sum(sizes[n] for n in lost) / (sum(sizes) or 1),
        changed,
        sorted({*_later(corrected, structure, scope), *reader.restated}),
        omitted,
        scope.mends and scope.mends.placed(layout),
        scope.by_model,
    )


def _later(corrected: Node, structure: Structure, scope: Scope) -> set[str]:
    if scope.concepts is None:
        return set()
    tags = {node.concept for child in corrected.children for node in child.walk()}
    return {role.concept for role in structure.roles} - scope.concepts.keys() - tags


def drop_tagged_headings(sections: list[Span], fields: list[Span]) -> None:
    """Text is written once, so a heading that holds a field or an inner heading is content."""
    taken: dict[int, int] = {}  # by line, where the first such text starts
    for one in sorted(fields, key=lambda one: one.text_range, reverse=True):
        taken |= dict.fromkeys(range(one.first, one.last), 0) | {one.first: one.start}
    outside_in = list(sections)
    for section in outside_in:
        outside_in += section.children
    for section in reversed(outside_in):
        if taken.get(section.first, section.heading) < section.heading:
            section.heading = 0
        elif section.heading:
            taken[section.first] = 0


class _Text(NamedTuple):
    tag: str
    value: str


@dataclass
class _Element:
    concept: str
    texts: range
    """The numbers of its texts among those of the document."""
    children: list["_Element"] = field(default_factory=list)
    kind: Literal["section", "entry", "field"] = "section"
    headed: bool = False


class _CorrectionReader:
    """Lists the document's texts, and tells its sections from its fields."""

    def __init__(self, structure: Structure, statements: list[Statement]) -> None:
        self.stated: list[Span] = []
        self.restated: list[str] = []
        """The concepts whose stated value the page no longer states."""
        self._statements = {one.text: one for one in reversed(statements)}
        self.repeated: list[tuple[str, str, int]] = []
        """Fields that quote another element: concept, text, and how many texts stand before."""
        self.texts: list[_Text] = []
        self.others: list[Node] = []
        self.misfits: list[Misfit] = []
        self._structure = structure
        self._known = {role.concept for role in structure.roles} | {ENTRY, SECTION}

    def children(self, node: Node) -> list[_Element]:
        self._note(node.tag, node.val)
        return [element for child in node.children for element in self._read(child)]

    def _read(self, node: Node) -> list[_Element]:
        concept, first = node.attrs.get("concept", node.tag), len(self.texts)
        if node.tag == OTHER:
            self.others.append(node)
            return []
        if concept not in self._known:
            if node.tag not in (TEXT, TEXT_NODE):
                self.misfits.append(Misfit(concept, node.text(), "is not a concept of the topic"))
            return self.children(node)
        if self._is_field(concept, node):
            return self._field(concept, node)
        children = self.children(node)
        texts = range(first, len(self.texts))
        if concept == ENTRY:
            return [_Element(concept, texts, children, "entry")]
        return [_Element(concept, texts, children, "section", bool(node.val.strip()))]

    def _is_field(self, concept: str, node: Node) -> bool:
        role = self._structure.role(concept)
        if role.kind or concept in (ENTRY, SECTION):
            return role.kind == "field"
        return bool(role.parts) or all(child.tag == TEXT_NODE for child in node.children)

    def _field(self, concept: str, node: Node) -> list[_Element]:
        """Its parts are its own text. The paper's rules also hang other fields under it."""
        if node.attrs.get("source", "").endswith(":0-0"):
            return self._statement(concept, node.val)
        parts = self._structure.role(concept).parts
        plain = [child.tag for child in node.children if child.concept not in self._known]
        inside = (TEXT_NODE, *parts, *(plain if parts or not node.val else []))
        value = node.val or " ".join(child.text() for child in node.children if child.tag in inside)
        if REPEATED in node.attrs:
            self.repeated.append((concept, value, len(self.texts)))
            return []
        first = len(self.texts)
        self._note(concept, value)
        own = _Element(concept, range(first, len(self.texts)), kind="field")
        rest = [child for child in node.children if child.tag not in inside]
        return [own, *self.children(Node(concept, "", rest))]

    def _statement(self, concept: str, text: str) -> list[_Element]:
        """A value that the page states for machines has no place in its text."""
        if statement := self._statements.get(text):
            self.stated.append(Span(concept, WHY, 0, 0, statement=statement))
        else:
            self.restated.append(concept)
            self.misfits.append(Misfit(concept, text, "is not on the page"))
        return []

    def _note(self, tag: str, value: str) -> None:
        if value.strip():
            self.texts.append(_Text(TEXT if tag == TEXT_NODE else tag, value.strip()))


class _Placer:
    """Turns the places of texts into stretches of lines."""

    def __init__(self, layout: Layout, texts: list[_Text], places: list[Place | None]) -> None:
        self.misfits: list[Misfit] = []
        self._lines, self._texts, self._places = layout.lines, texts, places
        self._starts = [0]
        for line in layout.lines:
            self._starts.append(self._starts[-1] + len(line.text) + 1)

    def lines_of(self, texts: range) -> set[int]:
        return {line for n in texts if (at := self._places[n]) for line in self._span(at)}

    def sections(self, outer: _Element, room: range) -> list[Span]:
        return [s for s in self._parts(outer, room) if s.concept != ENTRY]

    def fields(self, root: _Element, rest: Rest, changed: set[int]) -> list[Span]:
        """On a changed line, a value that touches new text may have grown, so it is dropped."""
        kept: list[Span] = []
        found = [(at, one) for one in _fields(root) for n in one.texts if (at := self._places[n])]
        end = 0
        for at, element in sorted(found, key=lambda pair: pair[0]):
            # Two neighbours may both have claimed the one sign between them.
            if (start := max(at.start, end)) >= at.end:
                self._misfit(element, "overlaps another field")
                continue
            lines, end = self._span(Place(start, at.end)), at.end
            if not changed.isdisjoint(lines) and rest.adjoins(at, lines):
                self._misfit(element, "has changed")
                continue
            first, last = self._starts[lines[0]], self._starts[lines[-1]]
            kept.append(
                Span.field(
                    element.concept, WHY, TextRange(lines[0], start - first, end - last, lines[-1])
                )
            )
        return kept

    def repeated(self, page: str, concept: str, text: str, following: int) -> Span | None:
        """The last place with these words that starts before the following text."""
        stop = next((at.start for at in self._places[following:] if at and not at.moved), len(page))
        if not text or (start := page.replace("\n", " ").rfind(text, 0, stop + len(text) - 1)) < 0:
            self.misfits.append(Misfit(concept, text, "is not on the page"))
            return None
        lines = self._span(Place(start, end := start + len(text)))
        first, last = self._starts[lines[0]], self._starts[lines[-1]]
        field = Span.field(concept, WHY, TextRange(lines[0], start - first, end - last, lines[-1]))
        field.repeated = True
        return field

    def _parts(self, outer: _Element, room: range) -> list[Span]:
        """The sections and entries in `outer`. A line that two claim goes to the first."""
        claims = [(lines, one) for one in _blocks(outer) if (lines := self._extent(one))]
        parts, free = [], room.start
        for lines, element in sorted(claims, key=lambda claim: claim[0].start):
            if own := range(max(lines.start, free), min(lines.stop, room.stop)):
                parts.append(self._section(element, own))
                free = own.stop
            elif element.kind == "section":
                self._misfit(element, "has no line of its own")
        return parts

    def _section(self, element: _Element, lines: range) -> Span:
        section = Span(element.concept, WHY, lines.start, lines.stop)
        if element.kind == "entry":
            return section
        at = self._places[element.texts.start] if element.headed else None
        if at and self._span(at).start == lines.start:
            section.heading = min(
                at.end - self._starts[lines.start], len(self._lines[lines.start].text)
            )
        section.children = self._parts(element, lines)
        for one in _fields(element, deep=False):
            if any(line not in lines for line in self.lines_of(one.texts)):
                self._misfit(one, "stands outside its section on the page")
        return section

    def _extent(self, element: _Element) -> range:
        """From its first text to its last. Where the last has changed, up to the next text."""
        placed = [at for n in element.texts if (at := self._places[n])]
        if not (placed := [at for at in placed if not at.moved] or placed):
            return range(0)
        first, stop = self._span(min(placed)).start, self._span(max(placed)).stop
        last, following = (
            element.texts[-1],
            self._places[element.texts.stop : element.texts.stop + 1],
        )
        if not self._places[last] and key_of(self._texts[last].value):
            if not following:
                stop = len(self._lines)
            elif following[0] and not following[0].moved:
                stop = max(stop, self._span(following[0]).start)
        return range(first, stop)

    def _span(self, at: Place) -> range:
        return range(
            bisect_right(self._starts, at.start) - 1, bisect_right(self._starts, at.end - 1)
        )

    def _misfit(self, element: _Element, cause: Cause) -> None:
        self.misfits.append(Misfit(element.concept, self._texts[element.texts.start].value, cause))


def _blocks(outer: _Element) -> Iterator[_Element]:
    """A section cannot stand in an entry, so it takes that entry's place."""
    for child in outer.children:
        if child.kind == "section":
            yield child
        elif child.kind == "entry":
            inner = list(_blocks(child))
            yield from inner if any(one.kind == "section" for one in inner) else [child]


def _fields(outer: _Element, deep: bool = True) -> Iterator[_Element]:
    for child in outer.children:
        if child.kind == "field":
            yield child
        elif deep or child.kind == "entry":
            yield from _fields(child, deep)
