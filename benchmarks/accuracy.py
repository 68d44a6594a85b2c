"""Convert every corpus, and fail on a refused page or on a figure under the recorded one.

FOLDER holds the pages in corpora/ and their scorers in tools/: see docs/figures.md.
"""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lxml import html

from unrender.flows import api

RECORDED = Path(__file__).with_suffix(".json")
TOLERANCE = 0.01
SHIPPED = ("resume", "recipe")
LISTINGS = {"posts", "results"}  # the sections whose records are scored by value
COMMAND = {"options": {"kind": "section", "record": ["option", "explanation"]}}
# The outermost terms under a heading that speaks of options, by DocBook's own markup.
OPTIONS = (
    "//div[@class='refsect1'][contains(h2, 'Options')]//dt[not(ancestor::dd)]"
    "[following-sibling::dd]"
)

Figures = dict[str, float]
load_topic = cache(api.load_topic)


class Run(NamedTuple):
    name: str
    corpus: Path
    convert: Callable[[Path], str]
    score: Callable[[Path, Path], Figures] | None
    """Of the corpus and the folder of its results. Without labels, only refusals count."""
    suffix: str = ".xml"


def as_xml(page: Path, topic: str | None = None, rules: str = "full") -> str:
    """By default with the nearest topic file above the page."""
    nearest = (file for folder in page.parents if (file := folder / "topic.yaml").exists())
    return api.convert(page, load_topic(topic or next(nearest)), rules=rules)


def as_outline(page: Path) -> str:
    return json.dumps(api.outline(page))


def as_options(page: Path) -> str:
    topic = api.Topic.model_validate({"name": "command", "concepts": COMMAND})
    return json.dumps(api.extract(page, topic)["options"])


def score_pages(corpus: Path, out: Path) -> Figures:
    pages = import_module("score").score(corpus, out).values()
    names = dict.fromkeys(name for page in pages for name in page)
    return {name: fmean(page[name] for page in pages if name in page) for name in names}


def score_sites(corpus: Path, out: Path) -> Figures:
    tool = import_module("score_fields")
    verticals = tool.mean_by(tool.mean_by(tool.score(corpus, out), 0, 1), 0)
    overall = dict(zip(tool.MEASURES, tool.mean_by(verticals)[()], strict=True))
    return overall | {name: exact for (name,), (exact, *_) in verticals.items()}


def score_values(corpus: Path, out: Path) -> Figures:
    return import_module("score_values").score(corpus, out)


def score_options(manual: Path, out: Path) -> Figures:
    """An option counts if its record has the whole of its description."""

    def letters(*texts: str) -> str:
        return "".join(filter(str.isalnum, "".join(texts)))

    right = []
    for page in manual.glob("app-*.html"):
        result = out / f"{page.stem}.json"
        rows = json.loads(result.read_bytes()) if result.exists() else []
        found = {(letters(*row["option"]), letters(*row["explanation"])) for row in rows}
        for term in html.parse(page).xpath(OPTIONS):
            description = term.xpath("following-sibling::dd")[0]
            right.append((letters(*term.itertext()), letters(*description.itertext())) in found)
    return {"options": fmean(right)}


def runs(corpus: Path) -> Iterator[Run]:
    """The form of a corpus's labels tells which scorer they are for."""
    name, first = corpus.name, min(corpus.rglob("*.gold.json"), default=None)
    labels = json.loads(first.read_bytes()) if first else {}
    if "outline" in labels:
        yield Run(name, corpus, as_outline, score_pages, ".json")
    if not any(corpus.rglob("topic.yaml")):
        for topic in SHIPPED:
            yield Run(f"{name}-as-{topic}", corpus, partial(as_xml, topic=topic), None)
    elif not first:
        yield Run(name, corpus, as_xml, None)
    elif first.parent != corpus:
        yield Run(name, corpus, as_xml, score_sites)
    elif set(labels["sections"]) - LISTINGS:
        yield Run(name, corpus, as_xml, score_pages)
    else:
        yield Run(name, corpus, as_xml, score_values)
    if name in SHIPPED:
        yield Run(f"{name}-shipped", corpus, partial(as_xml, topic=name), score_pages)
        yield Run(f"{name}-paper", corpus, partial(as_xml, topic=name, rules="paper"), score_pages)


def write(run: Run, out: Path, page: Path) -> str | None:
    """Write one page's result. Returns the cause if it is refused."""
    logging.getLogger("unrender").setLevel(logging.ERROR)  # Most pages lack a style sheet.
    result = (out / page.relative_to(run.corpus)).with_suffix(run.suffix)
    result.parent.mkdir(parents=True, exist_ok=True)
    result.unlink(missing_ok=True)
    try:
        result.write_text(run.convert(page), "utf-8")
    except api.PageError as error:
        return str(error)
    return None


def measure(run: Run, out: Path, workers: Executor) -> tuple[Figures, list[str]]:
    """The figures of a run, and its refused pages."""
    pages = sorted(run.corpus.rglob("*.html"))
    causes = list(workers.map(partial(write, run, out), pages))
    figures = run.score(run.corpus, out) if run.score else {}
    refused = [f"{run.name} refused {cause}" for cause in causes if cause]
    return {name: round(value, 3) for name, value in figures.items()}, refused


def losses(run: str, figures: Figures, recorded: Figures) -> Iterator[str]:
    for name, before in recorded.items():
        if round(before - (now := figures.get(name, 0)), 3) >= TOLERANCE:
            yield f"{run}: {name} fell from {before:.3f} to {now:.3f}"


def show(run: str, figures: Figures, recorded: Figures) -> None:
    def change(name: str) -> str:
        if name not in recorded:
            return " (new)"
        return f" ({figures[name] - recorded[name]:+.3f})" * (figures[name] != recorded[name])

    shown = "  ".join(f"{name} {value:.3f}{change(name)}" for name, value in figures.items())
    print(f"{run:<19}{shown or 'no labels'}", flush=True)


def record(figures: dict[str, Figures]) -> None:
    """A line for each run, so that a diff shows which ones moved."""
    lines = (f'  "{run}": {json.dumps(own)}' for run, own in sorted(figures.items()) if own)
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def arguments() -> tuple[argparse.Namespace, list[Run]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these corpora or runs")
    parser.add_argument("--out", type=Path, help="keep the results here, in a folder for each run")
    parser.add_argument("--record", action="store_true", help="record the figures anew")
    parser.add_argument("--manual", type=Path, help="also run on the HTML of PostgreSQL's manual")
    args = parser.parse_args()
    corpora = sorted(filter(Path.is_dir, args.folder.glob("corpora/*")))
    if not corpora:
        parser.error(f"{args.folder} has no corpora; see docs/figures.md")
    every = [run for corpus in corpora for run in runs(corpus)]
    if args.manual:
        every.append(Run("manual", args.manual, as_options, score_options, ".json"))
    if unknown := set(args.only or ()) - {n for run in every for n in (run.name, run.corpus.name)}:
        parser.error(f"no corpus or run is called {', '.join(sorted(unknown))}")
    return args, [r for r in every if not args.only or {r.name, r.corpus.name} & set(args.only)]


def main() -> None:
    args, chosen = arguments()
    sys.path.insert(0, str(args.folder / "tools"))
    recorded, faults = json.loads(RECORDED.read_bytes()), []
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as workers:
        for run in chosen:
            figures, refused = measure(run, Path(args.out or scratch, run.name), workers)
            before = recorded.get(run.name, {})
            show(run.name, figures, before)
            faults += refused if args.record else [*refused, *losses(run.name, figures, before)]
            recorded[run.name] = figures
    if args.record:
        record(recorded)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
