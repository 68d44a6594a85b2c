"""Finding the page's main title or name."""

import re
from collections import Counter

from ....config.parts import Role
from ...layout.features import first_run
from ...tree import SECTION
from ..lexicon import PATTERN, words
from .model import Field, Identified, Section

_ENOUGH = 0.5
_MOST_TITLE_WORDS = 20
_MOST_NAME_WORDS = 5
_FILLER = re.compile(r"^(?:\W|(?:of|for)\b)+|(?:['’]s\b.*|[^\w.])+$")


def find_title(page: Identified, role: Role, sections: list[Section]) -> Field | None:
    """The text that stands out most, comes early, and agrees with the head's title. `sections`
    are those in which it is not expected."""
    lines, titled = page.layout.lines, Counter(words(page.layout.metadata.get("title", "")))
    first = min((s.first for s in sections if s.concept != SECTION), default=len(lines))
    heading_of = {n: s.first for s in sections if s.first >= first for n in range(s.first, s.last)}
    best, best_score = None, _ENOUGH
    for number in range(len(lines)):
        labelled, heading = _is_labelled(page, role, number), heading_of.get(number)
        if heading is not None and not (labelled or _size(page, number) > _size(page, heading)):
            continue
        if heading != number and (field := _offer(page, role, number)):
            lateness = -1 if labelled else (heading is not None) + (number > first)
            score = _worth(page, role, field, titled) - lateness - min(number, 8) / 10
            if score > best_score:
                best, best_score = field, score
    return best


def _size(page: Identified, number: int) -> float:
    return first_run(page.layout.lines[number]).style.size


def _is_labelled(page: Identified, role: Role, number: int) -> bool:
    """By a run-in label, as in 'Name: Ivo Tan', or by the cell before."""
    line, tokens = page.layout.lines[number], page.tokens[number]
    if len(tokens) > 1 and tokens[0].label:
        return words(line.text[: tokens[0].end]) == words(role.concept)
    before = page.layout.lines[number - 1].text.rstrip(" :") if number else ""
    return set(page.named.get(before, ())) == {role.concept}


def _offer(page: Identified, role: Role, number: int) -> Field | None:
    """The concept's instances are words around the value, as in 'Résumé of Ivo Tan'."""
    text = page.layout.lines[number].text
    if role.extent == "line":
        short = text.count(" ") < _MOST_TITLE_WORDS
        return Field(role.concept, "main title", number, 0, len(text), number) if short else None
    for token in page.tokens[number][:2]:
        start, end = token.start, token.end
        hits = [hit for hit in page.hits[number] if start <= hit.start < end]
        for label in (hit for hit in hits if hit.concept == role.concept):
            start, end = (label.end, end) if label.start <= start + 3 else (start, label.start)
        others = [hit for hit in hits if hit.concept != role.concept and start <= hit.start < end]
        value = _FILLER.sub("", text[start : min([end, *(hit.start for hit in others)])])
        # Letters may follow a name, but a word or two before an instance are part of a job title.
        whole = not others or value.count(" ") > (others[0].why != PATTERN)
        if value and whole and not (token.type or token.label) and _is_name(value):
            start = text.index(value, start)
            return Field(role.concept, "main title", number, start, start + len(value), number)
    return None


def _is_name(text: str) -> bool:
    return text.count(" ") < _MOST_NAME_WORDS and not any(map(str.isdigit, text))


def _worth(page: Identified, role: Role, field: Field, titled: Counter[str]) -> float:
    line = page.layout.lines[field.line]
    run, box = first_run(line), page.layout.boxes[line.box]
    text = line.text[field.start : field.end]
    said = words(text)
    shared = sum(word in titled for word in set(said))
    agreement = shared / max(len(said), 2)
    if role.extent == "line":
        agreement *= shared / max(len(titled), 1) + 0.5
    sentence_case = role.extent != "line" and text[0].isupper() and text[1:].islower()
    return (
        2 * agreement
        + min(run.style.size, 36) / 12
        + 0.4 * run.style.bold
        + 0.7 * (box.tag == "h1")
        + 0.6 * any(role.concept in page.named.get(name, ()) for name in (box.names, run.names))
        - 0.7 * (len(said) < 2)
        - 0.7 * sentence_case
        - 1.0 * (line.text[-1] == "." and line.text.rpartition(" ")[2].islower())
        - 0.6 * (bool(line.zone) or line.hidden)
    )
