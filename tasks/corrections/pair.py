"""Which page a corrected file belongs to, by their texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ...config.parts import Structure
from ..layout.model import Layout
from ..tree import Node
from .place import WORD

Shingles = set[tuple[str, ...]]

_MOST_TEXT = 0.85
_MOST_OWN_TEXT = 0.6


def holds(layout: Layout, corrected: Node) -> bool:
    """Has the page all of the file's text?"""
    return _of_file(corrected) <= _of_page(layout)


def pair_by_text(
    pages: Iterable[tuple[str, Layout]],
    files: dict[str, Node],
    named: dict[str, str],
    structure: Structure,
) -> dict[str, str]:
    """For each file that has one, its page. `named` gives the page that a file is named after.

    Pages of one site share most of their text, so a pair of words weighs the less, the more pages
    have it. A page of another name must also have the file's title and half of its values.
    For the page of its name, one of the three is enough.
    """
    shingles = {file: _of_file(tree) for file, tree in files.items()}
    titles = {file: _title(tree, structure) for file, tree in files.items()}
    wanted: Shingles = set().union(*shingles.values())
    holders: Counter[tuple[str, ...]] = Counter()
    found: dict[str, dict[frozenset[tuple[str, ...]], tuple[bool, int, str]]] = defaultdict(dict)
    for name, layout in pages:
        holders.update(shared := (own := _of_page(layout)) & wanted)
        for file in (file for file in files if name == named.get(file) or titles[file] <= shared):
            common, is_other = frozenset(shared & shingles[file]), name != named.get(file)
            if not is_other or len(common) >= _MOST_TEXT * len(shingles[file]) > 0:
                rank = is_other, len(own), name
                found[file][common] = min(rank, found[file].get(common, rank))

    def weight(text: Iterable[tuple[str, ...]]) -> float:
        return sum(max(holders[shingle], 1) ** -2 for shingle in sorted(text))

    pairs = {}
    for file, ranks in found.items():
        for common in sorted(ranks, key=lambda common: (-weight(common), ranks[common])):
            is_other, _, name = ranks[common]
            share = weight(common) / (weight(shingles[file]) or 1)
            has_values = _has_values(files[file], common, structure)
            if is_other:
                is_its_page = has_values and share >= _MOST_OWN_TEXT
            else:
                is_its_page = has_values or share >= _MOST_TEXT or set() < titles[file] <= common
            if is_its_page:
                pairs[file] = name
                break
    return pairs


def _title(tree: Node, structure: Structure) -> Shingles:
    return next((_of_file(one) for one in tree.walk() if structure.role(one.concept).main), set())


def _has_values(tree: Node, text: frozenset[tuple[str, ...]], structure: Structure) -> bool:
    fields = [node for node in tree.walk() if structure.role(node.concept).kind == "field"]
    return 2 * sum(_of_file(node) <= text for node in fields) >= len(fields)


def _of_file(tree: Node) -> Shingles:
    """The pairs of words within each text, or its one word. Stated values are no text."""
    found: Shingles = set()
    for node in tree.walk():
        if not node.attrs.get("source", "").endswith(":0-0"):
            words = WORD.findall(node.val.casefold())
            found.update([tuple(words)] if len(words) == 1 else pairwise(words))
    return found


def _of_page(layout: Layout) -> Shingles:
    words = WORD.findall(" ".join(line.text for line in layout.lines).casefold())
    return {*zip(words, strict=True), *pairwise(words)}
