"""What one page has to say about the instances that its topic lacks."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Structure, Term
from ..layout.model import Layout
from ..rules.lexicon import lexicon
from ..tree import OTHER, SECTION, Node
from .passages import Sketch, passages, sections, sketch

_MOST_TOKENS = 400
_TOKEN_WORDS = 6
_TOKEN_EDGE = re.compile(r"[,;:|•·()]| [-–—/] ")
_KEPT = 200  # characters of a token


class Sample(NamedTuple):
    heading: str
    concept: str
    """Empty if the heading names none."""
    sketch: Sketch

    @property
    def text(self) -> str:
        return f"{self.heading}: {self.sketch.text}"


class Token(NamedTuple):
    text: str
    concept: str
    """The field that it is. Empty for headings and for text with no concept."""
    open: bool
    """It could be a field, and no instance or pattern says which. The rules may have guessed."""


class Survey(Struct, array_like=True, gc=False):
    sections: list[Sample]
    lesser: list[tuple[str, str]]
    """The other headings, each with the concept of the section that it stands in."""
    examples: list[Sample]
    """Further text of known sections: under lesser headings, or with no heading."""
    tokens: list[Token]


def survey(layout: Layout, document: Node, terms: tuple[Term, ...], structure: Structure) -> Survey:
    titles = {role.concept for role in structure.roles if role.kind != "field"}

    @cache
    def named(heading: str) -> str:
        hits = lexicon(terms).instances(heading)
        return next((hit.concept for hit in hits if hit.concept in titles), "")

    found = passages(layout)
    chosen = {passage.look for passage in sections(found, named)}
    tokens = list(islice(_tokens(document, structure), _MOST_TOKENS))
    result, around = Survey([], [], list(_openings(document, titles)), tokens), ""
    for passage in found:
        sample = Sample(passage.heading, named(passage.heading), passage.sketch)
        if passage.look in chosen:
            result.sections.append(sample)
            around = sample.concept
        else:
            result.lesser.append((passage.heading, around))
            if sample.concept:
                result.examples.append(sample)
    return result


def _openings(document: Node, titles: set[str]) -> Iterator[Sample]:
    for node in document.children[:3]:
        if node.tag in titles and node.children and not node.val:
            yield Sample("", node.tag, sketch([child.text() for child in node.children], 0))


def _tokens(document: Node, structure: Structure) -> Iterator[Token]:
    fields = {role.concept: role for role in structure.roles if role.kind != "section"}
    for node in (n for child in document.children if child.tag != OTHER for n in child.walk()):
        why = node.attrs.get("why", "")
        if why.startswith("heading") or node.tag == SECTION:
            yield Token(node.val, "", False)
        elif role := fields.get(node.tag):
            # The instances of a typed or a main field are labels, not parts of its values.
            concept = "" if role.type or role.main else node.tag
            sure = not concept or why.startswith(("instance", "pattern"))
            yield Token(node.val[:_KEPT], concept, not sure)
        else:
            pieces = filter(None, map(str.strip, _TOKEN_EDGE.split(node.val[:_KEPT])))
            yield from (Token(text, "", text.count(" ") < _TOKEN_WORDS) for text in pieces)
