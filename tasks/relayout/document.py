"""Reading a page's span tree, or else its header tree, as a title and chapters."""

from collections import Counter
from itertools import groupby, pairwise, takewhile

from msgspec.structs import replace

from ...config.errors import PageError
from ...config.parts import Structure
from ..extract.span import Span, page_span
from ..layout.model import Heading, Layout, TextRange
from ..layout.partition import repeated
from ..layout.title import repeats_title
from ..tree import ENTRY, SECTION, Node
from .content import Content, is_note
from .model import Article, Chapter, Paragraph
from .paragraphs import Paragraphs
from .scan import Scan

_MUCH = 0.15
"""So great a share of a page's text is content, wherever it stands and however it is hidden."""
_LIKELY, _SURE = 0.5, 0.9
_MOST_ABOVE, _MOST_BELOW = 5, 12
"""Lines by the title."""


def document(
    dom: Node,
    page: Layout,
    headings: list[Heading],
    spans: Span | Node,
    structure: Structure | None = None,
) -> Article:
    """Every line goes to one place. `spans` is the span tree or, with no topic, the partitions.

    line "Ivo Tan", large            title "Ivo Tan"
    line "Work", bold           →    chapter "Work"
    line "2001 Editor"               └ entry: head (date "2001", "Editor"), item "Cut copy"
    line "• Cut copy"
    """
    if not page.lines:
        raise PageError("has no text to lay out; if a script writes it, save it from a browser")
    structure = structure or Structure("", ())
    grouped = spans if isinstance(spans, Span) else page_span(page, [])
    layout = _revealed(page, {s.first for s in grouped.sections if s.heading})
    lines = layout.lines
    headings = [h for h in headings if not (lines[h.line].zone or lines[h.line].hidden)]
    title = _title(layout, headings, [f for f in grouped.fields if structure.role(f.concept).main])
    at = title.first if title else -1
    if isinstance(spans, Node):
        grouped = page_span(layout, _outline(layout, headings, at, spans))
    sections = _sections(layout, grouped.sections, at, structure)
    apart = _boilerplate(layout, sections, at)
    content = Content(dom, Scan(dom, layout))
    reader = Paragraphs(layout, headings, content, grouped.fields, structure)
    sections = [s for s in sections if s.first not in apart and not is_note(layout, s.first)]
    sections = _with_rests(sections, len(lines))
    edges = [*(section.first for section in sections), len(lines)]
    notes = {n for n in range(len(lines)) if is_note(layout, n)}
    lead = [n for n in range(edges[0]) if n not in apart and n not in notes]
    above = [n for n in lead if n < at]
    below = list(takewhile(lambda n: not lines[n].prose, (n for n in lead if n > at)))
    below = below if len(below) <= _MOST_BELOW else []
    photo = content.take_image([*([-1] if 0 in lead else []), at - 1, *above, at, *below])
    placed = apart.union(above, below, notes, [at])
    top = reader.figures(-1)
    chapters = [
        reader.chapter(section, [n for n in range(first, last) if n not in placed])
        for section, (first, last) in zip(
            [Span("", "", 0, 0), *sections], pairwise([0, *edges]), strict=True
        )
    ]
    return Article(
        content.head(),
        {name: dom.attrs[name] for name in ("lang", "dir") if name in dom.attrs},
        photo,
        top * (0 not in apart) + reader.of(above),
        reader.title(title) if title else None,
        (reader.figures(at) if title else []) + reader.of(below),
        [chapter for chapter in chapters if _has_text(chapter)],
        top * (0 in apart) + _plain(reader.of(sorted(apart - notes))),
        {field: place for role in structure.roles for place, field in enumerate(role.record)},
    )


def _revealed(layout: Layout, named: set[int]) -> Layout:
    """A result has no script to show what is hidden, so a hidden stretch is shown if it is much
    of the page or has any of the lines `named`."""
    lines = list(layout.lines)
    total = sum(len(line.text) for line in lines if not line.zone)
    for hidden, group in groupby(range(len(lines)), key=lambda n: layout.lines[n].hidden):
        numbers = [n for n in group if not lines[n].zone]
        size = sum(len(lines[n].text) for n in numbers)
        if hidden and (size > _MUCH * total or not named.isdisjoint(numbers)):
            for number in numbers:
                lines[number] = lines[number].unhidden()
    return replace(layout, lines=lines)


def _title(layout: Layout, headings: list[Heading], main: list[Span]) -> Span | None:
    """The topic's main field, or else the root of the header tree. One that follows much of the
    page's prose heads only a part of it."""
    lines, tops = layout.lines, [heading for heading in headings if heading.depth == 1]
    roots = [
        Span.field("", "", TextRange(top.line, top.start, top.end, top.line))
        for top in tops[-1:]
        if top.until == len(lines) and (not tops[1:] or repeats_title(layout, lines[top.line].text))
    ]
    prose = [len(n.text) * (n.prose and not n.zone and not n.hidden) for n in lines]
    total = sum(len(line.text) for line in lines if not line.zone and not line.hidden)
    early = (field for field in main + roots if sum(prose[: field.first]) <= _MUCH * total)
    return next((field for field in early if not lines[field.first].hidden), None)


def _outline(layout: Layout, headings: list[Heading], title: int, partition: Node) -> list[Span]:
    """The header tree under the title, cut at the first depth that has several headings."""
    under = [heading for heading in headings if heading.line > title]
    whole = [heading for heading in under if heading.end == len(layout.lines[heading.line].text)]
    counts = Counter(heading.depth for heading in whole)
    depth = min((d for d in counts if counts[d] > 1), default=min(counts, default=0))
    sections: list[Span] = []
    reached = 0
    for heading in under:
        if heading.end < len(layout.lines[heading.line].text):
            opens = heading.depth <= depth and bool(sections)  # the first ones label the byline
        else:
            subtitle = heading.depth < depth and heading.line == title + 1
            opens = not subtitle and (heading.depth <= depth or heading.line >= reached > 0)
        if opens:
            sections.append(Span(SECTION, "", heading.line, heading.until, heading.end))
            reached = heading.until
    for section, after in pairwise([*sections, Span("", "", len(layout.lines), 0)]):
        section.last = min(section.last, after.first)
        section.children = [
            Span(ENTRY, "", r.start, r.stop) for r in repeated(partition, section.lines[1:])
        ]
    return sections


def _sections(layout: Layout, found: list[Span], title: int, structure: Structure) -> list[Span]:
    """Those that can move. The lines of the others stay with what they follow."""
    opening = [role.concept for role in structure.roles if role.opening]
    sections: list[Span] = []
    for section in found:
        concept = section.concept * (section.concept != SECTION and section.confidence >= _LIKELY)
        is_byline = not sections and concept in (opening[:1] if section.heading else opening)
        # A heading over the title, such as "Curriculum vitae", opens no section.
        is_above = section.first <= title and (not concept or section.last >= title)
        if is_byline or is_above or layout.lines[section.first].hidden:
            continue
        before = sections[-1] if sections and not sections[-1].concept else None
        if section.heading and not _is_menu(layout, section):
            sections.append(replace(section, concept=concept))
        elif concept and not section.heading and section.confidence >= _SURE:
            if before and before.heading and section.first - before.first <= 2:
                sections[-1] = replace(section, first=before.first, heading=before.heading)
            else:
                sections.append(section)
    return sections


def _is_menu(layout: Layout, section: Span) -> bool:
    """Its heading is a link, and so is all that follows it."""
    lines = layout.lines[section.first : section.last]
    return all(run.href for line in lines for run in line.runs)


def _with_rests(sections: list[Span], count: int) -> list[Span]:
    """Many loose lines after a section are one of their own."""
    ends = [*(section.first for section in sections), count][1:]
    rests = [Span("", "", s.last, end) for s, end in zip(sections, ends, strict=True)]
    rests = [rest for rest in rests if rest.last - rest.first > _MOST_BELOW]
    return sorted(sections + rests, key=lambda section: section.first)


def _boilerplate(layout: Layout, sections: list[Span], title: int) -> set[int]:
    """What stands apart, unless a section has its heading there, and a long way to the title."""
    lines = layout.lines
    apart = {n for n, line in enumerate(lines) if line.zone in ("menu", "footer", "widget")}
    for box in (box for box in layout.boxes if box.tag == "noscript"):
        apart -= {n for n in range(box.first, box.last) if lines[n].zone == "widget"}
    for section in (section for section in sections if section.heading and section.concept):
        zone = lines[section.first].zone
        apart -= {n for n in range(section.first, section.last) if lines[n].zone == zone}
    start = min([title, *(section.first for section in sections)])
    before = {n for n in range(start) if n not in apart}
    shown = sum(not lines[n].hidden for n in before)
    return (apart | before if shown > _MOST_ABOVE else apart) - {title}


def _has_text(chapter: Chapter) -> bool:
    return bool(chapter.heading or chapter.entries)


def _plain(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Boilerplate keeps no bullets and no headings."""
    return [
        replace(p, kind="text", depth=0) if p.kind in ("heading", "item") and not p.number else p
        for p in paragraphs
    ]
