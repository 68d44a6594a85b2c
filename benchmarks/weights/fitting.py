"""The weights of the section features: for a plain build, and for one with a model. For the
latter, `train` is played through on each corpus."""

from collections.abc import Iterator, Sequence
from copy import copy
from random import Random

from corpora import Case
from msgspec.structs import replace

from unrender.config.topic import Topic
from unrender.tasks.extract.linear import Weights
from unrender.tasks.extract.sections.feature_table import ANY, INTRODUCTION, OWN, FeatureTable
from unrender.tasks.extract.sections.trained import SectionModel
from unrender.tasks.train.section_weights import Example, fit
from unrender.tasks.train.sections import TrainingPage, from_corpus, from_corrections, relearnt

CORRECTED = 10

Pile = list[tuple[Case, TrainingPage]]
"""Pages under one topic, as one run of `train` sees them."""


def plain_example(case: Case) -> Example:
    candidates = case.candidates()
    labels, unlabelled = case.labels(candidates), case.unlabelled(candidates)
    return Example(candidates, FeatureTable(candidates), labels, case.weight, unlabelled)


def _stiffness(trait: str, id: str) -> float | None:
    """One corpus has an introduction, so that trait may learn no more than where one stands."""
    if trait == INTRODUCTION:
        return 0.3 if id.endswith(("of_the_topic", "holds_addresses")) else None
    return None if trait.startswith(OWN) else 0.3 if trait == ANY else 1


def plain_weights(examples: Sequence[Example]) -> Weights:
    return fit(examples, {}, _stiffness, epochs=6, rate=0.2)


def pile_of(cases: Sequence[Case]) -> Pile:
    return [(case, TrainingPage(case.candidates())) for case in cases]


def piles(cases: Sequence[Case], shipped: Topic | None) -> list[Pile]:
    """The whole corpus under its own topic comes first. Then a small part of it, where there is
    little to learn, and the corpus under fewer concepts, and under the shipped topic."""
    own = [case for case in cases if case.topic is (topic := cases[0].topic)]
    found = [whole := pile_of(own), Random(0).sample(whole, 15)]
    topics = [shipped] if shipped else []
    if len(names := list(topic.concepts)) > 2:
        kept = {name: topic.concepts[name].model_dump(exclude_unset=True) for name in names[1::2]}
        topics.append(Topic.model_validate({"name": "few", "concepts": kept}))
    return found + [pile_of([case.page.under(other) for case in own]) for other in topics]


def with_corrections(pile: Pile, count: int, seed: int = 0) -> tuple[list[TrainingPage], Pile]:
    """All the pages, of which the first `count` are corrected, and the rest of the pile."""
    shuffled = Random(seed).sample(pile, len(pile))
    corrected = [copy(page) for _, page in shuffled[:count]]
    for (case, _), page in zip(shuffled, corrected, strict=False):
        page.labels = case.labels(page.candidates)
    return corrected + [page for _, page in shuffled[count:]], shuffled[count:]


def corpus_examples(pile: Pile, plain: Weights) -> Iterator[Example]:
    return _examples(pile, from_corpus([page for _, page in pile], plain))


def second_round_examples(pile: Pile, plain: Weights, corpus: Weights) -> Iterator[Example]:
    """These show how far classifiers are to be trusted that have learnt from their own guesses."""
    pages = [page for _, page in pile]
    return _examples(pile, relearnt(pages, from_corpus(pages, plain), corpus))


def correction_examples(pile: Pile, plain: Weights) -> Iterator[Example]:
    count = min(CORRECTED, len(pile) // 4)
    pages, rest = with_corrections(pile, count)
    corrections = from_corrections(pages[:count], 1)
    return _examples(rest, replace(from_corpus(pages, plain), corrections=corrections))


def _examples(pile: Pile, model: SectionModel) -> Iterator[Example]:
    for case, page in pile:
        c, weight = page.candidates, min(60 / len(pile), 1.3)
        weight *= 0.3 if len(c.roles) < len(case.page.concepts) else 1
        yield Example(c, page.table_with(model), case.labels(c), weight, case.unlabelled(c))


def trained_weights(examples: Sequence[Example], plain: Weights) -> Weights:
    """The other features stay near their weights, which far more pages have taught."""

    def stiffness(trait: str, id: str) -> float | None:
        of_a_model = "_the_corpus" in id or "_the_corrections" in id
        return None if trait != ANY else 2 if of_a_model else 10

    return fit(examples, plain, stiffness, epochs=4, rate=0.1)
