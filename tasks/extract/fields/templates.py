"""What a model knows of the sites that it has seen, and what a page gains from it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ...layout.features import kind_of
from ...layout.model import Layout, TextRange
from ...tree import OTHER, SECTION
from ..document import Document
from ..roles import Roles
from ..span import Span
from .labels import Cells
from .lists import SURE, TAUGHT, TemplateList, can_hold
from .places import ANY_LABEL, Places, TemplateSlot, paths, texts

_SAME_TEMPLATE = 0.5, 3
_SAME_SITE = 0.2, 20


class Outline(Struct, frozen=True, gc=False):
    """What pages of one template have in common, as checksums."""

    paths: frozenset[int]
    classed: frozenset[int]
    """The paths that end in a class. Plain markup is alike on pages of any author."""
    texts: frozenset[int]

    @classmethod
    def of(cls, layout: Layout) -> "Outline":
        own = paths(layout)
        lines = zip(own, layout.lines, strict=True)
        boxes = ((path, layout.boxes[line.box]) for path, line in lines)
        classed = (path for path, box in boxes if kind_of(box) or kind_of(layout.boxes[box.parent]))
        plain = zip(texts(layout, own), layout.lines, strict=True)
        # Authors who never met give their sections the same headings.
        said = (text for text, line in plain if not (line.level and line.text.count(" ") < 2))
        return cls(frozenset(own), frozenset(classed), frozenset(said))

    def likeness(self, other: "Outline", least: tuple[float, int] = _SAME_TEMPLATE) -> float:
        """The share of their paths that both have. It is 0 below the `least` share, or the least
        number of common classes and texts."""
        share = len(self.paths & other.paths) / (len(self.paths | other.paths) or 1)
        signs = len(self.classed & other.classed) + len(self.texts & other.texts)
        return share if share >= least[0] and signs >= least[1] else 0


class Template(Struct, frozen=True, omit_defaults=True):
    pages: int
    paths: tuple[int, ...]
    classed: tuple[int, ...]
    texts: tuple[int, ...]
    constant: tuple[int, ...] = ()
    """The texts that nearly all its pages have, or that a correction put in `other`."""
    usual: tuple[tuple[str, TemplateSlot, float], ...] = ()
    """Where its pages have a `one` field, with the mean probability of that."""
    corrected: tuple[tuple[str, TemplateSlot], ...] = ()
    """Where corrected pages have their fields. A `one` field is in the first that a page has."""
    refused: tuple[tuple[str, TemplateSlot], ...] = ()
    """Where a correction took a field away."""
    lists: tuple[TemplateList, ...] = ()

    @property
    def outline(self) -> Outline:
        return Outline(frozenset(self.paths), frozenset(self.classed), frozenset(self.texts))


class Sites(Struct, frozen=True):
    """Concepts are named in it, so those that a topic has since lost are passed over."""

    templates: tuple[Template, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()
    """The labels of corrected values, each with its concept. They hold on any site."""
    forms: tuple[tuple[str, str, float], ...] = ()
    """The usual forms of each `one` field, with their shares."""

    def place_of(self, outline: Outline) -> int | None:
        """The number of a page's template."""
        likeness = [outline.likeness(template.outline) for template in self.templates]
        return likeness.index(max(likeness)) if any(likeness) else None

    def taught_for(self, outline: Outline, own: Template | None) -> Template | None:
        """The page's own template if that has corrections, or else the likest of its site's."""
        taught = [one for one in self.templates if one.corrected or one.refused or one.lists]
        if any(one is own for one in taught):
            return own
        likeness = [outline.likeness(one.outline, _SAME_SITE) for one in taught]
        return taught[likeness.index(max(likeness))] if any(likeness) else None


class SiteEvidence(Struct):
    """What a model says of one page."""

    labels: dict[str, list[str]] = {}
    """The concepts that corrections showed each label to name."""
    forms: dict[str, dict[str, float]] = {}
    """Each field's usual forms, with their shares."""
    usual: dict[str, dict[TextRange, float]] = {}
    """Where the site's other pages have each concept, and how surely."""
    refused: dict[tuple[str, int], list[TextRange]] = {}
    """By concept and line."""
    constant: set[int] = set()
    """The lines that the site's other pages have too."""
    corrected: list[Span] = []
    """The fields that stand where they do on a corrected page."""
    lists: list[TemplateList] = []

    def refuse(self, fields: Iterable[tuple[str, TextRange]]) -> None:
        for concept, at in fields:
            self.refused.setdefault((concept, at.line), []).append(at)

    def refuses(self, concept: str, at: TextRange) -> bool:
        return any(map(at.overlaps, self.refused.get((concept, at.line), ())))


def site_evidence(document: Document, cells: Cells, roles: Roles, sites: Sites) -> SiteEvidence:
    layout, found = document.layout, SiteEvidence()
    for label, concept in sites.labels:
        found.labels.setdefault(label, []).extend([concept] * roles.is_field(concept))
    for concept, form, share in sites.forms:
        found.forms.setdefault(concept, {})[form] = share
    at = sites.place_of(outline := Outline.of(layout))
    own, places = None if at is None else sites.templates[at], Places(document, cells)
    if own:
        constant = set(own.constant)
        found.constant = {n for n, text in enumerate(places.texts) if text in constant}
    for concept, slot, probability in own.usual if own else ():
        found.usual.setdefault(concept, {}).update(dict.fromkeys(places.find(slot), probability))
    if not (template := sites.taught_for(outline, own)):
        return found
    found.refuse((name, text) for name, slot in template.refused for text in places.find(slot))
    found.lists = [one for one in template.lists if roles.record.get(one.concept)]
    found.corrected = [
        Span.field(concept, TAUGHT, text, SURE)
        for concept, slot in template.corrected
        if roles.is_field(concept)
        for text in places.find(slot)
        if layout.lines[text.line].zone != "ignored"
        if slot.label not in ("", ANY_LABEL) or can_hold(layout, roles.of[concept], text)
    ]
    return found


def boilerplate(
    constant: set[int], cells: Cells, sections: list[Span], fields: list[Span]
) -> list[Span]:
    """The template's own lines, but for fields, their labels, and the body of named sections."""
    if not constant:
        return []
    kept = {number for field in fields for number in field.lines}
    labels = (cell.label for field in fields if field.end for cell in cells.of(field.first))
    kept.update(label.line for label in labels if label)
    kept.update(_content(sections, constant))
    return [Span(OTHER, "", number, number + 1) for number in sorted(constant - kept)]


def _content(sections: list[Span], constant: set[int]) -> Iterator[int]:
    """A section may have run on into the template. One that is all constant is kept whole."""
    for section in sections:
        lines = range(section.first, section.last)
        varying = [number for number in lines[bool(section.heading) :] if number not in constant]
        if section.concept != SECTION:
            yield from range(section.first, varying[-1]) if varying else lines
        elif varying:
            yield section.first
        yield from (section.first,) * (section.concept != SECTION)
        yield from _content(section.sections, constant)
