"""A page's header tree as JSON data and as Markdown, and its partition tree as text."""

import re
from collections.abc import Iterator
from typing import Any

from ..tree import Node
from .model import Heading, Layout, Line

FORMAT = 1
_DEEPEST_IN_MARKDOWN = 6
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def outline(layout: Layout) -> dict[str, Any]:
    """The visible headings as `[depth, text]` in reading order, with the head's metadata."""
    headings = [[h.depth, heading_text(layout, h)] for h in _visible_headings(layout)]
    return {"format": FORMAT, "metadata": layout.metadata, "outline": headings}


def markdown(layout: Layout) -> str:
    """The visible text under its recovered headings."""
    return "".join(f"{paragraph}\n\n" for paragraph in _paragraphs(layout))[:-1]


def partition_text(layout: Layout) -> str:
    """The partition tree, indented, one node a line."""
    return "".join(_indented(layout, layout.partitions, 0)) if layout.partitions else ""


def heading_text(layout: Layout, heading: Heading) -> str:
    return _visible(layout.lines[heading.line], heading.start, heading.end)


def _visible_headings(layout: Layout) -> list[Heading]:
    return [heading for heading in layout.headings if heading_text(layout, heading)]


def _visible(line: Line, start: int, end: int) -> str:
    pieces = []
    for run in line.runs:
        if run.style.hidden and start < run.end and run.start < end:
            pieces.append(line.text[start : run.start])
            start = run.end
    return " ".join("".join([*pieces, line.text[start:end]]).split())


def _paragraphs(layout: Layout) -> Iterator[str]:
    headings = {heading.line: heading for heading in _visible_headings(layout)}
    for number, line in enumerate(layout.lines):
        start, bullet = line.marker, "- " * line.bullet
        if heading := headings.get(number):
            level = "#" * min(heading.depth, _DEEPEST_IN_MARKDOWN)
            yield f"{level} {_escape(heading_text(layout, heading))}"
            start, bullet = heading.end, ""
        if text := _visible(line, start, len(line.text)):
            yield bullet + _escape(text)


def _escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _indented(layout: Layout, node: Node, depth: int) -> Iterator[str]:
    if node.children or node.tag != "line":
        yield f"{'  ' * depth}[{node.tag}] {node.val}".rstrip() + "\n"
    else:
        yield f"{'  ' * depth}{layout.lines[int(node.attrs['first'])].text}\n"
    for child in node.children:
        yield from _indented(layout, child, depth + 1)
