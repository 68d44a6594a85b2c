"""Filling the fields of a section's records, by the regularity among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ....config.parts import AMOUNTS, Role
from ...text.words import stop_words
from ...tree import SECTION
from ..roles import Roles
from .contest import Judge
from .extents import Choices, grown, with_range_end
from .model import Cues, FieldCandidate, scales
from .phrases import Phrase
from .records import RecordRow
from .state import Field, Identified

RecordSlot = tuple[object, ...]
"""A place in a record: the nth phrase in one style and markup."""
Votes = dict[RecordSlot, Counter[str]]
"""How often each concept has the most evidence in a slot. '' stands for none."""

# What a name with no evidence is worth as a record's first field, and as its second.
_GUESSES = (1.5, 1.2)
_HEAD_LINES = 5


def record_fields(judge: Judge, section: str, records: list[list[RecordRow]]) -> list[list[Field]]:
    """Where one record's bold line is an organization, so is the next one's.

    **Acme Ltd**    Editor          organization  position
    **Blue Heron**  Wordsmith   →   organization  position
    """
    page, roles = judge.page, judge.roles
    _drop_labels([row for record in records for row in record])
    heads = [list(_slots(page, _head(record))) for record in records]
    votes = _votes(heads)
    found: list[list[Field]] = []
    for record, head in zip(records, heads, strict=True):
        chosen = _assign(judge, section, head, votes)
        phrases = [phrase for _, phrase in head]
        rest = [p for row in record for p in row.phrases if p.evidence and p not in phrases]
        chosen |= _afterthoughts(roles, section, dict(enumerate(rest, len(head))), chosen)
        found.append(
            with_range_end(page, roles, record, grown(page, roles, phrases + rest, chosen))
        )
    return found


def _drop_labels(rows: list[RecordRow]) -> None:
    """A label that recurs, as 'Tools:' may, is no field, nor is its value without evidence."""
    labels = Counter(phrase.text for row in rows for phrase in row.phrases if phrase.label)
    for row in rows if labels else ():
        labelled = False
        for phrase in list(row.phrases):
            is_label = phrase.label and labels[phrase.text] > 1
            labelled = labelled or is_label
            if is_label or (labelled and not phrase.evidence):
                row.phrases.remove(phrase)


def _head(record: list[RecordRow]) -> list[RecordRow]:
    """The lines before the description, and any later ones with a field still missing."""
    head: list[RecordRow] = []
    described = False
    for row in record:
        news = row.cues.difference(*(r.cues for r in head)) and not (described and row.form.bullet)
        first_date = row.dated and not any(r.dated for r in head)
        described = described or not row.head or row.form.bullet > record[0].form.bullet
        if row.head and (news or first_date or (not described and len(head) < _HEAD_LINES)):
            head.append(row)
    return head


def _slots(page: Identified, head: list[RecordRow]) -> Iterator[tuple[RecordSlot, Phrase]]:
    seen: Counter[object] = Counter()
    for row in head:
        for phrase in row.phrases:
            style = page.layout.lines[row.line].run_at(phrase.start).style
            markup = row.form.markup, row.form.bullet, style.bold, style.italic, style.size
            place = markup, phrase.joined, phrase.type
            seen[place] += 1
            yield (place, seen[place]), phrase


def _votes(heads: list[list[tuple[RecordSlot, Phrase]]]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for slot, phrase in (pair for head in heads for pair in head):
        votes[slot][_strongest(phrase)] += 1
    return votes


def _strongest(phrase: Phrase) -> str:
    return max(phrase.evidence, key=phrase.weight, default="")


def _assign(
    judge: Judge, section: str, head: list[tuple[RecordSlot, Phrase]], votes: Votes
) -> Choices:
    """The best candidates first, each field and each phrase once. Earlier phrases are preferred."""
    roles = judge.roles
    record = [name for name in roles.record[section] if not roles.of[name].one]
    expected = [name for name in record if not roles.of[name].type]
    is_record = any(phrase.type or phrase.evidence.keys() & record for _, phrase in head)
    guesses = dict(zip(expected, _GUESSES, strict=False)) if is_record else {}
    offers = []
    for i, (slot, phrase) in enumerate(head):
        for concept in dict.fromkeys([*phrase.evidence, *expected]):
            if _may_be(phrase, roles.of[concept]):
                guess = guesses.get(concept, 0) * _likeness_to_a_name(phrase, judge.page)
                one = _candidate(phrase, concept, _cues(phrase, concept, votes[slot], guess))
                one.lost = "rejected" if judge.rejects(concept, phrase.text) else one.lost
                offers.append((i / 8 - one.score, i, concept, one))
    chosen: Choices = {}
    for _, i, concept, one in sorted(offers):
        rival = chosen.get(i) or next((c for c in chosen.values() if c.concept == concept), None)
        if rival and not one.lost:
            one.lost = f"beaten by {'another ' * (rival.concept == concept)}{rival.concept}"
        if not one.lost:
            chosen[i] = one
    judge.candidates += (offer[-1] for offer in offers)
    return chosen


def _may_be(phrase: Phrase, role: Role) -> bool:
    """A pattern or a label may name a value that the recogniser of its type missed."""
    if phrase.type or not role.type:
        return phrase.type == role.type
    digits = sum(map(str.isdigit, phrase.text))
    if role.type in AMOUNTS:
        return role.concept in phrase.evidence and digits > 0
    return role.concept in phrase.given and (digits > 0 or role.type in ("email", "url"))


def _candidate(phrase: Phrase, concept: str, cues: Cues) -> FieldCandidate:
    scale = scales()["record"]
    if concept in phrase.evidence:
        why = phrase.evidence[concept][1]
    elif cues.get("as in other records"):
        why = "as in other records"
    else:
        why = "the name that its record lacks"
    one = FieldCandidate(concept, phrase.line, phrase.start, phrase.end, cues, {"candidate": why})
    one.weigh(scale)
    one.confidence, one.lost = scale.confidence(one.score), "too little evidence" * (one.score < 0)
    return one


def _cues(phrase: Phrase, concept: str, votes: Counter[str], guess: float) -> Cues:
    """The phrase's own evidence, with that of its slot in the other records."""
    own, (agreeing, differing) = phrase.weight(concept), _agreement(phrase, concept, votes)
    if phrase.label and (phrase.words < 3 or phrase.small_words) and not (own or agreeing):
        return {"candidate": 1}
    rivals = (phrase.weight(name) for name in phrase.evidence if name != concept)
    cues = {
        "candidate": 1,
        "evidence": own,
        "as in other records": agreeing,
        "unlike other records": differing,
        "the name that its record lacks": guess,
        "after a comma": phrase.joined,
        "in brackets": phrase.bracketed,
        "evidence for another field": max(rivals, default=0),
    }
    return {name: float(value) for name, value in cues.items() if value}


def _agreement(phrase: Phrase, concept: str, votes: Counter[str]) -> tuple[float, float]:
    """How far the other phrases in the slot speak for the concept, and how far against it."""
    strongest, others = _strongest(phrase), votes.total() - 1
    agreeing, silent = (votes[name] - (name == strongest) for name in (concept, ""))
    return agreeing / (others - 0.7 * silent + 0.5), (others - silent - agreeing) / (others + 1)


def _likeness_to_a_name(phrase: Phrase, page: Identified) -> float:
    line = page.layout.lines[phrase.line].text
    small = not stop_words(page.layout.language).isdisjoint(line.split())
    if (
        small
        and line[-1] in ".!"
        and len(line.rpartition(" ")[2]) > 4
        and len(page.tokens[phrase.line]) == 1
    ):
        return 0  # a sentence, however short
    if phrase.words > 8 or sum(map(str.isalpha, phrase.text)) < 2:
        return 0
    return 0.4 if phrase.is_clause and phrase.words > 2 else 0.85 if phrase.small_words else 1


def _afterthoughts(roles: Roles, section: str, rest: dict[int, Phrase], chosen: Choices) -> Choices:
    """The section's own lesser fields may stand among the description, as a grade does."""
    taken = {
        *roles.fields[SECTION],
        *roles.record[section],
        *(one.concept for one in chosen.values()),
    }
    found: Choices = {}
    for i, phrase in rest.items():
        if concept := next((name for name in phrase.evidence if name not in taken), None):
            taken.add(concept)
            found[i] = _candidate(phrase, concept, _cues(phrase, concept, Counter([concept]), 0))
    return found
