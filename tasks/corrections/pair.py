"""Which page a corrected file belongs to, where its name does not say."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ..layout.model import Layout
from ..tree import Node
from .place import WORD

# Pages of one site share their menus, so a page must have nearly all of a file's text.
_ENOUGH = 0.85


def pair_by_text(pages: Iterable[tuple[str, Layout]], files: dict[str, Node]) -> dict[str, str]:
    """For each file that has one, the page that holds most of its text and least besides."""
    shingles = {file: _shingles(tree.text()) for file, tree in files.items()}
    holders = defaultdict(list)
    for file, own in shingles.items():
        for shingle in own:
            holders[shingle].append(file)
    best: dict[str, tuple[int, int, str]] = {}
    for name, layout in pages:
        own = _shingles(" ".join(line.text for line in layout.lines))
        shared = Counter(file for shingle in own & holders.keys() for file in holders[shingle])
        for file, count in shared.items():
            if count >= _ENOUGH * len(shingles[file]):
                best[file] = min(rank := (-count, len(own), name), best.get(file, rank))
    return {file: name for file, (_, _, name) in best.items()}


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = WORD.findall(text.casefold())
    return set(pairwise(words))
