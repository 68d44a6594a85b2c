"""Taking templates from a page: all of its markup that a result needs, and none of its words."""

from collections import Counter
from itertools import groupby, takewhile

from msgspec.structs import replace

from ..layout.model import Layout
from ..tree import Node
from .model import (
    LOOK,
    Article,
    Design,
    Field,
    Paragraph,
    Section,
    SectionTemplate,
    Slot,
    Tag,
    Template,
)
from .privacy import Privacy
from .scan import Element, Scan, around
from .skeleton import CELLS, Skeleton, repeats
from .styles import Styles
from .typography import Typography


def design(dom: Node, layout: Layout, read: Article) -> Design:
    """One record of a section stands for them all.

    section                          section template
    ├ h2 "Work"                      ├ heading: h2 ▢
    ├ div ─ i "2001", b "Acme"  →    └ record: div ─ i ▢ date, b ▢ organization
    └ div ─ i "2003", b "Bolt"
    """
    return _Designer(dom, layout, read).design


class _Designer:
    def __init__(self, dom: Node, layout: Layout, read: Article) -> None:
        styles = Styles(dom, Privacy(read))
        self._scan, self._skeleton = Scan(dom, layout), Skeleton(styles)
        usable = [(s.heading, s) for s in read.sections if s.heading and _shown(s.paragraphs)]
        shown = [one for _, section in usable for one in _shown(section.paragraphs)]
        loose = _shown([one for s in read.sections if not s.heading for one in s.paragraphs])
        # An article with no headings has only stray ones around it, which are no examples.
        is_plain = 4 * _size(shown) <= _size(loose) and not any(s.concept for _, s in usable)
        self._typography = Typography(self._scan, self._skeleton, loose if is_plain else shown)
        sections = [self._plain(loose)] if is_plain else [self._section(*pair) for pair in usable]
        title = read.title.line if read.title else -1
        weights: Counter[int] = Counter()
        for one in (section for section in sections if section.line > title or section.concept):
            weights[one.column[-1].number] += one.size * (10 if one.concept else 1)
        main = max(sections, key=lambda section: weights[section.column[-1].number])
        looks = Counter((one.column[-1].number, one.look) for one in sections)
        for one in sections:
            one.alike = looks[one.column[-1].number, one.look]
            one.beside = self._track(one) is not self._track(main)
        first = next(one for one in sections if one.column == main.column)
        root, lead = Tag("html", self._skeleton.attributes(dom)), self._lead(read, first)
        self.design = Design(root, styles.sheets, lead, sections, main.column, read.peers, is_plain)

    def _track(self, section: Template) -> Element | None:
        """The last element of its column that has another beside it."""
        elements = reversed(self._column(section).path)
        return next((e for e in elements if e.floats or e.tag in (*CELLS, "aside")), None)

    def _column(self, template: Template) -> Element:
        return self._scan.elements[template.column[-1].number]

    def _lead(self, read: Article, main: SectionTemplate) -> Template:
        """If the page has no title that stands out, one is made from a section's heading."""
        size = self._typography.size
        style = read.title and self._scan.element(read.title.line).look.style
        if read.title and style and (style.bold or style.size > size):
            above = self._template([read.title], [], range(0)).body
            lead = self._template([read.title], _shown(read.byline), range(0))
            return replace(lead, column=above)
        column = self._skeleton.flow(self._column(main), -1)
        look = f"{main.look}font-weight:700;font-size:{2 * size:g}px;"
        slot = Slot("title", (*column, Tag("h1")), main.line, look)
        return Template([slot], column, main.tags, column)

    def _plain(self, own: list[Paragraph]) -> SectionTemplate:
        """A section in the place of this text, with a heading that is bolder and larger."""
        boxes = [self._scan.element(one.line).box for one in own] or self._scan.elements[:1]
        body = self._skeleton.flow(around(boxes), -1)
        tags, at = (
            self._typography.tags(own, len(body)),
            own[0].line if own else len(self._scan.lines),
        )
        look = tags["text"][0].attrs.get(LOOK, "")
        look += f"font-weight:700;font-size:{1.5 * self._typography.size:g}px;"
        slot = Slot("heading", (*body, Tag("h2")), at, look)
        column = tuple(tag for tag in body if tag.number >= 0)
        return SectionTemplate([slot], body, tags, column, "", "", at, look, None, 0)

    def _section(self, heading: Field, section: Section) -> SectionTemplate:
        at, shown = heading.line, _shown(section.paragraphs)
        near = around([self._scan.element(at), self._scan.element(shown[0].line)])
        while near.number and (near.tag == "p" or near.last - near.first == 1):
            near = near.parent
        own = [one for one in shown if near.holds(one.line)] or shown  # not in another column
        found = self._template([heading], own, range(at, shown[-1].line + 1))
        column, look = self._column(found), found.slots[0].look
        rules = {
            line: Slot("rule", self._skeleton.path(element), line)
            for offset, element in self._scan.empties
            if element.tag == "hr" and column in element.path
            if (line := self._scan.line_at(offset - 1) + 1) in (at, at + 1)
        }
        slots = sorted([*rules.values(), *found.slots], key=lambda slot: slot.line)
        record = self._record([one for one in shown if column.holds(one.line) and one.record > at])
        size, parts = _size(own), (found.body, found.tags, found.column)
        return SectionTemplate(slots, *parts, heading.text, section.concept, at, look, record, size)

    def _record(self, paragraphs: list[Paragraph]) -> Template | None:
        """The record with the most to show is the model for all."""
        records = [list(group) for _, group in groupby(paragraphs, lambda one: one.record)]
        heads = [([field for one in own for field in one.fields], own) for own in records]
        fields, own = max(heads, key=lambda h: (len(h[0]), not h[1][-1].fields), default=([], []))
        if not (fields[1:] or (fields and own[0].kind == "heading")):
            return None
        self._skeleton.keep_columns(around(map(self._element, fields)))
        rest = [one for one in own if one.line > fields[-1].line]
        return self._template(fields, rest, range(own[0].line, own[-1].line + 1))

    def _template(self, fields: list[Field], rest: list[Paragraph], own: range) -> Template:
        """The slots of these fields, and a body where the `rest` of the lines `own` stood."""
        slots, last = list(map(self._slot, fields)), fields[-1]
        if rest:
            boxes = [self._scan.element(one.line).box for one in rest]
            body = self._skeleton.container(boxes, last.line)
        else:  # under the last field, but not in a date's narrow column
            box = around(map(self._element, fields if last.concept == "date" else [last])).box
            body = self._skeleton.flow(box if box.tag in CELLS else box.parent, last.line)
        steps = zip(body, *(slot.path[:-1] for slot in slots), strict=False)
        shared = takewhile(lambda step: step[0].number >= 0 and step[1:] == step[:-1], steps)
        elements = [self._scan.elements[step[0].number] for step in shared]
        roots = (e for e in elements if repeats(e, own) and not (fields[1:] and e.tag == "table"))
        depth = next((len(root.path) - 1 for root in roots), len(elements))
        return Template(slots, body, self._typography.tags(rest, len(body)), body[: depth or 1])

    def _slot(self, field: Field) -> Slot:
        """A line that shares its block with others, or a heading with its text, gets its own."""
        element, line = self._element(field), self._scan.lines[field.line]
        path, look, box = self._skeleton.path(element), self._skeleton.look(element), element.box
        heads = field.concept in ("title", "heading")
        run_in = heads and 0 < field.end < len(line.text) - 2 and not (box.floats or line.level)
        if box.last - box.first > 1 or run_in or not box.number:
            align = box.look.style.align
            style = f"text-align:{align};" * bool(align) + "margin-top:1em" * heads
            block = Tag("div", {"style": style} if style else {}, number=-2 - field.line)
            path = (*self._skeleton.flow(box, field.line), block, *path[len(box.path) :])
        look += "text-transform:uppercase;" * (heads and field.text[3:].isupper())
        return Slot(field.concept, path, field.line, look, field.separator)

    def _element(self, field: Field) -> Element:
        return self._scan.element(field.line, field.start, field.end)


def _shown(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Only text that a reader meets as content can lend its look."""
    return [p for p in paragraphs if p.text and p.kind not in ("hidden", "small", "code", "title")]


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(one.text) for one in paragraphs)
