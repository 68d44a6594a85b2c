"""A page's candidate sections, and the arrays from which their features are computed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....config.parts import Role
from ..columns import Array, Columns
from ..document import Document
from ..mention import Mention, Mentions
from ..span import Span
from .headings import Headings
from .item_lists import ListFinder, item_lists
from .naming import MATCH_KINDS, namings
from .openers import Openers
from .spans import Spans

NAMED = 0.3
"""From this fit on, a heading counts as naming a concept where headings are compared."""
_OPENING_LINES = 20


class Evidence(NamedTuple):
    """What the earlier stages found on one page."""

    document: Document
    mentions: Mentions
    headings: Headings
    near_matches: dict[int, list[Mention]]
    title: Span | None = None

    @property
    def has_content(self) -> bool:
        return any(line.zone in ("", "footer") for line in self.document.lines)


class SectionCandidates:
    """The spans that could be a section of one of the `roles`, which may stand side by side.
    Arrays have a row for each opener, and a column for each of those concepts."""

    def __init__(self, page: Evidence, roles: Sequence[Role]) -> None:
        self.roles, self.index = roles, {role.concept: i for i, role in enumerate(roles)}
        self.page = page = page._replace(headings=self._headings(page))
        document, mentions, headings, near_matches, title = page
        self.columns = Columns(document.layout, document.tokens)
        self.title = title.first if title else document.top_heading
        self.namings = namings(headings, mentions, near_matches, self.index)
        self.lists = item_lists(ListFinder(document, mentions, headings, self.namings), roles)
        self.boxes = list(self._named_boxes())
        named = {n for n, one in self.namings.items() if any(m.share >= 0.25 for m in one.matches)}
        self.openers = Openers(document, headings, self.columns, named, list(self._starts()))
        listed = (one.lines for lists in self.lists for one in lists)
        self.spans = Spans(document.layout, self.columns, self.openers, listed)
        self._read_namings()

    def _read_namings(self) -> None:
        o = self.openers
        self.wording = np.zeros((len(MATCH_KINDS), len(o.line), len(self.roles)))
        """For each kind of match, the share of the heading that has it."""
        self.fit = np.zeros(self.wording.shape[1:])
        """How much of the heading names the concept, from 0 to 1."""
        self.leading = np.zeros_like(self.fit)
        """1 for the concept that the heading names first of all."""
        for opener, number in enumerate(o.line.tolist()):
            if o.texts[opener] and (naming := self.namings.get(number)):
                self.leading[opener, self.index[naming.concept]] = 1
                for match in naming.matches:
                    self.wording[match.distance, opener, self.index[match.concept]] = match.share
                    self.fit[opener, self.index[match.concept]] = naming.fit(match.concept)
        self.named, self.best_fit = self.fit * self.leading, self.fit.max(1)
        self.unnamed = self.best_fit < NAMED
        shows = (o.in_tree | (o.level > 0)) & (o.line != self.title)
        self.outright = (self.wording[0] * self.leading == 1) & shows[:, None]
        """The line is plainly a heading, and says nothing but instances of the concept."""
        self.labels_a_value = self._labels_a_value()
        best = (self.fit * ~self.labels_a_value[:, None]).max(0)
        self.missing = best < 0.5
        """For each concept, that no heading of the page names it well."""
        self.topicality = min(float(best @ ~self.missing), 1)
        """0 if the headings name no concept at all, and 1 if they name one outright."""

    def _labels_a_value(self) -> Array:
        """For each opener, that it is the label of an amount: 'Preparation: 25 min'."""
        o, lines = self.openers, self.page.document.lines
        found = np.zeros(len(o.line), bool)
        for opener in np.flatnonzero(self.best_fit * (o.level == 0) * (o.body < len(lines))):
            line, run_in = lines[body := o.body[opener]], o.run_in[opener]
            value = line.text[len(o.texts[opener]) * run_in :].split()
            numeric = any(word[0].isdigit() for word in value) and value[-1][-1].isalpha()
            heads_a_list = (
                o.in_tree[opener] and not run_in and self.columns.run_end[body] > body + 2
            )
            found[opener] = numeric and len(value) < 4 and not (line.bullet or heads_a_list)
        return found

    @property
    def called_otherwise(self) -> Array:
        """For each opener, that it names nothing, though headings in its markup name sections."""
        o = self.openers
        peer = o.headed & (self.concepts_named(o.kin) > 0) & (o.line != self.title)
        return np.asarray(peer & (self.best_fit == 0))

    def concepts_named(self, ids: Array) -> Array:
        """For each opener, how many concepts the openers with its id name."""
        best = np.zeros((ids.max() + 1, len(self.roles)))
        np.maximum.at(best, ids, self.named * (self.fit >= NAMED))
        return np.asarray(best.sum(1)[ids])

    def among(self, ids: Array, values: Array) -> Array:
        """For each opener, the sum of the values of all openers that have its id."""
        sums = np.zeros((ids.max() + 1, values.shape[1]))
        np.add.at(sums, ids, values.astype(float))
        return np.asarray(sums[ids])

    def by_line(self, values: Array) -> Array:
        """The openers' values at their lines, and 0 elsewhere."""
        spread = np.zeros((self.columns.end + 1, *values.shape[1:]))
        spread[self.openers.line] = values
        return spread

    def lines_with(self, concepts: Sequence[Iterable[str | None]]) -> Array:
        """For each column, the lines with an instance or a pattern of one of its `concepts`."""
        columns = defaultdict(list)
        for column, names in enumerate(concepts):
            for name in names:
                columns[name].append(column)
        found = np.zeros((self.columns.end + 1, len(concepts)))
        for number, hits in enumerate(self.page.mentions.lines):
            for hit in hits:
                if hit.concept in columns:
                    found[number, columns[hit.concept]] = 1
        return found

    def _headings(self, page: Evidence) -> Headings:
        """The candidates that may open a section."""
        evidence, lines = page.mentions, page.document.layout.lines

        def labels_a_field(text: str) -> bool:
            """'Office:' may be set just as the labels of sections are."""
            named = evidence.named.get(text.rstrip(" :："), ())
            return text[-1] in ":：" and bool(named) and self.index.keys().isdisjoint(named)

        def is_wrapped(number: int) -> bool:
            """The second line of one heading."""
            box, hits = (
                page.document.layout.boxes[lines[number].box],
                evidence.lines[number - 1 : number + 1],
            )
            terms = [[(hit.kind, hit.term) for hit in line] for line in hits]
            return box.first + 1 == number == box.last - 1 and terms[0] == terms[1] != []

        kept = (c for c in page.headings.candidates if not labels_a_field(c.text))
        return Headings(page.document.layout.language, [c for c in kept if not is_wrapped(c.line)])

    def _named_boxes(self) -> Iterator[tuple[range, int]]:
        """The boxes whose class or id names a concept, each with its column."""
        named = self.page.mentions.named
        for box in self.page.document.layout.boxes:
            if box.names in named and 0 < box.last - box.first < max(self.columns.end / 2, 8):
                columns = (self.index[name] for name in named[box.names] if name in self.index)
                yield from ((range(box.first, box.last), column) for column in columns)

    def _starts(self) -> Iterator[int]:
        """Where text with no heading may begin, given the topic."""
        columns = self.columns
        yield from (self.title, self.title + 1) if self.title >= 0 else ()
        yield from (lines.start for lines, _ in self.boxes)
        yield from (one.lines.start for lists in self.lists for one in lists)
        if any(role.opening or role.record for role in self.roles):
            changes = (
                np.flatnonzero((np.diff(columns.address) != 0) | (np.diff(columns.prose) != 0)) + 1
            )
            yield from changes[changes <= max(self.title, 0) + _OPENING_LINES].tolist()
            yield from np.flatnonzero(columns.dated)[:2].tolist()
