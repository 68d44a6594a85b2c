"""The header tree: which texts label what follows them, and how they nest."""

from msgspec.structs import replace

from .model import Heading, Layout
from .separators import Separators


def headers(layout: Layout, separators: Separators | None = None) -> Layout:
    """Fill in `headings`. Without `separators`, the shipped priors are used."""
    headings: list[Heading] = []
    stack: list[tuple[float, Heading]] = []
    for number, line in enumerate(layout.lines):
        bold = all(run.style.bold for run in line.runs)
        if line.zone or len(line.text) > 80 or not (bold or line.style.size > 17):
            continue
        while stack and stack[-1][0] <= line.style.size:
            stack.pop()[1].until = number
        headings.append(
            Heading(number, line.marker, len(line.text), len(stack) + 1, len(layout.lines))
        )
        stack.append((line.style.size, headings[-1]))
    return replace(layout, headings=headings)
