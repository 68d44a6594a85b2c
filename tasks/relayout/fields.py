"""Cutting the opening lines of records into their fields, where the page shows each cut."""

import re
from itertools import groupby, pairwise

from ..extract.span import Span
from ..layout.model import Line
from ..text.values import values
from .content import Content, has_words
from .model import Field, Paragraph

_DELIMITERS = " ,;:|•·▪●◦♦/–—-"
_SEPARATOR = re.compile(r"(?:[,;:|•·▪●◦♦]|\s[/–—-]+\s)[\s,;:|•·▪●◦♦/–—-]*(\w+:? )?$")
"""The signs before a field, and then at most one word that belongs to it, as 'GPA' does."""
_LIKELY = 0.5


def mark_records(own: list[Paragraph], section: Span, content: Content, cut: bool) -> None:
    """Fill in `record` and `fields`. A few records that can be cut, among many, are luck."""
    entries = {n: entry for entry in section.entries for n in entry.lines if n > section.first}
    groups = groupby((one for one in own if one.line in entries), lambda one: entries[one.line])
    records = [(entry, list(group)) for entry, group in groups]
    for entry, record in records:
        for one in record:
            one.record = entry.first
        _mark_fields(record, entry.fields * cut, content)
    are_sure = 2 * sum(bool(record[0].fields) for _, record in records) >= len(records)
    for _, record in records:
        for one in record if not are_sure else ():
            one.fields = []
        if (head := record[0]).kind == "heading" and not head.fields:
            head.fields = [Field("heading", head.line, 0, 0, head.text, head.nodes)]


def _mark_fields(record: list[Paragraph], spans: list[Span], content: Content) -> None:
    """Up to the first line that cannot be cut, or that has a concept a second time."""
    for one in record:
        line, own = content.lines[one.line], [span for span in spans if span.first == one.line]
        seen = [span.concept for span in spans if span.first <= one.line]
        is_bound = one.number or line.column or one.depth > record[0].depth
        is_text = one.text and one.kind not in ("small", "hidden", "code") and not line.prose
        if is_text and own and not is_bound and len(set(seen)) == len(seen):
            one.fields = _cut(one.line, line, own, content)
        if not one.fields:
            return


def _cut(number: int, line: Line, spans: list[Span], content: Content) -> list[Field]:
    """Words between two fields stay with the first. If any cut is in doubt, none is made.

    "BA with honours, Elm College (1998)"  →  "BA with honours"  "Elm College"  "(1998)"
    """
    if any(span.confidence < _LIKELY or span.lines[1:] for span in spans):
        return []
    starts = [line.start, *(_cut_at(line, *pair) for pair in pairwise(spans)), len(line.text)]
    has_images = any(at > 0 for at, _ in content.inline.get(number, ()))
    if -1 in starts or has_images or has_words(line.text[line.start : spans[0].start]):
        return []
    fields, separator = list[Field](), ""
    for span, (start, stop) in zip(spans, pairwise(starts), strict=True):
        words, rest = line.text[start:stop].rstrip(_DELIMITERS), line.text[span.end : stop]
        dated = span.concept == "date" or any(value.type == "date" for value in values(rest))
        is_open = any(words.count(a) != words.count(b) for a, b in ("()", "[]", "（）", "“”"))
        if is_open or not words or (dated and has_words(rest)):
            return []
        nodes = content.nodes(number, start, start + len(words))
        fields.append(Field(span.concept, number, span.start, span.end, words, nodes, separator))
        separator = re.sub("^ ?$", " \u2003", line.text[start + len(words) : stop])
    return fields


def _cut_at(line: Line, left: Span, right: Span) -> int:
    """Where the second starts, if a sign, a gap, a new look or a date shows it, or else -1."""
    gap = line.text[left.end : right.start]
    if gap.endswith("(") or right.start - 1 in line.tabs:
        return right.start - gap.endswith("(")
    found = _SEPARATOR.search(gap)
    if found and not (found[1] and right.concept == "date"):
        return right.start - len(found[1] or "")
    if has_words(gap) or line.text[left.start : left.end].split()[-1].islower():
        return -1
    restyled = line.run_at(left.end - 1).style != line.run_at(right.start).style
    dated = "date" in (left.concept, right.concept) and not line.text[right.start].islower()
    return right.start if gap.strip() or restyled or dated else -1
