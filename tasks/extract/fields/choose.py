"""From scored candidates to fields: the likeliest first, and no text twice."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from math import log
from operator import itemgetter

from ...layout.model import TextRange
from ..candidate import Candidate
from ..linear import Features, contributions, shipped
from ..span import Span
from .evidence_features import LEADS
from .score import Group

# What `why` says for the features that are evidence of a concept, other than labels and mentions.
_REASONS = {
    "column_header_names_it": "column header",
    "link_address_names_it": "the address of its link",
    "usual_on_its_site": "as on the other pages of its site",
    **dict.fromkeys(("class_name", "class_label", "class_around_it"), "class or id"),
    **dict.fromkeys(("class_name_in_part", "class_label_in_part"), "class or id"),
    **{
        f"slot_has_its_{kind}": "as in other records"
        for kind in ("label", "class", "form", "instance")
    },
}
_FAINT = 0.01
_OF_LABELS = ("label", *LEADS, "label_among_other_words", "word_of_a_label")
_OF_MENTIONS = ("pattern", "type", "amount", "instance", "its_own_name")


class Taken:
    """The fields of a page so far."""

    def __init__(self) -> None:
        self.fields: list[Span] = []
        self._by_line: dict[int, list[Span]] = defaultdict(list)

    def add(self, field: Span) -> None:
        self.fields.append(field)
        for number in field.lines:
            self._by_line[number].append(field)

    def rival(self, at: TextRange) -> Span | None:
        held = (f for n in range(at.line, at.last_line + 1) for f in self._by_line.get(n, ()))
        return next((field for field in held if field.text_range.overlaps(at)), None)


def choose(groups: list[tuple[str, Group]], taken: Taken) -> Iterator[Span]:
    """Each group comes with the name of the model that calibrates it, and gives one field or none.
    The other candidates learn why they lost."""
    models, filled = shipped("fields"), dict[int, Candidate]()
    queue = [(*pair, at) for at, (_, group) in enumerate(groups) for pair in ranked(group)]
    for _, one, index in sorted(queue, key=itemgetter(0), reverse=True):
        model = models[groups[index][0]]
        if index in filled:
            one.lost = f"beaten by '{filled[index].text[:60]}'"
        elif one.support < model.threshold:
            one.lost = "too little evidence"
        elif one.is_shown and (rival := taken.rival(one.at)):
            one.lost = f"beaten by {rival.concept}"
        else:
            filled[index], odds = one, log(one.support / max(1 - one.support, 1e-6))
            taken.add(field := _field(one, round(min(model.confidence(odds), 0.99), 2)))
            yield field


def ranked(group: Group) -> Iterator[tuple[tuple[float, bool, float], Candidate]]:
    """Candidates with one value add up. Those that differ only in their edges compete for the
    field, but speak for each other against there being none."""
    sums: dict[Hashable, float] = defaultdict(float)
    standing = [one for one in group if not one.lost]
    for one in standing:
        sums[one.value or one.at] += one.probability
    likely = [one for one in standing if one.is_shown and one.probability > _FAINT]
    best = max((one.probability for one in likely), default=0)
    for one in standing:
        value = one.value or one.at
        # Text that agrees with a statement stands for it, unless it is plainly out of place.
        is_faint = one.is_shown and one.probability < _FAINT * best
        own = one.probability if is_faint else sums[value]
        near = (n for n in likely if (n.value or n.at) != value and _share_most(one, n))
        one.support = own + sum(n.probability for n in near) if own > _FAINT else own
        yield (own, one.is_shown, one.score), one


def _share_most(one: Candidate, other: Candidate) -> bool:
    short, long = sorted((len(one.text), len(other.text)))
    return 2 * short > long and one.is_shown and one.at.overlaps(other.at)


def _field(one: Candidate, confidence: float) -> Span:
    if one.statement and not one.is_shown:
        why = f"{one.statement.format} '{one.statement.property}', not in the text"
        return Span(one.concept, why, 0, 0, confidence=confidence, statement=one.statement)
    field = Span.field(one.concept, _why(one), one.at, confidence)
    field.label = one.label
    return field


def weighed(one: Candidate) -> Features:
    """What each feature adds to its score."""
    model = shipped("fields")["title" if one.traits[-1].startswith("main") else "fields"]
    return contributions(model.summed(one.traits), one.features)


def _why(one: Candidate) -> str:
    """The evidence that weighs most."""
    reasons = dict(_REASONS) | dict.fromkeys(_OF_LABELS, f"label '{one.label}'")
    if one.traits[-1].startswith("main"):
        return reasons["label"] if "label" in one.features else "main title"
    if one.mention:
        reasons |= dict.fromkeys(_OF_MENTIONS, one.mention.why)
    if one.statement:
        reasons["stated"] = f"{one.statement.format} '{one.statement.property}'"
    added = weighed(one)
    best = max(
        (id for id in added if id in reasons and added[id] > 0), key=added.__getitem__, default=""
    )
    if "label" in one.features:
        best = "label"
    return reasons.get(best) or (
        "its place in the record" if "record" in one.traits else "its place and form"
    )
