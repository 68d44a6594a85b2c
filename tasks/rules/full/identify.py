"""The concept instance rule, which here gathers evidence and leaves the choice to grouping."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ....config.parts import Term
from ...layout.model import Heading, Layout, Line
from ...text.words import lemmas, words
from ..bayes import Bayes
from ..lexicon import Hit, lexicon
from ..reach import Wording
from .model import SPACED_OUT, Evidence, Token, Tokenized

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_CLASSIFIED_TOKEN = 80
_LONGEST_LABEL = 70


def identify(
    layout: Layout,
    headings: list[Heading],
    all_tokens: list[list[Token]],
    terms: tuple[Term, ...],
    bayes: Bayes | None = None,
) -> Evidence:
    """Find instances and patterns in each line, and labels in classes and cells.

    <p class="degree">Elm College</p>  →  hit "College": institution; named "degree": degree

    The classifier, if there is one, speaks for the tokens that have no other evidence.
    """
    page = Tokenized(layout, headings, all_tokens)
    found = lexicon(terms, layout.language)
    hits = found.in_lines([line.text for line in page.layout.lines])
    for numbers, text in _broken_headings(page):
        for hit in (hit for hit in found.instances(text) if hit[:2] == (0, len(text))):
            for number in numbers:
                hits[number] = [hit._replace(end=len(page.layout.lines[number].text))]
    if bayes:
        concepts = {term.concept for term in terms}
        for line, tokens, known in zip(page.layout.lines, page.tokens, hits, strict=True):
            known += [h for h in _classified(line, tokens, known, bayes) if h.concept in concepts]
    return Evidence(hits, _named(page, terms))


def wording(layout: Layout, headings: list[Heading], all_tokens: list[list[Token]]) -> Wording:
    """All the text that `identify` searches. A token may end within a word of its line."""
    page = Tokenized(layout, headings, all_tokens)
    lines = page.layout.lines
    texts = [line.text for line in lines]
    texts += (
        line.text[token.start : token.end]
        for line, tokens in zip(lines, page.tokens, strict=True)
        for token in tokens
    )
    texts += (text for _, text in _broken_headings(page))
    texts += map(_spaced, _names(page))
    said = lemmas(" ".join(set(" ".join(texts).split())), layout.language)
    return Wording(sorted(set(said)), layout.language)


def _broken_headings(page: Tokenized) -> Iterator[tuple[range, str]]:
    """Headings as they are read, where they are spaced out or wrapped to fit a narrow cell."""
    lines = page.layout.lines
    for number, line in enumerate(lines):
        if SPACED_OUT.fullmatch(line.text):
            letters = (c for i, c in enumerate(line.text) if c != " " or i in line.tabs)
            yield range(number, number + 1), "".join(letters).rstrip(":")
        box = page.layout.boxes[line.box]
        if box.first == number == box.last - 2 and line.text.isalpha():
            yield range(number, box.last), f"{line.text} {lines[number + 1].text.rstrip(':')}"


def _classified(line: Line, tokens: list[Token], known: list[Hit], bayes: Bayes) -> list[Hit]:
    return [
        Hit(token.start, token.end, concept, "classifier")
        for token in tokens
        if not token.type
        and token.end - token.start <= _LONGEST_CLASSIFIED_TOKEN
        and not any(hit.start < token.end and token.start < hit.end for hit in known)
        and (concept := bayes.classify(line.text[token.start : token.end]))
    ]


def _named(page: Tokenized, terms: tuple[Term, ...]) -> dict[str, list[str]]:
    """The concepts that each class list, column header and run-in label speaks of."""
    names = tuple(Term(t.concept, (t.concept, *(t.labels or t.instances))) for t in terms)
    labels = lexicon(names, page.layout.language)
    explicit = {term.concept for term in terms if term.labels}
    named = {name: labels.instances(_spaced(name)) for name in _names(page)}
    for text, colon in sorted(set(_possible_labels(page))):
        named[text] = named.get(text) or [
            hit
            for hit in labels.instances(text)
            if (colon and words(text[hit.start : hit.end]) == words(text))
            or (hit.concept in explicit and _only_names(text, hit))
        ]
    return {name: [hit.concept for hit in named[name]] for name in sorted(named) if named[name]}


def _names(page: Tokenized) -> set[str]:
    """Class lists and column headers."""
    names = {box.names for box in page.layout.boxes}
    names.update(line.column for line in page.layout.lines)
    return names.union(run.names for line in page.layout.lines for run in line.runs)


@lru_cache(maxsize=1 << 12)
def _spaced(name: str) -> str:
    """Cached, as pages share their frameworks, and so their class names."""
    return _CAMEL_HUMP.sub(" ", name)


def _possible_labels(page: Tokenized) -> Iterator[tuple[str, bool]]:
    """Tokens before a colon, and those in the cells and terms that may stand beside a value."""
    for line, tokens in zip(page.layout.lines, page.tokens, strict=True):
        beside = len(line.text) < _LONGEST_LABEL and page.layout.in_cell(line)
        for token in tokens:
            if token.label or beside:
                yield line.text[token.start : token.end], token.label


def _only_names(text: str, hit: Hit) -> bool:
    """'Name of employer' is a label, and 'Elm Tree Company' is a value."""
    rest = text[: hit.start].split() + text[hit.end :].split()
    return not rest or (text[1:].islower() and text[0].isupper()) or rest[-1].lower() == "name"
