"""Fit the weights of titles, lists and fields, and write them to config/weights/fields.json.

    python benchmarks/fields FOLDER LISTINGS

Each model is also fitted without each topic. Those fits calibrate the confidences, and give the
figures that are printed. FOLDER is as for benchmarks/accuracy.py, and LISTINGS is what
benchmarks/listings/labels.py wrote.
"""

import argparse
import logging
import sys
from pathlib import Path

import choices
import left_out
from fit import Fit, collect, of_agreement, of_existence, with_forms, with_sites
from labelled import real_pages
from made import made_pages
from msgspec import json

from unrender.tasks.extract.linear import shipped

FILE = Path(__file__).parents[2] / "config/weights/fields.json"


def fit_all(folder: Path, listings: Path) -> dict[str, Fit]:
    """Each stage learns from what the stages before it find with their new weights."""
    pages, fits = [*real_pages(folder, listings), *made_pages()], {}

    def keep(name: str, fit: Fit) -> None:
        fits[name], shipped("fields")[name] = fit, fit.model()

    titles = collect(choices.of_the_title, pages)
    keep("title", Fit(titles, 1, 3, threshold=0.45))
    lists = collect(choices.of_lists, pages)
    keep("proposals", Fit([one for one in lists if any(one.right)], 1.5, 3, forced=True))
    keep("list", Fit(of_existence(lists, fits["proposals"]), 1, 2, threshold=0.33))
    fields = collect(choices.of_fields, pages)
    keep("fields", Fit(fields, 3, 6, threshold=0.4))
    trained = with_sites([page for page in pages if page.corpus.startswith("sites/")])
    fields = [*fields, *with_forms(fits["fields"]), *collect(choices.of_fields, trained)]
    keep("title", Fit(titles + collect(choices.of_the_title, trained), 1, 3, threshold=0.45))
    keep("fields", Fit(fields, 3, 6, threshold=0.4))
    keep("slots", Fit(of_agreement(fits["fields"]), 0.1, 0.1, threshold=0.35))
    return fits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("listings", type=Path, metavar="LISTINGS")
    parser.add_argument("--left-out", type=Path, metavar="FILE", help="for benchmarks/teacher.py")
    args = parser.parse_args()
    sys.path.insert(0, str(args.folder / "tools"))
    logging.getLogger("unrender").setLevel(logging.ERROR)  # Most pages lack a style sheet.
    fits = fit_all(args.folder, args.listings)
    FILE.write_bytes(
        json.format(json.encode({n: fit.model() for n, fit in fits.items()}), indent=1) + b"\n"
    )
    if args.left_out:
        topics = {one.page.held_out_as for one in fits["fields"].choices}
        models = {topic: {n: fit.model(topic) for n, fit in fits.items()} for topic in topics}
        args.left_out.write_bytes(json.encode(models))
    left_out.report(args.folder, args.listings, fits)
    left_out.show_confidence(fits)


if __name__ == "__main__":
    main()
