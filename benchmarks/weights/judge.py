"""Scores on a topic that the weights have not seen, and how far confidences can be trusted."""

import importlib
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from corpora import Labelled
from lxml import etree
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from unrender.config.topic import Topic
from unrender.flows.model import Model
from unrender.tasks.tree import SECTION
from unrender.tasks.xml import to_xml


class Verdict(NamedTuple):
    score: float
    sections: list[tuple[float, bool]]
    """Each one's confidence, and whether most of its words are labelled with its concept."""


def judged(corpus: Path, pages: list[Labelled], topic: Topic, model: Model) -> Verdict:
    scorer, scores, sections = importlib.import_module("score"), [], []
    for page in pages:
        results = page.through(topic, model, until="consolidate")
        gold = json.loads((corpus / f"{page.name}.gold.json").read_text("utf-8"))
        within = {name: [] for name in (*page.concepts, topic.name)}
        root = etree.fromstring(to_xml(results["consolidate"]))
        for name, element in scorer.placed(root, page.concepts):
            within[name].append(element)
        scores.append(scorer.score_sections(gold, within, page.concepts))
        sections += _outcomes(page, results["decode"])
    return Verdict(fmean(scores), sections)


def _outcomes(page: Labelled, sections: list) -> Iterator[tuple[float, bool]]:
    lines = page.results["style"].lines
    for section in (one for one in sections if one.concept != SECTION):
        held = [n for n in range(section.first, section.last) if lines[n].zone in ("", "footer")]
        right = [page.sections[n] == section.concept for n in held]
        yield section.confidence, np.average(right, 0, [len(lines[n].text) for n in held]) > 0.5


def calibration(sections: list[tuple[float, bool]]) -> tuple[float, float]:
    """Platt scaling."""
    chances, right = np.array(sections).T
    odds, sign = logit(chances.clip(1e-4, 1 - 1e-4)), 2 * right - 1
    found = minimize(lambda ab: -log_expit(sign * (ab[0] * odds + ab[1])).sum(), (1, 0)).x
    return round(float(found[0]), 2), round(float(found[1]), 2)


def reliability(sections: list[tuple[float, bool]], slope: float, offset: float) -> str:
    chances, right = np.array(sections).T
    said = expit(slope * logit(chances.clip(1e-4, 1 - 1e-4)) + offset)
    bins = np.digitize(said, (0.6, 0.8, 0.9))
    groups = (bins == number for number in np.unique(bins))
    return "  ".join(f"{said[g].mean():.2f}: {right[g].mean():.2f} of {g.sum()}" for g in groups)
