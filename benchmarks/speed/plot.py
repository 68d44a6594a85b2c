"""Time against the size of the corpus, as in Figure 5 of Chung et al."""

from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure


class Point(NamedTuple):
    documents: int
    nodes: int
    whole: float
    schema: float


def plot(points: list[Point], file: Path) -> None:
    documents, nodes, whole, schema = zip(*points, strict=True)
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for axes, sizes, label in ((left, documents, "documents"), (right, nodes, "concept nodes")):
        axes.plot(sizes, whole, "o-", label="whole cold build")
        axes.plot(sizes, schema, "s-", label="schema discovery")
        axes.set(xlabel=label, xlim=(0, None), ylim=(0, 1.1 * max(whole)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.locator_params("x", nbins=5)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    left.set_ylabel("seconds")
    left.legend(frameon=False)
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=120)
