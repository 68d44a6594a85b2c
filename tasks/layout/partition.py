"""The partition tree (Mukherjee et al., as Hadi et al. use it): what belongs together."""

from collections import defaultdict
from itertools import pairwise

from msgspec import Struct

from ..tree import Node
from .model import Heading, Layout
from .patterns import Type, occurrences, sequence, similar

LINE, RECORD, GROUP = "line", "record", "group"
_LONGEST_LABEL = 80
_MOST_FLATTENED = 200
"""A longer stretch with no pattern is not searched again in every element around it."""


class _Part(Struct, gc=False):
    tag: str
    first: int
    last: int
    type: Type
    children: list["_Part"] = []
    depth: int = 0
    """In the header tree, for a leaf that is a header and nothing else."""
    loose: bool = False
    """No pattern was found in it, so its children may be part of a wider one."""


def partition(layout: Layout, headings: list[Heading]) -> Node:
    """The partition tree. Every node covers the lines `attrs["first"]` to `attrs["last"]`, the
    last excluded; its children cover that range in order, with no gap. Its `val` is its label, or
    empty. Its tag is one of:

    line       a leaf: one line
    record     one occurrence of a pattern that repeats among its siblings
    group      any other partition, such as a section or a list; the root is one

    h2 "Work"              group "Work"
    b "Editor"             ├ line
    p "Elm Press"     →    ├ record "Editor" ─ line, line
    b "Clerk"              └ record "Clerk" ─ line, line
    p "Oak Bank"

    Unlike the paper's, patterns are sought within the sections of the header tree, not across.
    """
    inside: dict[int, list[_Part]] = defaultdict(list)
    for line, leaf in zip(layout.lines, _leaves(layout, headings), strict=True):
        inside[line.box].append(leaf)
    for index in reversed(range(len(layout.boxes))):
        parts = inside.pop(index, [])
        if len(parts) > 1:
            parts = [_find_partition(sorted(parts, key=lambda part: part.first))]
        inside[layout.boxes[index].parent] += parts
    root = _Part(GROUP, 0, len(layout.lines), (), inside[-1])
    return _node(layout, root)


def span(node: Node) -> range:
    """The lines that a node of the partition tree covers."""
    return range(int(node.attrs["first"]), int(node.attrs["last"]))


def repeated(tree: Node, lines: range) -> list[range]:
    """The outermost records in some lines, if there are several and they fill most of them."""
    found: list[range] = []
    for own in (span(node) for node in tree.walk() if node.tag == RECORD):
        if (
            len(own) > 1
            and (found[-1].stop if found else lines.start) <= own.start < own.stop <= lines.stop
        ):
            found.append(own)
    return found if len(found) > 1 and 2 * sum(map(len, found)) >= len(lines) else []


def _leaves(layout: Layout, headings: list[Heading]) -> list[_Part]:
    """A leaf's type is its tag path, its place in the paragraph and the style that it opens in."""
    numbers: dict[object, int] = {}
    paths: list[int] = []
    for box in layout.boxes:
        outer = paths[box.parent] if box.parent >= 0 else -1
        paths.append(numbers.setdefault((outer, box.tag), len(numbers)))
    by_line = {heading.line: heading for heading in headings}
    leaves = []
    for i, line in enumerate(layout.lines):
        style = line.runs[-1 if line.marker else 0].style
        opens = layout.boxes[line.box].first == i
        key = (paths[line.box], opens, line.bullet, style.size, style.bold, style.italic)
        type_ = (numbers.setdefault(key, len(numbers)),)
        heading = by_line.get(i)
        depth = heading.depth if heading and heading.end == len(line.text) else 0
        leaves.append(_Part(LINE, i, i + 1, type_, [], depth))
    return leaves


def _find_partition(children: list[_Part]) -> _Part:
    """Similar elements side by side are records. The rest is flattened, and searched for a
    pattern that crosses the edges of elements."""
    parts: list[_Part] = []
    for run in _runs(children):
        if len(run) > 1 and any(part.children for part in run):
            parts.append(_wrap([_record(part) for part in run]))
        else:
            parts += [inner for part in run for inner in (part.children if part.loose else [part])]
    arranged = _arrange(parts)
    if len(parts) > _MOST_FLATTENED or any(part.tag == RECORD for part in arranged):
        return _wrap(arranged)
    return _wrap(parts, loose=True)


def _runs(parts: list[_Part]) -> list[list[_Part]]:
    runs = [[parts[0]]]
    for before, part in pairwise(parts):
        if similar(before.type, part.type) and not (before.depth or part.depth):
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def _arrange(parts: list[_Part]) -> list[_Part]:
    """Cut at the highest headers, or else before each occurrence of the maximal repeat."""
    if len(parts) < 2:
        return parts
    if depth := min((part.depth for part in parts if part.depth), default=0):
        return _sections(parts, [i for i, part in enumerate(parts) if part.depth == depth])
    parts = [_wrap(run) for run in _runs(parts)]
    starts = occurrences([part.type[0] for part in parts])
    records = [_record(_wrap(parts[a:b])) for a, b in pairwise([*starts, len(parts)])]
    return parts[: starts[0]] + records if starts else parts


def _sections(parts: list[_Part], starts: list[int]) -> list[_Part]:
    # A line of one type above every header, such as a date, belongs to that header.
    above = {parts[start - 1].type for start in starts}
    lead = int(starts[0] > 0 and len(above) == 1 < len(starts) and parts[-1].type not in above)
    sections = [
        _wrap([*parts[a - lead : a + 1], *_arrange(parts[a + 1 : b - lead])])
        for a, b in pairwise([*starts, len(parts) + lead])
    ]
    if len(sections) > 1:
        sections = [_record(section) for section in sections]
    return _arrange(parts[: starts[0] - lead]) + sections


def _wrap(parts: list[_Part], loose: bool = False) -> _Part:
    if len(parts) == 1:
        return parts[0]
    type_ = sequence([part.type for part in parts])
    return _Part(GROUP, parts[0].first, parts[-1].last, type_, parts, loose=loose)


def _record(part: _Part) -> _Part:
    return _Part(RECORD, part.first, part.last, part.type, _settled(part) or [part])


def _settled(part: _Part) -> list[_Part]:
    """Its children, once it is known that no wider pattern takes them."""
    children = _arrange(part.children) if part.loose else part.children
    return _settled(children[0]) or children if len(children) == 1 else children


def _node(layout: Layout, part: _Part) -> Node:
    attrs = {"first": str(part.first), "last": str(part.last)}
    if part.tag == LINE:
        return Node(LINE, "", [], attrs)
    children = _settled(part)
    return Node(part.tag, _label(layout, children), [_node(layout, c) for c in children], attrs)


def _label(layout: Layout, children: list[_Part]) -> str:
    """The header among the first leaves, or else a short first leaf of a type of its own."""
    leaves = [child for child in children[:2] if child.depth]
    if children[1:] and all(child.type != children[0].type for child in children[1:]):
        leaves += [children[0]] * (children[0].tag == LINE)
    line = layout.lines[leaves[0].first] if leaves else None
    return line.text[line.marker :] if line and len(line.text) <= _LONGEST_LABEL else ""
