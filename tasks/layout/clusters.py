"""Block clustering (Yoshida and Nakagawa): blocks that are written alike have the same depth."""

import re
from collections import deque
from itertools import pairwise
from typing import NamedTuple

from .blocks import Block
from .features import difference
from .model import LEVELS, Face, Layout

_NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|[IVX]+\.|\(?[A-Za-z][.)])(?= )")
_LOOK_AHEAD = 32
"""How many different signatures a block is compared with. The limit keeps time linear."""
_MOST_DIFFERENCE = 1


class Header(NamedTuple):
    block: Block
    cluster: int
    leads: bool = False
    """It heads blocks that look just like it."""


class Signature(NamedTuple):
    """The regularities in the markup and the characters around a block."""

    face: Face
    role: str
    indent: float
    bullet: bool
    numbering: str
    colon: bool
    run_in: bool


def cluster(layout: Layout, found: list[Block]) -> list[Header]:
    """Cluster the headers. Those that head others of their own look make a cluster apart."""
    numbers = clusters(found)
    marked = [Header(block, number) for block, number in zip(found, numbers, strict=True)]
    for i, (header, below) in enumerate(pairwise(marked)):
        if header.cluster == below.cluster and _leads(layout, header.block, below.block):
            marked[i] = Header(header.block, header.cluster + len(found), leads=True)
    return marked


def _leads(layout: Layout, block: Block, below: Block) -> bool:
    if below.number != block.number + 1 or block.run_in or block.colon:
        return False
    depth, depth_below = (len(list(layout.around(b.line.box))) for b in (block, below))
    return below.colon or depth_below > depth


def signature(block: Block) -> Signature:
    line = block.line
    indent = 0 if block.face.centered else line.indent
    return Signature(
        block.face, block.role, indent, line.bullet, numbering(block), block.colon, block.run_in
    )


def numbering(block: Block) -> str:
    """The form of a typed number: '2.3.' and '4.1' both give '1.1'."""
    if not (found := _NUMBERING.match(block.text)):
        return ""
    number = found[0].strip("().")
    if number[0].isdigit():
        return "1" + ".1" * number.count(".")
    return "I" if number[0] in "IVX" else "A" if number.isupper() else "a"


def clusters(found: list[Block]) -> list[int]:
    """Each block's cluster. From tail to head, a block joins the most similar block after it."""
    known: dict[Signature, int] = {}
    later: deque[Signature] = deque(maxlen=_LOOK_AHEAD)
    numbers = []
    for mark in map(signature, reversed(found)):
        if mark not in known:
            differences = [_difference(mark, other) for other in later]
            least = min(differences, default=_MOST_DIFFERENCE)
            similar = least < _MOST_DIFFERENCE
            known[mark] = known[later[differences.index(least)]] if similar else len(known)
            later.appendleft(mark)
        numbers.append(known[mark])
    return numbers[::-1]


def _difference(a: Signature, b: Signature) -> float:
    """Authors are careless with colons and small indents, and less so with the rest."""
    x, y = a.face, b.face
    if x.bold != y.bold or a.role != b.role or abs(x.size - y.size) > 0.06 * x.size:
        return _MOST_DIFFERENCE
    if a.role in LEVELS:
        return 0.5 + (a.numbering.count(".") != b.numbering.count("."))
    return (
        difference(x, y)
        + (a.bullet != b.bullet)
        + (a.numbering != b.numbering)
        + abs(a.indent - b.indent) / 16
        + 0.5 * (a.colon != b.colon)
        + 0.5 * (a.run_in != b.run_in)
    )
