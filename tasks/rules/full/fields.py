"""Choosing the fields of a line or of a section's records."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...tree import SECTION
from .model import Field, Identified
from .phrases import Phrase
from .records import Row
from .roles import Roles

Slot = tuple[object, ...]

_ENOUGH = 1.0
_GUESS = 1.5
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
            unfit = role.type and not phrase.type and phrase.evidence[concept][1] != "pattern"
            if not (role.main or unfit or (prose and role.type == "date")):
                chosen[i] = concept, phrase.evidence[concept][1]
                break
    return list(_fields(roles, phrases, chosen))


def record_fields(
    page: Identified, roles: Roles, section: str, records: list[list[Row]]
) -> list[Field]:
    """Fill each record's fields, learning from the section itself which slot holds which: where
    one record's bold line is an organization, so is the next one's."""
    _without_labels(records)
    heads = [list(_slots(page, _head(record))) for record in records]
    votes: dict[Slot, Counter[str]] = defaultdict(Counter)
    for slot, phrase in (pair for head in heads for pair in head):
        votes[slot][max(phrase.evidence, key=phrase.weight, default="")] += 1
    fields: list[Field] = []
    for record, head in zip(records, heads, strict=True):
        chosen = _assign(roles, section, head, votes)
        fields += _fields(roles, [phrase for _, phrase in head], chosen)
        fields += _afterthoughts(
            roles, section, record, {concept for concept, _ in chosen.values()}
        )
    return fields


def _afterthoughts(
    roles: Roles, section: str, record: list[Row], filled: set[str]
) -> Iterator[Field]:
    """The section's own lesser fields may stand among the description, as a grade does."""
    wanted = set(roles.fields[section]) - {*roles.fields[SECTION], *roles.record[section], *filled}
    head = {row.line for row in _head(record)}
    for phrase in (p for row in record if row.line not in head for p in row.phrases):
        if found := sorted(wanted.intersection(phrase.evidence)):
            wanted.remove(found[0])
            yield from _fields(roles, [phrase], {0: (found[0], phrase.evidence[found[0]][1])})


def _without_labels(records: list[list[Row]]) -> None:
    """A label that recurs, as 'Tools:' may, is no field, nor is its value without evidence."""
    rows = [row for record in records for row in record]
    labels = Counter(phrase.text for row in rows for phrase in row.phrases if phrase.label)
    for row in rows:
        labelled = False
        for phrase in list(row.phrases):
            is_label = phrase.label and labels[phrase.text] > 1
            labelled = labelled or is_label
            if is_label or (labelled and not phrase.evidence):
                row.phrases.remove(phrase)


def _head(record: list[Row]) -> list[Row]:
    """The lines before the description, and any later ones with a field still missing."""
    head: list[Row] = []
    described = False
    for row in record:
        news = row.cues.difference(*(r.cues for r in head)) and not (described and row.form.bullet)
        undated = row.dated and not any(r.dated for r in head)
        described = described or not row.head or (row.form.bullet > record[0].form.bullet)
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
            place = (
                row.form.markup,
                row.form.bullet,
                style.bold,
                style.italic,
                style.size,
                phrase.joined,
                phrase.type,
            )
            seen[place] += 1
            yield (place, seen[place]), phrase


def _assign(
    roles: Roles, section: str, head: list[tuple[Slot, Phrase]], votes: dict[Slot, Counter[str]]
) -> dict[int, tuple[str, str]]:
    """The best offers first, each field and each phrase once."""
    expected = [name for name in roles.record[section] if not roles.of[name].type]
    known = any(phrase.evidence for _, phrase in head)
    guesses = {name: _GUESS - 0.3 * bool(i) for i, name in enumerate(expected)} if known else {}
    offers = []
    for i, (slot, phrase) in enumerate(head):
        for concept in {*phrase.evidence, *expected}:
            role = roles.of[concept]
            if bool(phrase.type) == bool(role.type) and not role.main:
                worth, why = _worth(phrase, concept, votes[slot], guesses.get(concept, 0))
                if worth >= _ENOUGH:
                    offers.append((i / 8 - worth, i, concept, why))
    chosen: dict[int, tuple[str, str]] = {}
    filled = set()
    for _, i, concept, why in sorted(offers):
        if i not in chosen and concept not in filled:
            chosen[i] = concept, why
            filled.add(concept)
    return chosen


def _worth(phrase: Phrase, concept: str, votes: Counter[str], guess: float) -> tuple[float, str]:
    own, why = phrase.evidence.get(concept, (0, ""))
    strongest = max(phrase.evidence, key=phrase.weight, default="")
    others = votes - Counter([strongest])
    named = others.total() - others[""]
    alike = others[concept] / (named + 0.3 * others[""] + 0.5)
    unlike = (named - others[concept]) / (others.total() + 1)
    rival = max((phrase.weight(name) for name in phrase.evidence if name != concept), default=0)
    guess = guess * _is_name(phrase) - 0.3 * phrase.joined - phrase.bracketed
    worth = own + 3.5 * alike - 1.5 * unlike + guess - 0.4 * rival
    if phrase.label and not own and phrase.text.count(" ") < 2 and not alike:
        worth = 0
    return worth, why or ("as in other records" if alike else "the name that its record lacks")


def _is_name(phrase: Phrase) -> bool:
    said = phrase.text.count(" ") + 1
    return said <= 8 and phrase.small_words <= said / 2 and sum(map(str.isalpha, phrase.text)) > 1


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
