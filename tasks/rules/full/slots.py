"""Filling the fields of a section's records, by the regularity among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...tree import SECTION
from .fields import Choices, fields
from .model import Field, Identified
from .phrases import Phrase
from .records import Row
from .roles import Roles

Slot = tuple[object, ...]
"""A place in a record: the nth phrase in one style and markup."""
Votes = dict[Slot, Counter[str]]
"""How often each concept has the most evidence in a slot. '' stands for none."""

_ENOUGH = 1.0
# What a name with no evidence is worth as a record's first field, and as its second.
_GUESSES = (1.5, 1.2)
_HEAD_LINES = 5


def record_fields(
    page: Identified, roles: Roles, section: str, records: list[list[Row]]
) -> list[Field]:
    """Where one record's bold line is an organization, so is the next one's.

    **Acme Ltd**    Editor          organization  position
    **Blue Heron**  Wordsmith   →   organization  position
    """
    _drop_labels([row for record in records for row in record])
    heads = [list(_slots(page, _head(record))) for record in records]
    votes = _votes(heads)
    found: list[Field] = []
    for record, head in zip(records, heads, strict=True):
        chosen = _assign(roles, section, head, votes)
        phrases = [phrase for _, phrase in head]
        rest = [p for row in record for p in row.phrases if p.evidence and p not in phrases]
        chosen |= _afterthoughts(roles, section, dict(enumerate(rest, len(head))), chosen)
        found += fields(page, roles, phrases + rest, chosen)
    return found


def _drop_labels(rows: list[Row]) -> None:
    """A label that recurs, as 'Tools:' may, is no field, nor is its value without evidence."""
    labels = Counter(phrase.text for row in rows for phrase in row.phrases if phrase.label)
    for row in rows if labels else ():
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
        first_date = row.dated and not any(r.dated for r in head)
        described = described or not row.head or row.form.bullet > record[0].form.bullet
        if row.head and (news or first_date or (not described and len(head) < _HEAD_LINES)):
            head.append(row)
    return head


def _slots(page: Identified, head: list[Row]) -> Iterator[tuple[Slot, Phrase]]:
    seen: Counter[object] = Counter()
    for row in head:
        for phrase in row.phrases:
            style = page.layout.lines[row.line].run_at(phrase.start).style
            markup = row.form.markup, row.form.bullet, style.bold, style.italic, style.size
            place = markup, phrase.joined, phrase.type
            seen[place] += 1
            yield (place, seen[place]), phrase


def _votes(heads: list[list[tuple[Slot, Phrase]]]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for slot, phrase in (pair for head in heads for pair in head):
        votes[slot][_strongest(phrase)] += 1
    return votes


def _strongest(phrase: Phrase) -> str:
    return max(phrase.evidence, key=phrase.weight, default="")


def _assign(roles: Roles, section: str, head: list[tuple[Slot, Phrase]], votes: Votes) -> Choices:
    """The best offers first, each field and each phrase once. Earlier phrases are preferred."""
    expected = [name for name in roles.record[section] if not roles.of[name].type]
    is_record = any(phrase.evidence for _, phrase in head)
    guesses = dict(zip(expected, _GUESSES, strict=False)) if is_record else {}
    offers = []
    for i, (slot, phrase) in enumerate(head):
        for concept in {*phrase.evidence, *expected}:
            if bool(phrase.type) == bool(roles.of[concept].type):
                worth, why = _worth(phrase, concept, votes[slot], guesses.get(concept, 0))
                if worth >= _ENOUGH:
                    offers.append((i / 8 - worth, i, concept, why))
    chosen: Choices = {}
    for _, i, concept, why in sorted(offers):
        if i not in chosen and all(concept != filled for filled, _ in chosen.values()):
            chosen[i] = concept, why
    return chosen


def _worth(phrase: Phrase, concept: str, votes: Counter[str], guess: float) -> tuple[float, str]:
    """The phrase's own evidence, with that of its slot in the other records."""
    own, why = phrase.evidence.get(concept, (0, ""))
    alike, unlike = _agreement(phrase, concept, votes)
    if phrase.label and (phrase.words < 3 or phrase.small_words) and not (own or alike):
        return 0, ""
    rival = max((phrase.weight(name) for name in phrase.evidence if name != concept), default=0)
    guess = guess * _likeness_to_a_name(phrase) - 0.3 * phrase.joined - phrase.bracketed
    worth = own + 3.5 * alike - 1.5 * unlike + guess - 0.4 * rival
    return worth, why or ("as in other records" if alike else "the name that its record lacks")


def _agreement(phrase: Phrase, concept: str, votes: Counter[str]) -> tuple[float, float]:
    """How far the other phrases in the slot speak for the concept, and how far against it."""
    strongest, others = _strongest(phrase), votes.total() - 1
    agreeing, silent = (votes[name] - (name == strongest) for name in (concept, ""))
    return agreeing / (others - 0.7 * silent + 0.5), (others - silent - agreeing) / (others + 1)


def _likeness_to_a_name(phrase: Phrase) -> float:
    if phrase.words > 8 or sum(map(str.isalpha, phrase.text)) < 2:
        return 0
    return 0.4 if phrase.is_clause and phrase.words > 2 else 0.85 if phrase.small_words else 1


def _afterthoughts(roles: Roles, section: str, rest: dict[int, Phrase], chosen: Choices) -> Choices:
    """The section's own lesser fields may stand among the description, as a grade does."""
    taken = {*roles.fields[SECTION], *roles.record[section], *(name for name, _ in chosen.values())}
    found: Choices = {}
    for i, phrase in rest.items():
        if concept := next((name for name in phrase.evidence if name not in taken), None):
            taken.add(concept)
            found[i] = concept, phrase.evidence[concept][1]
    return found
