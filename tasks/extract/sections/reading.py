"""A page read for one level of sections: scores, chances, and the spans that are chosen."""

from collections import defaultdict
from collections.abc import Iterator
from math import exp, log

import numpy as np

from ...tree import SECTION
from ..columns import Array
from ..linear import shipped
from ..span import Span
from .context import Clues
from .crf import best_spans, by_line, posterior
from .habits import Habits
from .scores import SHORT, Table

_IMPOSSIBLE = -1e4
_SHORT_THRESHOLD = 0.35  # on a short page, little is unforeseen and the chances are as they seem
_REASONS = {
    "its items": "its items",
    "class or id": "class or id",
    "its records": "its records",
    "its dated records": "its records",
    "opens the page": "opens the page",
    "at the top": "opens the page",
    "headings like": "a heading like those of the concept",
    "passages like": "text like that of the concept",
    "lines like": "text like that of the concept",
}
"""What may be said of a section that its heading does not name, by how a measure's name begins."""


class Reading:
    def __init__(self, clues: Clues, habits: Habits | None = None) -> None:
        self.clues, self.table, self.fitted = clues, Table(clues), shipped("sections")["topic"]
        self.weights = self.table.weighted(self.fitted.weights)
        self.scores = self.table.scores(self.weights)
        self._chances: dict[range, tuple[Array, Array, Array]] = {}
        if habits:
            self._follow(habits)

    def _follow(self, habits: Habits) -> None:
        """What the topic has gained since the model was trained is scored as without a model:
        new concepts, and headings with new instances."""
        from .bags import bags
        from .learnt_features import add_taught

        c, plain = self.clues, self.scores
        add_taught(self.table, c, bags(c), habits)
        self.fitted = shipped("sections")["corrections" if habits.corrections else "corpus"]
        known = np.array([[role.concept in habits.concepts] for role in c.roles])
        taught = self.table.weighted(self.fitted.weights) + self.table.weighted(habits.weights)
        self.weights = np.where(
            known, taught, self.table.weighted(shipped("sections")["topic"].weights)
        )
        self.scores, seen = self.table.scores(self.weights), set(habits.reasons)
        new = np.zeros_like(c.fit, bool)
        for opener, number in enumerate(c.openers.line.tolist()):
            for said in c.namings[number].said if number in c.namings else ():
                new[opener, c.index[said.concept]] |= not (said.likeness or said.why in seen)
        np.maximum(self.scores, plain, out=self.scores, where=new[self.table.opener])

    def chances(self, lines: range) -> tuple[Array, Array, Array]:
        """The spans that start in these lines, their ends within them, and their chances."""
        if lines not in self._chances:
            self._chances[lines] = self._within(lines)
        return self._chances[lines]

    def _within(self, lines: range) -> tuple[Array, Array, Array]:
        table = self.table
        spans = np.arange(*table.first.searchsorted([lines.start, lines.stop]))
        first, last = table.first[spans], np.minimum(table.last[spans], lines.stop)
        if not len(spans):
            return spans, last, self.scores[spans]
        return (
            spans,
            last,
            posterior(first - lines.start, last - lines.start, self.scores[spans])[1],
        )

    def belief(self) -> Array:
        """The chance of each line of the page standing under each concept."""
        _, last, chances = self.chances(range(self.clues.rows.end))
        return by_line(self.table.first, last, chances, self.clues.rows.end)

    def sections(self, lines: range) -> list[Span]:
        """The reading in which most lines are expected to be right. Where that leaves a choice,
        sections open where they most likely do."""
        spans, last, chances = self.chances(lines)
        if not len(spans):
            return []
        opener, first = self.table.opener[spans], self.table.first[spans]
        belief = by_line(first - lines.start, last - lines.start, chances, len(lines))[:-1]
        content = self.clues.rows.content[lines.start : lines.stop, None]
        threshold = _SHORT_THRESHOLD if SHORT in self.table.traits[0] else self.fitted.threshold
        sums = np.cumsum(np.vstack([belief[:1] * 0, (belief - threshold) * content]), 0)
        opens = np.zeros((opener[-1] - opener[0] + 1, chances.shape[1]))
        np.add.at(opens, opener - opener[0], chances)
        worth = sums[last - lines.start] - sums[first - lines.start]
        worth += (opens[opener - opener[0]] - 0.4) / 5 + chances / 100
        worth[chances < 1e-3] = _IMPOSSIBLE
        found = []
        for at in best_spans(first, last, worth.max(1)):
            column, held = int(worth[at].argmax()), range(first[at], last[at])
            own = belief[held.start - lines.start : held.stop - lines.start, column]
            chance = np.average(own, weights=self.clues.rows.words[held.start : held.stop])
            found.append(self._section(int(spans[at]), column, held, float(chance)))
        return self._joined(found)

    def _joined(self, sections: list[Span]) -> list[Span]:
        """Text of one concept is one section, until a heading opens another."""
        joined: list[Span] = []
        for section in sections:
            before = joined[-1] if joined else None
            if (
                before
                and (before.concept, section.heading) == (section.concept, 0)
                and self.clues.rows.next_content[before.last] == section.first
                and not self.clues.roles[self.clues.index[section.concept]].items
            ):
                before.last = section.last
            else:
                joined.append(section)
        return joined

    def unnamed(self, named: list[Span]) -> Iterator[Span]:
        """Between the named sections, those that are styled like them or that name a concept
        to no avail. Each ends where it would if it were named."""
        c, o = self.clues, self.clues.openers
        opened = np.isin(o.line, [section.first for section in named if section.heading])
        like = np.isin(o.kin, o.kin[opened]) | (np.isin(o.look, o.look[opened]) & (o.level > 0))
        refused = np.isin(o.line, list(c.namings)) & (c.best_fit >= 0.5) & (o.level > 0)
        worded = (c.rows.dated + c.rows.address)[o.line] * ~o.run_in == 0
        chosen = o.headed & (like | refused) & worded & (o.line != c.title) & bool(named)
        starts = np.array([*sorted([*o.line[chosen], *(s.first for s in named)]), c.rows.end])
        taken = np.zeros(c.rows.end, bool)
        for section in named:
            taken[section.first : section.last] = True
        belief = self.belief()
        for opener in np.flatnonzero(chosen & ~taken[o.line]).tolist():
            first = int(o.line[opener])
            low, high = self.table.opener.searchsorted([opener, opener + 1])
            last = self.table.last[low + self.scores[low:high].max(1).argmax()]
            last = int(min(last, starts[starts.searchsorted(first, "right")]))
            why = "styled like the other sections" if like[opener] else "names a section in vain"
            confidence = round(max(1 - float(belief[first].sum()), 0), 2)
            yield Span(SECTION, why, first, last, len(o.texts[opener]), confidence=confidence)

    def _section(self, span: int, column: int, lines: range, chance: float) -> Span:
        c, concept = self.clues, self.clues.roles[column].concept
        opener = self.table.opener[span]
        heading = len(c.openers.texts[opener])
        if c.fit[opener, column]:
            why = f"heading, {c.namings[lines.start].why(concept)}"
        else:
            shares = self.table.shares(self.weights, span, column)
            why = _reason(shares)
            heading *= self._is_heading(opener, column)
        last = int(c.rows.last_content[lines.stop - 1]) + 1
        return Span(concept, why, lines.start, last, heading, confidence=self._calibrated(chance))

    def _is_heading(self, opener: int, column: int) -> bool:
        """A prominent line that does not name its section may be the first of its content."""
        c, role = self.clues, self.clues.roles[column]
        number = c.openers.line[opener]
        fields = any(hit.concept not in c.index for hit in c.page.mentions.lines[number])
        values = any(token.type for token in c.page.document.tokens[number])
        first = number == c.rows.next_content[0] and (role.opening or not c.openers.level[opener])
        opens_page = first or number <= c.title
        return not (role.items or values or opens_page or (fields and role.record))

    def _calibrated(self, chance: float) -> float:
        slope, offset = self.fitted.calibration
        chance = min(max(chance, 1e-4), 1 - 1e-4)
        return round(1 / (1 + exp(-slope * log(chance / (1 - chance)) - offset)), 4)


def _reason(shares: dict[str, float]) -> str:
    sums: dict[str, float] = defaultdict(float, {"its place and form": 0.3})
    for name, added in shares.items():
        for start in filter(name.startswith, _REASONS):
            sums[_REASONS[start]] += max(added, 0)
    return max(sums, key=sums.__getitem__)
