"""Do the ten pages that the review offers teach more than ten at random?

    python benchmarks/teaching.py FOLDER CORPUS... [--splits N]

FOLDER holds corpora/CORPUS, with its topic.yaml, and tools/corrected.py, which plays the user. Each
split offers 60% of the pages for correction and scores the sections of the other 40%, by the F1 of
their words. All pages teach without their labels, as they do in the review.
"""

import argparse
import importlib
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from unrender.config.load import load_topic
from unrender.flows.convert import apply
from unrender.flows.model import load_model
from unrender.flows.rules import OBSERVED, conversion
from unrender.tasks.corrections.align import align
from unrender.tasks.extract.linear import shipped
from unrender.tasks.extract.roles import roles_of
from unrender.tasks.extract.sections.candidates import Evidence, SectionCandidates
from unrender.tasks.extract.sections.trained import SectionModel
from unrender.tasks.review.teaching import Curriculum, doubts
from unrender.tasks.train import sections as learn
from unrender.tasks.xml import from_element

CORRECTED = 10


class Corpus:
    """Each page is read once, as all trainings differ only in the labels that they are given."""

    def __init__(self, folder: Path, user: Callable) -> None:
        topic = load_topic(folder / "topic.yaml")
        steps = conversion(topic, "full", "lexbor", load_model(None))
        roles = next(iter(roles_of(topic.structure).levels()))
        self.studies, self.labels, self.doubts = {}, {}, {}
        for file in sorted(folder.glob("*.html")):
            found = apply(steps, file)
            if (page := Evidence(*(found[step] for step in OBSERVED))).has_content:
                gold = json.loads(file.with_suffix(".gold.json").read_text("utf-8"))
                xml = from_element(user(file, gold, topic.name))
                sections = align(page.document.layout, xml, topic.structure).page.sections
                self.studies[file.stem] = study = learn.TrainingPage(SectionCandidates(page, roles))
                self.labels[file.stem] = learn._labels(study.candidates, sections)
                self.doubts[file.stem] = doubts(found["consolidate"])

    def trial(self, seed: int) -> tuple[float, float]:
        """The scores after ten pages at random, and after the ten that are offered."""
        names = sorted(self.studies)
        random.Random(seed).shuffle(names)
        pool, rest = names[: len(names) * 6 // 10], names[len(names) * 6 // 10 :]
        offered = Curriculum({name: self.doubts[name] for name in pool}).next([], CORRECTED)
        return self.score(pool[:CORRECTED], rest), self.score(offered, rest)

    def score(self, corrected: list[str], rest: list[str]) -> float:
        for name, study in self.studies.items():
            study.labels = self.labels[name] if name in corrected else None
        habits = learn.learn(list(self.studies.values()))
        return fmean(self.f1(name, habits) for name in rest)

    def f1(self, name: str, habits: SectionModel) -> float:
        study = self.studies[name]
        belief = study.probabilities(
            study.table_with(habits), shipped("sections")["corrections"].weights, habits.weights
        )
        belief = np.column_stack([belief, 1 - belief.sum(1)])
        found = np.eye(belief.shape[1])[belief.argmax(1)][:, :-1]
        wanted, words = (
            self.labels[name][: len(found)],
            study.candidates.columns.words[: len(found), None],
        )
        return 2 * (found * wanted * words).sum() / (((found + wanted) * words).sum() or 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--splits", type=int, default=5)
    given = parser.parse_args()
    sys.path.insert(0, str(given.folder / "tools"))
    user = importlib.import_module("corrected").corrected
    print("corpus         random  offered  difference ± its standard error")
    for name in given.corpora:
        corpus = Corpus(given.folder / "corpora" / name, user)
        trials = [corpus.trial(seed) for seed in range(given.splits)]
        plain, offered = map(fmean, zip(*trials, strict=True))
        error = stdev(b - a for a, b in trials) / len(trials) ** 0.5
        print(f"{name:14} {plain:.3f}   {offered:.3f}    {offered - plain:+.3f} ± {error:.3f}")


if __name__ == "__main__":
    main()
