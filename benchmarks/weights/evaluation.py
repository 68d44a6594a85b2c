"""Scores on a topic that the weights have not seen, and how far confidences can be trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from corpora import Case
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from unrender.tasks.extract.sections.decode import decode
from unrender.tasks.extract.sections.trained import SectionModel
from unrender.tasks.extract.span import Span

Outcome = tuple[float, bool]
"""A section's confidence, and whether most of its text is labelled with its concept."""


class Result(NamedTuple):
    f1: float
    outcomes: list[Outcome]


def evaluate(cases: Sequence[Case], models: Sequence[SectionModel] = ()) -> Result:
    scores, outcomes = [], list[Outcome]()
    for case in cases:
        found = decode(*case.evidence, case.topic.structure, case.topic.signs, models)
        sections = [one for one in found if one.concept in case.page.concepts]
        scores.append(_f1(case, sections))
        outcomes += _outcomes(case, sections)
    return Result(fmean(scores), outcomes)


def _content(case: Case, section: Span) -> list[int]:
    return [n for n in section.lines if case.evidence.document.lines[n].zone in ("", "footer")]


def _f1(case: Case, sections: list[Span]) -> float:
    """Of the words that lie under the right section, as the corpus's own scorer counts them."""
    found, gold = defaultdict[str, Counter[str]](Counter), case.page.gold
    for section in sections:
        for number in _content(case, section):
            found[section.concept].update(case.page.words[number])
    right = sum((found[concept] & wanted).total() for concept, wanted in gold.items())
    both = sum(words.total() for words in (*found.values(), *gold.values()))
    return 2 * right / both if both else 1


def _outcomes(case: Case, sections: list[Span]) -> Iterator[Outcome]:
    lines = case.evidence.document.lines
    for section in sections:
        if held := _content(case, section):
            right = [case.page.sections[n] == section.concept for n in held]
            yield section.confidence, np.average(right, 0, [len(lines[n].text) for n in held]) > 0.5


def calibration(outcomes: list[Outcome]) -> tuple[float, float]:
    """Platt scaling."""
    odds, right = _log_odds(outcomes)
    sign = 2 * right - 1
    found = minimize(lambda ab: -log_expit(sign * (ab[0] * odds + ab[1])).sum(), (1, 0)).x
    return round(float(found[0]), 2), round(float(found[1]), 2)


def reliability(outcomes: list[Outcome], slope: float, offset: float) -> str:
    odds, right = _log_odds(outcomes)
    said = expit(slope * odds + offset)
    bins = np.digitize(said, (0.6, 0.8, 0.9))
    groups = (bins == number for number in np.unique(bins))
    return "  ".join(f"{said[g].mean():.2f}: {right[g].mean():.2f} of {g.sum()}" for g in groups)


def _log_odds(outcomes: list[Outcome]) -> tuple[np.ndarray, np.ndarray]:
    probabilities, right = np.array(outcomes).T
    return logit(probabilities.clip(1e-4, 1 - 1e-4)), right
