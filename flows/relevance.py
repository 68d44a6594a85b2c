"""Off-topic pages in a run: finding them in a build, and learning to in `train`."""

import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ..config.topic import Topic
from ..tasks.relevance.classifier import RelevanceModel, classify, page_features
from ..tasks.relevance.evidence import Evidence, evidence
from ..tasks.relevance.untagged import untagged
from ..tasks.relevance.untrained import SAMPLE, expectation, relevance
from .corrections import Applied
from .engine.results import Pages
from .engine.run import Run
from .engine.summary import count
from .marks import MARKS, Marks

T = TypeVar("T")


class Verdict(NamedTuple):
    on_topic: bool
    relevance: float | None


class Screening(NamedTuple):
    rated: dict[bytes, Verdict]
    """By page id."""
    marked: Mapping[bytes, bool] = {}
    """What the user says, which wins."""
    is_mixed: bool = False
    """More pages seem to be off the topic than were found."""

    def of(self, id: bytes) -> Verdict:
        if id in self.marked:
            return Verdict(self.marked[id], float(self.marked[id]))
        return self.rated.get(id, Verdict(True, None))

    def on_topic(self, pages: Pages[T]) -> Pages[T]:
        return pages.only(id for id in pages.refs if self.of(id).on_topic)


def marked_pages(run: Run, marks: Marks) -> dict[bytes, bool]:
    """By page id."""
    ids = {_plain(origin): id for origin, id in run.origins.values()} if marks else {}
    for page in (page for page in marks if _plain(page) not in ids):
        run.say(f"Unused mark in {MARKS}: there is no page {page}")
    return {ids[_plain(page)]: on for page, on in marks.items() if _plain(page) in ids}


def screen(
    run: Run,
    stages: Mapping[str, Pages[Any]],
    topic: Topic,
    model: RelevanceModel | None,
    marked: Mapping[bytes, bool],
) -> Screening:
    """A page's relevance is its own, and the other pages can only move the least that is asked of
    it, so an added page recomputes no other. The paper's rules know only the user's marks."""
    if "partition" not in stages:
        return Screening({}, marked)
    found = _evidence(run, stages, topic)
    if model and model.weights:
        rated = run.each(classify, stages["tokenize"], found, model, name="relevance")
        least, is_mixed = 0.5, False
    else:
        rated = run.each(relevance, found)
        least, is_mixed = run.once(expectation, found.sample(SAMPLE).distinct()).load()
    verdicts = {id: Verdict(value >= least, value) for id, value in rated.loaded().items()}
    return Screening(verdicts, marked, is_mixed and not model)


def set_aside(
    run: Run, screening: Screening, applied: Applied, stages: Mapping[str, Pages[Any]], topic: Topic
) -> tuple[Screening, Applied]:
    """Take the guessed tags from off-topic pages, and tell which those are. A corrected page keeps
    its tags, and is on the topic unless it is marked otherwise."""
    documents, ids = applied.documents, applied.documents.corpus.ids
    corrected = {ids[name]: True for name in applied.files}
    screening = screening._replace(marked={**corrected, **screening.marked})
    names = [name for name in documents.by_name() if not screening.of(ids[name]).on_topic]
    run.record.off_topic = sorted(run.origins[name][0] for name in names)
    if screening.is_mixed:
        run.say(
            "Many pages show little of the topic. To find those that are off topic, run `unrender "
            "train` with these pages and this topic, then build with --model"
        )
    if guessed := sorted({ids[name] for name in names}.difference(corrected)):
        bare = run.each(untagged, stages["style"].only(guessed), stages["headers"], topic.structure)
        documents = replace(documents, refs=documents.refs | bare.refs)
    return screening, applied._replace(documents=documents)


def learn_relevance(
    run: Run, stages: Mapping[str, Pages[Any]], topic: Topic, marked: Mapping[bytes, bool]
) -> RelevanceModel:
    from ..tasks.train.relevance import fit_relevance

    found = _evidence(run, stages, topic)
    features = run.each(page_features, stages["tokenize"].only(found.refs))
    ids = sorted(features.refs)
    arguments = features.ordered(ids), found.ordered(ids), [marked.get(id) for id in ids]
    model = run.once(fit_relevance, *arguments).load()
    if model.weights:
        source = f"{count(len(ids), 'page')}, {len(marked) or 'none'} of them marked or corrected"
        run.say(f"Learnt which pages are on the topic from {source}")
    return model


def _evidence(run: Run, stages: Mapping[str, Pages[Any]], topic: Topic) -> Pages[Evidence]:
    return run.each(evidence, stages["tokenize"], stages["identify"], topic.structure, topic.signs)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name)
