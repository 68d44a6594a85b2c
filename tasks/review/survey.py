"""What the rules made of one page's passages and values, and so what its topic may lack."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from ...config.parts import Structure
from ..extract.document import Document
from ..extract.mention import Mention, Mentions
from ..extract.roles import roles_of
from ..extract.sections.candidates import Evidence
from ..extract.sections.headings import Headings
from ..extract.sections.naming import namings
from ..extract.span import Span
from ..tree import SECTION
from .passages import VALUE_WORDS, Passage, Passages, ancestors

_MOST_VALUES = 200
_LONGEST_VALUE = 80

Standing = Literal["known", "open", "lesser", "mixed"]
"""
known   an instance names its concept, or it is a section with no heading
open    nothing in the topic names it
lesser  the same, but it stands under a section's heading, so it can only be a field's label
mixed   it holds an instance to no avail, or is a field's value
"""


class SurveyedPassage(Struct, array_like=True, gc=False):
    passage: Passage
    standing: Standing
    concept: str = ""
    """What the rules took it for, if anything. `section` is a section that they cannot name."""
    confidence: float = 0
    near: dict[str, float] = {}
    """The sections whose instances its heading resembles, and how much."""
    peers: float = 0
    """The share of the headings set like it that name a concept."""


class SurveyedValue(Struct, array_like=True, gc=False):
    """A field's text, or a short token outside all fields."""

    text: str
    concept: str
    open: bool
    """No instance, pattern or label on its line names a field for it."""


class Survey(Struct, array_like=True, gc=False):
    language: str
    samples: list[SurveyedPassage]
    values: list[SurveyedValue]


Fits = dict[int, dict[str, float]]
"""By a heading's line, how well it names each section."""


def heading_hits(
    document: Document,
    mentions: Mentions,
    candidates: Headings,
    matches: dict[int, list[Mention]],
    structure: Structure,
) -> Fits:
    sections = set(roles_of(structure).sections)
    return {
        line: {match.concept: round(naming.fit(match.concept), 2) for match in naming.matches}
        for line, naming in namings(candidates, mentions, matches, sections).items()
    }


def survey(
    document: Document,
    mentions: Mentions,
    candidates: Headings,
    passages: list[Passage],
    fits: Fits,
    grouped: Span,
    structure: Structure,
) -> Survey:
    page = Evidence(document, mentions, candidates, {})
    sections = list(grouped.sections)
    for section in sections:
        sections += section.sections
    opened = {section.first for section in sections if section.heading}
    if opened - {passage.line for passage in passages}:  # Only the topic shows a plain heading.
        passages = Passages(page).headed(opened)
    samples = _samples(page, passages, fits, sections, grouped.fields, structure)
    values = islice(_values(page, grouped.fields, structure), _MOST_VALUES)
    return Survey(document.language, _with_peers(list(samples)), list(values))


def _with_peers(samples: list[SurveyedPassage]) -> list[SurveyedPassage]:
    alike = Counter(sample.passage.kin for sample in samples)
    known = Counter(sample.passage.kin for sample in samples if sample.standing == "known")
    for sample in samples:
        sample.peers = round(known[sample.passage.kin] / alike[sample.passage.kin], 2)
    return samples


def _samples(
    page: Evidence,
    found: list[Passage],
    fits: Fits,
    sections: list[Span],
    fields: list[Span],
    structure: Structure,
) -> Iterator[SurveyedPassage]:
    names, reader = set(roles_of(structure).sections), Passages(page)
    opened = {section.first: section for section in sections if section.heading}
    taken = {f.first for f in fields if not f.start}
    for passage, above in zip(found, ancestors(found), strict=True):
        under = any(p.line in opened and opened[p.line].concept != SECTION for p in above)
        section = opened.get(passage.line)
        near, lesser = fits.get(passage.line, {}), under and not section
        sample = _sample(page, passage, section, near, lesser, names)
        is_value = passage.line in taken and sample.standing != "known"
        yield SurveyedPassage(passage, "mixed") if is_value else sample
    for section in (section for section in sections if not section.heading):
        passage = reader.of(range(section.first, section.last))
        yield SurveyedPassage(passage, "known", section.concept, section.confidence)


def _sample(
    page: Evidence,
    passage: Passage,
    section: Span | None,
    near: dict[str, float],
    lesser: bool,
    sections: set[str],
) -> SurveyedPassage:
    text = page.document.lines[passage.line].text
    end = text.find(passage.heading) + len(passage.heading)
    named = [hit.concept for hit in page.mentions.lines[passage.line] if hit.start < end]
    named += page.mentions.named.get(passage.heading, ())
    if section and section.concept in named:
        return SurveyedPassage(passage, "known", section.concept, section.confidence)
    if named and passage.label and named[0] not in sections:
        return SurveyedPassage(passage, "known", named[0], 1)
    if named:
        return SurveyedPassage(passage, "mixed")
    concept, confidence = (section.concept, section.confidence) if section else ("", 0)
    return SurveyedPassage(passage, "lesser" if lesser else "open", concept, confidence, near)


def _values(page: Evidence, fields: list[Span], structure: Structure) -> Iterator[SurveyedValue]:
    """The instances of a typed or a main field are labels, not parts of its values."""
    by_line: dict[int, list[Span]] = {}
    for field in fields:
        by_line.setdefault(field.first, []).append(field)
    for number, line in enumerate(page.document.lines):
        named = {hit.concept for hit in page.mentions.lines[number]}
        own = by_line.get(number, [])
        for field in own:
            role, text = structure.role(field.concept), line.text[field.start : field.end]
            plain = not (role.type or role.main) and len(text) <= _LONGEST_VALUE
            concept = field.concept if plain else ""
            yield SurveyedValue(text[:_LONGEST_VALUE], concept, plain and concept not in named)
        for token in () if line.zone or line.prose or line.code else page.document.tokens[number]:
            text = line.text[token.start : token.end]
            taken = any(f.start < token.end and token.start < f.end for f in own)
            if not (taken or token.type or token.label) and text.count(" ") < VALUE_WORDS:
                yield SurveyedValue(text[:_LONGEST_VALUE], "", True)
