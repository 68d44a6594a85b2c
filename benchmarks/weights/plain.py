"""The weights for a build with no model."""

from random import Random

from corpora import SHIPPED, Labelled, made_page, thinned, varied
from made import made_corpora, made_pages

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.extract.linear import Weights
from unrender.tasks.extract.sections.scores import ANY, FIRST, OWN, SHORT, Table
from unrender.tasks.train.section_weights import Example, fit

PRIOR: Weights = {
    ANY: {
        "a heading": -3,
        "no heading": -4,
        "share of the heading: instance or nearer": 1,
        "share of the heading: stem or nearer": 1,
        "share of the heading: prefix or nearer": 2,
        "a word of the heading: prefix or nearer": 1,
        "just the name of a missing section": 4,
        "holds a heading of its rank": -2,
        "holds a heading of higher rank": -2,
    },
    SHORT: {"just the name of a missing section": 5},
    "has items": {"its items": 4, "listed elsewhere": -4},
}
# All that being listed first may say of a concept is that it comes first on the page.
_AT_THE_TOP = "at the top of a bare page"


def stiffness(trait: str, measure: str) -> float | None:
    fixed = trait.startswith(OWN) or (trait == FIRST and not measure.startswith(_AT_THE_TOP))
    return None if fixed else 1.5


def example(page: Labelled, topic: Topic, weight: float) -> Example:
    clues = page.clues(topic)
    labels = page.labels(clues)
    return Example(clues, Table(clues), labels, weight, page.unlabelled(clues))


def examples(corpus: str, pages: list[Labelled], topic: Topic) -> list[Example]:
    """Each corpus weighs the same under each topic, however many pages it has."""
    random, weight = Random(0), (25 if corpus == "trial" else 60) / len(pages)
    found = [example(page, topic, weight) for page in pages]
    found += (example(page, varied(topic, page, random), weight) for page in pages)
    if corpus in SHIPPED:
        shipped = api.load_topic(corpus)
        found += (example(page, shipped, weight) for page in pages)
        found += (example(page, thinned(shipped, random), weight) for page in pages)
    if corpus == "resume":
        found += (example(page, thinned(shipped, random), weight) for page in pages)
    return found


def made_examples() -> list[Example]:
    found = [example(made_page(parts, topic), topic, 0.7) for topic, parts in made_pages(200)]
    for topic, pages in made_corpora(synonyms=False):
        found += (example(made_page(parts, topic), topic, 0.3) for parts in pages)
    return found


def plain_weights(found: list[Example]) -> Weights:
    return fit(found, PRIOR, stiffness, epochs=5, rate=0.2)
