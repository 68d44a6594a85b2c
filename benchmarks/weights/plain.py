"""The weights for a build with no model."""

from random import Random

from corpora import SHIPPED, Labelled, made_page, thinned, varied
from made import made_corpora, made_pages

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.extract.linear import Weights
from unrender.tasks.extract.sections.feature_table import ANY, FIRST, OWN, SHORT, FeatureTable
from unrender.tasks.train.section_weights import Example, fit

PRIOR: Weights = {
    ANY: {
        "a_heading": -3,
        "no_heading": -4,
        "share_of_the_heading_instance_or_nearer": 1,
        "share_of_the_heading_stem_or_nearer": 1,
        "share_of_the_heading_prefix_or_nearer": 2,
        "a_word_of_the_heading_prefix_or_nearer": 1,
        "just_the_name_of_a_missing_section": 4,
        "holds_a_heading_of_its_rank": -2,
        "holds_a_heading_of_higher_rank": -2,
    },
    SHORT: {"just_the_name_of_a_missing_section": 5},
    "has_items": {"its_items": 4, "listed_elsewhere": -4},
}
# All that being listed first may say of a concept is that it comes first on the page.
_AT_THE_TOP = "at_the_top_of_a_bare_page"


def stiffness(trait: str, id: str) -> float | None:
    fixed = trait.startswith(OWN) or (trait == FIRST and not id.startswith(_AT_THE_TOP))
    return None if fixed else 1.5


def example(page: Labelled, topic: Topic, weight: float) -> Example:
    candidates = page.candidates(topic)
    labels = page.labels(candidates)
    return Example(
        candidates, FeatureTable(candidates), labels, weight, page.unlabelled(candidates)
    )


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
