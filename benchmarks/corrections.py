"""What one corrected page of each site does for the site's other pages.

    python benchmarks/corrections.py FOLDER [--draws N] [--weights FILE]

FOLDER is as for benchmarks/accuracy.py. Each draw writes the labels of one page a site as typed
XML, trains on each vertical, and scores the pages that were not corrected. FILE is as for
benchmarks/teacher.py.
"""

import argparse
import json
import logging
import shutil
import sys
from importlib import import_module
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec
from lxml import etree

from unrender.flows import api
from unrender.flows.train import train
from unrender.tasks.extract.linear import LinearModel, shipped


def correct(vertical: Path, draw: int, out: Path) -> list[Path]:
    """Returns the corrected pages."""
    sites = sorted(filter(Path.is_dir, vertical.iterdir()))
    pages = [sorted(site.glob("*.html"))[draw] for site in sites]
    for page in pages:
        gold = json.loads(page.with_suffix(".gold.json").read_bytes())
        root = import_module("corrected").corrected(page, gold, vertical.name)
        (file := out / page.relative_to(vertical).with_suffix(".xml")).parent.mkdir(parents=True)
        file.write_bytes(etree.tostring(root, encoding="utf-8"))
    return pages


def measure(vertical: Path, draw: int | None, scratch: Path) -> float:
    """The mean exact F1 of its sites. With no draw, no page is corrected."""
    folder, topic = scratch / f"{vertical.name}-{draw}", vertical / "topic.yaml"
    labels, model, out = folder / "labels", folder / "model.json", folder / "out"
    corrected = [] if draw is None else correct(vertical, draw, labels)
    train.here(model, [labels] * bool(corrected), [vertical], topic, cache=scratch, workers=1)
    for page in set(vertical.rglob("*.html")).difference(corrected):
        (xml := out / page.relative_to(vertical).with_suffix(".xml")).parent.mkdir(
            parents=True, exist_ok=True
        )
        xml.write_text(api.convert(page, topic, model=model), "utf-8")
        shutil.copy(page.with_suffix(".gold.json"), xml.parent)
    tool = import_module("score_fields")
    return fmean(exact for exact, *_ in tool.mean_by(tool.score(out, out), 0, 1).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--weights", type=Path, metavar="FILE")
    args = parser.parse_args()
    sys.path.insert(0, str(args.folder / "tools"))
    logging.getLogger("unrender").setLevel(logging.ERROR)  # Most pages lack a style sheet.
    data = args.weights.read_bytes() if args.weights else b"{}"
    weights = msgspec.json.decode(data, type=dict[str, dict[str, LinearModel]])
    verticals = sorted(file.parent for file in args.folder.glob("corpora/sites/*/topic.yaml"))
    with TemporaryDirectory() as scratch:
        for draw in None, *range(args.draws):
            scores = {}
            for one in verticals:
                with patch.dict(shipped("fields"), weights.get(f"sites/{one.name}", {})):
                    scores[one.name] = measure(one, draw, Path(scratch) / one.name)
            shown = "  ".join(f"{name} {score:.3f}" for name, score in scores.items())
            title = "no correction" if draw is None else f"draw {draw + 1}"
            print(f"{title:<15}exact {fmean(scores.values()):.3f}  {shown}", flush=True)


if __name__ == "__main__":
    main()
