"""The concept instance rule, which here gathers evidence and leaves the choice to grouping."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

from ...config.language import DEFAULT, language
from ...config.parts import Term
from ..layout.model import Layout, Line, Statement
from ..text.words import lemmas, stop_words, words
from .bayes import Bayes
from .document import SPACED_OUT, Document, Token
from .lexicon import lexicon
from .mention import Fit, Mention, Mentions
from .narrowing import PageWords

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_CLASSIFIED_TOKEN = 80
_LONGEST_LABEL = 70
_FOLDERS = re.compile(r"(?:\w+://[^/]*|(?!\w+:))([^?#]*)(?:/[^/?#]|\.php)")
_ENDS_A_NAME = re.compile(r"s?(?: |$|[-_]+[\w-]*\d)")  # a hash may follow it
_FITS: tuple[Fit, ...] = get_args(Fit)
_SHORTEST_JOINED = 4
_MOST_JOINED = 200
_MOST_IN_A_LINE = 300  # each is weighed against all the others


def identify(
    page: Document,
    terms: tuple[Term, ...],
    bayes: Bayes | None = None,
) -> Mentions:
    """Find instances and patterns in each line, and labels in classes and cells.

    <p class="degree">Elm College</p>  →  hit "College": institution; named "degree": degree

    The classifier, if there is one, speaks for the tokens that have no other evidence.
    """
    layout = page.layout
    found = lexicon(terms, layout.language)
    hits = found.in_lines([line.text for line in layout.lines], layout.locale)
    for numbers, text in _broken_headings(page):
        for hit in (hit for hit in found.instances(text) if hit[:2] == (0, len(text))):
            for number in numbers:
                hits[number] = [hit._replace(end=len(layout.lines[number].text))]
    if bayes:
        concepts = {term.concept for term in terms}
        for line, tokens, known in zip(layout.lines, page.tokens, hits, strict=True):
            known += [h for h in _classified(line, tokens, known, bayes) if h.concept in concepts]
    names = _label_terms(tuple((term.concept, term.labels) for term in terms), layout.language)
    labels, labelled = lexicon(names, layout.language), {}
    for number, line in enumerate(layout.lines):
        if line.zone == "ignored":
            hits[number] = []
        elif not line.code and (said := labels.instances(line.text)):
            labelled[number] = said[:_MOST_IN_A_LINE]
        if len(hits[number]) > _MOST_IN_A_LINE:
            hits[number] = sorted(hits[number])[:_MOST_IN_A_LINE]
    return Mentions(
        hits,
        _named(page, terms),
        labelled,
        _stated(layout, names),
        _label_words(layout, names),
        _markup(page, names),
    )


@lru_cache(maxsize=8)
def _label_terms(labels: tuple[tuple[str, tuple[str, ...]], ...], code: str) -> tuple[Term, ...]:
    def of_type(name: str) -> Iterator[str]:
        for each in dict.fromkeys([code, DEFAULT]):
            yield from language(each).type_labels.get(name.lower(), ())

    return tuple(Term(name, (_spaced(name), *own, *of_type(name))) for name, own in labels)


def _stated(layout: Layout, names: tuple[Term, ...]) -> dict[str, list[tuple[Fit, Statement]]]:
    """A property may have a label's words in either order, as `datePublished` has."""
    found: dict[str, list[tuple[Fit, Statement]]] = defaultdict(list)
    for statement in layout.stated:
        said = words(_spaced(statement.property))
        fits = _fits(" ".join(said), names, layout.language)
        for hit in lexicon(names, layout.language).instances(turned := " ".join(said[::-1])):
            fits = (
                fits | {hit.concept: "label"} if hit[:2] == (0, len(turned)) and said[1:] else fits
            )
        for concept, fit in fits.items():
            found[concept] += [(fit, statement)] * (fit != "label_in_part")  # itemReviewed
    return {
        name: sorted(own, key=lambda one: "part" in one[0]) for name, own in found.items() if own
    }


def _markup(page: Document, names: tuple[Term, ...]) -> dict[str, dict[str, Fit]]:
    """Of a link, only the folders and the script count: /author/ivo, member.php?u=7."""
    found = {text: _fits(text, names, page.language) for text in _names(page)}
    for href in {run.href for line in page.lines for run in line.runs if run.href}:
        folders = _FOLDERS.match(href)
        found[href] = _fits(folders[1][:_LONGEST_LABEL], names, page.language) if folders else {}
    return {text: found[text] for text in sorted(found) if found[text]}


@lru_cache(maxsize=1 << 14)
def _fits(text: str, names: tuple[Term, ...], code: str) -> dict[str, Fit]:
    """Markup also runs its words together, as in `postauthor`."""
    spaced, found = _spaced(text).lower(), list[tuple[str, str, int]]()
    found += ((hit.concept, hit.term, hit.end) for hit in lexicon(names, code).instances(spaced))
    for joined, concept, label in _joined_labels(names):
        if (at := spaced.find(joined)) >= 0:
            found.append((concept, label, at + len(joined)))
    fits: dict[str, Fit] = {}
    for concept, label, end in found:
        is_last = end == len(spaced) or _ENDS_A_NAME.match(spaced, end) is not None
        fit = _FITS[2 * (not is_last) + (label != _spaced(concept))]
        fits[concept] = min(fit, fits.get(concept, fit), key=_FITS.index)
    return fits


@lru_cache(maxsize=8)
def _joined_labels(names: tuple[Term, ...]) -> list[tuple[str, str, str]]:
    joined = (
        (label.lower().replace(" ", ""), t.concept, label) for t in names for label in t.instances
    )
    return [one for one in joined if len(one[0]) >= _SHORTEST_JOINED][:_MOST_JOINED]


def _label_words(layout: Layout, names: tuple[Term, ...]) -> dict[str, list[str]]:
    """'Date:' may stand for 'publication date'."""
    known = _by_word(names, layout.language)
    short = (line.text.partition(":")[0] for line in layout.lines)
    said = (lemmas(text, layout.language) for text in short if len(text) < _LONGEST_LABEL)
    return {one[0]: known[one[0]] for one in said if len(one) == 1 and one[0] in known}


@lru_cache(maxsize=8)
def _by_word(names: tuple[Term, ...], code: str) -> dict[str, list[str]]:
    known: dict[str, dict[str, None]] = defaultdict(dict)
    for term in names:
        for said in (lemmas(label, code) for label in term.instances):
            for word in set(said) - stop_words(code) if len(said) > 1 else ():
                known[word][term.concept] = None
    return {word: list(concepts) for word, concepts in known.items()}


def wording(page: Document) -> PageWords:
    """All the text that `identify` searches. A token may end within a word of its line."""
    layout, lines = page.layout, page.lines
    texts = [line.text for line in lines]
    texts += (
        line.text[token.start : token.end]
        for line, tokens in zip(lines, page.tokens, strict=True)
        for token in tokens
    )
    texts += (text for _, text in _broken_headings(page))
    texts += map(_spaced, _names(page))
    said = lemmas(" ".join(set(" ".join(texts).split())), layout.language)
    return PageWords(sorted(set(said)), layout.language)


def _broken_headings(page: Document) -> Iterator[tuple[range, str]]:
    """Headings as they are read, where they are spaced out or wrapped to fit a narrow cell."""
    lines = page.layout.lines
    for number, line in enumerate(lines):
        if SPACED_OUT.fullmatch(line.text):
            letters = (c for i, c in enumerate(line.text) if c != " " or i in line.tabs)
            yield range(number, number + 1), "".join(letters).rstrip(":")
        box = page.layout.boxes[line.box]
        if box.first == number == box.last - 2 and line.text.isalpha():
            yield range(number, box.last), f"{line.text} {lines[number + 1].text.rstrip(':')}"


def _classified(
    line: Line, tokens: list[Token], known: list[Mention], bayes: Bayes
) -> list[Mention]:
    return [
        Mention(token.start, token.end, concept, "classifier")
        for token in tokens
        if not token.type
        and token.end - token.start <= _LONGEST_CLASSIFIED_TOKEN
        and not any(hit.start < token.end and token.start < hit.end for hit in known)
        and (concept := bayes.classify(line.text[token.start : token.end]))
    ]


def _named(page: Document, terms: tuple[Term, ...]) -> dict[str, list[str]]:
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


def _names(page: Document) -> set[str]:
    """Class lists and column headers."""
    names = {box.names for box in page.layout.boxes}
    names.update(line.column for line in page.layout.lines)
    return names.union(run.names for line in page.layout.lines for run in line.runs)


@lru_cache(maxsize=1 << 12)
def _spaced(name: str) -> str:
    """Cached, as pages share their frameworks, and so their class names."""
    return _CAMEL_HUMP.sub("-", name)


def _possible_labels(page: Document) -> Iterator[tuple[str, bool]]:
    """Tokens before a colon, and those in the cells and terms that may stand beside a value."""
    for line, tokens in zip(page.layout.lines, page.tokens, strict=True):
        beside = len(line.text) < _LONGEST_LABEL and page.layout.in_cell(line)
        for token in tokens:
            if token.label or beside:
                yield line.text[token.start : token.end], token.label


def _only_names(text: str, hit: Mention) -> bool:
    """'Name of employer' is a label, and 'Elm Tree Company' is a value."""
    rest = text[: hit.start].split() + text[hit.end :].split()
    return not rest or (text[1:].islower() and text[0].isupper()) or rest[-1].lower() == "name"
