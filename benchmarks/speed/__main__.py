"""Measure each speed target, with unrender and its peers side by side on the same pages.

    python benchmarks/speed [FOLDER] [--pages N] [--plot FILE] [--large]

FOLDER holds corpora/resume and corpora/recipe. Without it, the pages in data/ are used.
docs/speed.md explains the figures.
"""

import argparse
import csv
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from builds import WORKERS, Built, build, command_seconds, server
from corpus import enlarged, write_variants
from lxml import etree
from peers import cpu_seconds, docling_seconds, side_by_side, unrender
from plot import Point, plot

from unrender.config.load import load_topic

DATA = Path(__file__).parents[2] / "data"
LARGE = 100_000
SHOWN_STEPS = "parse identify group map offers".split()
SCHEMA_STEPS = "paths count-paths support majority unify order repeat content-models dtd".split()


def show(measure: str, figure: float, target: float, detail: str = "") -> None:
    verdict = "met" if figure <= target else "MISSED"
    print(f"{measure:<52}{figure:6.2f}  target {target:<5}{verdict:<8}{detail}", flush=True)


def show_ratio(measure: str, ours: float, base: float, target: float, unit: str = "s") -> None:
    show(measure, ours / base, target, f"{ours:.2f} / {base:.2f} {unit}")


def originals(folder: Path | None, topic: str) -> list[Path]:
    labelled = sorted(folder.glob(f"corpora/{topic}/*.html")) if folder else []
    return labelled or sorted(DATA.glob(f"{topic}s/*.html"))


def conversion(topic: str, pages: list[Path]) -> None:
    ours, theirs = side_by_side(pages, topic)
    show_ratio(f"{topic}: conversion / trafilatura", 1000 * ours, 1000 * theirs, 1, "ms a page")
    convert, some = unrender(topic), [page.read_bytes() for page in pages[::4]]
    small, large = (sum(cpu_seconds(convert, enlarged(p, n)) for p in some) for n in (1, 10))
    show_ratio(f"{topic}: pages 10 times the size", large, small, 11)


def rebuilds(topic: str, pages: Path, scratch: Path) -> Point:
    """A cold build, which is returned, and then what a user does next."""
    files = sorted(pages.iterdir())
    cold, docling = build(pages, topic, scratch), docling_seconds(files, WORKERS)
    show_ratio(f"{topic}: cold build of {len(files):,} / docling", cold.seconds, docling, 0.6)
    size = point(cold, scratch / "out")
    print(f"  the whole process took {cold.wall:.2f} s")

    def rebuild(change: str, topic_file: str | Path, target: float) -> None:
        built = build(pages, topic_file, scratch)
        show_ratio(f"{topic}: rebuild, {change} / cold", built.seconds, cold.seconds, target)
        computed = {name: tally["computed"] for name, tally in built.steps.items()}
        print("  computed:", ", ".join(f"{name} {computed[name]}" for name in SHOWN_STEPS))

    rebuild("no change", topic, 0.1)
    (pages / "added.html").write_bytes(files[0].read_bytes() + b"<p>One more line.")
    rebuild("one added page", topic, 0.15)
    rebuild("one edited instance", edited(topic, scratch), 0.3)
    return size


def edited(topic: str, scratch: Path) -> Path:
    """The topic with the last build's best suggestion, which changes some documents."""
    data = load_topic(topic).model_dump(mode="json")
    _, *rows = csv.reader((scratch / "out/suggestions.csv").read_text("utf-8").splitlines())
    concept, instance, *_ = rows[0] if rows else (next(iter(data["concepts"])), "more")
    data["concepts"][concept]["instances"].append(instance)
    (file := scratch / "edited.yaml").write_text(json.dumps(data))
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


def targets(folder: Path | None, count: int, figure: Path | None, scratch: Path) -> None:
    resumes, recipes = originals(folder, "resume"), originals(folder, "recipe")
    print(f"{len(resumes)} résumés in {resumes[0].parent}, {len(recipes)} recipes")
    show("unrender --help, seconds", command_seconds("--help"), 1)
    convert = command_seconds("convert", resumes[0], "--topic", "resume")
    show("unrender convert, seconds", convert, 1)

    varied = write_variants(resumes, count, scratch / "resumes")
    conversion("resume", resumes)
    conversion("recipe", recipes)

    points = [point(*cold_variants(resumes, count * n // 10, scratch)) for n in (1, 3, 6)]
    points.append(rebuilds("resume", varied, scratch / "resume"))
    show_ratio("resume: 10 times the pages", points[-1].whole, points[0].whole, 11)
    print("  seconds by pages:", ", ".join(f"{p.documents}: {p.whole:.2f}" for p in points))
    if figure:
        plot(points, figure)

    (scratch / "recipes").mkdir()
    for page in recipes:
        shutil.copy(page, scratch / "recipes")
    rebuilds("recipe", scratch / "recipes", scratch / "recipe")


def large(scratch: Path) -> None:
    pages = originals(None, "resume")
    tenth, whole = (cold_variants(pages, count, scratch)[0] for count in (LARGE // 10, LARGE))
    show_ratio(f"{LARGE:,} pages / {LARGE // 10:,}", whole.seconds, tenth.seconds, 11)
    show(f"{LARGE:,} pages, peak GB of all processes (RSS)", whole.peak / 1e9, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--pages", type=int, default=1400, help="how many résumés to build")
    parser.add_argument("--plot", type=Path, help="a PNG file for time against size")
    parser.add_argument("--large", action="store_true", help=f"build {LARGE:,} pages instead")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch, server(Path(scratch, "prefect")):
        if args.large:
            large(Path(scratch))
        else:
            targets(args.folder, args.pages, args.plot, Path(scratch))


if __name__ == "__main__":
    main()
