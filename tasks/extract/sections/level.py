"""Decoding one level of sections: from scores to probabilities to the spans that are chosen."""

from collections import defaultdict
from collections.abc import Iterator
from math import log

import numpy as np

from ...tree import SECTION
from ..columns import Array
from ..linear import shipped
from ..span import Span
from .candidates import SectionCandidates
from .crf import best_spans, by_line, posterior
from .feature_table import SHORT, FeatureTable
from .trained import SectionModel

_IMPOSSIBLE = -1e4
_CERTAIN = 20
_LEAST_GUESS = 0.2
"""The probability that a concept needs, with no model, under a heading that says something else."""
_SHORT_THRESHOLD = 0.35
"""On a short page little is unforeseen, and the probabilities are as they seem."""


class LevelDecoder:
    """For one set of concepts, which compete for the same lines."""

    def __init__(self, candidates: SectionCandidates, trained: SectionModel | None = None) -> None:
        self.candidates, self.table = candidates, FeatureTable(candidates)
        self.model = shipped("sections")["topic"]
        self.weights = self.table.weighted(self.model.weights)
        self.scores = self.table.scores(self.weights)
        self._probabilities: dict[range, tuple[Array, Array, Array]] = {}
        self._guesses = candidates.called_otherwise[:, None].repeat(len(candidates.roles), 1)
        if trained:
            self._use(trained)

    def _use(self, trained: SectionModel) -> None:
        """What the model has not learnt is scored as without it: concepts of which it saw no
        example, and headings with instances that the topic has gained since."""
        from .bags import bags
        from .classifier_features import add_classifier_features

        c, table, plain, kept = self.candidates, self.table, self.scores, self._named_outright()
        add_classifier_features(table, c, bags(c), trained)
        untrained = table.weighted(self.model.weights)
        self.model = shipped("sections")["corrections" if trained.corrections else "corpus"]
        learnt = np.array([[trained.share_of_pages(role.concept) > 0] for role in c.roles])
        self._guesses &= ~learnt.T
        tuned = table.weighted(self.model.weights) + table.weighted(trained.weights)
        self.weights = np.where(learnt, tuned, untrained)
        self.scores = table.scores(self.weights)
        new = self._new_instances(set(trained.instances))[table.opener]
        np.maximum(self.scores, plain, out=self.scores, where=new)
        self.scores += _CERTAIN * kept

    def _named_outright(self) -> Array:
        """For each span and concept, how many headings it holds that are just the concept's name,
        and are its own without a model. No model overrules the topic's word for those."""
        c, table = self.candidates, self.table
        of_spans = posterior(table.first, table.last, self.scores)
        likely = by_line(table.first, table.last, of_spans, c.columns.end) > 0.5
        before = np.cumsum(headings := c.by_line(c.outright) * likely, 0) - headings
        return np.asarray(before[table.last] - before[table.first])

    def _new_instances(self, seen: set[str]) -> Array:
        """For each opener and concept, that its heading holds an instance other than these."""
        c, new = self.candidates, np.zeros_like(self.candidates.fit, bool)
        for opener, number in enumerate(c.openers.line.tolist()):
            for match in c.namings[number].matches if number in c.namings else ():
                is_known = match.distance or match.mention.term in seen
                new[opener, c.index[match.concept]] |= not is_known
        return new

    def probabilities(self, lines: range) -> tuple[Array, Array, Array]:
        """The spans that start in these lines, their ends within them, and their probabilities."""
        if lines not in self._probabilities:
            self._probabilities[lines] = self._within(lines)
        return self._probabilities[lines]

    def _within(self, lines: range) -> tuple[Array, Array, Array]:
        table = self.table
        spans = np.arange(*table.first.searchsorted([lines.start, lines.stop]))
        first, last = table.first[spans], np.minimum(table.last[spans], lines.stop)
        if not len(spans):
            return spans, last, self.scores[spans]
        return (
            spans,
            last,
            posterior(first - lines.start, last - lines.start, self.scores[spans]),
        )

    def line_probabilities(self) -> Array:
        """The probability of each line of the page standing under each concept."""
        _, last, probabilities = self.probabilities(range(self.candidates.columns.end))
        return by_line(self.table.first, last, probabilities, self.candidates.columns.end)

    def sections(self, lines: range) -> list[Span]:
        """The segmentation in which most lines are expected to be right. Given a choice,
        sections open where they most likely do."""
        spans, last, probabilities = self.probabilities(lines)
        if not len(spans):
            return []
        opener, first = self.table.opener[spans], self.table.first[spans]
        of_lines = by_line(first - lines.start, last - lines.start, probabilities, len(lines))[:-1]
        content = self.candidates.columns.content[lines.start : lines.stop, None]
        threshold = _SHORT_THRESHOLD if SHORT in self.table.traits[0] else self.model.threshold
        sums = np.cumsum(np.vstack([of_lines[:1] * 0, (of_lines - threshold) * content]), 0)
        opens = np.zeros((opener[-1] - opener[0] + 1, probabilities.shape[1]))
        np.add.at(opens, opener - opener[0], probabilities)
        worth = sums[last - lines.start] - sums[first - lines.start]
        worth += (opens[opener - opener[0]] - 0.4) / 5 + probabilities / 100
        doubtful = self._guesses[opener] & (opens[opener - opener[0]] < _LEAST_GUESS)
        worth[doubtful | (probabilities < 1e-3)] = _IMPOSSIBLE
        found = []
        for at in best_spans(first, last, worth.max(1)):
            column, held = int(worth[at].argmax()), range(first[at], last[at])
            own = of_lines[held.start - lines.start : held.stop - lines.start, column]
            probability = np.average(
                own, weights=self.candidates.columns.words[held.start : held.stop]
            )
            found.append(self._section(int(spans[at]), column, held, float(probability)))
        return self._joined(found)

    def _joined(self, sections: list[Span]) -> list[Span]:
        """Text of one concept is one section, until a heading opens another."""
        joined: list[Span] = []
        for section in sections:
            before = joined[-1] if joined else None
            if (
                before
                and (before.concept, section.heading) == (section.concept, 0)
                and self.candidates.columns.next_content[before.last] == section.first
                and not self.candidates.roles[self.candidates.index[section.concept]].items
            ):
                before.last = section.last
            else:
                joined.append(section)
        return joined

    def unnamed(self, named: list[Span]) -> Iterator[Span]:
        """Between the named sections, those that are styled like them or that name a concept
        to no avail. Each ends where it would if it were named."""
        c, o = self.candidates, self.candidates.openers
        opened = np.isin(o.line, [section.first for section in named if section.heading])
        like = np.isin(o.kin, o.kin[opened]) | (np.isin(o.look, o.look[opened]) & (o.level > 0))
        refused = np.isin(o.line, list(c.namings)) & (c.best_fit >= 0.5) & (o.level > 0)
        worded = (c.columns.dated + c.columns.address)[o.line] * ~o.run_in == 0
        chosen = o.headed & (like | refused) & worded & (o.line != c.title) & bool(named)
        starts = np.array([*sorted([*o.line[chosen], *(s.first for s in named)]), c.columns.end])
        taken = np.zeros(c.columns.end, bool)
        for section in named:
            taken[section.first : section.last] = True
        of_lines = self.line_probabilities()
        for opener in np.flatnonzero(chosen & ~taken[o.line]).tolist():
            first = int(o.line[opener])
            low, high = self.table.opener.searchsorted([opener, opener + 1])
            last = self.table.last[low + self.scores[low:high].max(1).argmax()]
            last = int(min(last, starts[starts.searchsorted(first, "right")]))
            why = "styled like the other sections" if like[opener] else "names a section in vain"
            confidence = round(max(1 - float(of_lines[first].sum()), 0), 2)
            yield Span(SECTION, why, first, last, len(o.texts[opener]), confidence=confidence)

    def _section(self, span: int, column: int, lines: range, probability: float) -> Span:
        c, concept = self.candidates, self.candidates.roles[column].concept
        opener = self.table.opener[span]
        heading = len(c.openers.texts[opener])
        if c.fit[opener, column]:
            why = f"heading, {c.namings[lines.start].why(concept)}"
        else:
            why = self._reason(span, column)
            heading *= self._is_heading(opener, column)
        last = int(c.columns.last_content[lines.stop - 1]) + 1
        return Span(
            concept, why, lines.start, last, heading, confidence=self._calibrated(probability)
        )

    def _is_heading(self, opener: int, column: int) -> bool:
        """A prominent line that does not name its section may be the first of its content."""
        c, role = self.candidates, self.candidates.roles[column]
        number = c.openers.line[opener]
        fields = any(hit.concept not in c.index for hit in c.page.mentions.lines[number])
        values = any(token.type for token in c.page.document.tokens[number])
        first = number == c.columns.next_content[0] and (
            role.opening or not c.openers.level[opener]
        )
        opens_page = first or number <= c.title
        return not (role.items or values or opens_page or (fields and role.record))

    def _calibrated(self, probability: float) -> float:
        probability = min(max(probability, 1e-4), 1 - 1e-4)
        return round(self.model.confidence(log(probability / (1 - probability))), 4)

    def _reason(self, span: int, column: int) -> str:
        """The kind of evidence that adds most to a span's score."""
        sums: dict[str, float] = defaultdict(float, {"its place and form": 0.3})
        for id, added in self.table.contributions(self.weights, span, column).items():
            if reason := self.table.reasons.get(id):
                sums[reason] += max(added, 0)
        return max(sums, key=sums.__getitem__)
