"""Candidates with their features and probabilities: for a page's fields, and for a list's."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import exp, log

from ....config.parts import AMOUNTS, Role
from ...layout.model import TextRange
from ..candidate import Candidate
from ..lexicon import rejects
from ..linear import Features, collected, score, shipped
from ..roles import is_code, is_text
from .context import Context
from .evidence_features import (
    LABELLED,
    among_others,
    can_be,
    in_company,
    is_named,
    measure,
    on_its_site,
    stated,
)
from .generate import pointed_at, ranges
from .slots import Record, Slots, in_order
from .text_features import TextFeatures

Group = list[Candidate]
"""Candidates of which at most one is right."""

_ITEMS = "items"
_NOWHERE = TextRange(0, 0, 0, 0)


class Scorer:
    def __init__(self, c: Context) -> None:
        self.c, self._text = c, TextFeatures(c)
        self.candidates: list[Candidate] = []
        """All that it has scored."""

    def traits(self, role: Role, kind: str) -> tuple[str, ...]:
        """What the topic says of a field, in terms that fit any topic."""
        signs = self.c.signs[role.concept]
        if role.main:
            return "any", "main_line" if role.extent == "line" else "main_name"
        if role.type:
            form = (
                "amount" if role.type in AMOUNTS else "date" if role.type == "date" else "address"
            )
        elif self.c.is_long(role):
            form = "long"
        elif is_code(role.concept):
            form = "code"
        else:
            form = "pattern" if signs.patterns and not signs.has_instances else "name"
        return "any", kind, form, *["matched"] * (role.extent == "match")

    def candidate(self, role: Role, at: TextRange) -> Candidate | None:
        c = self.c
        text = c.document.layout.text(at) if at.start < at.end or at.line < at.last_line else ""
        if c.lines[at.line].zone == "ignored" or not any(map(str.isalnum, text)):
            return None
        one = Candidate(role.concept, at, text, dict(self._text.of_range(at, text)))
        measure(c, role, one)
        if not (role.type or one.features.get("share_of_the_pattern", 0) > 0.9):
            one.features |= self._text.of_wording(text)
        return one if can_be(c, role, one) else None

    def on_the_page(self, role: Role, given: Iterable[TextRange]) -> Group:
        """A field's candidates at these places, and those that statements and its site give."""
        c, single = self.c, role.one or role.main
        places = {*given, *(pointed_at(c, role) if single else ())}
        found = [one for at in sorted(places) if (one := self.candidate(role, at))]
        if role.type and c.roles.of_type[role.type][0] != role.concept:
            found = [one for one in found if is_named(one) or c.statements(role.concept)]
        labelled = (single or c.signs[role.concept].has_labels) and any(
            not LABELLED.isdisjoint(one.features) for one in found
        )
        for one in found:
            one.value = c.value(role, one.text) if single else ""
            one.features |= collected(in_company(c, role, one, labelled))
            one.features |= self._text.of_place(one.at.line) if single else {}
        if single:
            among_others(c, role, [n for n in found if not rejects(c.signs[role.concept], n.text)])
        for value, (_, statement) in c.statements(role.concept).items() if role.one else ():
            features = {} if role.type else dict(self._text.of_wording(statement.text))
            found.append(Candidate(role.concept, _NOWHERE, statement.text, features, value=value))
        for one in found:
            one.features |= collected(stated(c, role, one) if single else ())
            one.traits = self.traits(role, "one" if single else "many")
        return found

    def in_records(self, fields: Sequence[str], records: Sequence[Record]) -> list[Group]:
        """For each record and field, in that order."""
        roles = [self.c.roles.of[name] for name in fields]
        untyped = [role for role in roles if not role.type]
        found = [list(self._in_record(roles, record)) for record in records]
        slots = Slots(self.c, records, found)
        traits = {role.concept: self._record_traits(role, untyped) for role in roles}
        for index, (record, candidates) in enumerate(zip(records, found, strict=True)):
            in_order(roles, candidates, slots)
            for one in candidates:
                if one.slot != _ITEMS:  # The items are taken whole, whatever they hold.
                    one.features |= slots.features(index, one)
                    one.features |= collected(record.place(one), on_its_site(self.c, one))
                one.traits = traits[one.concept]
        return [[one for one in own if one.concept == name] for own in found for name in fields]

    def _record_traits(self, role: Role, untyped: list[Role]) -> tuple[str, ...]:
        signs = self.c.signs[role.concept]
        is_bare = not (role.type or signs.patterns or signs.has_instances)
        if (
            is_bare
            and role is untyped[-1] is not untyped[0]
            and not any(map(self.c.is_long, untyped))
        ):
            return "any", "record", "record_bare", "record_last"
        rank = "record_first" if untyped and role is untyped[0] else "record_later"
        is_short = not (role.type or self.c.is_long(role))
        return (
            *self.traits(role, "record"),
            *[rank] * is_short,
            *["record_bare"] * (is_bare and is_short),
        )

    def _in_record(self, roles: list[Role], record: Record) -> Iterator[Candidate]:
        c, short = self.c, list(record.short_parts())
        untyped = [role for role in roles if not role.type]
        for role in roles:
            shown = c.lines_of.get(role.concept, set())
            places = set(ranges(c, role, shown.intersection(record.content), record.fields))
            is_shown = any(
                c.forms(role.concept, n) or c.instances(role.concept, n)
                for n in record.head
                if n in shown
            )
            places.update(short if not (is_shown or role.type or role.extent == "match") else ())
            inside = [at for at in sorted(places) if at.last_line < record.lines.stop]
            slotted: list[tuple[TextRange, Hashable]] = [(at, record.slot(at)) for at in inside]
            is_wide = c.is_long(role) or "record_last" in self._record_traits(role, untyped)
            if is_wide and not is_text(role.concept) and (items := record.items(c.is_long(role))):
                slotted = [(at, slot) for at, slot in slotted if at.line < items.line]
                text, features = c.document.layout.text(items), {"all_its_items": 1.0}
                yield Candidate(role.concept, items, text, features, slot=_ITEMS)
            elif is_wide:
                slotted += record.long_parts()
            if c.is_long(role):
                slotted = [(at, slot) for at, slot in slotted if not record.cuts_a_list(at)]
            for at, slot in slotted:
                if one := self.candidate(role, at):
                    one.slot = slot
                    yield one

    def weigh(self, group: Group, model: str = "fields") -> None:
        """The candidates share one probability with there being no value."""
        c, fitted = self.c, shipped("fields")[model]
        for one in group:
            one.score = score(fitted.summed(one.traits), one.features)
            if rejects(c.signs[one.concept], one.text):
                one.lost = "rejected"
            elif c.site.refuses(one.concept, one.at):
                one.lost = "removed on a corrected page"
        self.candidates += group
        share(group)


def share(group: Group) -> None:
    """Softmax, in which having no value scores 0."""
    standing = [one for one in group if not one.lost]
    top = max([0, *(one.score for one in standing)])
    total = exp(-top) + sum(exp(one.score - top) for one in standing)
    for one in standing:
        one.probability = exp(one.score - top) / total


def overlapping(candidates: Group) -> Iterator[Group]:
    """A field with many values has a choice wherever candidates overlap. They are in order."""
    group: Group = []
    for one in candidates:
        if group and not any(one.at.overlaps(other.at) for other in group[-8:]):
            yield group
            group = []
        group.append(one)
    if group:
        yield group


def agreement(groups: Sequence[Group], count: int) -> Iterator[list[Features]]:
    """For each candidate of a list of `count` records: its own log-odds, and how the other records
    filled its slot and its field."""
    in_slot: dict[Hashable, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    filled: dict[str, float] = defaultdict(float)
    shares = [_by_slot(group) for group in groups]
    for group, own in zip(groups, shares, strict=True):
        for slot, probability in own.items():
            in_slot[slot][group[0].concept] += probability
            filled[group[0].concept] += probability
    present = Counter(
        (group[0].concept, slot) for group, own in zip(groups, shares, strict=True) for slot in own
    )
    for group, own in zip(groups, shares, strict=True):
        concept, rows = group[0].concept if group else "", []
        for one in group:
            others = present[concept, one.slot] - 1
            same = (in_slot[one.slot][concept] - own.get(one.slot, 0)) / (others + 0.5)
            rival = (sum(in_slot[one.slot].values()) - in_slot[one.slot][concept]) / (others + 1)
            elsewhere = (filled[concept] - sum(own.values()) - same * (others + 0.5)) / count
            rows.append({
                "own_score": one.score / 4,
                "candidate": 1.0,
                "as_in_other_records": same,
                "others_have_another_field_here": min(rival, 1),
                "others_have_it_elsewhere": elsewhere,
                "others_have_nothing_here": (1 - same) * log(others + 1) / 3,
            })  # fmt: skip
        yield rows


def _by_slot(group: Group) -> dict[Hashable, float]:
    found: dict[Hashable, float] = defaultdict(float)
    for one in group:
        found[one.slot] += one.probability
    return found
