"""Reading a page as a title, a lead, sections and records."""

from itertools import takewhile

from ...config.errors import PageError
from ...config.parts import Structure
from ..layout.model import Heading, Layout
from ..rules.full import model as rules
from ..text.values import values
from ..tree import Node
from .content import Content
from .entries import SHORT, Reader
from .model import Block, Document, Part, Section
from .outline import find_sections, find_title
from .reveal import reveal
from .scan import Scan

_MOST_LEAD_LINES = 12
_ORNAMENTS = " :~=*_-–—•·»«"


def document(
    dom: Node,
    page: Layout,
    headings: list[Heading],
    grouped: rules.Grouped | None = None,
    structure: Structure | None = None,
) -> Document:
    """Every line goes to one place. With a topic, `grouped` tells of sections, records and fields.

    line "Ivo Tan", large            lead: title "Ivo Tan"
    line "Work", bold           →    section "Work"
    line "2001 Editor"               └ entry: head (date "2001", "Editor"), item "Cut copy"
    line "• Cut copy"
    """
    grouped = grouped or rules.Grouped([], [])
    roles = structure.roles if structure else ()
    layout = reveal(page, {s.first for s in grouped.sections if s.heading})
    if not layout.lines:
        raise PageError("has no text to lay out; if a script writes it, save it from a browser")
    content = Content(dom, Scan(dom, layout))
    reader = Reader(
        layout, headings, content, grouped.fields, {role.items for role in roles if role.items}
    )
    main = {role.concept for role in roles if role.main}
    title = next((f.line for f in grouped.fields if f.concept in main), None)
    title = find_title(layout, headings) if title is None else title
    opening = {role.concept for role in roles if role.opening}
    known = [s for s in grouped.sections if s.heading or s.concept not in opening]
    spans = find_sections(layout, headings, title, known)
    title = title if any(span.first == title and not span.heading for span in spans) else None
    apart = _apart(layout, spans, title)
    lead = _lead(layout, spans, title, apart)
    photo = _photo(content, lead)
    top = content.below.pop(-1, [])
    placed = apart.union(lead)
    sections = [s for span in spans if (s := _section(layout, content, reader, span, placed))]
    for section in sections:
        section.listing = any(role.items for role in roles if role.concept == section.concept)
    return Document(
        content.head(),
        {name: dom.attrs[name] for name in ("lang", "dir") if name in dom.attrs},
        photo,
        _lead_blocks(reader, lead, title) + [Block("text", [Part(0, 0, 0, nodes=top)])] * bool(top),
        sections,
        [block for number in sorted(apart) for block in _apart_blocks(layout, reader, number)],
        {field: place for role in roles for place, field in enumerate(role.record)},
    )


def _apart(layout: Layout, spans: list[rules.Section], title: int | None) -> set[int]:
    """Menus and footers, unless a section or the title stands in them."""
    lines = layout.lines
    return {
        number
        for span in spans
        for number in range(span.first, span.last)
        if lines[number].zone in ("menu", "footer") and number != title
        if not (span.heading and lines[number].zone == lines[span.first].zone)
    }


def _lead(
    layout: Layout, spans: list[rules.Section], title: int | None, apart: set[int]
) -> list[int]:
    """The title, the short lines after it and, if they are few, those before it."""

    def is_short(number: int) -> bool:
        text = layout.lines[number].text
        return len(text) < SHORT or (len(text) < 2 * SHORT and len(values(text)) > 1)

    free = {
        span.first: [n for n in range(span.first, span.last) if n not in apart]
        for span in spans
        if not span.heading and not span.concept
    }
    after = free.get(title or 0, [])
    before = free.get(0, []) if title else []
    before = before if len(before) < _MOST_LEAD_LINES / 2 and all(map(is_short, before)) else []
    lead = list(takewhile(lambda n: n == title or is_short(n), after))
    return before + (lead if len(lead) <= _MOST_LEAD_LINES else lead[: title is not None])


def _lead_blocks(reader: Reader, lead: list[int], title: int | None) -> list[Block]:
    """A line's role is the type of the value in it, or else its place by the title."""
    blocks = reader.blocks([n for n in lead if title is not None and n < title])
    above = len(blocks)
    if title is not None:
        blocks += reader.blocks([title])
        blocks[above].kind = "title"
    blocks += reader.blocks([n for n in lead if title is None or n > title])
    for i, block in enumerate(blocks):
        typed = [value.type for value in values(block.text) if value.type != "date"]
        plain = not any(map(str.isdigit, block.text)) and block.kind in ("text", "subheading")
        place = "above" if i < above else "tagline" if i == above + 1 and plain else ""
        block.parts[0].role = typed[0] if typed else place if block.text.strip() else ""
    return blocks


def _photo(content: Content, lead: list[int]) -> Node | None:
    """The first image that stands by the title."""
    for number in (-1, *lead):
        for node in content.below.get(number, ()):
            if node.tag == "img" and len(node.attrs.get("width", "100")) > 2:
                content.below[number].remove(node)
                return node
    return None


def _section(
    layout: Layout, content: Content, reader: Reader, span: rules.Section, placed: set[int]
) -> Section | None:
    numbers = [n for n in range(span.first, span.last) if n not in placed]
    heading, figures = None, []
    if span.heading:
        line = layout.lines[span.first]
        rest = line.text[span.heading :].lstrip(" :–—-")
        words = line.text[: span.heading].rstrip(_ORNAMENTS)
        start = max(len(words) - len(words.lstrip(_ORNAMENTS)), line.marker)
        start, end = (start, len(words)) if start < len(words) else (0, span.heading)
        heading = Block("heading", [content.part(span.first, start, end)])
        if any(map(str.isalnum, rest)):
            reader.starts[span.first] = len(line.text) - len(rest)
        else:
            numbers, figures = numbers[1:], list(reader.figures([span.first]))
    entries = [figures] * bool(figures) + reader.entries(numbers, span.entries)
    return Section(span.concept, heading, entries) if heading or entries else None


def _apart_blocks(layout: Layout, reader: Reader, number: int) -> list[Block]:
    blocks = reader.blocks([number])
    for block in blocks:
        if block.kind != "hidden":
            block.kind = "menu" if layout.lines[number].zone == "menu" else "footer"
    return blocks
