"""Instances for sections, from the headings that name no concept."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..rules.lexicon import words
from .offer import Offer
from .resemblance import Resemblance, chances
from .survey import Sample, Survey

Phrase = tuple[str, ...]
V = dict(least=0.5, risk=0.3, pool=0.5, power=0.5, strange=0.3, misuse=0.3)


class _Unmatched(NamedTuple):
    sample: Sample
    chances: dict[str, float]
    weight: float


def heading_offers(surveys: Sequence[Survey]) -> Iterator[Offer]:
    unmatched = _unmatched(surveys)
    uses: dict[Phrase, Counter[str]] = defaultdict(Counter)
    for page in surveys:
        named = [(s.heading, s.concept) for s in page.sections if s.concept]
        for heading, concept in named + [h for h in page.lesser if h[1]]:
            for phrase in _phrases(heading):
                uses[phrase][concept] += 1
    holders: dict[Phrase, list[_Unmatched]] = defaultdict(list)
    for one in unmatched:
        for phrase in _phrases(one.sample.heading):
            holders[phrase].append(one)
    offers = [
        (offer, phrase)
        for phrase, held in holders.items()
        if (offer := _offer(phrase, held, uses[phrase]))
    ]
    covered: set[int] = set()
    for _, phrase in sorted(offers, key=lambda pair: (-pair[0].worth, len(pair[1]), pair[1])):
        left = [one for one in holders[phrase] if id(one) not in covered]
        if left and (offer := _offer(phrase, left, uses[phrase])):
            covered.update(map(id, left))
            yield offer


def _unmatched(surveys: Sequence[Survey]) -> list[_Unmatched]:
    model = Resemblance([s for page in surveys for s in page.sections + page.examples])
    spread = Counter(
        word
        for page in surveys
        for word in {w for s in page.sections for w in words(f"{s.heading} {s.sketch.text}")}
    )
    alike: dict[Phrase, list[tuple[Sample, dict[str, float], float]]] = defaultdict(list)
    for page in surveys:
        held = {sample.concept for sample in page.sections}
        total = sum(sample.sketch.size for sample in page.sections)
        trust = (sum(bool(s.concept) for s in page.sections) + 0.5) / len(page.sections or [0])
        for sample in page.sections:
            if not sample.concept and "," not in sample.heading:
                said = tuple(words(sample.heading))
                weight = (sample.sketch.size / total) ** V["power"] * min(1, 2 * trust)
                weight *= 1 if all(spread[word] > 1 for word in said) else V["strange"]
                alike[said].append((sample, model.scores(sample, held), weight))
    found = []
    for group in alike.values():
        pooled = {
            c: sum(scores[c] for _, scores, _ in group) / len(group) ** V["pool"]
            for c in group[0][1]
        }
        found += [_Unmatched(sample, chances(pooled), weight) for sample, _, weight in group]
    return found


def _phrases(heading: str) -> dict[Phrase, str]:
    """The heading and its long words, each folded and as written."""
    texts = [heading, *(word for word in heading.split() if len(word) > 3 and word.isalpha())]
    return {tuple(words(text)): text.lower() for text in texts}


def _offer(phrase: Phrase, held: list[_Unmatched], uses: Counter[str]) -> Offer | None:
    votes: dict[str, float] = defaultdict(float)
    for one in held:
        for concept, chance in one.chances.items():
            votes[concept] += chance / len(held)
    if not votes:
        return None
    concept = max(votes, key=lambda name: votes[name])
    headings = {tuple(words(one.sample.heading)) for one in held}
    misuses = uses.total() - uses[concept]
    if phrase not in headings and (
        len(headings) + uses[concept] < 2
        or 4 * misuses > len(held) + uses[concept]
        or min(o.chances[concept] for o in held) < 0.2
    ):
        return None
    worth = sum(one.weight * (one.chances[concept] - V["risk"]) for one in held) / (
        1 + V["misuse"] * misuses / (len(held) + uses[concept])
    )
    best = max(held, key=lambda one: one.chances[concept]).sample
    example = best.text
    return (
        Offer(worth, concept, _phrases(best.heading)[phrase], example)
        if votes[concept] >= V["least"] and worth > 0
        else None
    )
