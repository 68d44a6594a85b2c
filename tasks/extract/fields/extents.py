"""How far the fields of a record reach: over phrases, over two dates, and over later records."""

from collections.abc import Iterator

from ....config.language import language
from ....config.parts import Role
from ...layout.features import alike
from ...text.words import fold, words
from ..roles import Roles
from .model import FieldCandidate
from .phrases import Phrase
from .pieces import MOST_TOKENS_IN_A_PHRASE, closed
from .records import RecordRow, ends_range
from .state import Field, Identified

Choices = dict[int, FieldCandidate]
"""For some phrases, by their index."""


def grown(page: Identified, roles: Roles, phrases: list[Phrase], chosen: Choices) -> list[Field]:
    """The chosen phrases, each with its concept's extent."""
    found: list[Field] = []
    for i, one in sorted(chosen.items()):
        role, text = roles.of[one.concept], page.layout.lines[one.line].text
        start, end = _bounds(page, role, phrases, i, chosen)
        end = closed(text, start, end)
        last, end = (_range_end(page, one) if role.type == "date" else None) or (one.line, end)
        why = one.reasons["candidate"]
        field = Field(one.concept, why, one.line, start, end, last, one.confidence)
        if role.extent == "line":
            found = [other for other in found if not other.overlaps(field)]
        if not (found and found[-1].overlaps(field)):
            found.append(field)
    return found


def _bounds(
    page: Identified, role: Role, phrases: list[Phrase], i: int, chosen: Choices
) -> tuple[int, int]:
    phrase, concept = phrases[i], role.concept
    start, end = phrase.start, phrase.end
    hits = [h for h in page.hits[phrase.line] if h.concept == concept and start <= h.start < end]
    formed = [hit for hit in hits if hit.kind in ("pattern", "amount")]
    if role.extent == "match" and hits and not phrase.type:
        return (formed or hits)[0][:2]
    if role.extent == "line":
        held = (p for p in phrases if p.line == phrase.line and (p is phrase or not p.label))
        return min(p.start for p in held), len(page.layout.lines[phrase.line].text)
    if concept in phrase.given and not (hits or role.type):
        return start, _labelled_end(page, phrase, chosen)
    for j in range(i + 1, min(i + MOST_TOKENS_IN_A_PHRASE, len(phrases))):
        is_free = j not in chosen and phrases[j].evidence.keys() <= {concept}
        if not (role.extent == "phrase" and phrases[j].joined and is_free):
            break
        end = phrases[j].end
    for hit in page.hits[phrase.line]:  # a pattern's match is never cut
        if hit.concept == concept and hit.kind == "pattern" and hit.start < end and start < hit.end:
            start, end = min(start, hit.start), max(end, hit.end)
    return start, end


def _labelled_end(page: Identified, phrase: Phrase, chosen: Choices) -> int:
    """A label names all that follows it, commas included, up to another field."""
    end = phrase.end
    taken = [one.start for one in chosen.values() if one.line == phrase.line]
    taken += (hit.start for hit in page.hits[phrase.line])
    for token in (token for token in page.tokens[phrase.line] if token.start >= phrase.end):
        is_other = token.type or token.label or any(token.start <= at < token.end for at in taken)
        if is_other or not token.joined:
            break
        end = token.end
    return end


def _range_end(page: Identified, date: FieldCandidate) -> tuple[int, int] | None:
    """FROM: [May 2001  TO: June 2004], on one line or in the cells or lines that follow."""
    own, between = language(page.layout.language), ""
    for number in range(date.line, min(date.line + 3, len(page.tokens))):
        text, start = page.layout.lines[number].text, date.end if number == date.line else 0
        later = next(
            (t for t in page.tokens[number] if t.type == "date" and t.start >= start), None
        )
        between += f" {text[start : later.start if later else None]}"
        said = words(between)
        if later and len(said) == 1 and said[0] in map(fold, own.to):
            return number, later.end
        if len(said) == 2 and said[0] in map(fold, own.to) and said[1] in map(fold, own.present):
            return number, len(text[: later.start if later else None].rstrip())
        if later:
            break
    return None


def with_range_end(
    page: Identified, roles: Roles, record: list[RecordRow], fields: list[Field]
) -> list[Field]:
    """Where other fields part 'FROM:' from 'TO:', each is a date; the first has the range."""
    first = next((field for field in fields if roles.of[field.concept].type == "date"), None)
    for row in (row for row in record if first and row.line > first.last_line):
        date = next((token for token in page.tokens[row.line] if token.type == "date"), None)
        if first and date and ends_range(page, row.line):
            at = row.line, date.start, date.end, row.line
            second = Field(first.concept, "ends a range", *at, first.confidence)
            first.until = second.text(page.layout)
            return [*(field for field in fields if not field.overlaps(second)), second]
    return fields


def shared_fields(
    page: Identified, name: str, entries: list[tuple[int, int]], fields: list[list[Field]]
) -> Iterator[tuple[int, str]]:
    """The entries that lack the field `name`, and stand under the line that gave it to the last.

    **Acme Ltd**
    Editor, 2004
    Clerk, 2001      has the organization too
    """
    lines, head, posts = page.layout.lines, None, []
    for (first, last), own in zip(entries, fields, strict=True):
        if given := next((field for field in own if field.concept == name), None):
            head = given.line if given.line == first else None
            posts = [(f.concept, f.line) for f in own if f.line > given.line]
            alone = last == first + 1
        elif head is not None and own:
            opening = lines[own[0].line]
            repeats = any(
                c == own[0].concept and alike(lines[n].face, opening.face) for c, n in posts
            )
            if repeats or (alone and not alike(lines[head].face, opening.face)):
                yield first, name
            else:
                head = None
