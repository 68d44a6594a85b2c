"""Slicing a page at the title and the sections of its span tree, or else of its header tree."""

from bisect import bisect_left
from collections import Counter
from itertools import groupby, pairwise, takewhile

from msgspec.structs import replace

from ...config.errors import PageError
from ...config.parts import Structure
from ..extract.span import Span, page_span
from ..layout.features import alike
from ..layout.model import Heading, Layout, Line
from ..layout.partition import repeated
from ..layout.title import repeats_title
from ..layout.zones import is_marked_up
from ..text.values import values
from ..tree import ENTRY, SECTION, Node
from .content import Content, has_words
from .fields import mark_records
from .model import Article, Field, Paragraph, Section
from .paragraphs import paragraphs

_LIKELY = 0.5
_MOST_BY_THE_TITLE = 12
_ORNAMENTS = " :~=*_-–—•·»«"


def document(
    dom: Node,
    page: Layout,
    headings: list[Heading],
    tree: Span | Node,
    topic: Structure | None = None,
) -> Article:
    """`tree` is the span tree or, with no topic, the partition tree. The lines are only ever
    sliced, so none can leave its section or pass another.

    line "Ivo Tan", large            title "Ivo Tan"
    line "Work", bold           →    section "Work"
    line "2001 Editor"               ├ text: date "2001", position "Editor"
    line "• Cut copy"                └ item "Cut copy"
    """
    if not page.lines:
        raise PageError("has no text to lay out; if a script writes it, save it from a browser")
    topic = topic or Structure("", ())
    spans = tree if isinstance(tree, Span) else page_span(page, [])
    layout = _revealed(page, spans)
    lines, content = layout.lines, Content(dom, layout)
    headings = [h for h in headings if not (lines[h.line].zone or lines[h.line].hidden)]
    title = _title(layout, headings, [f for f in spans.fields if topic.role(f.concept).main])
    if isinstance(tree, Node):
        spans = page_span(layout, _outline(lines, headings, title, tree))
    boxes = (range(box.first, box.last) for box in layout.boxes if is_marked_up(layout, box))
    small = {number for box in boxes if title not in box for number in box}
    found = [s for s in spans.sections if s.first not in small and not lines[s.first].hidden]
    found = [s for s in found if s.first > title or (s.last <= title and _concept(s))]
    headed = [section for section in found if section.heading]
    start = headed[0].first if headed else len(lines)

    small -= set(range(title, min(start, title + _MOST_BY_THE_TITLE)) if title >= 0 else ())
    items = [f for f in spans.fields if any(f.concept == role.items for role in topic.roles)]
    own = list(paragraphs(layout, content, headings, items, small, title))
    for section in (span for span in spans.below() if span.entries):
        mark_records(own, section, content, cut=bool(topic.role(section.concept).record))
    own, small_print = _without_small_print(own, title)
    edges = [bisect_left(own, section.first, key=lambda one: one.line) for section in headed]
    lead, *slices = (own[a:b] for a, b in pairwise([0, *edges, len(own)]))
    sections = [_section(*pair, content) for pair in zip(headed, slices, strict=True)]
    if start > title:
        _set_free(lines, [section for section in found if section.first >= start], sections)

    at = next((n for n, one in enumerate(lead) if one.kind == "title"), -1)
    byline = list(takewhile(lambda one: not lines[one.line].prose, lead[at + 1 :]))
    byline = byline if len(byline) <= _MOST_BY_THE_TITLE else []
    rest = lead[at + 1 + len(byline) :]
    return Article(
        content.head(),
        {name: dom.attrs[name] for name in ("lang", "dir") if name in dom.attrs},
        lead[: max(at, 0)],
        Field("title", title, 0, 0, lead[at].text, lead[at].nodes) if at >= 0 else None,
        byline,
        [Section("", None, rest)] * bool(rest) + sections,
        small_print,
        {field: place for role in topic.roles for place, field in enumerate(role.record)},
    )


def _revealed(layout: Layout, spans: Span) -> Layout:
    """A result has no script, so what waits for one is shown: a hidden stretch that is a third of
    the page, or that has the only section of a concept."""
    lines, counts = list(layout.lines), Counter(filter(None, map(_concept, spans.sections)))
    named = {s.first for s in spans.sections if s.heading and counts[_concept(s)] == 1}
    total = sum(len(line.text) for line in lines if not line.zone)
    for hidden, group in groupby(range(len(lines)), key=lambda n: layout.lines[n].hidden):
        numbers = [n for n in group if hidden and not lines[n].zone]
        if 3 * sum(len(lines[n].text) for n in numbers) > total or not named.isdisjoint(numbers):
            for number in numbers:
                lines[number] = lines[number].unhidden()
    return replace(layout, lines=lines)


def _title(layout: Layout, headings: list[Heading], main: list[Span]) -> int:
    """The line of the topic's main field, of the header tree's root or of the only `h1`, or -1.
    One that follows much of the page's prose heads only a part of it."""
    lines, tops = layout.lines, [heading.line for heading in headings if heading.depth == 1]
    roots = [top for top in tops if not tops[1:] or repeats_title(layout, lines[top].text)]
    marked = [number for number, line in enumerate(lines) if line.level == 1]
    named = [f.first for f in main if not (f.start and lines[f.first].prose)]
    sizes = [len(line.text) * (line.prose and not line.zone) for line in lines]
    most = sum(len(line.text) for line in lines if not line.zone) / 4
    numbers = named + roots + marked * (len(marked) == 1)
    return next((n for n in numbers if not lines[n].hidden and sum(sizes[:n]) <= most), -1)


def _outline(lines: list[Line], headings: list[Heading], title: int, partition: Node) -> list[Span]:
    """The header tree under the title, down to the first depth that has several headings. Labels
    that run into their text count only if there are no others, and a subtitle never does."""
    under = [heading for heading in headings if heading.line > title]
    under = [h for h in under if h.end == len(lines[h.line].text)] or under
    counts = Counter(heading.depth for heading in under)
    depth = min((d for d in counts if counts[d] > 1), default=min(counts, default=0))
    tops = [h for h in under if h.depth == depth or (h.depth < depth and h.line > title + 1)]
    sections = []
    for top, after in zip(tops, [*(top.line for top in tops[1:]), len(lines)], strict=False):
        records = repeated(partition, range(top.line + 1, last := min(top.until, after)))
        entries = [Span(ENTRY, "", record.start, record.stop) for record in records]
        sections.append(Span(SECTION, "", top.line, last, top.end, entries))
    return sections


def _concept(section: Span) -> str:
    return section.concept * (section.concept != SECTION and section.confidence >= _LIKELY)


def _without_small_print(own: list[Paragraph], title: int) -> tuple[list[Paragraph], ...]:
    """That which opens or ends the page is in no section. The rest stays where it is."""
    end = len(own) - len(list(takewhile(lambda p: p.kind in ("small", "hidden"), reversed(own))))
    apart = {n for n, p in enumerate(own) if n >= end or (p.kind == "small" and p.line < title)}
    return [p for n, p in enumerate(own) if n not in apart], [own[n] for n in sorted(apart)]


def _section(span: Span, own: list[Paragraph], content: Content) -> Section:
    number, line = span.first, content.lines[span.first]
    run_in = has_words(line.text[span.heading :])
    words = line.text[: span.heading].rstrip(_ORNAMENTS)
    start = max(len(words) - len(words.lstrip(_ORNAMENTS)), line.start)
    start, end = (start, len(words)) if words[start:] else (0, span.heading)
    nodes = content.nodes(number, start, span.heading if run_in else end)
    heading = Field("heading", number, start, end, line.text[start:end], nodes)
    rest = content.nodes(number, span.heading, len(line.text))
    opening = [Paragraph("text", number, line.text, rest, spaced=True)] * run_in
    return Section(_concept(span), heading, opening + own[1:], run_in)


def _set_free(lines: list[Line], spans: list[Span], sections: list[Section]) -> None:
    """Sections may move if each has a heading and some text, and all headings are written alike.
    Contact details stay by the title, and loose lines that end the page stay at its end."""
    heads = [lines[span.first] for span in spans]
    if len(spans) != len(sections) or not all(section.paragraphs for section in sections):
        return
    if heads and all(alike(h.face, heads[0].face) and h.level == heads[0].level for h in heads):
        for section in sections:
            section.place = "free"
        if (end := sections[-1].paragraphs[-1].line) >= spans[-1].last or lines[end].zone:
            sections[-1].place = "last"
        kinds = {value.type for one in sections[0].paragraphs for value in values(one.text)}
        if kinds & {"email", "phone"} or not sections[1:]:
            sections[0].place = "follows"
