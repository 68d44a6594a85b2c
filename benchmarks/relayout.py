"""Render the layout changer's results in Chromium, with and without a topic.

    python benchmarks/relayout.py resume=FOLDER:135 recipe=FOLDER:97 [--keep DIR]
    python benchmarks/relayout.py resume=FOLDER:03/31,26/11 --keep DIR

Each argument names a topic, a folder of NAME.html and NAME.gold.json, and a number of pairs or
the pairs PAGE/OTHER themselves. docs/figures.md explains the figures.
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
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from unrender.flows.apply import apply
from unrender.flows.relayout import Relayout
from unrender.tasks.read.decode import decode
from unrender.tasks.read.sources import read_page
from unrender.tasks.relayout.align import align
from unrender.tasks.relayout.restyle import restyle
from unrender.tasks.relayout.urls import locate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from chromium import FAINT, Oracle, oracle

PERSONAL = {"name", "email", "phone", "organization", "institution", "title"}
ENOUGH, IN_ORDER = 0.98, 0.97

# The texts that are drawn, on the page and not cut off, and those that lie over one another.
SEEN = """() => {
    scrollTo({left: 0, top: 0, behavior: "instant"});  // an earlier page may have scrolled the tab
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
    faint: list[str]


class Figures(NamedTuple):
    pair: str
    shown: float
    moved: bool
    scattered: list[str]
    faint: list[str]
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


def scattered(page: Path, own: View, result: View) -> list[str]:
    """The labelled sections with a line out of order, or with a foreign line among theirs.

    A line is known by its runs of three words that each of the two pages has once, so it is found
    even if its fields have changed places. A concept may be labelled in several stretches.
    """
    sections = json.loads(page.with_suffix(".gold.json").read_bytes())["sections"]
    before, after = _marks(own), _marks(result)
    places = {line: after[mark] for mark, line in before.items() if mark in after}
    ranks = {line: rank for rank, line in enumerate(sorted(places, key=lambda n: (places[n], n)))}
    found = set()
    for concept, labels in sections.items():
        texts = set(map(squeezed, labels))
        held = {n for n in places if any(_is_part(squeezed(own.lines[n]), text) for text in texts)}
        for a, b in pairwise(sorted(places)):
            if a in held and b in held and ranks[b] != ranks[a] + 1:
                found.add(f"{concept}: {own.lines[a][:40]} / {own.lines[b][:40]}")
    return sorted(found)


def _is_part(one: str, other: str) -> bool:
    """Labels and Chromium do not always cut lines alike."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) > 20 and short in long)


def _marks(view: View) -> dict[tuple[str, ...], int]:
    """The number of the line, for each whole line and each run of three words that comes once."""
    found = [
        (mark, number)
        for number, line in enumerate(map(words, view.lines))
        for mark in {tuple(line), *zip(line, line[1:], line[2:], strict=False)} - {()}
    ]
    counts = Counter(mark for mark, _ in found)
    return {mark: number for mark, number in sorted(found) if counts[mark] == 1}


def left_over(page: Path, other: Path, html: str, result: View) -> list[str]:
    """The other page's personal fields in the result's source, and any word that is drawn, unless
    the page has them too."""
    own, made = (
        f" {' '.join(words(unescape(text), unescape(re.sub(r'<[^>]*>', ' ', text))))} "
        for text in (decode(read_page(page)), html)
    )
    personal = {f" {' '.join(words(t))} " for concept, t in labelled(other) if concept in PERSONAL}
    known = own.replace(" ", "")
    fields = [text for text in personal if text in made and text not in own]
    return sorted(fields + [word for word in set(words(*result.texts)) if word not in known])


class Bench:
    def __init__(self, chromium: Oracle, topic: str, keep: Path | None) -> None:
        self.chromium, self.topic, self.keep = chromium, topic, keep
        self.read, self.view = lru_cache(100)(self._read), lru_cache(100)(self._view)

    def _read(self, page: Path, with_topic: bool) -> tuple[Any, Any]:
        results = apply(Relayout.of(page, self.topic if with_topic else None).design_steps(), page)
        return results["document"], results["design"]

    def _view(self, page: Path) -> View:
        view = View(*json.loads(self.chromium.open_page(read_page(page)).ask(SEEN)), [])
        if self.keep:
            self.chromium.screenshot(self.keep / f"{page.stem}.png")
        return view

    def measure(self, page: Path, other: Path, with_topic: bool) -> Figures:
        name = f"{page.stem}--{other.stem}{'--topic' * with_topic}"
        article, design = self.read(page, with_topic)[0], self.read(other, with_topic)[1]
        html = locate(restyle(article, design).html, ".", ".")
        own, lent = self.view(page), self.view(other)
        result = View(*json.loads(self.chromium.open(html).ask(SEEN)), self.chromium.ask(FAINT))
        if self.keep:
            (self.keep / f"{name}.html").write_text(html, "utf-8")
            self.chromium.screenshot(self.keep / f"{name}.png")
        return Figures(
            name,
            shown(own, result),
            [placed.section.name for placed in align(article, design)]
            != [section.name for section in article.sections],
            scattered(page, own, result),
            result.faint,
            result.overlaps if not lent.overlaps else [],
            left_over(page, other, html, result),
        )


def report(label: str, results: list[Figures]) -> bool:
    counts = {
        f"show {ENOUGH:.0%} of the words": sum(r.shown >= ENOUGH for r in results),
        "have their sections together and in order": sum(not r.scattered for r in results),
        "have a new order": sum(r.moved for r in results),
        "have low contrast": sum(bool(r.faint) for r in results),
        "have overlaps": sum(bool(r.overlaps) for r in results),
        "have leftovers": sum(bool(r.left) for r in results),
    }
    print(
        f"{label}: {len(results)} pairs", *(f"{n} {what}" for what, n in counts.items()), sep=", "
    )
    for r in results:
        faults = [*r.scattered[:2], *r.faint[:2], *r.overlaps[:2], *r.left[:5]]
        if r.shown < ENOUGH or faults:
            print(f"  {r.pair}: {r.shown:.3f}", faults, flush=True)
    good, together, _, *faults = counts.values()
    return good >= ENOUGH * len(results) and together >= IN_ORDER * len(results) and not any(faults)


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
            for with_topic in (True, False):
                results = [bench.measure(*pair, with_topic) for pair in drawn]
                label = f"{topic}, {'with' if with_topic else 'no'} topic"
                met.append(report(label, results))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
