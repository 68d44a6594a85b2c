"""Finding the page's visible title, which is the root of its header tree."""

import re
from collections import Counter

from .clusters import Header
from .model import Layout

TITLE = -1
"""The cluster that holds the title alone."""

_DATE = re.compile(r"(?:\b(?:19|20)|')\d\d\b")
_WORD = re.compile(r"\w+")
_TOP = 3


def mark_title(layout: Layout, found: list[Header]) -> list[Header]:
    """Put the title in a cluster of its own, and leave out the subtitles under it and the labels
    of menus above it."""
    sizes = Counter(header.cluster for header in found)
    at = _find(layout, found, sizes)
    if at is None:
        return found
    end = at + 1
    while end < len(found) and _is_subtitle(found[end], found[end - 1], sizes):
        end += 1
    above = [header for header in found[:at] if not _heads_links(layout, header)]
    return [*above, Header(found[at].block, TITLE), *found[end:]]


def repeats_title(layout: Layout, text: str) -> bool:
    """Whether the head's title has most of these words."""
    words = set(_WORD.findall(text.lower()))
    shared = words.intersection(_WORD.findall(layout.metadata.get("title", "").lower()))
    return len(shared) > 0.6 * len(words)


def _find(layout: Layout, found: list[Header], sizes: Counter[int]) -> int | None:
    """The largest header if it is one of a kind, or else the one that opens the page."""
    whole = [i for i, header in enumerate(found) if not header.block.run_in]
    if not whole:
        return None
    largest = max(whole, key=lambda i: (found[i].block.role == "h1", found[i].block.face.size))
    for at in (largest, 0):
        block = found[at].block
        above = sum(not line.zone for line in layout.lines[: block.number])
        if block.run_in or block.colon or (at != largest and above >= _TOP):
            continue
        alone, named = sizes[found[at].cluster] == 1, repeats_title(layout, block.text)
        leads = at + 1 < len(found) and found[at + 1].block.number == block.number + 1
        if (
            (alone and (named or at <= len(found) / 2))
            or (above < _TOP and named)
            or (above == 0 and leads and found[at + 1].cluster == found[at].cluster)
        ):
            return at
    return None


def _heads_links(layout: Layout, header: Header) -> bool:
    return all(run.href for run in layout.lines[header.block.number + 1].runs)


def _is_subtitle(header: Header, above: Header, sizes: Counter[int]) -> bool:
    block = header.block
    if block.number != above.block.number + 1 or block.run_in or block.colon or block.line.ruled:
        return False
    alone = sizes[header.cluster] == 1
    return (alone and block.face.centered) or (bool(_DATE.search(block.text)) and block.words < 5)
