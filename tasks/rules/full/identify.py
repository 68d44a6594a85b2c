"""The concept instance rule, which here gathers evidence and leaves the choice to grouping."""

import re

from ....config.parts import Term
from ...layout.model import Layout, Line
from ..bayes import Bayes
from ..lexicon import Hit, Lexicon, lexicon
from .model import Identified, Token, Tokenized

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_CLASSIFIED_TOKEN = 80


def identify(page: Tokenized, terms: tuple[Term, ...], bayes: Bayes | None = None) -> Identified:
    """Find instances and patterns in each line, and in class names and column headers.

    <p class="degree">Elm College</p>  →  hit "College": institution; named "degree": degree

    The classifier, if there is one, speaks for the tokens that have no other evidence.
    """
    found = lexicon(terms)
    hits = [found.instances(line.text) + found.patterns(line.text) for line in page.layout.lines]
    if bayes:
        concepts = {term.concept for term in terms}
        for line, tokens, known in zip(page.layout.lines, page.tokens, hits, strict=True):
            known += [h for h in _classified(line, tokens, known, bayes) if h.concept in concepts]
    return Identified(page.layout, page.tokens, hits, _named(page.layout, found))


def _classified(line: Line, tokens: list[Token], known: list[Hit], bayes: Bayes) -> list[Hit]:
    return [
        Hit(token.start, token.end, concept, "classifier")
        for token in tokens
        if not token.type
        and token.end - token.start <= _LONGEST_CLASSIFIED_TOKEN
        and not any(hit.start < token.end and token.start < hit.end for hit in known)
        and (concept := bayes.classify(line.text[token.start : token.end]))
    ]


def _named(layout: Layout, found: Lexicon) -> dict[str, list[str]]:
    names = {box.names for box in layout.boxes}
    names.update(line.column for line in layout.lines)
    names.update(run.names for line in layout.lines for run in line.runs)
    return {
        name: [hit.concept for hit in hits]
        for name in sorted(names)
        if (hits := found.instances(_CAMEL_HUMP.sub(" ", name)))
    }
