"""Instances for sections, from the headings that name no concept, or the wrong one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

from ..rules.lexicon import words
from .offer import Offer
from .resemblance import Resemblance, chances
from .survey import Sample, Survey

_LIKELY = 0.55  # the least chance of a concept that is offered
_RISK = 0.25  # what a wrong concept spoils, where a right one gains 1
_BENEFIT_OF_A_NAME = 4  # log-odds that a heading means the concept that it names
_SEVERAL = re.compile(r"[&/]|\band\b", re.IGNORECASE)


@dataclass(eq=False)
class _Heading:
    """One wording, over all the pages that have it."""

    sample: Sample
    pages: int
    chances: dict[str, float]
    weight: float
    """How much is at stake, in pages."""

    def worth(self, concept: str) -> float:
        now = self.chances[self.sample.concept] if self.sample.concept else 0
        return self.weight * (self.chances[concept] - now - _RISK)


def heading_offers(surveys: Sequence[Survey]) -> Iterator[Offer]:
    """A word that several headings share is offered for them all, as it will also suit headings
    not yet seen. Each other heading is offered whole.

    Work, Work History, Recent Work  →  experience: work
    Technical Experience             →  skills: technical experience
    """
    headings, uses = _headings(surveys), _uses(surveys)
    left = dict.fromkeys(headings)
    for word, sharing in _by_word(headings):
        sharing = [heading for heading in sharing if heading in left]
        if len(sharing) > 1 and (concept := _likely(sharing, uses[words(word)[0]])):
            agreeing = [heading for heading in sharing if heading.chances[concept] > 0.05]
            if len(agreeing) > 1:
                yield _offer(word, concept, agreeing)
                left = {heading: None for heading in left if heading not in agreeing}
    for heading in left:
        concept = _likely([heading], uses[" ".join(words(heading.sample.heading))])
        if concept and heading.worth(concept) > 0 and _is_believed(heading):
            yield _offer(heading.sample.heading, concept, [heading])


def _is_believed(heading: _Heading) -> bool:
    """A person's name or a label can look like a heading. It takes a second witness: another
    page, or the rules."""
    return heading.pages > 1 or heading.sample.opened


def _offer(instance: str, concept: str, headings: list[_Heading]) -> Offer:
    worths = [heading.worth(concept) for heading in headings]
    example = headings[worths.index(max(worths))].sample.text
    return Offer(sum(worths), concept, instance.lower(), example)


def _likely(headings: list[_Heading], uses: Counter[str]) -> str:
    """The concept that these headings, and the other uses of the instance, mostly stand for."""
    votes: dict[str, float] = defaultdict(float, {name: n / 2 for name, n in uses.items()})
    for heading in headings:
        for concept, chance in heading.chances.items():
            votes[concept] += chance * heading.pages
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= _LIKELY * sum(votes.values()) else ""


def _uses(surveys: Sequence[Survey]) -> dict[str, Counter[str]]:
    """For each word, the known sections that have it in or below their heading."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for page in surveys:
        headings = [(sample.heading, sample.concept) for sample in page.sections] + page.lesser
        for word, concept in dict.fromkeys(
            (w, c) for text, c in headings for w in words(text) if c
        ):
            uses[word][concept] += 1
    return uses


def _by_word(headings: list[_Heading]) -> list[tuple[str, list[_Heading]]]:
    """The words of unmatched headings as they are written, those with most at stake first."""
    found: dict[str, tuple[str, list[_Heading]]] = {}
    for heading in (heading for heading in headings if not heading.sample.concept):
        written = {
            w: text
            for text in heading.sample.heading.split()
            if text.isalpha()
            for w in words(text)
        }
        for word in written.keys() & heading.sample.unknown:
            found.setdefault(word, (written[word], []))[1].append(heading)
    return sorted(found.values(), key=lambda pair: (-sum(h.weight for h in pair[1]), pair[0]))


def _headings(surveys: Sequence[Survey]) -> list[_Heading]:
    model = Resemblance([sample for page in surveys for sample in page.sections + page.examples])
    spread = Counter(
        word for page in surveys for word in {w for s in page.sections for w in words(s.text)}
    )
    alike = defaultdict(list)
    for page in surveys:
        for sample in {s.heading: s for s in filter(_is_open, page.sections)}.values():
            scores = model.scores(sample, {s.concept for s in page.sections if s is not sample})
            if sample.concept:
                scores[sample.concept] += _BENEFIT_OF_A_NAME
            # Words that no other page has are likely to be a name.
            familiar = sum(spread[word] > 1 for word in sample.unknown) / len(sample.unknown)
            weight = _stake(sample, page) * (0.3 + 0.7 * familiar)
            alike[tuple(words(sample.heading))].append((sample, scores, weight))
    found = []
    for uses in alike.values():
        samples, all_scores, weights = zip(*uses, strict=True)
        # Pages are not independent witnesses, so certainty grows slowly with their number.
        pooled = {c: sum(s[c] for s in all_scores) / sqrt(len(uses)) for c in all_scores[0]}
        found.append(_Heading(samples[0], len(uses), chances(pooled), sum(weights)))
    return found


def _is_open(sample: Sample) -> bool:
    """A comma or a number marks a record. 'Skills and Courses' is as right as it can be."""
    several = sample.concept and _SEVERAL.search(sample.heading)
    return bool(sample.unknown) and not (several or re.search(r"[,\d]", sample.heading))


def _stake(sample: Sample, page: Survey) -> float:
    """More for a long section, and less on a page where few headings name a concept, as those
    may not be sections at all."""
    share = sample.sketch.size / sum(other.sketch.size for other in page.sections)
    named = sum(bool(other.concept) for other in page.sections)
    return sqrt(share) * min(1, (2 * named + 1) / len(page.sections))
