"""Instances from headings and labels. Those that name a concept are examples for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from ...config.parts import Structure, Term
from ..extract.columns import Array
from ..extract.lexicon import Lexicon, lexicon
from ..extract.roles import roles_of
from .classify import HEADINGS, LABELS, Prior, by_heading, by_text
from .passages import Passage, Passages, excerpt, telling_words
from .proposal import Proposal

_LIKELY = 0.47  # the least probability of a concept that is proposed
_AGREED = 0.6  # the share of the headings with a word that must be of its concept
_SECOND = 0.8  # the odds of a concept that the page has already, to one that it lacks
_SECOND_LABEL = 0.03
_NAMED = 0.15  # of the headings of a look, for the others to be sections for certain
_LABEL_WEIGHT = 0.1  # as that of a short section


@dataclass(eq=False)
class _Use:
    """A passage on one page of the sample."""

    page: int
    passage: Passage
    concepts: set[str]
    """Those that its heading names."""
    words: dict[str, str]
    """The telling words of its heading, by lemma."""
    weight: float = 0
    """How much of its page is at stake. 0 for a passage that only serves as an example."""
    is_section: bool = False
    """Its page shows that it is one, as headings of its look name sections."""
    probabilities: Array = field(default_factory=lambda: np.ones(1))
    """Of each concept that has an example, and last of none."""


Named = list[list[str]]
"""For each passage of a page, the concepts that its heading names."""


def named_concepts(
    pages: Iterable[Passages], terms: tuple[Term, ...], structure: Structure
) -> list[Named]:
    """A step of its own: most edits of a topic leave its result as it was, and so need no fit."""
    names = tuple(Term(term.concept, term.instances + term.labels) for term in terms)
    sections = roles_of(structure).sections
    return [
        [sorted(_named(one, lexicon(names, page.language), sections)) for one in page.passages]
        for page in pages
    ]


def heading_proposals(
    sample: Iterable[Passages], concepts: list[Named], structure: Structure
) -> list[Proposal]:
    """Headings for sections, and labels for fields."""
    pages, roles = list(sample), roles_of(structure)
    sections, labels = [], []
    for number, page in enumerate(pages):
        sections.append(headings := list[_Use]())
        labels.append(own := list[_Use]())
        for passage, named in zip(page.passages, map(set[str], concepts[number]), strict=True):
            words = telling_words(passage.heading, page.language)
            if passage.is_label and named <= roles.loose:
                own.append(_Use(number, passage, named, words, _LABEL_WEIGHT))
            if (found := named.intersection(roles.sections)) or not named:
                headings.append(_Use(number, passage, found, words))
    familiar = _familiar(pages)
    of_sections = _proposals([*map(_sections, sections)], familiar, HEADINGS)
    return [*of_sections, *_proposals(labels, familiar, LABELS)]


def _named(passage: Passage, names: Lexicon, sections: tuple[str, ...]) -> set[str]:
    """A section may be named by part of a heading, but a field only by the whole of a label."""
    return {
        mention.concept
        for mention in names.instances(passage.heading)
        if mention.concept in sections
        or (passage.is_label and mention.end - mention.start == len(passage.heading))
    }


def _sections(page: list[_Use]) -> list[_Use]:
    """The headings that look like the page's sections, and lesser ones that name a section."""
    by_look = defaultdict(list)
    for use in page:
        by_look[use.passage.look].append(use)
    best = max(by_look.values(), key=_prominence, default=[])
    for alike in by_look.values():
        named = len(_concepts(alike)) / len(alike)
        if (alike is best and _prominence(best)) or (len(_concepts(alike)) > 1 and named >= 0.3):
            size = sum(use.passage.size for use in alike)
            for use in alike:
                use.weight = sqrt(use.passage.size / size) * min(2 * named + 0.2, 1)
                use.is_section = named >= _NAMED
    return [use for use in page if use.weight or (use.concepts and not use.passage.is_label)]


def _prominence(alike: list[_Use]) -> float:
    """Sections are several, name concepts, hold much text and stand high in the header tree."""
    several = len({use.passage.key for use in alike}) > 1
    size = sum(use.passage.size for use in alike)
    return several * (len(_concepts(alike)) + 0.5) * sqrt(size) * 0.5 ** alike[0].passage.depth


def _concepts(uses: list[_Use]) -> set[str]:
    return {concept for use in uses for concept in use.concepts}


def _proposals(pages: list[list[_Use]], familiar: set[str], prior: Prior) -> Iterator[Proposal]:
    """A word that several headings share is proposed for them all, as it will also suit headings
    not yet seen. Each other heading is proposed whole.

    Work, Work History, Recent Work  →  experience: work
    Where I Have Been                →  experience: where i have been
    """
    uses = [use for page in pages for use in page]
    left = {u for u in uses if u.weight and not u.concepts and u.passage.could_be_instance}
    if concepts := sorted(_concepts(uses)) if left else []:
        _classify([page for page in pages if page], concepts, prior)
    by_word, by_key = defaultdict(list), defaultdict(list)
    for use in uses:
        for word in use.words:
            by_word[word].append(use)
    for word, holders in sorted(by_word.items(), key=lambda item: -len(item[1])):
        unnamed = [use for use in holders if use in left]
        if proposal := _of_word(word, holders, unnamed, concepts):
            yield proposal
            left.difference_update(unnamed)
    for use in filter(left.__contains__, uses):
        by_key[use.passage.key].append(use)
    for same in by_key.values():
        first, count = same[0], _pages(same)
        concept, probability = _best(_pooled(same), concepts)
        shared = any(_pages(by_word[word]) > 1 for word in first.words)
        believed = count > 1 or (first.is_section and (shared or not _is_name(first, familiar)))
        if concept and probability >= _LIKELY and believed:
            yield _proposal(first.passage.heading.lower(), same, concept, probability)
        elif count > 1:
            yield Proposal(count, "", first.passage.heading.lower(), _example(first.passage))


def _of_word(
    word: str, holders: list[_Use], unnamed: list[_Use], concepts: list[str]
) -> Proposal | None:
    """For a word of different headings on different pages, if they agree on a concept."""
    if len({use.passage.key for use in unnamed}) < 2 or _pages(unnamed) < 2:
        return None
    concept, probability = _best(np.mean([use.probabilities for use in holders], 0), concepts)
    agreeing = {use for use in holders if _best(use.probabilities, concepts)[0] == concept}
    shares = (len(agreeing.intersection(uses)) / len(uses) for uses in (holders, unnamed))
    if not concept or probability < _LIKELY or min(shares) < _AGREED:
        return None
    return _proposal(unnamed[0].words[word], unnamed, concept, probability)


def _classify(pages: list[list[_Use]], concepts: list[str], prior: Prior) -> None:
    """Fill in each use's probabilities. Synonyms seldom share a page, and labels hardly ever."""
    named = [np.array([[c in use.concepts for c in concepts] for use in page]) for page in pages]
    labels = [own / own.sum(1, keepdims=True).clip(1) for own in named]
    passages = [[use.passage for use in page] for page in pages]
    views = by_text(passages, labels, prior), by_heading(passages, labels, prior)
    for page, own, text, heading in zip(pages, labels, *views, strict=True):
        second = [[_SECOND_LABEL if use.passage.is_label else _SECOND] for use in page]
        odds = text * heading * np.where(np.append(own.any(0), False), second, 1)
        odds[own.any(1)] = np.pad(own[own.any(1)], ((0, 0), (0, 1)))
        for use, row in zip(page, odds / odds.sum(1, keepdims=True), strict=True):
            use.probabilities = row


def _pooled(uses: list[_Use]) -> Array:
    """Pages are not independent witnesses, so certainty grows slowly with their number."""
    logs = np.log([use.probabilities + 1e-9 for use in uses]).sum(0) / sqrt(len(uses))
    return np.asarray(np.exp(logs - np.logaddexp.reduce(logs)))


def _best(probabilities: Array, concepts: list[str]) -> tuple[str, float]:
    return [*concepts, ""][probabilities.argmax()], float(probabilities.max())


def _pages(uses: list[_Use]) -> int:
    return len({use.page for use in uses})


def _familiar(pages: Sequence[Passages]) -> set[str]:
    """The words that several pages have, by their first letters, which stem and lemma share."""
    spread = Counter(
        start
        for page in pages
        for start in {word[:5] for one in page.passages for word in (*one.words, *one.key.split())}
    )
    return {start for start, count in spread.items() if count > 1}


def _is_name(use: _Use, familiar: set[str]) -> bool:
    """A person's or a firm's name can look like a heading. It is several capitalised words, not
    all of which other pages have."""
    in_lower_case = any(word in use.passage.heading for word in use.words.values())
    is_known = all(word[:5] in familiar for word in use.words)
    return " " in use.passage.key and not in_lower_case and not is_known


def _proposal(instance: str, uses: list[_Use], concept: str, probability: float) -> Proposal:
    score = round(probability * sum(use.weight for use in uses), 3)
    return Proposal(score, concept, instance, _example(uses[0].passage))


def _example(passage: Passage) -> str:
    return excerpt(f"{passage.heading}: {passage.example}")
