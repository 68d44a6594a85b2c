"""The weights for a build with a model. Training is played through on each corpus."""

from collections.abc import Iterator
from copy import copy
from random import Random

from corpora import SHIPPED, Labelled, made_page
from made import made_corpora
from msgspec.structs import replace

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.extract.linear import Weights
from unrender.tasks.extract.sections.feature_table import ANY
from unrender.tasks.extract.sections.trained import SectionModel
from unrender.tasks.train.section_weights import Example, fit
from unrender.tasks.train.sections import TrainingPage, from_corpus, from_corrections

CORRECTED = 10

Pupils = list[tuple[Labelled, TrainingPage]]


def plays(corpus: str, pages: list[Labelled], topic: Topic) -> list[Pupils]:
    """The whole corpus under its own topic comes first. Then a small part of it, where there is
    little to learn, and the corpus under fewer concepts, and under the shipped topic."""
    own = _pupils(pages, topic)
    found = [own, Random(0).sample(own, 15)]
    if len(names := list(topic.concepts)) > 2:
        concepts = {
            name: topic.concepts[name].model_dump(exclude_unset=True) for name in names[1::2]
        }
        found.append(_pupils(pages, Topic.model_validate({"name": "few", "concepts": concepts})))
    if corpus in SHIPPED:
        found.append(_pupils(pages, api.load_topic(corpus)))
    return found


def made_plays() -> list[Pupils]:
    corpora = made_corpora(synonyms=True)
    return [_pupils([made_page(one, topic) for one in pages], topic) for topic, pages in corpora]


def _pupils(pages: list[Labelled], topic: Topic) -> Pupils:
    return [(page, TrainingPage(page.candidates(topic))) for page in pages]


def with_labels(pupils: Pupils, count: int, seed: int = 0) -> tuple[list[TrainingPage], Pupils]:
    """All the studies, of which some are corrected, and the other pupils."""
    shuffled = Random(seed).sample(pupils, len(pupils))
    corrected = [copy(study) for _, study in shuffled[:count]]
    for (page, _), study in zip(shuffled, corrected, strict=False):
        study.labels = page.labels(study.candidates)
    return corrected + [study for _, study in shuffled[count:]], shuffled[count:]


def corpus_examples(found: list[Pupils], plain: Weights) -> Iterator[Example]:
    for pupils in found:
        yield from _examples(pupils, from_corpus([study for _, study in pupils], plain))


def correction_examples(found: list[Pupils], plain: Weights) -> Iterator[Example]:
    for pupils in found:
        count = min(CORRECTED, len(pupils) // 4)
        studies, rest = with_labels(pupils, count)
        habits = from_corpus(studies, plain)
        yield from _examples(
            rest, replace(habits, corrections=from_corrections(studies[:count], 1))
        )


def _examples(pupils: Pupils, habits: SectionModel) -> Iterator[Example]:
    for page, study in pupils:
        candidates, weight = study.candidates, min(60 / len(pupils), 1.3)
        weight *= 0.3 if len(candidates.roles) < len(page.concepts) else 1
        labels = page.labels(candidates)
        yield Example(
            candidates, study.table_with(habits), labels, weight, page.unlabelled(candidates)
        )


def taught_weights(examples: list[Example], plain: Weights) -> Weights:
    """The other cues stay near their weights, which far more pages have taught."""

    def stiffness(trait: str, id: str) -> float | None:
        if "_like_those_of_" in id:
            return 2 if trait == ANY else 4 if trait in plain else None
        return 10 if trait == ANY else None

    return fit(examples, plain, stiffness, epochs=4, rate=0.1)
