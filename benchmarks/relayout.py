"""Measure the layout changer on pairs of labelled pages, with and without a topic.

    python benchmarks/relayout.py SCORER resume=FOLDER:135 recipe=FOLDER:40 [--keep DIR]

Each argument names a topic, a folder of NAME.html and NAME.gold.json, and a number of pairs.
docs/relayout.md explains the figures.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from html import unescape
from importlib import import_module
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from unrender.config.load import load_topic
from unrender.flows import api
from unrender.flows.relayout import Relayout

PERSONAL = {"name", "email", "phone", "organization", "institution", "title"}


class Figures(NamedTuple):
    pair: str
    kept: float
    left: list[str]
    before: float
    after: float


def pairs(pages: list[Path], count: int) -> Iterator[tuple[Path, Path]]:
    """Rounds in which every page is restyled once and lends its design once."""
    chance = random.Random(0)
    for number in range(count):
        if number % len(pages) == 0:
            ring = chance.sample(pages, len(pages))
        yield ring[number % len(pages)], ring[(number + 1) % len(pages)]


def gold(page: Path) -> Any:
    return json.loads(page.with_suffix(".gold.json").read_bytes())


def flat(html: str) -> str:
    return " " + " ".join(re.findall(r"\w+", unescape(html).casefold())) + " "


def left_over(page: Path, other: Path, html: str) -> list[str]:
    """The other page's personal fields in the result's source, unless the page has them too."""
    own = page.read_text("utf-8", "replace")
    own, result = (flat(text) + flat(re.sub(r"<[^>]*>", " ", text)) for text in (own, html))
    fields = (field for record in gold(other)["records"] for field in record["fields"])
    personal = {flat(text) for concept, text in fields if concept in PERSONAL}
    return sorted(text for text in personal if text in result and text not in own)


class Bench:
    def __init__(self, scorer: Any, topic: str, corpus: Path, out: Path) -> None:
        self.scorer, self.topic, self.out = scorer, load_topic(topic), out
        self.pages = sorted(corpus.glob("*.html"))
        self.sections = {name for page in self.pages for name in gold(page)["sections"]}
        self.own: dict[Path, tuple[Counter[str], float]] = {}

    def measure(self, page: Path, other: Path, with_topic: bool) -> Figures:
        name = f"{page.stem}--{other.stem}{'--topic' * with_topic}"
        file = self.out / f"{name}.html"
        html = Relayout.of(other, self.topic if with_topic else None).page(page, file).html
        file.write_text(html, "utf-8")
        if page not in self.own:
            self.own[page] = self.words(page), self.score(page, page)
        words, before = self.own[page]
        kept = (words & self.words(file)).total() / words.total()
        return Figures(name, kept, left_over(page, other, html), before, self.score(page, file))

    def words(self, file: Path) -> Counter[str]:
        return Counter(self.scorer.words(*self.scorer.lines(file.read_bytes())))

    def score(self, page: Path, file: Path) -> float:
        root = self.scorer.etree.fromstring(api.convert(file, self.topic).encode())
        within: dict[str, list[Any]] = {name: [] for name in (*self.sections, root.tag)}
        for section, element in self.scorer.placed(root, self.sections):
            within[section].append(element)
        return float(self.scorer.score_sections(gold(page), within, self.sections))


def report(label: str, results: list[Figures], worst: int) -> bool:
    kept, left = fmean(r.kept for r in results), sum(len(r.left) for r in results)
    before, after = fmean(r.before for r in results), fmean(r.after for r in results)
    near = sum(r.before - r.after <= 0.08 for r in results)
    print(
        f"{label}: {len(results)} pairs, words kept {kept:.4f} "
        f"(least {min(r.kept for r in results):.4f}), personal fields left {left}, "
        f"sections {before:.3f} -> {after:.3f}, pairs within 0.08: {near}"
    )
    shown = sorted(results, key=lambda r: r.after - r.before)[:worst]
    for r in shown + [r for r in results if worst and (r.left or r.kept < 0.99)]:
        print(f"  {r.pair}: kept {r.kept:.3f}, sections {r.before:.2f} -> {r.after:.2f}", *r.left)
    return kept >= 0.99 and not left and before - after <= 0.08


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("corpora", nargs="+", metavar="TOPIC=FOLDER:PAIRS")
    parser.add_argument("--keep", type=Path, help="a folder for the results")
    parser.add_argument("--worst", type=int, default=0, help="also list the N worst pairs")
    args = parser.parse_args()
    sys.path.insert(0, str(args.scorer.parent))
    scorer, met = import_module(args.scorer.stem), []
    with TemporaryDirectory() as scratch:
        (out := args.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for corpus in args.corpora:
            topic, _, rest = corpus.partition("=")
            folder, _, count = rest.rpartition(":")
            bench = Bench(scorer, topic, Path(folder), out)
            for with_topic in (True, False):
                results = [bench.measure(*p, with_topic) for p in pairs(bench.pages, int(count))]
                label = f"{topic}, {'with' if with_topic else 'no'} topic"
                met.append(report(label, results, args.worst))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
