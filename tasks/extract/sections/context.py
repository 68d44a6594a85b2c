"""All that a page says of each concept, laid out as arrays for the cues to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ....config.parts import Role
from ..columns import Array, Rows
from .evidence import Candidates, Evidence
from .extents import Spans
from .items import item_lists
from .naming import LIKENESSES, namings
from .openers import Openers

NAMED = 0.3
"""From this fit on, a heading counts as naming a concept where headings are compared."""
_OPENING_LINES = 20


class Clues:
    """Arrays have a column for each of the concepts, which may stand side by side."""

    def __init__(self, page: Evidence, roles: Sequence[Role]) -> None:
        self.roles, self.index = roles, {role.concept: i for i, role in enumerate(roles)}
        self.page = page = page._replace(candidates=self._headings(page))
        self.rows = Rows(page.layout, page.document.tokens)
        self.title = page.document.top_heading
        self.namings = namings(page, self.index)
        self.lists = item_lists(page, roles, self.namings)
        self.boxes = list(self._named_boxes())
        named = {n for n, one in self.namings.items() if any(s.share >= 0.25 for s in one.said)}
        self.openers = openers = Openers(page, self.rows, named, list(self._starts()))
        given = (found.lines for found in self.lists)
        is_named = np.isin(openers.line, list(named))
        self.spans = Spans(page.layout, self.rows, openers, is_named, given)

        self.wording = np.zeros((len(LIKENESSES), len(openers.line), len(roles)))
        """For each likeness and opener, the share of the heading that has it."""
        self.fit, self.leading = np.zeros((2, len(openers.line), len(roles)))
        for opener, number in enumerate(openers.line.tolist()):
            if openers.texts[opener] and (naming := self.namings.get(number)):
                self.leading[opener, self.index[naming.concept]] = 1
                for said in naming.said:
                    self.wording[said.likeness, opener, self.index[said.concept]] = said.share
                    self.fit[opener, self.index[said.concept]] = naming.fit(said.concept)
        self.best_fit = self.fit.max(1)
        self.unnamed = self.best_fit < NAMED
        self.missing = self.fit.max(0) < 0.5
        """For each concept, that no heading of the page names it well."""

    def by_line(self, values: Array) -> Array:
        """The openers' values at their lines, and 0 elsewhere."""
        spread = np.zeros((self.rows.end + 1, *values.shape[1:]))
        spread[self.openers.line] = values
        return spread

    def lines_with(self, concepts: Sequence[Iterable[str | None]]) -> Array:
        """For each column, the lines with an instance or a pattern of one of its `concepts`."""
        columns = defaultdict(list)
        for column, names in enumerate(concepts):
            for name in names:
                columns[name].append(column)
        found = np.zeros((self.rows.end + 1, len(concepts)))
        for number, hits in enumerate(self.page.mentions.lines):
            for hit in hits:
                if hit.concept in columns:
                    found[number, columns[hit.concept]] = 1
        return found

    def _headings(self, page: Evidence) -> Candidates:
        """The candidates that may open a section."""
        evidence, lines = page.mentions, page.layout.lines

        def labels_a_field(text: str) -> bool:
            """'Office:' may be set just as the labels of sections are."""
            named = evidence.named.get(text.rstrip(" :："), ())
            return text[-1] in ":：" and bool(named) and self.index.keys().isdisjoint(named)

        def is_wrapped(number: int) -> bool:
            """The second line of one heading."""
            box, hits = (
                page.layout.boxes[lines[number].box],
                evidence.lines[number - 1 : number + 1],
            )
            whys = [[hit.why for hit in line] for line in hits]
            return box.first + 1 == number == box.last - 1 and whys[0] == whys[1] != []

        kept = (c for c in page.candidates.headings if not labels_a_field(c.text))
        return Candidates(page.layout.language, [c for c in kept if not is_wrapped(c.line)])

    def _named_boxes(self) -> Iterator[tuple[range, int]]:
        """The boxes whose class or id names a concept, each with its column."""
        named = self.page.mentions.named
        for box in self.page.layout.boxes:
            if box.names in named and 0 < box.last - box.first < max(self.rows.end / 2, 8):
                columns = (self.index[name] for name in named[box.names] if name in self.index)
                yield from ((range(box.first, box.last), column) for column in columns)

    def _starts(self) -> Iterator[int]:
        """Where text with no heading may begin, given the topic."""
        rows = self.rows
        yield from (self.title, self.title + 1) if self.title >= 0 else ()
        yield from (lines.start for lines, _ in self.boxes)
        yield from (found.lines.start for found in self.lists)
        if any(role.opening or role.record for role in self.roles):
            changes = np.flatnonzero((np.diff(rows.address) != 0) | (np.diff(rows.prose) != 0)) + 1
            yield from changes[changes <= max(self.title, 0) + _OPENING_LINES].tolist()
            yield from np.flatnonzero(rows.dated)[:2].tolist()
