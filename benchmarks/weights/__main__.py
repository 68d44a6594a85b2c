"""Fit the weights of the section cues, and write them to config/weights/sections.json.

    python benchmarks/weights FOLDER

First each topic is scored with weights that were fitted on the others. Those results also
calibrate the confidences. FOLDER is as for benchmarks/accuracy.py.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import plain
import taught
from corpora import CORPORA, UNSEEN, own_topic, read_corpus
from judge import Verdict, calibration, judged, reliability
from msgspec import json
from msgspec.structs import replace

from unrender.flows.model import Model
from unrender.tasks.extract.linear import LinearModel, shipped
from unrender.tasks.train.section_weights import Example
from unrender.tasks.train.sections import learn

FILE = Path(__file__).parents[2] / "config/weights/sections.json"
SPLITS = 2
THRESHOLDS = {"topic": 0.1, "corpus": 0.15, "corrections": 0.15}


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "corpora"
        self._topics = {corpus: own_topic(folder, corpus) for corpus in CORPORA}
        pages = {corpus: read_corpus(folder, corpus) for corpus in CORPORA}
        self._plain = {c: plain.examples(c, pages[c], self._topics[c]) for c in CORPORA}
        self._plain["made"] = plain.made_examples()
        self._plays = {c: taught.plays(c, pages[c], self._topics[c]) for c in CORPORA}
        self._plays["made"] = taught.made_plays()
        self._weights = {c: plain.plain_weights(_but(c, self._plain)) for c in (*CORPORA, "")}
        self._weights["made"] = self._weights[""]
        # A corpus is played through as a new topic would be: with weights that have not seen it.
        self._taught = {
            mode: {c: list(examples(self._plays[c], self._weights[c])) for c in self._plays}
            for mode, examples in {
                "corpus": taught.corpus_examples,
                "corrections": taught.correction_examples,
            }.items()
        }

    def fitted(self, without: str = "") -> dict[str, LinearModel]:
        start = self._weights[without]
        return {"topic": LinearModel(start, THRESHOLDS["topic"])} | {
            mode: LinearModel(
                taught.taught_weights(_but(without, examples), start), THRESHOLDS[mode]
            )
            for mode, examples in self._taught.items()
        }

    def verdicts(self, corpus: str) -> Iterable[tuple[str, Verdict]]:
        pupils, topic, folder = self._plays[corpus][0], self._topics[corpus], self._folder / corpus
        with patch.dict(shipped("sections"), self.fitted(without=corpus)):
            yield "topic", judged(folder, [page for page, _ in pupils], topic, Model(1))
            for count, seed in [(0, 0), *((taught.CORRECTED, seed) for seed in range(SPLITS))]:
                studies, rest = taught.with_labels(pupils, count, seed)
                model = Model(2, sections=[learn(studies)])
                mode = "corrections" if count else "corpus"
                yield mode, judged(folder, [page for page, _ in rest], topic, model)


def _but(corpus: str, examples: dict[str, list[Example]]) -> list[Example]:
    return [one for name, own in examples.items() if name != corpus for one in own]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sys.path.insert(0, str(folder / "tools"))
    bench, scores, sections = Bench(folder), defaultdict(dict), defaultdict(list)
    for corpus in CORPORA:
        for mode, verdict in bench.verdicts(corpus):
            scores[mode].setdefault(corpus, []).append(verdict.score)
            sections[mode] += verdict.sections
    fitted = bench.fitted()
    for mode, own in scores.items():
        fitted[mode] = replace(fitted[mode], calibration=calibration(sections[mode]))
        figures = "  ".join(f"{corpus} {fmean(found):.3f}" for corpus, found in own.items())
        print(f"{mode:<12}{figures}  mean {fmean(fmean(own[c]) for c in UNSEEN):.3f}")
        print(
            f"  confidence: share right  {reliability(sections[mode], *fitted[mode].calibration)}"
        )
    FILE.write_bytes(json.format(json.encode(fitted), indent=1) + b"\n")


if __name__ == "__main__":
    main()
