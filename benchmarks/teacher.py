"""What `train --reader` gains on SWDE, with a simulated reader that errs one time in ten.

    python benchmarks/teacher.py FOLDER [--weights FILE] [--pages 1 2 3] [--draws N]

FOLDER is as for benchmarks/accuracy.py. FILE is what `benchmarks/fields --left-out` wrote: for
each vertical, weights that did not see it. Every page is scored, the labelled ones too.
"""

import argparse
import json
import logging
import random
import re
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec

from unrender.config.load import load_topic
from unrender.config.settings import Resources
from unrender.flows.apply import apply
from unrender.flows.engine.execute import execute
from unrender.flows.model import Model, load_model
from unrender.flows.read import convert_pages
from unrender.flows.rules import full_rules, layout_rules
from unrender.flows.teacher import labelled, with_labels
from unrender.flows.train import train
from unrender.tasks.extract.linear import LinearModel, shipped
from unrender.tasks.reader import teacher
from unrender.tasks.xml import to_xml

ERRORS = 0.1


def gold_pages(vertical: Path) -> list[tuple[str, list[list[str]]]]:
    """Each page's text, with its labels."""
    steps, pages = layout_rules("lexbor", Model(), "style"), []
    for page in sorted(vertical.rglob("*.html")):
        text = "\n".join(line.text for line in apply(steps, page)["style"].lines)
        (record,) = json.loads(page.with_suffix(".gold.json").read_bytes())["records"]
        pages.append((text, record["fields"]))
    return pages


def simulated(pages: list[tuple[str, list[list[str]]]], seed: int):
    """It quotes the label if it is shown that. An error is a line at random, or no answer."""

    def read(lines: list[str], questions: dict[str, str]) -> dict[str, list[str]]:
        text, fields = max(pages, key=lambda page: sum(line in page[0] for line in lines))
        answers = {}
        for concept in questions:
            rng = random.Random(f"{seed} {concept} {text}")
            true = (_quoted(value, lines) for name, value in fields if name == concept)
            wrong = rng.choice([[rng.choice(lines)], []])
            answers[concept] = wrong if rng.random() < ERRORS else [*filter(None, true)][:1]
        return answers

    return read


def _quoted(value: str, lines: list[str]) -> str | None:
    """SWDE's labels differ from their pages in spaces and signs."""
    if (value := " ".join(value.split())) in (text := "\n".join(lines)):
        return value
    found = re.search(r"\W*".join(re.findall(r"\w+", value)), text)
    return found and found[0]


def trial(vertical: Path, reader, scratch: Path) -> tuple[float, int]:
    """The exact F1 of a build with no reader, and the pages that the training sent."""
    topic, cache = load_topic(vertical / "topic.yaml"), scratch / "cache"
    with TemporaryDirectory(dir=scratch) as folder:
        model, out = Path(folder, "model.json"), Path(folder, "out")
        record = train.here(model, [], [vertical], topic, cache=cache, workers=1, reader=reader)
        steps = full_rules(topic, "lexbor", load_model(model))
        _, labels = with_labels([], model, topic.structure)

        def build(run) -> None:
            stages = labelled(run, steps, convert_pages(run, steps, [vertical]), labels, topic)
            run.write_each("{}.xml", run.each(to_xml, stages["consolidate"]))

        execute(build, out, Resources(cache, 1))
        tool = import_module("score_fields")
        exact = tool.mean_by(tool.mean_by(tool.score(vertical, out), 0, 1))[()][0]
    return exact, len(labels) if record.reader else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--weights", type=Path, metavar="FILE")
    parser.add_argument("--pages", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--draws", type=int, default=5)
    args = parser.parse_args()
    sys.path.insert(0, str(args.folder / "tools"))
    logging.getLogger("unrender").setLevel(logging.ERROR)
    data = args.weights.read_bytes() if args.weights else b"{}"
    weights = msgspec.json.decode(data, type=dict[str, dict[str, LinearModel]])
    results = defaultdict(dict)
    for vertical in sorted(file.parent for file in args.folder.glob("corpora/sites/*/topic.yaml")):
        own, pages = weights.get(f"sites/{vertical.name}", {}), gold_pages(vertical)
        with TemporaryDirectory() as scratch, patch.dict(shipped("fields"), own):
            results[0][vertical.name] = [trial(vertical, None, Path(scratch))]
            for count in args.pages:
                with patch.object(teacher, "PER_TEMPLATE", count):
                    results[count][vertical.name] = [
                        trial(vertical, simulated(pages, seed), Path(scratch))
                        for seed in range(args.draws)
                    ]
    show(results)


def show(results: dict[int, dict[str, list[tuple[float, int]]]]) -> None:
    print("a template  asked  exact  errors removed  by draw; by vertical")
    errors = 1 - fmean(trials[0][0] for trials in results[0].values())
    for count, verticals in results.items():
        draws = [fmean(f1 for f1, _ in one) for one in zip(*verticals.values(), strict=True)]
        asked = sum(trials[0][1] for trials in verticals.values())
        own = (f"{name} {fmean(f1 for f1, _ in trials):.3f}" for name, trials in verticals.items())
        print(
            f"{count:10} {asked:6} {fmean(draws):6.3f} {1 - (1 - fmean(draws)) / errors:15.0%} ",
            f"{min(draws):.3f} to {max(draws):.3f};",
            *own,
        )


if __name__ == "__main__":
    main()
