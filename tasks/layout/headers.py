"""The header tree: which texts label what follows them, and how they nest."""

from collections import Counter, defaultdict
from statistics import fmean

from .blocks import Block, blocks, join
from .clusters import Header, cluster, clusters
from .depths import nest
from .evidence import places, weigh
from .model import LEVELS, Heading, Layout
from .separators import Classes, Separators, categorise, priors
from .title import TITLE, mark_title

_DOUBTFUL = -1.5
"""Above these log-odds, the rest of its cluster can still make a header of a block."""
_CERTAIN = 3


def headers(layout: Layout, separators: Separators | None = None) -> list[Heading]:
    """The header tree in document order. Without `separators`, the shipped priors are used.

    line "Logic", large                Logic
    line "Staff", bold                 ├ Staff
    line "Tutor: Ada Finch"       →    │ └ Tutor:
    line "Grading", bold               └ Grading
    line "Two exams."

    The steps are Yoshida and Nakagawa's: blocks, separator categorisation, block clustering and
    depths. They give every block a depth; here only headers get one, and a block is a header by
    its style and wording as well as by its separator.
    """
    found = blocks(layout)
    found, classes = _merge(found, categorise(found, separators or priors()))
    weighed = [(place.block, weigh(place)) for place in places(layout, found, classes)]
    chosen = _vote([(block, odds) for block, odds in weighed if odds > _DOUBTFUL])
    marked = mark_title(layout, cluster(layout, chosen))
    return nest(layout, _drop_empty(layout, marked))


def _merge(found: list[Block], classes: list[Classes]) -> tuple[list[Block], list[Classes]]:
    """Join the two blocks of a line where they are one text."""
    merged: list[Block] = []
    kept: list[Classes] = []
    for block, after in zip(found, classes, strict=True):
        if not block.edge and _is_one_text(merged[-1], kept[-1], block):
            merged[-1], kept[-1] = join(merged[-1], block), after
        else:
            merged.append(block)
            kept.append(after)
    return merged, kept


def _is_one_text(left: Block, between: Classes, right: Block) -> bool:
    if between.non_boundary > 0.5 or (left.role and not left.colon):
        return True
    if any(
        left.text.rfind(opening) > left.text.rfind(closing) for opening, closing in ("()", "[]")
    ):
        return True
    emphatic = left.face.bold or left.role in LEVELS
    if not emphatic or left.face[:2] != right.face[:2]:
        return False
    # "Part 2: Methods" is a title with a colon in it, where "Office: Room 12" is a label.
    return left.words > 3 or left.face.size > 20 or any(map(str.isdigit, left.text))


def _vote(weighed: list[tuple[Block, float]]) -> list[Block]:
    """Blocks that are written alike are mostly all headers, or none."""
    numbers = clusters([block for block, _ in weighed])
    votes = defaultdict(list)
    for number, (_, odds) in zip(numbers, weighed, strict=True):
        votes[number].append(min(odds, _CERTAIN))
    support = {number: fmean(odds) * (1 - 1 / len(odds)) for number, odds in votes.items()}
    return [b for n, (b, odds) in zip(numbers, weighed, strict=True) if odds + support[n] > 0]


def _drop_empty(layout: Layout, found: list[Header]) -> list[Header]:
    """What labels nothing is no header, unless it is a heading element like others that do."""
    filled = [
        header.block.run_in or heading.until > heading.line + 1 or header.cluster == TITLE
        for header, heading in zip(found, nest(layout, found), strict=True)
    ]
    lead: Counter[int] = Counter()
    for header, is_filled in zip(found, filled, strict=True):
        lead[header.cluster] += 1 if is_filled else -1
    return [
        header
        for header, is_filled in zip(found, filled, strict=True)
        if is_filled or (header.block.role in LEVELS and lead[header.cluster] > 1)
    ]
