"""Tokens with their evidence: the phrases that may become fields."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from msgspec.structs import replace

from ..document import Token
from ..mention import Mention
from ..roles import Roles
from .pieces import pieces
from .state import Identified, Section

# How much each kind of evidence counts.
_TYPE, _LABEL, _COLUMN, _PATTERN, _INSTANCE, _CLASS = 9, 5, 5, 3.5, 3, 2.5
_CLASSIFIER = 0.6
CUE = 2.25  # from this weight on, evidence also helps to tell where records begin


class Phrase:
    __slots__ = (
        "bracketed", "end", "evidence", "given", "is_prose", "joined", "label", "line",
        "small_words", "start", "text", "type", "words",
    )  # fmt: skip

    def __init__(self, line: int, text: str, token: Token) -> None:
        self.line, self.start, self.end = line, token.start, token.end
        self.type, self.label, self.joined = token.type, token.label, token.joined
        self.text = text[token.start : token.end]
        self.bracketed = text.rfind("(", 0, token.start) > text.rfind(")", 0, token.start)
        said = self.text.split()
        self.words = len(said)
        self.small_words = small = len([word for word in said if len(word) > 3 and word.islower()])
        wordy = len(said) > (5 if small > 3 else 12 if small > 2 else 24)
        self.is_prose = wordy and not token.type
        self.evidence: dict[str, tuple[float, str]] = {}
        """For each concept, a weight and the strongest reason."""
        self.given: set[str] = set()
        """The concepts that the user's pattern or label gives it."""

    def add(self, concept: str, weight: float, why: str) -> None:
        known, reason = self.evidence.get(concept, (0, why))
        strongest = why if weight > known else reason
        self.evidence[concept] = max(known, weight) + min(known, weight) / 4, strongest

    def weight(self, concept: str) -> float:
        return self.evidence[concept][0] if concept in self.evidence else 0

    @property
    def is_clause(self) -> bool:
        """It is written like part of a sentence, not like a name."""
        stopped = self.small_words > 0 and self.words > 2 and self.text[-1] in ".!"
        return stopped or self.text[0].islower() or (self.small_words > 1 and self.words > 4)


def section_phrases(page: Identified, roles: Roles, section: Section) -> list[list[Phrase]]:
    """The phrases of each line of a section's content, with evidence for the section's fields."""
    lines, allowed = page.layout.lines, roles.fields[section.concept]
    zones = ("", lines[section.first].zone) if section.heading else ("",)
    found = []
    for number in range(section.first, section.last):
        if lines[number].zone in zones and lines[number].cell != "column header":
            start = section.heading if number == section.first else 0
            hits = [hit for hit in page.hits[number] if hit.concept in allowed]
            hits = _outermost(hits) if len(hits) > 1 else hits
            tokens = [token for token in page.tokens[number] if token.start >= start]
            text = lines[number].text
            tokens = [_overruled(token, hits, roles) if token.type else token for token in tokens]
            tokens = pieces(text, tokens, hits, roles.record[section.concept], page.layout.language)
            found.append([Phrase(number, text, token) for token in tokens])
            for phrase in found[-1]:
                _weigh(page, roles, phrase, hits, allowed)
    _pass_on_labels(page, roles, [phrase for held in found for phrase in held], allowed)
    return [held for held in found if held]


def _overruled(token: Token, hits: list[Mention], roles: Roles) -> Token:
    """What the user's pattern matches is no phone number or date, whatever it looks like."""
    for hit in hits:
        covers = hit.kind == "pattern" and hit.start <= token.start and token.end <= hit.end
        if covers and roles.of[hit.concept].type != token.type:
            return replace(token, type=None)
    return token


def _outermost(hits: list[Mention]) -> list[Mention]:
    """An instance that ends another concept's pattern is part of it, as 'CO' in 'Denver, CO'."""
    patterns = {hit.end: hit for hit in hits if hit.kind == "pattern"}
    return [
        hit
        for hit in hits
        if (outer := patterns.get(hit.end, hit)).start >= hit.start or outer.concept == hit.concept
    ]


def _weigh(
    page: Identified, roles: Roles, phrase: Phrase, hits: list[Mention], allowed: Collection[str]
) -> None:
    if phrase.type:
        for name in (name for name in allowed if roles.of[name].type == phrase.type):
            phrase.add(name, _TYPE, f"has the form of its type, {phrase.type}")
        return
    for hit in (hit for hit in hits if phrase.start <= hit.start < phrase.end):
        if hit.kind == "pattern":
            phrase.given.add(hit.concept)
        if weight := _hit_weight(phrase, hit):
            phrase.add(hit.concept, weight, hit.why)
    if page.named and not (phrase.is_prose or phrase.joined):
        for names, weight, why in _names(page, phrase):
            for concept in dict.fromkeys(page.named.get(names, ())):
                if concept in allowed:
                    phrase.add(concept, weight, why)


def _hit_weight(phrase: Phrase, hit: Mention) -> float:
    covered = (min(hit.end, phrase.end) - hit.start) / len(phrase.text)
    if hit.kind == "amount":
        return CUE * covered * (covered >= 0.5)  # many fields may share one type
    if hit.kind == "pattern":
        return _PATTERN * (1 + covered) / 2
    if phrase.is_prose:
        return 0
    if hit.kind == "classifier":
        return _CLASSIFIER
    last = hit.end >= phrase.end - 1  # a name says last what it is: a 'School Nurse' is a nurse
    return _INSTANCE + 0.5 * last - 1.5 * (phrase.bracketed or phrase.is_clause)


def _names(page: Identified, phrase: Phrase) -> Iterator[tuple[str, float, str]]:
    """What the markup calls the phrase."""
    line = page.layout.lines[phrase.line]
    box = page.layout.boxes[line.box]
    yield line.column, _COLUMN, "column header"
    yield line.run_at(phrase.start).names, _CLASS, "class or id"
    if box.last - box.first == 1:
        yield box.names, _CLASS, "class or id"


def _pass_on_labels(
    page: Identified, roles: Roles, found: list[Phrase], allowed: Collection[str]
) -> None:
    """'Employer: Elm Books' says what the value is, and 'Employer' itself is no value. In a cell
    of its own a label needs no colon."""
    said = Counter(phrase.text for phrase in found)
    for label, value in pairwise(found):
        names = [name for name in page.named.get(label.text, ()) if name in allowed]
        recurs = said[label.text] > 1 and label.small_words and not label.evidence
        if not (names or recurs):
            continue
        line = page.layout.lines[label.line]
        if label.label or page.layout.in_cell(line):
            alone = label.label or label.words > line.text.count(" ")
            if names and alone and not (value.label or value.text in page.named):
                if value.type and label.label and not roles.of[names[-1]].type:
                    value.type, value.evidence = None, {}  # the label beats the recogniser
                if not value.type or value.type == roles.of[names[-1]].type:
                    value.given.add(names[-1])
                    value.add(names[-1], _LABEL, f"label '{label.text}'")
            label.evidence.clear()
            label.label = True
