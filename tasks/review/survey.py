"""What one page has to say about the instances that its topic lacks."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Structure, Term
from ..rules.lexicon import Hit, lexicon, words
from ..tree import OTHER, SECTION, Node
from .passages import Passage, Sketch, bare, sections, sketch

_MOST_TOKENS = 400
_TOKEN_WORDS = 6
_TOKEN_EDGE = re.compile(r"[,;:|•·()]| [-–—/] ")
_KEPT = 200  # characters of a token
_FROM_THE_TOPIC = ("instance", "pattern", "label", "column")


class Sample(NamedTuple):
    heading: str
    concept: str
    """Empty if the heading names none."""
    unknown: list[str]
    """The heading's longer words, but for those that name the concept."""
    sketch: Sketch
    opened: bool = False
    """The rules start a section here too."""

    @property
    def text(self) -> str:
        return f"{self.heading}: {self.sketch.text}"


class Token(NamedTuple):
    text: str
    concept: str
    """The field that it is. Empty for headings and for text with no concept."""
    open: bool
    """It could be a field, and nothing in the topic says which. The rules may have guessed."""


class Survey(Struct, array_like=True, gc=False):
    sections: list[Sample]
    lesser: list[tuple[str, str]]
    """The other headings, each with the concept of the section that it stands in."""
    examples: list[Sample]
    """Further text of known sections: under lesser headings, or with no heading."""
    tokens: list[Token]


def heading_hits(found: list[Passage], terms: tuple[Term, ...]) -> list[list[Hit]]:
    """All that a survey reads of the instances, so a page that an edit misses keeps its survey."""
    return [lexicon(terms).instances(passage.heading) for passage in found]


def survey(
    found: list[Passage], all_hits: list[list[Hit]], document: Node, structure: Structure
) -> Survey:
    """Sections are taken from the header tree, as the rules miss most where instances are few."""
    titles = {role.concept for role in structure.roles if role.kind != "field" and not role.main}
    chosen = {bare(child.val): child.tag for child in document.children if child.children}
    samples = []
    for passage, hits in zip(found, all_hits, strict=True):
        naming = [hit for hit in hits if hit.concept in titles]
        # Neither the page's own title nor a field's label opens a section.
        is_label = passage.run_in and any(_is_whole(hit, passage) for hit in hits)
        if naming or not (is_label or passage.in_title):
            samples.append((passage, _sample(passage, naming, chosen.get(passage.heading))))
    named = {sample.heading: sample.concept for _, sample in samples}
    looks = {p.look for p in sections([passage for passage, _ in samples], named.__getitem__)}
    tokens = list(islice(_tokens(document, structure), _MOST_TOKENS))
    page, around = Survey([], [], [], tokens), ""
    for passage, sample in samples:
        if passage.look in looks:
            page.sections.append(sample)
            around = sample.concept
        else:
            page.lesser.append((sample.heading, around))
            page.examples += [sample] if sample.concept else []
    page.examples += _openings(document, titles, {sample.heading for sample in page.sections})
    return page


def _is_whole(hit: Hit, passage: Passage) -> bool:
    return hit.end - hit.start == len(passage.heading)


def _sample(passage: Passage, hits: list[Hit], chosen: str | None) -> Sample:
    """Of several concepts that a heading names, it has the one that the rules chose."""
    concept, rest = "", passage.heading
    if hit := max(hits, key=lambda hit: hit.concept == chosen, default=None):
        concept, rest = hit.concept, f"{rest[: hit.start]} {rest[hit.end :]}"
    unknown = [word for word in words(rest) if len(word) > 3 and word.isalpha()]
    return Sample(passage.heading, concept, unknown, passage.sketch, chosen is not None)


def _openings(document: Node, titles: set[str], headings: set[str]) -> Iterator[Sample]:
    """The sections that open a page unnamed, unless they run on over a heading that was missed."""
    for node in takewhile(lambda node: not node.val, document.children):
        lines = [child.text() for child in node.children]
        if not headings or not headings.isdisjoint(map(bare, lines)):
            return
        if node.tag in titles and lines:
            yield Sample("", node.tag, [], sketch(lines, 0))


def _tokens(document: Node, structure: Structure) -> Iterator[Token]:
    fields = {role.concept: role for role in structure.roles if role.kind == "field"}
    for node in (n for child in document.children if child.tag != OTHER for n in child.walk()):
        why = node.attrs.get("why", "")
        if why.startswith("heading") or node.tag == SECTION:
            yield Token(node.val, "", False)
        elif role := fields.get(node.tag):
            # The instances of a typed or a main field are labels, not parts of its values.
            concept = "" if role.type or role.main else node.tag
            is_open = bool(concept) and not why.startswith(_FROM_THE_TOPIC)
            yield Token(node.val[:_KEPT], concept, is_open)
        else:
            pieces = filter(None, map(str.strip, _TOKEN_EDGE.split(node.val[:_KEPT])))
            yield from (Token(text, "", text.count(" ") < _TOKEN_WORDS) for text in pieces)
