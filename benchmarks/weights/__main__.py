"""Fit the weights of the section features, and write them to config/weights/sections.json.

    python benchmarks/weights FOLDER

First each topic is scored with weights that were fitted on the others. Those results also
calibrate the confidences. FOLDER is as for benchmarks/accuracy.py.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import TypeVar
from unittest.mock import patch

import fitting
from corpora import CORPORA, SHIPPED, UNSEEN, Case, all_cases, synthetic_case
from evaluation import Result, calibration, evaluate, reliability
from lists import item_model, list_model
from msgspec import json
from msgspec.structs import replace
from synthetic import synthetic_corpora

from unrender.flows import api
from unrender.tasks.extract.linear import LinearModel, Weights, shipped
from unrender.tasks.train.sections import learn

FILE = Path(__file__).parents[2] / "config/weights/sections.json"
DRAWS = 2
THRESHOLDS = {"topic": 0.1, "corpus": 0.12, "corrections": 0.1}

T = TypeVar("T")


class Bench:
    """The examples of every corpus, from which weights are fitted with or without one of them."""

    def __init__(self, cases: Mapping[str, list[Case]]) -> None:
        models = shipped("sections")  # Features of sections are computed with the next two.
        models["item"] = item_model(_but("", cases))
        models["list"] = list_model(_but("", cases))
        examples = {name: list(map(fitting.plain_example, own)) for name, own in cases.items()}
        self._plain = {c: fitting.plain_weights(_but(c, examples)) for c in (*CORPORA, "")}
        self._piles = {
            c: fitting.piles(cases[c], api.load_topic(c) if c in SHIPPED else None) for c in CORPORA
        }
        self._piles["synthetic"] = [
            fitting.pile_of([synthetic_case(parts, topic) for parts in pages])
            for topic, pages in synthetic_corpora(synonyms=True)
        ]
        # A corpus is played through as a new topic would be: with weights that have not seen it.
        self._trained = {
            mode: {
                c: [
                    one for pile in piles for one in play(pile, self._plain.get(c, self._plain[""]))
                ]
                for c, piles in self._piles.items()
            }
            for mode, play in {
                "corpus": fitting.corpus_examples,
                "corrections": fitting.correction_examples,
            }.items()
        }
        first = {c: self._trained_weights("corpus", c) for c in self._plain}
        for c, piles in self._piles.items():
            for pile in piles[:1] if c in CORPORA else piles:
                weights = (own.get(c, own[""]) for own in (self._plain, first))
                self._trained["corpus"][c] += fitting.second_round_examples(pile, *weights)

    def _trained_weights(self, mode: str, without: str) -> Weights:
        return fitting.trained_weights(_but(without, self._trained[mode]), self._plain[without])

    def fitted(self, without: str = "") -> dict[str, LinearModel]:
        weights = {mode: self._trained_weights(mode, without) for mode in self._trained}
        weights["topic"] = self._plain[without]
        return {mode: LinearModel(own, THRESHOLDS[mode]) for mode, own in weights.items()}

    def results(self, corpus: str) -> Iterator[tuple[str, Result]]:
        pile = self._piles[corpus][0]
        with patch.dict(shipped("sections"), self.fitted(without=corpus)):
            yield "topic", evaluate([case for case, _ in pile])
            for count, seed in [(0, 0), *((fitting.CORRECTED, seed) for seed in range(DRAWS))]:
                pages, rest = fitting.with_corrections(pile, count, seed)
                result = evaluate([case for case, _ in rest], [learn(pages)])
                yield "corrections" if count else "corpus", result


def _but(corpus: str, by_corpus: Mapping[str, list[T]]) -> list[T]:
    return [one for name, own in by_corpus.items() if name != corpus for one in own]


def report(bench: Bench) -> dict[str, tuple[float, float]]:
    """Print the scores on left-out topics. Returns each mode's calibration."""
    scores, outcomes = defaultdict(dict), defaultdict(list)
    for corpus in CORPORA:
        for mode, result in bench.results(corpus):
            scores[mode].setdefault(corpus, []).append(result.f1)
            outcomes[mode] += result.outcomes
    calibrations = {mode: calibration(own) for mode, own in outcomes.items()}
    for mode, own in scores.items():
        figures = "  ".join(f"{corpus} {fmean(found):.3f}" for corpus, found in own.items())
        print(f"{mode:<12}{figures}  mean {fmean(fmean(own[c]) for c in UNSEEN):.3f}")
        print(f"  confidence: share right  {reliability(outcomes[mode], *calibrations[mode])}")
    return calibrations


def write(
    models: Mapping[str, LinearModel], calibrations: Mapping[str, tuple[float, float]]
) -> None:
    fitted = {mode: replace(one, calibration=calibrations[mode]) for mode, one in models.items()}
    FILE.write_bytes(json.format(json.encode(shipped("sections") | fitted), indent=1) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sys.path.insert(0, str(folder / "tools"))
    bench = Bench(all_cases(folder))
    write(bench.fitted(), report(bench))


if __name__ == "__main__":
    main()
