"""Refit the shipped separator priors on the sample pages: `python benchmarks/fit_separators.py`."""

from pathlib import Path

import msgspec

from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.separators import fit
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

ROOT = Path(__file__).parent.parent


def main() -> None:
    pages = sorted((ROOT / "data").rglob("*.html"))
    model = fit(lines(parse(Page(page.read_bytes()))) for page in pages)
    # One observation a line, so that a refit gives a readable diff.
    stored = msgspec.json.encode(model).replace(b"],", b"],\n") + b"\n"
    (ROOT / "tasks/layout/separators.json").write_bytes(stored)
    print(f"LinearModel {sum(model.counts['all']):.0f} separators on {len(pages)} pages.")


if __name__ == "__main__":
    main()
