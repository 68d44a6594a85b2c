"""Fitting the classifiers of sections, to the decoder's own labels and to corrections."""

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
from ..extract.sections.candidates import Evidence, SectionCandidates
from ..extract.sections.classifier import Sample, fit_classifier
from ..extract.sections.classifier_features import add_classifier_features
from ..extract.sections.crf import by_line, posterior
from ..extract.sections.feature_table import ANY, OWN, FeatureTable
from ..extract.sections.trained import SectionModel, Views
from ..extract.span import Span
from .section_weights import Example, fit

FOLDS = 5
_CORPUS_PENALTIES = {"heading": 1.0, "passage": 2.0, "line": 3.0}
_CORRECTION_PENALTIES = {"heading": 0.3, "passage": 0.5, "line": 1.0}
_CORRECTED_PAGE = 3  # counts as so many others


class TrainingPage:
    """One page to learn from."""

    def __init__(self, candidates: SectionCandidates, labels: Array | None = None) -> None:
        """`labels` is 1 where a line of a corrected page stands under a concept."""
        self.candidates, self.labels = candidates, labels
        self.table, self.bags = FeatureTable(candidates), bags(candidates)
        self.undecided = np.full(len(candidates.roles), labels is None)
        """The concepts of which no correction speaks."""

    def table_with(self, model: SectionModel, fold: int | None = None) -> FeatureTable:
        table = self.table.copy()
        add_classifier_features(table, self.candidates, self.bags, model, fold)
        return table

    def probabilities(self, table: FeatureTable, weights: Weights) -> Array:
        """Of each line standing under each concept."""
        scores = table.scores(table.weighted(weights))
        of_spans = posterior(table.first, table.last, scores)
        return by_line(table.first, table.last, of_spans, self.candidates.columns.end)

    def sample(self, view: str, probabilities: Array, fold: int) -> Sample:
        """'Take care' may be the safety section of a page that names none. Only beside a 'Safety'
        heading, or on a corrected page, is it known to be something else."""
        unknown = self.candidates.missing & self.undecided
        return Sample(self.bags[view], self._counts(view, probabilities), unknown, fold)

    def _counts(self, view: str, probabilities: Array) -> Array:
        """How far each row of a bag stands for each class. A long page counts for less than its
        length, and so does a long passage."""
        o, columns, bag = self.candidates.openers, self.candidates.columns, self.bags[view]
        probabilities = np.column_stack([probabilities, (1 - probabilities.sum(1)).clip(0)])
        if view == "heading":
            # A correction may leave a heading outside the section that it names.
            own, under = (
                probabilities[o.line[o.headed]],
                probabilities[columns.next_content[o.body[o.headed]]],
            )
            counts = np.where(own[:, -1:] < 0.5, (own + under) / 2, under)
            return np.asarray(counts * min(20 / (len(counts) + 1), 1) ** 0.5)
        lengths = np.sqrt(columns.words)
        counts = np.zeros((bag.matrix.shape[0] + 1, probabilities.shape[1]))
        np.add.at(counts, bag.lines, probabilities * lengths[:, None])
        if view == "passage":
            counts /= np.sqrt(counts.sum(1, keepdims=True) + 1e-6)
        return np.asarray(counts[:-1] / 3 * min(300 / lengths.sum(), 1) ** 0.5)


class TrainingInput(Struct, gc=False):
    page: Evidence
    corrected: Aligned | None = None


def training_input(*results: Any) -> TrainingInput:
    return TrainingInput(Evidence(*results))


def corrected_input(plain: TrainingInput, aligned: Aligned) -> TrainingInput:
    return TrainingInput(plain.page, aligned)


def learn_sections(inputs: Iterable[TrainingInput], structure: Structure) -> list[SectionModel]:
    usable = [one for one in inputs if one.page.has_content]
    return [
        learn([_training_page(SectionCandidates(one.page, roles), one.corrected) for one in usable])
        for roles in (roles_of(structure).levels() if usable else ())
    ]


def learn(pages: Sequence[TrainingPage]) -> SectionModel:
    """Self-training. Headings that the topic names give the first examples of each concept, and
    the classifiers find more text like theirs. What is then predicted is learnt again."""
    models = shipped("sections")
    model = from_corpus(pages, models["topic"].weights)
    if not (corrected := [page for page in pages if page.labels is not None]):
        return relearnt(pages, model, models["corpus"].weights)
    start, held_out = models["corrections"].weights, from_corrections(corrected, FOLDS)
    model = relearnt(pages, replace(model, corrections=from_corrections(corrected, 1)), start)
    return replace(model, weights=_tuned(corrected, replace(model, corrections=held_out), start))


def relearnt(pages: Sequence[TrainingPage], model: SectionModel, weights: Weights) -> SectionModel:
    """A concept of which the first round found no example gets none from the second."""
    learnt = [model.share_of_pages(concept) > 0 for concept in model.concepts]
    predicted = [page.probabilities(page.table_with(model), weights) * learnt for page in pages]
    return replace(_from_predictions(pages, predicted), corrections=model.corrections)


def from_corpus(pages: Sequence[TrainingPage], weights: Weights) -> SectionModel:
    return _from_predictions(pages, [page.probabilities(page.table, weights) for page in pages])


def _from_predictions(pages: Sequence[TrainingPage], predicted: Sequence[Array]) -> SectionModel:
    """Given each line's probabilities, which a corrected page's labels replace."""
    known = [
        (page, one if page.labels is None else page.labels)
        for page, one in zip(pages, predicted, strict=True)
    ]
    namings = (naming for page in pages for naming in page.candidates.namings.values())
    matches = (match for naming in namings for match in naming.matches)
    concepts = [role.concept for role in pages[0].candidates.roles]
    prevalence = np.mean([one.max(0) > 0.5 for _, one in known], 0).round(3).tolist()
    covered = [np.average(one.sum(1), weights=page.candidates.columns.words) for page, one in known]
    return SectionModel(
        concepts,
        sorted({match.mention.term for match in matches if not match.distance}),
        _corpus_views(known),
        prevalence=dict(zip(concepts, prevalence, strict=True)),
        coverage=round(float(np.mean(covered)), 2),
    )


def from_corrections(corrected: Sequence[TrainingPage], folds: int) -> Views:
    predicted = [(s, s.labels, fold) for fold, s in enumerate(corrected) if s.labels is not None]
    return _views(predicted, folds, 1, _CORRECTION_PENALTIES)


def _corpus_views(pages: Sequence[tuple[TrainingPage, Array]]) -> Views:
    samples = [
        (page, probabilities, fold_of(page.candidates.page.document.layout))
        for page, probabilities in pages
        for _ in range(1 if page.labels is None else _CORRECTED_PAGE)
    ]
    return _views(samples, FOLDS, 2 if len(pages) < 50 else 3, _CORPUS_PENALTIES)


def _views(
    pages: Sequence[tuple[TrainingPage, Array, int]],
    folds: int,
    least: int,
    penalties: dict[str, float],
) -> Views:
    return {
        view: fit_classifier(
            [s.sample(view, probabilities, fold) for s, probabilities, fold in pages],
            folds,
            least,
            penalty,
        )
        for view, penalty in penalties.items()
    }


def _tuned(corrected: Sequence[TrainingPage], held_out: SectionModel, start: Weights) -> Weights:
    """What the corrections add to the weights. Each page is seen by classifiers that have not
    learnt it, or these would seem infallible."""
    examples = [
        Example(page.candidates, page.table_with(held_out, fold), page.labels, 1)
        for fold, page in enumerate(corrected)
        if page.labels is not None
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


def _training_page(candidates: SectionCandidates, corrected: Aligned | None) -> TrainingPage:
    """On changed lines, and for later concepts, a corrected page teaches as any other page does."""
    later = np.array([not corrected or r.concept in corrected.undecided for r in candidates.roles])
    if not corrected or later.all():
        return TrainingPage(candidates)
    labels = _labels(candidates, corrected.page.sections)
    page = TrainingPage(candidates, labels)
    if later.any() or corrected.changed:
        predicted = page.probabilities(page.table, shipped("sections")["topic"].weights)
        labels *= 1 - predicted[:, later].sum(1, keepdims=True).clip(0, 1)
        labels[:, later], page.undecided = predicted[:, later], later
        labels[corrected.changed] = predicted[corrected.changed]
    return page


def _labels(candidates: SectionCandidates, sections: list[Span]) -> Array:
    labels, waiting = np.zeros((candidates.columns.end + 1, len(candidates.roles))), list(sections)
    for section in waiting:
        if section.concept in candidates.index:
            labels[section.first : section.last, candidates.index[section.concept]] = 1
        else:
            waiting += section.sections
    return labels
