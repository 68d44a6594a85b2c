"""A page's header tree as JSON data, and its partition tree as text."""

from collections.abc import Iterator
from typing import Any

from msgspec import json
from msgspec.structs import replace

from ..tree import Node
from .model import Heading, Layout, Line
from .partition import LINE, span

FORMAT = 1


def outline(layout: Layout, headings: list[Heading]) -> dict[str, Any]:
    """The visible headings as `[depth, text]` in reading order, with the head's metadata."""
    shown = [[h.depth, text] for h, text in visible_headings(layout, headings)]
    return {"format": FORMAT, "metadata": layout.metadata, "outline": shown}


def outline_json(layout: Layout, headings: list[Heading]) -> bytes:
    return json.format(json.encode(outline(layout, headings))) + b"\n"


def partition_text(layout: Layout, partitions: Node) -> str:
    """The partition tree, indented, one node a line."""
    return "".join(_indented(layout, partitions, 0))


def heading_text(layout: Layout, heading: Heading) -> str:
    """Its visible text."""
    return _visible(layout.lines[heading.line], heading.start, heading.end)


def visible_headings(layout: Layout, headings: list[Heading]) -> Iterator[tuple[Heading, str]]:
    """Each with its text. A hidden heading does not count towards the depth of those under it."""
    above: list[Heading] = []
    for heading in headings:
        if text := heading_text(layout, heading):
            above = [outer for outer in above if outer.until > heading.line] + [heading]
            yield replace(heading, depth=len(above)), text


def _visible(line: Line, start: int, end: int) -> str:
    pieces = []
    for run in line.runs:
        if run.style.hidden and start < run.end and run.start < end:
            pieces.append(line.text[start : run.start])
            start = run.end
    return " ".join("".join([*pieces, line.text[start:end]]).split())


def _indented(layout: Layout, node: Node, depth: int) -> Iterator[str]:
    if node.tag != LINE:
        yield f"{'  ' * depth}[{node.tag}] {node.val}".rstrip() + "\n"
    else:
        yield f"{'  ' * depth}{layout.lines[span(node).start].text}\n"
    for child in node.children:
        yield from _indented(layout, child, depth + 1)
