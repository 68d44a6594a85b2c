"""The decoder against the enumeration of all segmentations."""

import random
from itertools import pairwise, product

import numpy as np
import pytest

from unrender.tasks.extract.sections.crf import best_spans, by_line, posterior


def some_spans(seed):
    rng = random.Random(seed)
    spans = sorted({(a := rng.randrange(6), rng.randint(a + 1, 7)) for _ in range(6)})
    scores = np.array([[rng.uniform(-3, 3) for _ in range(2)] for _ in spans])
    return *map(np.array, zip(*spans, strict=True)), scores


def segmentations(first, last, concepts):
    for choice in product([None, *range(concepts)], repeat=len(first)):
        chosen = [(span, concept) for span, concept in enumerate(choice) if concept is not None]
        if all(last[a] <= first[b] for (a, _), (b, _) in pairwise(chosen)):
            yield chosen


@pytest.mark.parametrize("seed", range(10))
def test_probabilities_are_the_shares_of_the_segmentations_that_hold_a_span(seed):
    first, last, scores = some_spans(seed)
    total, spans, lines = 0, np.zeros_like(scores), np.zeros((8, 2))
    for chosen in segmentations(first, last, 2):
        total += (odds := np.exp(sum(scores[pair] for pair in chosen)))
        for span, concept in chosen:
            spans[span, concept] += odds
            lines[first[span] : last[span], concept] += odds
    probabilities = posterior(first, last, scores)
    assert probabilities == pytest.approx(spans / total)
    assert by_line(first, last, probabilities, 7) == pytest.approx(lines / total)


@pytest.mark.parametrize("seed", range(10))
def test_the_chosen_spans_are_the_best_that_do_not_overlap(seed):
    first, last, scores = some_spans(seed)
    best = max(
        segmentations(first, last, 1), key=lambda chosen: sum(scores[pair] for pair in chosen)
    )
    assert best_spans(first, last, scores[:, 0]) == [span for span, _ in best]
