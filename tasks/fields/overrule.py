"""The user's last word: `select`, and `reject` on a section."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..layout.model import Span
from ..rules.full.model import Field, Section
from ..tree import SECTION
from .contest import Judge


def _selected(judge: Judge, sections: bool) -> list[tuple[Span, str, str]]:
    """In reading order, and of two that start together the longer first."""
    found = [
        (span, concept, f"select '{selector}'")
        for concept, signs in judge.signs.items()
        for selector in signs.select
        for span in judge.page.layout.selected.get(selector, ())
        if _is_section(judge, concept, span) == sections
    ]
    return sorted(found, key=lambda one: (one[0][:2], -one[0].last_line, -one[0].end))


def _is_section(judge: Judge, concept: str, span: Span) -> bool:
    """A concept without a kind is a section where it is given several lines."""
    role = judge.roles.of[concept]
    if role.kind or concept not in judge.roles.sections:
        return role.kind == "section"
    return bool(role.record or role.items) or span.line < span.last_line


def selected_fields(judge: Judge, taught: Iterable[Field]) -> Iterator[Field]:
    """Those of `select`, then those that corrections fix. A field in another is left out."""
    given = [Field(concept, why, *span) for span, concept, why in _selected(judge, False)]
    filled: set[str] = set()
    for field in [*given, *taught]:
        role, text = judge.roles.of[field.concept], field.text(judge.page.layout)
        if not (
            field.concept in filled or judge.rival(field) or judge.rejects(field.concept, text)
        ):
            filled.update([field.concept] * (role.one or role.main))
            yield judge.take(field)


def with_selected_sections(judge: Judge, decoded: list[Section]) -> list[Section]:
    """Where a selector matches, the concept is there and nowhere else. A selected heading opens a
    section of all that is under it."""
    given = _selected(judge, True)
    sections = _standing(judge, decoded, {concept for _, concept, _ in given})
    headings = {heading.line: heading for heading in judge.page.headings}
    reached: dict[str, int] = {}
    for span, concept, why in given:
        line, last, heading = judge.page.layout.lines[span.line], span.last_line + 1, 0
        if (header := headings.get(span.line)) and header.end == len(line.text):
            heading, last = header.end, header.until if span.line == span.last_line else last
        if span.line >= reached.get(concept, 0) and not judge.rejects(concept, line.text):
            reached[concept] = last
            new = Section(concept, why, span.line, last, heading, selected=True)
            sections = _placed(judge, sections, new)
    return sections


def _standing(judge: Judge, sections: list[Section], selected: set[str]) -> list[Section]:
    """A section whose heading is rejected keeps its lines and loses its name."""
    kept = []
    for one in sections:
        heading = judge.page.layout.lines[one.first].text[: one.heading or None]
        if one.concept in selected:
            continue
        if not judge.rejects(one.concept, heading):
            kept.append(replace(one, sections=_standing(judge, one.sections, selected)))
        elif one.heading:
            kept.append(replace(one, concept=SECTION, why="its heading is rejected", sections=[]))
    return kept


def _placed(judge: Judge, sections: list[Section], new: Section) -> list[Section]:
    """The sections, with the new one in its outer section or else in the place of others."""
    kept: list[Section] = []
    for one in sections:
        holds = one.first < new.first and new.last <= one.last
        if holds and one.concept in judge.roles.outers(new.concept):
            inner = replace(one, sections=_placed(judge, one.sections, new))
            return [inner if other is one else other for other in sections]
        within = new.first < one.first and one.last <= new.last
        if within and new.concept in judge.roles.outers(one.concept):
            new.sections.append(one)
        else:
            kept += one.outside(range(new.first, new.last))
    return sorted([*kept, new], key=lambda section: section.first)
