"""Measure each speed target, with unrender and its peers side by side on the same pages.

    python benchmarks/speed [FOLDER] [--only PART...] [--pages N] [--plot FILE]

FOLDER holds corpora/resume and corpora/recipe. Without it, the pages in data/ are used.
It prints the table of docs/figures.md, which explains the figures.
"""

import argparse
import csv
import json
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from builds import UNRENDER, WORKERS, Built, build, command_seconds, prefect_home
from corpus import SHOP, enlarged, listing, write_variants
from lxml import etree
from peers import cpu_seconds, docling_seconds, side_by_side, unrender
from plot import Point, plot

from unrender.config.load import load_topic

DATA = Path(__file__).parents[2] / "data"
PARTS = ["page", "small", "corpus", "large"]
SMALL, LARGE = 30, 100_000
REPEATS = 3
SCHEMA_STEPS = "paths count-paths support majority unify order repeat content-models dtd".split()


def show(measure: str, figure: float, target: float | None, detail: str = "") -> None:
    verdict = "" if target is None else "met" if figure <= target else "**not met**"
    print(f"| {measure} | {figure:.3g} | {target or ''} | {verdict} | {detail} |", flush=True)


def show_ratio(
    measure: str, ours: float, base: float, target: float | None, more: str = ""
) -> None:
    show(measure, ours / base, target, f"{ours:.3g} / {base:.3g} s{more and '; '}{more}")


def originals(folder: Path | None, topic: str) -> list[Path]:
    labelled = sorted(folder.glob(f"corpora/{topic}/*.html")) if folder else []
    return labelled or sorted(DATA.glob(f"{topic}s/*.html"))


def one_page(folder: Path | None) -> None:
    resumes = originals(folder, "resume")
    for call in (["--help"], ["convert", resumes[0], "--topic", "resume"]):
        seconds = median(command_seconds(UNRENDER, *call) for _ in range(5))
        show(f"`unrender {call[0]}`, whole process, seconds", seconds, 1)
    for topic in ("resume", "recipe"):
        times = side_by_side(originals(folder, topic), topic)
        show_ratio(f"converting a {topic}, to trafilatura's extraction", *times, 3)
    convert, some = unrender("resume"), [page.read_bytes() for page in resumes[::4]]
    small, large = (sum(cpu_seconds(convert, enlarged(p, n)) for p in some) for n in (1, 10))
    show_ratio("pages 10 times the size", large, small, 11)
    convert = unrender(SHOP)
    small, large = (cpu_seconds(convert, listing(count)) for count in (1_000, 10_000))
    show_ratio("a listing of 10,000 records, to 1,000", large, small, 11)


def small_corpus(resumes: list[Path], folder: Path) -> None:
    """The first build starts the server that all later ones use."""
    pages = write_variants(resumes, SMALL, folder / "pages")
    first = build(pages, "resume", folder)
    show(f"{SMALL} pages, the first build on a machine, whole process, seconds", first.wall, None)
    topic, ours, imports = Path("resume"), [], []
    for _ in range(5):
        imports.append(command_seconds(sys.executable, "-c", "from prefect import flow"))
        ours.append(build(pages, topic := edited(topic, folder), folder).wall)
    measure = f"{SMALL} pages after an edit, whole process, to `from prefect import flow`"
    show_ratio(measure, median(ours), median(imports), 2.3)


def corpus(resumes: list[Path], count: int, folder: Path) -> Point:
    """A cold build, which is returned, and then what a user does next."""
    pages = write_variants(resumes, count, folder / "pages")
    files = sorted(pages.iterdir())
    cold, docling = build(pages, "resume", folder), docling_seconds(files, WORKERS)
    measure = f"cold build of {count:,} résumés, whole process, to docling's conversion"
    show_ratio(measure, cold.wall, docling, 1.5)
    size = point(cold, folder / "out")

    def show_rebuilds(change: str, builds: list[Built], target: float) -> None:
        times, wall = sorted(b.seconds for b in builds), median(b.wall for b in builds)
        more = f"{times[0]:.3g} to {times[-1]:.3g} s; whole process {wall:.3g} s"
        changed = ", ".join(f"{built.steps['xml']['computed']:.0f}" for built in builds)
        more += f"; pages changed: {changed}"
        show_ratio(f"{change}, to cold", median(times), cold.seconds, target, more)

    show_rebuilds("no change", [build(pages, "resume", folder) for _ in range(REPEATS)], 0.1)
    added, edits, topic = [], [], Path("resume")
    for file in files[:REPEATS]:
        file.with_stem(f"{file.stem}-new").write_bytes(file.read_bytes() + b"<p>One more line.")
        added.append(build(pages, "resume", folder))
    show_rebuilds("one added page", added, 0.08)
    for _ in range(REPEATS):
        edits.append(build(pages, topic := edited(topic, folder), folder))
    show_rebuilds("an edited instance", edits, 0.2)
    return size


def edited(topic: Path, folder: Path) -> Path:
    """The topic with the last build's best suggestion, which changes some documents."""
    data = load_topic(str(topic)).model_dump(mode="json")
    _, *rows = csv.reader((folder / "out/suggestions.csv").read_text("utf-8").splitlines())
    spare = next(iter(data["concepts"])), f"more {time.time_ns()}"
    concept, instance, *_ = rows[0] if rows else spare
    data["concepts"][concept]["instances"].append(instance)
    (file := folder / "edited.yaml").write_text(json.dumps(data))
    return file


def point(built: Built, out: Path) -> Point:
    documents = list(out.glob("xml/*.xml"))
    nodes = sum(int(etree.parse(file).xpath("count(//*[name() != 'text'])")) for file in documents)
    schema = sum(built.steps[name]["seconds"] for name in SCHEMA_STEPS)
    return Point(len(documents), nodes, built.seconds, schema)


def cold_variants(pages: list[Path], count: int, scratch: Path) -> tuple[Built, Path]:
    """A cold build of so many résumés, and its output."""
    folder = scratch / str(count)
    return build(write_variants(pages, count, folder / "pages"), "resume", folder), folder / "out"


def large_corpus(scratch: Path) -> None:
    pages = originals(None, "resume")
    tenth, whole = (cold_variants(pages, count, scratch)[0] for count in (LARGE // 10, LARGE))
    show_ratio(f"{LARGE:,} pages, to {LARGE // 10:,}", whole.seconds, tenth.seconds, 11)
    show(f"{LARGE:,} pages, peak memory of all processes, GB", whole.peak / 1e9, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--pages", type=int, default=1400, help="how many résumés to build")
    parser.add_argument("--plot", type=Path, help="a PNG file for time against size")
    args = parser.parse_args()
    resumes = originals(args.folder, "resume")
    print("| measure | figure | target | | from |\n|---|--:|--:|---|---|")
    with TemporaryDirectory() as name, prefect_home((scratch := Path(name)) / "prefect"):
        if "page" in args.only:
            one_page(args.folder)
        if "small" in args.only:
            small_corpus(resumes, scratch / "small")
        elif args.only != ["page"]:
            cold_variants(resumes, 1, scratch)  # It starts the server.
        if "corpus" in args.only:
            whole = corpus(resumes, args.pages, scratch / "corpus")
            if args.plot:
                sizes = (args.pages * tenths // 10 for tenths in (1, 3, 6))
                plot(
                    [*(point(*cold_variants(resumes, n, scratch)) for n in sizes), whole], args.plot
                )
        if "large" in args.only:
            large_corpus(scratch)


if __name__ == "__main__":
    main()
