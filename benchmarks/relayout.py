"""Render the layout changer's results in Chromium, with and without a topic.

    python benchmarks/relayout.py resume=FOLDER:135 recipe=FOLDER:97 [--keep DIR]
    python benchmarks/relayout.py resume=FOLDER:03/31,26/11 --keep DIR

Each argument names a topic, a folder of NAME.html and NAME.gold.json, and a number of pairs or
the pairs PAGE/OTHER themselves. docs/relayout.md explains the figures.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from unrender.flows.convert import apply
from unrender.flows.relayout import Relayout
from unrender.tasks.read.decode import decode
from unrender.tasks.read.sources import read_page
from unrender.tasks.relayout.restyle import restyle
from unrender.tasks.relayout.urls import locate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from chromium import Oracle, oracle

PERSONAL = {"name", "email", "phone", "organization", "institution", "title"}
ENOUGH, WHOLE_PAGES = 0.98, 0.95

# The texts that are drawn, on the page and not cut off, and those that lie over one another.
SEEN = """() => {
    const texts = [], boxes = [], range = document.createRange();
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const isCut = (box, element) => {
        const x = box.left + box.width / 2, y = box.top + box.height / 2;
        for (let e = element; e != document.body; e = e.parentElement) {
            const style = getComputedStyle(e), frame = e.getBoundingClientRect();
            if (/inline$|contents/.test(style.display)) continue;
            if (/hidden|clip/.test(style.overflowX) && (x < frame.left || x > frame.right))
                return true;
            if (/hidden|clip/.test(style.overflowY) && (y < frame.top || y > frame.bottom))
                return true;
        }
        return x < 0 || y < 0;
    };
    for (let node; (node = walker.nextNode()); ) {
        const options = {opacityProperty: true, visibilityProperty: true};
        let parent = node.parentElement;
        while (getComputedStyle(parent).display == "contents") parent = parent.parentElement;
        if (!/[\\p{L}\\p{N}]/u.test(node.data) || !parent.checkVisibility(options)) continue;
        range.selectNode(node);
        const drawn = [...range.getClientRects()].filter(box => box.width > 1 && box.height > 4);
        if (!drawn.length || drawn.some(box => isCut(box, parent))) continue;
        texts.push(node.data);
        boxes.push(...drawn.map(box => [box, node]));
    }
    boxes.sort((a, b) => a[0].top - b[0].top);
    const overlaps = [];
    boxes.forEach(([a, node], i) => {
        for (let j = i + 1; j < boxes.length && boxes[j][0].top < a.bottom; j++) {
            const b = boxes[j][0], height = Math.min(a.bottom, b.bottom) - b.top;
            const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            if (width > 4 && height > Math.min(a.height, b.height) / 2)
                overlaps.push(node.data.slice(0, 30) + " / " + boxes[j][1].data.slice(0, 30));
        }
    });
    return JSON.stringify([texts, document.body.innerText.split(/[\\n\\t]/), overlaps]);
}"""


class View(NamedTuple):
    texts: list[str]
    lines: list[str]
    overlaps: list[str]


class Figures(NamedTuple):
    pair: str
    shown: float
    broken: list[str]
    overlaps: list[str]
    left: list[str]


def pairs(folder: Path, wanted: str, seed: int) -> Iterator[tuple[Path, Path]]:
    """Those named, or rounds in which every page is restyled once and lends its design once."""
    if "/" in wanted:
        for page, other in (pair.split("/") for pair in wanted.split(",")):
            yield folder / f"{page}.html", folder / f"{other}.html"
        return
    pages, chance = sorted(folder.glob("*.html")), random.Random(seed)
    for number in range(int(wanted)):
        if number % len(pages) == 0:
            ring = chance.sample(pages, len(pages))
        yield ring[number % len(pages)], ring[(number + 1) % len(pages)]


def words(*texts: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", " ".join(texts).upper().casefold())


def squeezed(text: str) -> str:
    return "".join(words(text))


def labelled(page: Path) -> list[tuple[str, str]]:
    records = json.loads(page.with_suffix(".gold.json").read_bytes())["records"]
    return [(concept, text) for record in records for concept, text in record["fields"]]


def shown(own: View, result: View) -> float:
    """The share of the page's words. One that is now part of a longer word is shown too."""
    wanted, found = Counter(words(*own.texts)), Counter(words(*result.texts))
    longer = " ".join((found - wanted).elements())
    lost = sum(max(count - longer.count(word), 0) for word, count in (wanted - found).items())
    return 1 - lost / max(wanted.total(), 1)


def broken(page: Path, own: View, result: View) -> list[str]:
    """The lines with no labelled field whose words are not in one line of the result, in order."""
    fields = {squeezed(text) for _, text in labelled(page)} - {""}
    lines = "\n".join(map(squeezed, result.lines))
    bare = {line: squeezed(re.sub(r"^\s*\S\s", "", line)) for line in own.lines}  # of its bullet
    return [
        line
        for line, text in bare.items()
        if text not in lines and not any(field in text for field in fields)
    ]


def left_over(page: Path, other: Path, html: str, result: View, concepts: str) -> list[str]:
    """The other page's personal fields in the result's source, and any word that is drawn, unless
    the page has them too."""
    own, made = (
        f" {' '.join(words(unescape(text), unescape(re.sub(r'<[^>]*>', ' ', text))))} "
        for text in (decode(read_page(page)), html)
    )
    personal = {f" {' '.join(words(t))} " for concept, t in labelled(other) if concept in PERSONAL}
    known = own.replace(" ", "") + concepts
    fields = [text for text in personal if text in made and text not in own]
    return sorted(fields + [word for word in set(words(*result.texts)) if word not in known])


class Bench:
    def __init__(self, chromium: Oracle, topic: str, keep: Path | None) -> None:
        self.chromium, self.topic, self.keep = chromium, topic, keep
        self.concepts = " ".join(Relayout.of(b"", topic).topic.concepts)
        self.read, self.view = lru_cache(100)(self._read), lru_cache(100)(self._view)

    def _read(self, page: Path, with_topic: bool) -> tuple[Any, Any]:
        results = apply(Relayout.of(page, self.topic if with_topic else None).design_steps(), page)
        return results["document"], results["design"]

    def _view(self, page: Path) -> View:
        view = View(*json.loads(self.chromium.open_page(read_page(page)).ask(SEEN)))
        if self.keep:
            self.chromium.screenshot(self.keep / f"{page.stem}.png")
        return view

    def measure(self, page: Path, other: Path, with_topic: bool) -> Figures:
        name = f"{page.stem}--{other.stem}{'--topic' * with_topic}"
        restyled = restyle(self.read(page, with_topic)[0], self.read(other, with_topic)[1])
        html = locate(restyled.html, ".", ".")
        own, lent = self.view(page), self.view(other)
        result = View(*json.loads(self.chromium.open(html).ask(SEEN)))
        if self.keep:
            (self.keep / f"{name}.html").write_text(html, "utf-8")
            self.chromium.screenshot(self.keep / f"{name}.png")
        return Figures(
            name,
            shown(own, result),
            broken(page, own, result),
            result.overlaps if not lent.overlaps else [],
            left_over(page, other, html, result, self.concepts),
        )


def report(label: str, results: list[Figures], has_records: bool) -> bool:
    good = sum(r.shown >= ENOUGH for r in results)
    whole = sum(not r.broken for r in results)
    overlaps, left = sum(bool(r.overlaps) for r in results), sum(bool(r.left) for r in results)
    print(
        f"{label}: {len(results)} pairs, {good} show {ENOUGH:.0%} of the words "
        f"(mean {fmean(r.shown for r in results):.4f}, least {min(r.shown for r in results):.4f}), "
        f"{whole} have all lines whole, {overlaps} have overlaps, {left} have leftovers",
        flush=True,
    )
    for r in results:
        lines = [line[:80] for line in r.broken[:2]] * has_records
        if r.shown < ENOUGH or lines or r.overlaps or r.left:
            print(f"  {r.pair}: {r.shown:.3f}", lines, r.overlaps[:2], r.left[:5], flush=True)
    enough = good >= ENOUGH * len(results) and whole >= WHOLE_PAGES * len(results) * has_records
    return enough and not overlaps and not left


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="TOPIC=FOLDER:PAIRS")
    parser.add_argument("--keep", type=Path, help="a folder for the results and their screenshots")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other pairs")
    args, met = parser.parse_args(), []
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    with oracle() as chromium:
        for corpus in args.corpora:
            topic, _, rest = corpus.partition("=")
            folder, _, wanted = rest.rpartition(":")
            bench, drawn = (
                Bench(chromium, topic, args.keep),
                [*pairs(Path(folder), wanted, args.seed)],
            )
            has_records = any(role.record for role in Relayout.of(b"", topic).topic.structure.roles)
            for with_topic in (True, False):
                results = [bench.measure(*pair, with_topic) for pair in drawn]
                label = f"{topic}, {'with' if with_topic else 'no'} topic"
                met.append(report(label, results, has_records))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
