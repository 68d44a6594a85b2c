"""Tokens with their evidence: the phrases that may become fields."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ....config.parts import ValueType
from ..lexicon import Hit
from .model import Identified, Section, Token
from .roles import Roles

# How much each kind of evidence counts.
TYPED, LABELLED, COLUMN, PATTERN, INSTANCE, CLASS = 9, 5, 5, 3.5, 3, 2.5
CUE = 2.25  # from this weight on, evidence also helps to tell where records begin

_MOST_WORDS = 12
_JOINING_WORD = re.compile(r" (?:at|from|with|for|as(?: an?)?) ")


@dataclass(slots=True)
class Phrase:
    line: int
    start: int
    end: int
    text: str
    joined: bool = False
    label: bool = False
    type: ValueType | None = None
    bracketed: bool = False
    evidence: dict[str, tuple[float, str]] = field(default_factory=dict)
    """For each concept, a weight and the strongest reason."""

    def add(self, concept: str, weight: float, why: str) -> None:
        known, reason = self.evidence.get(concept, (0, why))
        strongest = why if weight > known else reason
        self.evidence[concept] = max(known, weight) + min(known, weight) / 4, strongest

    def weight(self, concept: str) -> float:
        return self.evidence[concept][0] if concept in self.evidence else 0

    @property
    def is_clause(self) -> bool:
        """Written like part of a sentence, not like a name."""
        return self.text[0].islower() or (self.small_words > 1 and self.text.count(" ") > 3)

    @property
    def small_words(self) -> int:
        return sum(len(word) > 3 and word.islower() for word in self.text.split())

    @property
    def is_prose(self) -> bool:
        said, small = self.text.count(" ") + 1, self.small_words
        wordy = said > _MOST_WORDS and small > 2
        return not self.type and (wordy or said > 2 * _MOST_WORDS or (said > 5 and small > 3))


def section_phrases(page: Identified, roles: Roles, section: Section) -> list[list[Phrase]]:
    """The phrases of each line of a section's content that has any."""
    lines = page.layout.lines
    zones = ("", lines[section.first].zone) if section.heading else ("",)
    found = [
        _phrases(page, roles, section.concept, number, section.heading * (number == section.first))
        for number in range(section.first, section.last)
        if lines[number].zone in zones and lines[number].cell != "column header"
    ]
    _pass_on_labels(page, [phrase for held in found for phrase in held])
    return [held for held in found if held]


def _phrases(page: Identified, roles: Roles, section: str, number: int, start: int) -> list[Phrase]:
    """The phrases of one line from the offset `start`, with evidence for the section's fields."""
    allowed, line = roles.fields[section], page.layout.lines[number]
    hits = [hit for hit in page.hits[number] if hit.concept in allowed]
    found: list[Phrase] = []
    for token in _mended(
        line.text, [token for token in page.tokens[number] if token.start >= start], hits
    ):
        for first, last in _pieces(line.text, token, hits, roles.record[section]):
            phrase = Phrase(number, first, last, line.text[first:last])
            phrase.joined = token.joined and first == token.start
            phrase.label, phrase.type = token.label and last == token.end, token.type
            phrase.bracketed = line.text.rfind("(", 0, first) > line.text.rfind(")", 0, first)
            if token.type:
                for name in (name for name in allowed if roles.of[name].type == token.type):
                    phrase.add(name, TYPED, f"looks like a {token.type}")
            else:
                _weigh(page, phrase, hits, allowed)
            found.append(phrase)
    return found


def _mended(text: str, tokens: list[Token], hits: list[Hit]) -> list[Token]:
    """Join the tokens that one instance or pattern spans, as in 'Davis, CA'."""
    mended: list[Token] = []
    for token in tokens:
        before = mended[-1] if mended and not (token.type or mended[-1].type) else None
        spanning = [h for h in hits if before and h.start < before.end < token.start < h.end]
        if before and any(h.why == "pattern" or "," not in text[h.start : h.end] for h in spanning):
            mended[-1] = Token(before.start, token.end, None, token.label, before.joined)
        else:
            mended.append(token)
    return mended


def _pieces(
    text: str, token: Token, hits: list[Hit], record: tuple[str, ...]
) -> Iterator[tuple[int, int]]:
    """Split a token that holds several fields, as the paper does, but where the words part."""
    start = token.start
    inside = sorted(hit for hit in hits if token.start <= hit.start < token.end)
    if inside and not token.type and text.count(" ", token.start, token.end) < 2 * _MOST_WORDS:
        cuts = [
            *_at_joining_words(text, token, inside, record),
            *_between(text, token, inside, record),
        ]
        for end, resume in sorted(cuts):
            if end > start:
                yield start, end
                start = resume
    yield start, token.end


def _at_joining_words(
    text: str, token: Token, hits: list[Hit], record: tuple[str, ...]
) -> Iterator[tuple[int, int]]:
    """'Editor at Elm Books' is two fields. The first field of a record is a proper name, so
    'University of California at Davis' is one."""
    start = token.start
    for word in _JOINING_WORD.finditer(text, token.start, token.end):
        left = {hit.concept for hit in hits if start <= hit.start < word.start()}
        right = {hit.concept for hit in hits if hit.start >= word.end()}
        names = bool(left.difference(record[:1]))
        if (names and not text[word.end()].islower()) or (right and (names or not left)):
            yield word.span()
            start = word.end()


def _between(
    text: str, token: Token, hits: list[Hit], record: tuple[str, ...]
) -> Iterator[tuple[int, int]]:
    """'Editor Elm Books Ltd Davis, CA' has no delimiters at all."""
    for hit, later in pairwise(hits):
        between = text[hit.end : later.start]
        proper = between[:1] == between[-1:] == " " and not _JOINING_WORD.search(between)
        if proper and hit.concept in record[1:2] and later.concept == record[0]:
            if text.startswith(" of ", later.end) and "of" in between.split():
                yield later.start - 1, later.start
            elif hit.why != "pattern" and between.istitle():
                yield hit.end, hit.end + 1
    for hit in hits:
        before = text[token.start : hit.start]
        trails = hit.why == "pattern" and hit.concept not in record and before.endswith(" ")
        if trails and before.count(" ") > 1 and before.split()[-1] not in ("of", "at"):
            yield hit.start - 1, hit.start


def _weigh(page: Identified, phrase: Phrase, hits: list[Hit], allowed: Collection[str]) -> None:
    inside = [hit for hit in hits if phrase.start <= hit.start < phrase.end]
    for hit in inside:
        if hit.why == "pattern":
            covered = (min(hit.end, phrase.end) - hit.start) / len(phrase.text)
            phrase.add(hit.concept, PATTERN * (1 + covered) / 2, hit.why)
        elif not phrase.is_prose:
            # English names what a thing is last: a 'School Nurse' is a nurse.
            last = hit.end >= phrase.end - 1
            aside = phrase.bracketed or phrase.is_clause
            phrase.add(hit.concept, INSTANCE + 0.5 * last - 1.5 * aside, hit.why)
    if not page.named or phrase.is_prose:
        return
    line = page.layout.lines[phrase.line]
    run = next(run for run in line.runs if run.end > phrase.start)
    box = page.layout.boxes[line.box]
    sole = box.last - box.first == 1 and not phrase.joined
    for names, weight, why in (
        (line.column * (not phrase.joined), COLUMN, "column header"),
        (run.names * (not phrase.joined), CLASS, "class or id"),
        (box.names * sole, CLASS, "class or id"),
    ):
        for concept in set(page.named.get(names, ())).intersection(allowed):
            phrase.add(concept, weight, why)


def _pass_on_labels(page: Identified, found: list[Phrase]) -> None:
    """'Employer: Elm Books' says what the value is, and 'Employer' itself is no value. The cell
    or term before a value labels it without a colon."""
    said = Counter(page.layout.lines[n].text for n in {phrase.line for phrase in found})
    for label, value in pairwise(found):
        line = page.layout.lines[label.line]
        box = page.layout.boxes[line.box]
        beside = box.tag in ("td", "th", "dt") or bool(line.cell)
        beside = beside and sum(h.end - h.start for h in page.hits[label.line]) > 0.8 * len(
            line.text
        )
        hits = [hit for hit in page.hits[label.line] if hit.concept in label.evidence]
        for hit in (hit for hit in hits if hit.end == label.end and hit.why != "pattern"):
            if hit.start == label.start and (label.label or (beside and said[line.text] > 1)):
                if not (value.type or value.label) and (label.label or label.text == line.text):
                    value.add(hit.concept, LABELLED, f"label '{label.text}'")
                label.evidence.clear()
                label.label = True
