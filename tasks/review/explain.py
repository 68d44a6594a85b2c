"""Why a text was tagged as it was, or why it was not."""

import re
from collections.abc import Iterator, Mapping

from ...config.errors import UnrenderError
from ..attributes import CONFIDENCE
from ..extract.candidate import Candidate
from ..extract.fields.choose import weighed
from ..extract.linear import in_words
from ..extract.sections.decode import Decoder
from ..extract.sections.level import LevelDecoder
from ..extract.span import Span
from ..layout.model import Layout, TextRange
from ..suggest.passages import excerpt
from ..tree import ENTRY, OTHER, Node
from .sheet import Finder

_MOST_PLACES = 3
_MOST_CANDIDATES = 5
_MOST_FEATURES = 3  # for, and as many against
_LEAST_CHANCE = 0.1
_LEAST_WEIGHT = 0.05
_BASE = {"candidate", "a_heading", "no_heading"}  # every candidate starts from one of these

LinePlace = tuple[int, int, int]
"""A line, and the start and the end of a text in it."""


def explain(
    text: str, document: Node, decoder: Decoder, page: Span, fields: list[Candidate]
) -> str:
    """For each of the first places where the text stands: its elements, the sections that it
    could be in, and the fields that it could be."""
    layout = decoder.page.document.layout
    if not (places := _places(layout, text)):
        raise UnrenderError(f"{text!r} is not in the page's text; give a few words of one line")
    told = [
        "\n".join(
            [
                f"Line {place[0] + 1}: {_around(layout, place)}",
                *_block("Elements", _elements(layout, document, place)),
                *_block("Evidence", _evidence(decoder, place)),
                *_block("Sections", _sections(decoder, page.sections, place[0])),
                *_block("Fields", _fields(fields, place)),
            ]
        )
        for place in places[:_MOST_PLACES]
    ]
    if more := len(places[_MOST_PLACES:]):
        told.append(f"It is on {more} more of the lines. Give a longer text to see one of those.")
    return "\n\n".join(told)


def _places(layout: Layout, text: str) -> list[LinePlace]:
    """Whatever the case and the spacing. A line that says little else comes first."""
    pattern = re.compile(r"\s*".join(map(re.escape, text.split())), re.IGNORECASE)
    found = [
        (number, *match.span())
        for number, line in enumerate(layout.lines)
        if (match := pattern.search(line.text)) and match[0]
    ]
    return sorted(found, key=lambda place: len(layout.lines[place[0]].text) > len(text) + 2)


def _around(layout: Layout, place: LinePlace) -> str:
    number, start, _ = place
    skipped = start - 30 if start > 40 else 0
    return "…" * bool(skipped) + excerpt(layout.lines[number].text[skipped:])


def _block(title: str, lines: Iterator[str]) -> list[str]:
    indented = [f"    {line}" for line in lines]
    return [f"  {title}", *indented] if indented else []


def _elements(layout: Layout, document: Node, place: LinePlace) -> Iterator[str]:
    """Those that hold some of the text, and the sections around them."""
    finder, line = Finder(layout), layout.lines[place[0]]
    start, end = line.offset + place[1], line.offset + place[2]

    def holding(node: Node, path: str) -> list[str]:
        first, last = finder.span(node)
        inner = [text for child in node.children for text in holding(child, f"{path}/{child.tag}")]
        if not (inner or (node.val and first < end and start < last)):
            return []
        why = node.attrs.get("why", "")
        if node.tag == OTHER:
            why = f"set apart as {line.zone or 'text that every page of its site has'}"
        sure = f", confidence {node.attrs[CONFIDENCE]}" if CONFIDENCE in node.attrs else ""
        own = f"{path}{f' {excerpt(node.val)!r}' if node.val else ''}{f': {why}' if why else ''}"
        return inner if node is document or node.tag == ENTRY else [own + sure, *inner]

    yield from holding(document, document.tag) or ["none: it is a bullet or a delimiter"]


def _evidence(decoder: Decoder, place: LinePlace) -> Iterator[str]:
    """What the topic's words match on the line, before anything is weighed."""
    page, (number, start, end) = decoder.page, place
    line, evidence = page.document.lines[number], page.mentions
    found = [(hit[:2], hit.concept, hit.why) for hit in evidence.lines[number]]
    known = {(at, concept) for at, concept, _ in found}
    labels = (h for h in evidence.labels.get(number, ()) if (h[:2], h.concept) not in known)
    found += ((hit[:2], hit.concept, "a label") for hit in labels)
    found += (
        ((one.start, one.end), one.concept, f"{one.why} ({one.kind})")
        for one in page.near_matches.get(number, ())
        if ((one.start, one.end), one.concept) not in known
    )
    told = [f"{line.text[slice(*at)]!r} speaks for {concept}: {why}" for at, concept, why in found]
    boxes = [box.names for box in page.document.layout.around(line.box)]
    for names in (*(run.names for run in line.runs_in(start, end)), *boxes):
        told += (f"class or id {names!r} speaks for {c}" for c in evidence.named.get(names, ()))
    told += (f"column {line.column!r} speaks for {c}" for c in evidence.named.get(line.column, ()))
    yield from dict.fromkeys(told) or ["no instance, label, pattern or class of the topic matches"]


def _sections(decoder: Decoder, sections: list[Span], number: int) -> Iterator[str]:
    """At each level, the concepts that the line may well stand under, and those that it names."""
    path: tuple[str, ...] = ()
    lines = range(len(decoder.page.document.lines))
    while level := decoder.level(path):
        yield from _likeliest(level, lines, number, "".join(f"{name}/" for name in path))
        if not (held := next((s for s in sections if s.first <= number < s.last), None)):
            return
        path, sections = (*path, held.concept), held.sections
        lines = range(held.first + bool(held.heading), held.last)


def _likeliest(level: LevelDecoder, lines: range, number: int, above: str) -> Iterator[str]:
    candidates, table = level.candidates, level.table
    spans, last, probabilities = level.probabilities(lines)
    over = (table.first[spans] <= number) & (number < last)
    spans, last, probabilities = spans[over], last[over], probabilities[over]
    named = (
        {match.concept for match in candidates.namings[number].matches}
        if number in candidates.namings
        else ()
    )
    total = probabilities.sum(0)
    for column in (-total).argsort(kind="stable").tolist() if len(spans) else ():
        concept = candidates.roles[column].concept
        opens = (table.first[spans] == number) * (concept in named)
        if total[column] >= _LEAST_CHANCE or opens.any():
            best = int((probabilities[:, column] + opens).argmax())
            first = int(table.first[spans[best]])
            opener = excerpt(candidates.page.document.lines[first].text)
            extent = f"lines {first + 1} to {last[best]}, from {opener!r}"
            yield f"{above}{concept}: chance {total[column]:.2f}, as {extent}"
            yield from _weighed(table.contributions(level.weights, int(spans[best]), column))
    for match in candidates.namings[number].matches[:1] if named else ():
        if number not in table.first[spans]:
            yield f"{above}{match.concept} cannot open here: too little of the line names it"


def _fields(candidates: list[Candidate], place: LinePlace) -> Iterator[str]:
    found = [one for one in candidates if one.at.overlaps(TextRange(*place, place[0]))]
    found.sort(key=lambda one: (bool(one.lost), -one.probability, -one.score))
    distinct: dict[tuple[str, TextRange], Candidate] = {}
    for one in found:
        distinct.setdefault((one.concept, one.at), one)
    for one in list(distinct.values())[:_MOST_CANDIDATES]:
        verdict = f"not taken, {one.lost}" if one.lost else "taken"
        yield f"{one.concept} {excerpt(one.text)!r}: {verdict}"
        yield from _weighed(weighed(one))


def _weighed(shares: Mapping[str, float]) -> Iterator[str]:
    """The features that count most, in log-odds."""
    for side, sign in ("for", 1), ("against", -1):
        names = sorted(shares.keys() - _BASE, key=lambda n: (-sign * shares[n], n))[:_MOST_FEATURES]
        if told := [
            f"{in_words(n)} {shares[n]:+.1f}" for n in names if sign * shares[n] >= _LEAST_WEIGHT
        ]:
            yield f"  {side}: {'; '.join(told)}"
