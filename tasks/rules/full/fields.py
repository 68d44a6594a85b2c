"""Choosing the fields of a line or of a section's records."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from .model import Field, Identified
from .phrases import Phrase
from .records import Row
from .roles import Roles

Slot = tuple[object, ...]

_ENOUGH = 1.0
_HEAD_LINES = 5


def line_fields(roles: Roles, phrases: list[Phrase], whole: int) -> list[Field]:
    """Outside records, each phrase takes the concept that it has most evidence for. `whole` is
    the length of the line."""
    chosen = {}
    prose = any(phrase.is_prose for phrase in phrases)
    for i, phrase in enumerate(phrases):
        for concept in sorted(phrase.evidence, key=phrase.weight, reverse=True):
            role = roles.of[concept]
            if role.extent == "line" and not role.main:
                why, start = phrase.evidence[concept][1], phrases[0].start
                return [Field(concept, why, phrase.line, start, whole, phrase.line)]
            unfit = role.type and not phrase.typed and phrase.evidence[concept][1][:8] == "instance"
            if not (role.main or unfit or (prose and role.type == "date")):
                chosen[i] = concept, phrase.evidence[concept][1]
                break
    return list(_fields(roles, phrases, chosen))


def record_fields(
    page: Identified, roles: Roles, section: str, records: list[list[Row]]
) -> list[Field]:
    """Fill each record's fields, learning from the section itself which slot holds which: where
    one record's bold line is an organization, so is the next one's."""
    heads = [list(_slots(page, _head(record))) for record in records]
    votes: dict[Slot, Counter[str]] = defaultdict(Counter)
    for slot, phrase in (pair for head in heads for pair in head):
        votes[slot][max(phrase.evidence, key=phrase.weight, default="")] += 1
    fields: list[Field] = []
    for head in heads:
        chosen = _assign(roles, section, head, votes)
        fields += _fields(roles, [phrase for _, phrase in head], chosen)
    return fields


def _head(record: list[Row]) -> list[Row]:
    """The lines before the description, and any later ones with a field still missing."""
    head: list[Row] = []
    described = False
    for row in record:
        news = row.cues.difference(*(r.cues for r in head)) and not described
        undated = row.dated and not any(r.dated for r in head)
        described = described or not row.head
        if row.head and (not described and len(head) < _HEAD_LINES or news or undated):
            head.append(row)
    return head


def _slots(page: Identified, head: list[Row]) -> Iterator[tuple[Slot, Phrase]]:
    """A slot is a place in a record: the nth phrase in one style of the nth line in one form."""
    seen: Counter[object] = Counter()
    for row in head:
        runs = page.layout.lines[row.line].runs
        for phrase in row.phrases:
            style = next(run.style for run in runs if run.end > phrase.start)
            place = row.form[0], style.bold, style.italic, style.size, phrase.joined, phrase.typed
            seen[place] += 1
            yield (place, seen[place]), phrase


def _assign(
    roles: Roles, section: str, head: list[tuple[Slot, Phrase]], votes: dict[Slot, Counter[str]]
) -> dict[int, tuple[str, str]]:
    """The best offers first, each field and each phrase once."""
    expected = [name for name in roles.record[section] if not roles.of[name].type]
    offers = []
    for i, (slot, phrase) in enumerate(head):
        for concept in {*phrase.evidence, *expected}:
            role = roles.of[concept]
            if phrase.typed == bool(role.type) and not role.main:
                worth, why = _worth(phrase, concept, votes[slot], concept in expected)
                if worth >= _ENOUGH:
                    offers.append((i / 8 - worth, i, concept, why))
    chosen: dict[int, tuple[str, str]] = {}
    filled = set()
    for _, i, concept, why in sorted(offers):
        if i not in chosen and concept not in filled:
            chosen[i] = concept, why
            filled.add(concept)
    return chosen


def _worth(phrase: Phrase, concept: str, votes: Counter[str], expected: bool) -> tuple[float, str]:
    own, why = phrase.evidence.get(concept, (0, ""))
    strongest = max(phrase.evidence, key=phrase.weight, default="")
    others = votes - Counter([strongest])
    named = others.total() - others[""]
    alike = others[concept] / (named + 0.3 * others[""] + 0.5)
    unlike = (named - others[concept]) / (others.total() + 1)
    rival = max((phrase.weight(name) for name in phrase.evidence if name != concept), default=0)
    guess = 1.5 * (expected and _is_name(phrase)) - 0.3 * phrase.joined
    worth = own + 3.5 * alike - 1.5 * unlike + guess - 0.4 * rival
    if phrase.label and not own and phrase.text.count(" ") < 2 and not alike:
        worth = 0
    return worth, why or ("as in other records" if alike else "the name that its record lacks")


def _is_name(phrase: Phrase) -> bool:
    said = phrase.text.split()
    small = sum(word.islower() and len(word) > 3 for word in said)
    return len(said) <= 8 and small <= len(said) / 2 and sum(map(str.isalpha, phrase.text)) > 1


def _fields(
    roles: Roles, phrases: list[Phrase], chosen: dict[int, tuple[str, str]]
) -> Iterator[Field]:
    for i, (concept, why) in sorted(chosen.items()):
        first = last = phrases[i]
        if roles.of[concept].extent == "phrase":
            for j in range(i + 1, min(i + 3, len(phrases))):
                if j in chosen or not phrases[j].joined or phrases[j].evidence.keys() - {concept}:
                    break
                last = phrases[j]
        yield Field(concept, why, first.line, first.start, last.end, first.line)
