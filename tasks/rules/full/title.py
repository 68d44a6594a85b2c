"""Finding the page's main title or name."""

import re
from collections import Counter

from ....config.parts import Role
from ...tree import SECTION
from ..lexicon import PATTERN, words
from .candidates import first_run
from .model import Field, Identified, Section

_MOST_TITLE_WORDS = 20
_MOST_NAME_WORDS = 5
_FILLER = re.compile(r"^(?:\W|(?:of|for)\b)+|(?:['’]s\b.*|[^\w.])+$")


def find_title(page: Identified, role: Role, sections: list[Section]) -> Field | None:
    """The line that stands out most and that the head's title agrees with."""
    lines, titled = page.layout.lines, Counter(words(page.layout.metadata.get("title", "")))
    first_heading = min((s.first for s in sections if s.concept != SECTION), default=len(lines))
    headed = [section for section in sections if section.first >= first_heading]
    inside = {n: section.first for section in headed for n in range(section.first, section.last)}
    offers = []
    for number, line in enumerate(lines):
        heading = lines[inside.get(number, number)]
        labelled = any(h.concept == role.concept and h.start == 0 for h in page.hits[number])
        free = (
            number not in inside
            or (labelled and heading is not line)
            or first_run(line).style.size > first_run(heading).style.size
        )
        if free and (field := _offer(page, role, number)):
            said = Counter(words(line.text[field.start : field.end]))
            agreement = (said & titled).total() / max(said.total(), 2)
            if role.extent == "line":
                agreement *= (said & titled).total() / max(titled.total(), 1) + 0.5
            late = 0 if labelled else (number in inside) + (number > first_heading)
            score = 2 * agreement + _prominence(page, role, number) - late
            offers.append((score - min(number, 8) / 10, -number, field))
    score, _, field = max(offers, key=lambda offer: offer[:2], default=(0, 0, None))
    return field if score > 0.5 else None


def _offer(page: Identified, role: Role, number: int) -> Field | None:
    """The concept's instances are labels around the value, as in 'Résumé of Ivo Tan'."""
    line = page.layout.lines[number]
    if role.extent == "line":
        short = line.text.count(" ") < _MOST_TITLE_WORDS
        whole = Field(role.concept, "main title", number, 0, len(line.text), number)
        return whole if short else None
    for token in page.tokens[number][:2]:
        start, end = token.start, token.end
        hits = [hit for hit in page.hits[number] if start <= hit.start < end]
        for label in (hit for hit in hits if hit.concept == role.concept):
            start, end = (label.end, end) if label.start <= start + 3 else (start, label.start)
        text = line.text[start:end]
        value = _FILLER.sub("", text)
        start += text.find(value)
        if others := [h for h in hits if h.concept != role.concept and start <= h.start < end]:
            value = line.text[start : min(hit.start for hit in others)].rstrip()
            value *= value.count(" ") > (others[0].why != PATTERN)
        if value and not (token.type or token.label) and _is_name(value):
            return Field(role.concept, "main title", number, start, start + len(value), number)
    return None


def _is_name(text: str) -> bool:
    return text.count(" ") < _MOST_NAME_WORDS and not any(map(str.isdigit, text))


def _prominence(page: Identified, role: Role, number: int) -> float:
    line = page.layout.lines[number]
    style, box = first_run(line).style, page.layout.boxes[line.box]
    names = [box.names, first_run(line).names]
    return (
        min(style.size, 36) / 12
        + 0.4 * style.bold
        + 0.7 * (box.tag == "h1")
        + 0.6 * any(role.concept in page.named.get(name, ()) for name in names)
        - 0.7 * (" " not in line.text)
        - 0.6 * (bool(line.zone) or line.hidden)
    )
