"""Features from trained classifiers: how much a heading and its text resemble each concept's."""

import numpy as np

from ..columns import Array
from .bags import Bag, fold_of
from .candidates import SectionCandidates
from .classifier import predict
from .feature import Feature, FeatureGroup, con, pro
from .feature_table import FeatureTable
from .trained import Classifier, SectionModel


class Resemblance:
    """One classifier's probabilities for each line, with a column for each concept."""

    def __init__(
        self, c: SectionCandidates, bag: Bag, classifier: Classifier, model: SectionModel, fold: int
    ) -> None:
        concepts = model.concepts
        self.expected = _prevalence(c, model) * c.missing
        """For each concept that no heading names, the share of pages that have it."""
        found = np.pad(predict(classifier, bag, fold), ((0, 1), (0, 1)))[bag.lines]
        column = {name: i for i, name in enumerate(concepts)}
        columns = [column.get(role.concept, -1) for role in c.roles]
        self.probability, self.any = (
            found[:, columns],
            found[:, : len(concepts)].sum(1, keepdims=True),
        )
        self.odds = np.log((self.probability + 0.01) / (1.01 - self.probability)) / 3
        self.odds[bag.lines < 0] = 0
        self.among_concepts = self.probability / (self.any + 0.07)
        """Text that no heading named was learnt as no concept, though much of it has one. This
        stays low for text that is hardly like any."""
        typical = np.array([*classifier.typical, 1])[columns]
        self.typical = np.minimum(self.probability / typical, 1)
        """The correction of Elkan and Noto (2008) for the same."""


def add_classifier_features(
    table: FeatureTable,
    c: SectionCandidates,
    bags: dict[str, Bag],
    model: SectionModel,
    fold: int | None = None,
) -> None:
    """`fold` is that of a corrected page, while its corrections are being learnt."""
    own = fold_of(c.page.document.layout)
    table.add(True, expectations(c, model) if model.prevalence else ())
    for source, views, held_out in (
        ("the_corpus", model.corpus, own),
        ("the_corrections", model.corrections, fold or 0),
    ):
        for view, classifier in views.items():
            like = Resemblance(c, bags[view], classifier, model, held_out)
            groups = (
                [(True, heading), (False, next_heading)] if view == "heading" else [(False, text)]
            )
            for of_openers, group in groups:
                table.add(of_openers, (_from(source, view, one) for one in group(c, like)))


def _from(source: str, view: str, feature: Feature) -> Feature:
    reason = "a heading like those" if view == "heading" else "text like that"
    id = f"{view}s_like_those_of_{source}_{feature.id}"
    return feature._replace(id=id, reason=f"{reason} of the concept")


def _prevalence(c: SectionCandidates, model: SectionModel) -> Array:
    return np.array([model.share_of_pages(role.concept) for role in c.roles])


def expectations(c: SectionCandidates, model: SectionModel) -> FeatureGroup:
    """Unnamed text is seldom a section that few pages have, or one of pages that are mostly about
    other things."""
    yield con("unnamed_and_rare_in_the_corpus", np.outer(c.unnamed, 1 - _prevalence(c, model)))
    yield con("unnamed_like_most_text_of_the_corpus", c.unnamed * (1 - model.coverage))


def heading(c: SectionCandidates, like: Resemblance) -> FeatureGroup:
    line, unnamed = c.openers.line, c.unnamed[:, None]
    yield pro("probability", like.probability[line])
    yield pro("odds", like.odds[line])
    yield pro("probability_unnamed", like.probability[line] * unnamed)
    yield pro("among_concepts_unnamed", like.among_concepts[line] * unnamed)
    yield con("another_concepts", (like.any - like.probability)[line])


def next_heading(c: SectionCandidates, like: Resemblance) -> FeatureGroup:
    yield pro("ends_at_one", like.any[c.spans.last, 0])
    yield con("holds_another_concepts", np.log1p(c.spans.total((like.any - like.probability) ** 2)))


def text(c: SectionCandidates, like: Resemblance) -> FeatureGroup:
    s, unnamed = c.spans, c.unnamed[c.spans.opener, None]
    lengths = np.sqrt(c.columns.words)[:, None]
    share, typical = s.share(like.probability), s.share(like.typical)
    gain: Array = s.total(lengths * (like.probability - 0.35)) / 10
    among, most = s.share(like.among_concepts) * unnamed, gain.clip(0) / (gain.max(0).clip(0) + 0.3)
    yield pro("probability", share)
    yield pro("odds", s.share(like.odds))
    yield pro("probability_unnamed", share * unnamed)
    yield pro("among_concepts_unnamed", among)
    yield pro("likeliest_and_expected", among * share / (share.max(0) + 0.02) * like.expected)
    yield pro("typical", typical)
    yield pro("typical_unnamed", typical * unnamed)
    yield pro("balance", gain.clip(-6, 6))
    yield pro("amount", np.log1p(s.total(lengths * like.probability**2) / 5))
    yield pro("most_on_the_page", most**2)
    yield pro("most_on_the_page_and_expected", most * like.expected**2)
    yield con("less_than_elsewhere_on_the_page", (share.max(0) - share) * ~c.missing)
    yield pro("its_last_line", like.probability[c.columns.last_content[s.last - 1]])
    yield con(
        "more_follow", (like.probability * (1 - c.by_line(c.openers.headed))[:, None])[s.last]
    )
