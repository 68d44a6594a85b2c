"""Cues from a model: how much a heading, and the text under it, resemble each concept's."""

import numpy as np

from ..columns import Array
from .bags import Bag, fold_of
from .classifier import chances
from .context import Clues
from .feature import Measure, Measures, con, pro
from .habits import Classifier, Habits
from .scores import Table


class Resemblance:
    """One classifier's verdict on each line, in the columns of the clues."""

    def __init__(
        self, c: Clues, bag: Bag, classifier: Classifier, concepts: list[str], fold: int
    ) -> None:
        found = np.pad(chances(classifier, bag, fold), ((0, 1), (0, 1)))[bag.lines]
        column = {name: i for i, name in enumerate(concepts)}
        columns = [column.get(role.concept, -1) for role in c.roles]
        self.chance, self.any = found[:, columns], found[:, : len(concepts)].sum(1, keepdims=True)
        self.odds = np.log((self.chance + 0.01) / (1.01 - self.chance)) / 3
        self.odds[bag.lines < 0] = 0
        self.among_concepts = self.chance / (self.any + 1e-6)
        """Text that no heading named was learnt as no concept, though much of it has one."""
        typical = np.array([*classifier.typical, 1])[columns]
        self.typical = np.minimum(self.chance / typical, 1)
        """The correction of Elkan and Noto (2008) for the same."""


def add_taught(
    table: Table, c: Clues, bags: dict[str, Bag], habits: Habits, fold: int | None = None
) -> None:
    """`fold` is that of a corrected page, while its corrections are being learnt."""
    own = fold_of(c.page.layout)
    for source, views, held_out in (
        ("the corpus", habits.corpus, own),
        ("the corrections", habits.corrections, fold or 0),
    ):
        for view, classifier in views.items():
            like = Resemblance(c, bags[view], classifier, habits.concepts, held_out)
            cues = (
                [(True, heading), (False, next_heading)] if view == "heading" else [(False, text)]
            )
            for of_openers, cue in cues:
                table.add(of_openers, (_from(source, view, one) for one in cue(c, like)))


def _from(source: str, view: str, measure: Measure) -> Measure:
    return measure._replace(name=f"{view}s like those of {source}: {measure.name}")


def heading(c: Clues, like: Resemblance) -> Measures:
    line, unnamed = c.openers.line, c.unnamed[:, None]
    yield pro("chance", like.chance[line])
    yield pro("odds", like.odds[line])
    yield pro("chance, unnamed", like.chance[line] * unnamed)
    yield pro("among concepts, unnamed", like.among_concepts[line] * unnamed)
    yield con("another concept's", (like.any - like.chance)[line])


def next_heading(c: Clues, like: Resemblance) -> Measures:
    yield pro("ends at one", like.any[c.spans.last, 0])
    yield con("holds another concept's", np.log1p(c.spans.total((like.any - like.chance) ** 2)))


def text(c: Clues, like: Resemblance) -> Measures:
    s, unnamed = c.spans, c.unnamed[c.spans.opener, None]
    lengths = np.sqrt(c.rows.words)[:, None]
    share, typical = s.share(like.chance), s.share(like.typical)
    gain: Array = s.total(lengths * (like.chance - 0.35)) / 10
    yield pro("chance", share)
    yield pro("odds", s.share(like.odds))
    yield pro("chance, unnamed", share * unnamed)
    yield pro("among concepts, unnamed", s.share(like.among_concepts) * unnamed)
    yield pro("typical", typical)
    yield pro("typical, unnamed", typical * unnamed)
    yield pro("balance", gain.clip(-6, 6))
    yield pro("amount", np.log1p(s.total(lengths * like.chance**2) / 5))
    yield pro("most on the page", (gain.clip(0) / (gain.max(0).clip(0) + 0.3)) ** 2)
    yield pro("likeliest on the page, and missing", share / (share.max(0) + 0.05) * c.missing)
    yield pro("its last line", like.chance[c.rows.last_content[s.last - 1]])
    yield con("more follow", (like.chance * (1 - c.by_line(c.openers.headed))[:, None])[s.last])
