"""Learning each concept's habits, from what is believed of a corpus and from corrections."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Structure
from ..corrections.align import Aligned
from ..extract.columns import Array
from ..extract.linear import Weights, shipped
from ..extract.roles import roles_of
from ..extract.sections.bags import bags, fold_of
from ..extract.sections.classifier import Sample, fit_classifier
from ..extract.sections.context import Clues
from ..extract.sections.crf import by_line, posterior
from ..extract.sections.evidence import Evidence
from ..extract.sections.habits import Habits, Views
from ..extract.sections.learnt_features import add_taught
from ..extract.sections.scores import ANY, OWN, Table
from ..extract.span import Span
from .section_weights import Example, fit

FOLDS = 5
_CORPUS_PENALTIES = {"heading": 1.0, "passage": 2.0, "line": 3.0}
_CORRECTION_PENALTIES = {"heading": 0.3, "passage": 0.5, "line": 1.0}
_CORRECTED_PAGE = 3  # counts as so many others


class Study:
    """One page to learn from."""

    def __init__(self, clues: Clues, labels: Array | None = None) -> None:
        """`labels` is 1 where a line of a corrected page stands under a concept."""
        self.clues, self.labels = clues, labels
        self.table, self.bags = Table(clues), bags(clues)

    def taught(self, habits: Habits, fold: int | None = None) -> Table:
        table = self.table.copy()
        add_taught(table, self.clues, self.bags, habits, fold)
        return table

    def belief(self, table: Table, *weights: Weights) -> Array:
        scores = table.scores(np.sum([table.weighted(one) for one in weights], 0))
        chances = posterior(table.first, table.last, scores)[1]
        return by_line(table.first, table.last, chances, self.clues.rows.end)

    def sample(self, view: str, belief: Array, fold: int) -> Sample:
        """'Take care' may be the safety section of a page that names none. Only beside a 'Safety'
        heading, or on a corrected page, is it known to be something else."""
        unknown = self.clues.missing & (self.labels is None)
        return Sample(self.bags[view], self._counts(view, belief), unknown, fold)

    def _counts(self, view: str, belief: Array) -> Array:
        """How far each row of a bag stands for each class. A long page counts for less than its
        length, and so does a long passage."""
        o, rows, bag = self.clues.openers, self.clues.rows, self.bags[view]
        belief = np.column_stack([belief, (1 - belief.sum(1)).clip(0)])
        if view == "heading":
            # A correction may leave a heading outside the section that it names.
            own, under = belief[o.line[o.headed]], belief[rows.next_content[o.body[o.headed]]]
            counts = np.where(own[:, -1:] < 0.5, (own + under) / 2, under)
            return np.asarray(counts * min(20 / (len(counts) + 1), 1) ** 0.5)
        lengths = np.sqrt(rows.words)
        counts = np.zeros((bag.matrix.shape[0] + 1, belief.shape[1]))
        np.add.at(counts, bag.lines, belief * lengths[:, None])
        if view == "passage":
            counts /= np.sqrt(counts.sum(1, keepdims=True) + 1e-6)
        return np.asarray(counts[:-1] / 3 * min(300 / lengths.sum(), 1) ** 0.5)


class Lesson(Struct, gc=False):
    page: Evidence
    sections: list[Span] | None = None
    """As the user corrected them."""


def lesson(*results: Any) -> Lesson:
    return Lesson(Evidence(*results))


def corrected_lesson(plain: Lesson, aligned: Aligned) -> Lesson:
    return Lesson(plain.page, aligned.page.sections)


def learn_habits(lessons: Iterable[Lesson], structure: Structure) -> list[Habits]:
    usable = [one for one in lessons if one.page.has_content]
    return [
        learn([Study(c := Clues(one.page, roles), _labels(c, one.sections)) for one in usable])
        for roles in (roles_of(structure).levels() if usable else ())
    ]


def learn(studies: Sequence[Study]) -> Habits:
    """Self-training. Headings that the topic names give the first examples of each concept, and
    the classifiers find more text like theirs. Corrections also tune the weights, and what is then
    believed of the other pages is learnt again."""
    habits = from_corpus(studies, shipped("sections")["topic"].weights)
    if not (corrected := [study for study in studies if study.labels is not None]):
        return habits
    start = shipped("sections")["corrections"].weights
    held_out = replace(habits, corrections=from_corrections(corrected, FOLDS))
    habits = replace(habits, corrections=from_corrections(corrected, 1))
    habits = replace(habits, weights=_tuned(corrected, held_out, start))
    beliefs = [study.belief(study.taught(habits), start, habits.weights) for study in studies]
    corpus = _corpus_views(studies, beliefs)
    weights = _tuned(corrected, replace(held_out, corpus=corpus), start)
    return replace(habits, corpus=corpus, weights=weights)


def from_corpus(studies: Sequence[Study], weights: Weights) -> Habits:
    said = (said for s in studies for naming in s.clues.namings.values() for said in naming.said)
    return Habits(
        [role.concept for role in studies[0].clues.roles],
        sorted({one.why for one in said if not one.likeness}),
        _corpus_views(studies, [study.belief(study.table, weights) for study in studies]),
    )


def from_corrections(corrected: Sequence[Study], folds: int) -> Views:
    beliefs = [(s, s.labels, fold) for fold, s in enumerate(corrected) if s.labels is not None]
    return _views(beliefs, folds, 1, _CORRECTION_PENALTIES)


def _corpus_views(studies: Sequence[Study], beliefs: Sequence[Array]) -> Views:
    known: list[tuple[Study, Array, int]] = []
    for study, belief in zip(studies, beliefs, strict=True):
        fold = fold_of(study.clues.page.layout)
        if study.labels is None:
            known.append((study, belief, fold))
        else:
            known += [(study, study.labels, fold)] * _CORRECTED_PAGE
    return _views(known, FOLDS, 2 if len(studies) < 50 else 3, _CORPUS_PENALTIES)


def _views(
    pages: Sequence[tuple[Study, Array, int]], folds: int, least: int, penalties: dict[str, float]
) -> Views:
    return {
        view: fit_classifier(
            [s.sample(view, belief, fold) for s, belief, fold in pages],
            folds,
            least,
            penalty,
        )
        for view, penalty in penalties.items()
    }


def _tuned(corrected: Sequence[Study], held_out: Habits, start: Weights) -> Weights:
    """What the corrections add to the weights. Each page is seen by classifiers that have not
    learnt it, or these would seem infallible."""
    examples = [
        Example(study.clues, study.taught(held_out, fold), study.labels, 1)
        for fold, study in enumerate(corrected)
        if study.labels is not None
    ]

    def stiffness(trait: str, _: str) -> float | None:
        return 2 if trait == ANY else 8 if trait.startswith(OWN) else None

    epochs = min(max(300 // len(examples), 4), 30)
    return dict(_changes(start, fit(examples, start, stiffness, epochs, rate=0.1)))


def _changes(before: Weights, after: Weights) -> Iterator[tuple[str, dict[str, float]]]:
    for trait, weights in after.items():
        old = before.get(trait, {})
        changes = {n: round(weights.get(n, 0) - old.get(n, 0), 2) for n in sorted(weights | old)}
        if any(changes.values()):
            yield trait, {name: change for name, change in changes.items() if change}


def _labels(clues: Clues, sections: list[Span] | None) -> Array | None:
    if sections is None:
        return None
    labels, waiting = np.zeros((clues.rows.end + 1, len(clues.roles))), list(sections)
    for section in waiting:
        if section.concept in clues.index:
            labels[section.first : section.last, clues.index[section.concept]] = 1
        else:
            waiting += section.sections
    return labels
