"""A topic's `select` and `reject`, which override what the decoder found."""

from collections.abc import Mapping

from msgspec.structs import replace

from ....config.parts import Signs
from ...tree import SECTION
from ..document import Document
from ..lexicon import rejects
from ..roles import Roles
from ..selection import selections
from ..span import Span


def overridden(
    document: Document, roles: Roles, signs: Mapping[str, Signs], decoded: list[Span]
) -> list[Span]:
    """Where a selector matches, the concept is there and nowhere else. A selected heading opens a
    section of all that is under it."""
    given = selections(document, roles, signs, of_sections=True)
    sections = _standing(document, signs, decoded, {concept for _, concept, _ in given})
    headings = {heading.line: heading for heading in document.headings}
    reached: dict[str, int] = {}
    for text, concept, why in given:
        line, last, heading = document.lines[text.line], text.last_line + 1, 0
        if (header := headings.get(text.line)) and header.end == len(line.text):
            heading, last = header.end, header.until if text.line == text.last_line else last
        if text.line >= reached.get(concept, 0) and not rejects(signs[concept], line.text):
            reached[concept] = last
            sections = _placed(roles, sections, Span(concept, why, text.line, last, heading))
    return sections


def _standing(
    document: Document, signs: Mapping[str, Signs], sections: list[Span], selected: set[str]
) -> list[Span]:
    """A section whose heading is rejected keeps its lines and loses its name."""
    kept = []
    for one in (section for section in sections if section.concept not in selected):
        heading = document.lines[one.first].text[: one.heading or None]
        if not (one.concept in signs and rejects(signs[one.concept], heading)):
            kept.append(replace(one, children=_standing(document, signs, one.children, selected)))
        elif one.heading:
            kept.append(replace(one, concept=SECTION, why="its heading is rejected", children=[]))
    return kept


def _placed(roles: Roles, sections: list[Span], new: Span) -> list[Span]:
    """The sections, with the new one in its outer section or else in the place of others."""
    kept: list[Span] = []
    for one in sections:
        holds = one.first < new.first and new.last <= one.last
        if holds and one.concept in roles.outers(new.concept):
            inner = replace(one, children=_placed(roles, one.children, new))
            return [inner if other is one else other for other in sections]
        within = new.first < one.first and one.last <= new.last
        if within and new.concept in roles.outers(one.concept):
            new.children.append(one)
        else:
            kept += one.outside(new.lines)
    return sorted([*kept, new], key=lambda section: section.first)
