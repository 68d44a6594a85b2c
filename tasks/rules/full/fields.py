"""From phrases to fields, where no record gives them a context."""

from collections.abc import Iterator

from ....config.parts import AMOUNTS
from ...text.amounts import amounts
from ..lexicon import PATTERN
from .model import Field, Identified, Section
from .phrases import Phrase, section_phrases
from .roles import Roles

Choices = dict[int, tuple[str, str]]
"""For some phrases, by their index, the concept and the reason."""

_MOST_TOKENS_IN_A_PHRASE = 3


def loose_fields(page: Identified, roles: Roles, section: Section) -> Iterator[Field]:
    """Each phrase takes the concept that it has most evidence for."""
    for held in section_phrases(page, roles, section) if roles.fields[section.concept] else ():
        chosen = {
            i: (concept, phrase.evidence[concept][1])
            for i, phrase in enumerate(held)
            if phrase.evidence and (concept := _best(roles, phrase, held))
        }
        if chosen:
            yield from fields(page, roles, held, chosen)


def _best(roles: Roles, phrase: Phrase, line: list[Phrase]) -> str | None:
    """The word 'phone' is not a phone number, and a date in a sentence is part of the sentence."""
    for concept in sorted(phrase.evidence, key=phrase.weight, reverse=True):
        role, why = roles.of[concept], phrase.evidence[concept][1]
        opens_line = phrase is line[0] and phrase.words <= _MOST_TOKENS_IN_A_PHRASE
        needs_form = role.type or (role.extent == "line" and not opens_line)
        formed = phrase.type or concept in phrase.forms or why == PATTERN
        if opens_line and role.extent == "line" and role.type and role.type in AMOUNTS:
            formed = formed or any(amounts(other.text, role.type) for other in line)
        mention = needs_form and not formed
        narrated = role.type == "date" and any(other.is_prose for other in line)
        if not (mention or narrated):
            return concept
    return None


def fields(page: Identified, roles: Roles, phrases: list[Phrase], chosen: Choices) -> list[Field]:
    """The chosen phrases, each grown to its concept's extent."""
    found: list[Field] = []
    for i, (concept, why) in sorted(chosen.items()):
        phrase, extent = phrases[i], roles.of[concept].extent
        start, end, text = phrase.start, phrase.end, page.layout.lines[phrase.line].text
        if extent == "line":
            start, end = min(p.start for p in phrases if p.line == phrase.line), len(text)
        elif extent == "phrase":
            for j in range(i + 1, min(i + _MOST_TOKENS_IN_A_PHRASE, len(phrases))):
                if j in chosen or not phrases[j].joined or phrases[j].evidence.keys() - {concept}:
                    break
                end = phrases[j].end
        end += text.startswith(")", end) and text.count("(", start, end) > text.count(
            ")", start, end
        )
        field = Field(concept, why, phrase.line, start, end, phrase.line)
        found = (
            [other for other in found if not other.overlaps(field)] if extent == "line" else found
        )
        if not (found and found[-1].overlaps(field)):
            found.append(field)
    return found
