"""Fit the weights of the cues for fields, and write them to config/weights/fields.json.

    python benchmarks/weights/fields.py FOLDER

It prints, for each vertical of corpora/sites, the F1 of weights that were fitted without it, and
how often fields of each confidence are right.
"""

import argparse
import importlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from priors import PRIORS
from scipy.optimize import minimize
from scipy.special import logsumexp

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.flows.convert import apply
from unrender.flows.model import Model
from unrender.flows.rules import full_rules
from unrender.tasks.extract.fields.group import Grouping
from unrender.tasks.extract.fields.model import Cues, Scale

ROOT = Path(__file__).parents[2]
_STIFFNESS = 0.6
_FIXED = ("candidate", "stated", "usual on its site", "on every page of its site")
"""The first says how often pages lack a field, and those of the corpora never do."""


class Choice(NamedTuple):
    """The candidates for one value, of which at most one is taken."""

    scale: str
    corpus: str
    site: str
    concept: str
    cues: list[Cues]
    texts: list[str]
    right: list[bool]
    exists: bool


def choices(
    corpus: str, site: str, page: Path, topic: Topic, gold: list[list[str]]
) -> Iterator[Choice]:
    scorer = importlib.import_module("score_fields")
    steps = full_rules(topic, "lexbor", Model(1))
    results, step = apply(steps, page), steps["group"]
    run = Grouping(*(results[name] for name in step.inputs), *step.parts)
    lines, standing = results["style"].lines, defaultdict(list)
    for one in run.judge.candidates:
        if not one.lost.startswith(("not allowed", "rejected")):
            standing[one.concept].append(one)
    for role in step.parts[0].roles:
        true, own = [text for name, text in gold if name == role.concept], standing[role.concept]
        texts = [lines[one.line].text[one.start : one.end] for one in own]
        if role.one or role.main:
            right = [any(scorer.same(text, value) for value in true) for text in texts]
            given = [one.cues for one in own], texts, right, bool(true)
            yield Choice("main" if role.main else "one", corpus, site, role.concept, *given)
        for one, text in zip(own, texts, strict=True) if not (role.one or role.main) else ():
            scale = (
                "item"
                if "its section" in one.cues
                else "record"
                if "candidate" in one.reasons
                else "loose"
            )
            if true and not one.lost:
                right = [any(scorer.alike(text, value) for value in true)]
                yield Choice(scale, corpus, site, role.concept, [one.cues], [text], right, right[0])


def read(folder: Path) -> Iterator[Choice]:
    for page in sorted((folder / "corpora/sites").rglob("*.html")):
        vertical = page.parents[1]
        gold = json.loads(page.with_suffix(".gold.json").read_text("utf-8"))
        topic = api.load_topic(vertical / "topic.yaml")
        found = choices(vertical.name, page.parent.name, page, topic, gold["records"][0]["fields"])
        yield from (one for one in found if one.concept not in gold.get("unseen", ()))
    for name in ("resume", "recipe"):
        topic = api.load_topic(name)
        for page in sorted((folder / "corpora" / name).glob("*.html")):
            records = json.loads(page.with_suffix(".gold.json").read_text("utf-8"))["records"]
            yield from choices(
                name, page.stem, page, topic, [f for r in records for f in r["fields"]]
            )


def fit(scale: str, found: list[Choice]) -> dict[str, float]:
    """A conditional logit with a choice of none, drawn back to the priors, whose signs it keeps.
    A site counts as much as two pages by different authors."""
    prior = PRIORS[scale]
    start = np.array(list(prior.values()), float)
    pages = defaultdict(int)
    for one in found:
        pages[one.site, one.concept] += 1
    data = [
        (
            np.array([[cues.get(name, 0) for name in prior] for cues in [*one.cues, {}]]),
            np.array([*one.right, not one.exists]),
            min(2 / pages[one.site, one.concept], 1),
        )
        for one in found
        if one.cues and (any(one.right) or not one.exists)
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = (
            _STIFFNESS * ((weights - start) ** 2).sum() / 2,
            _STIFFNESS * (weights - start),
        )
        for values, right, share in data:
            odds = np.exp((scores := values @ weights) - scores.max())
            total += share * np.log(odds.sum() / odds[right].sum())
            slope += share * (odds / odds.sum() - odds * right / odds[right].sum()) @ values
        return total, slope

    bounds = [
        (w, w) if n in _FIXED else (0, None) if w > 0 else (None, 0) for n, w in prior.items()
    ]
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5).x
    return dict(zip(prior, best.round(2).tolist(), strict=True))


def taken(choice: Choice, weights: dict[str, float]) -> tuple[float, bool] | None:
    """The log-odds of the winner, and whether it is right."""
    scores = np.array([Scale(weights).score(cues) for cues in choice.cues])
    if not len(scores) or scores.max() <= 0:
        return None
    same = np.array(choice.texts) == choice.texts[best := int(scores.argmax())]
    return float(logsumexp(scores[same]) - logsumexp([0, *scores[~same]])), choice.right[best]


def calibrate(outcomes: list[tuple[float, bool]]) -> tuple[float, float]:
    """Platt's scaling, drawn towards no change."""
    odds, right = np.array(outcomes).T

    def loss(line: np.ndarray) -> float:
        given = line[0] * odds + line[1]
        return float(
            (np.logaddexp(0, given) - right * given).sum() + (line[0] - 1) ** 2 + line[1] ** 2
        )

    slope, offset = minimize(loss, [1, 0], bounds=[(0.2, None), (None, None)]).x.round(2).tolist()
    return slope, offset


def held_out(scale: str, found: list[Choice]) -> Iterator[tuple[Choice, tuple[float, bool] | None]]:
    """Each corpus by weights that have not seen it. Only single values are fitted."""
    for corpus in dict.fromkeys(one.corpus for one in found):
        others = [one for one in found if one.corpus != corpus]
        weights = fit(scale, others) if scale in ("main", "one") else PRIORS[scale]
        yield from ((one, taken(one, weights)) for one in found if one.corpus == corpus)


def show(results: list[tuple[Choice, tuple[float, bool] | None]], scales: dict[str, Scale]) -> None:
    cells, bins = defaultdict(list), defaultdict(list)
    for one, outcome in results:
        if one.scale in ("main", "one") and (outcome or one.exists):
            site = one.site * (one.corpus not in ("resume", "recipe"))
            cells[one.corpus, site, one.concept].append(
                (2 * bool(outcome and outcome[1]), bool(outcome) + one.exists)
            )
        if outcome:
            sure = scales[one.scale].confidence(outcome[0])
            bins[sum(sure >= edge for edge in (0.5, 0.7, 0.8, 0.9))].append((sure, outcome[1]))
    for corpus in dict.fromkeys(key[0] for key in cells):
        sums = [np.sum(own, 0) for key, own in cells.items() if key[0] == corpus]
        print(f"{corpus:<12} single values, held out: F1 {fmean(a / b for a, b in sums):.3f}")
    for _, held in sorted(bins.items()):
        sure, right = np.mean(held, 0)
        print(f"confidence {sure:.2f}: {right:.2f} of {len(held)} are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sys.path.insert(0, str(folder / "tools"))
    write(list(read(folder)))


def write(everything: list[Choice]) -> None:
    scales, results = {}, []
    for scale, prior in PRIORS.items():
        found = [one for one in everything if one.scale == scale]
        own = list(held_out(scale, found))
        outcomes = [outcome for _, outcome in own if outcome]
        weights = fit(scale, found) if scale in ("main", "one") else prior
        scales[scale] = Scale(weights, calibrate(outcomes) if outcomes else (0.6, 0))
        results += own
    show(results, scales)
    data = msgspec.json.format(msgspec.json.encode(scales), indent=1)
    (ROOT / "config/weights/fields.json").write_bytes(data + b"\n")


if __name__ == "__main__":
    main()
