"""The share of tokens that were identified: the paper's feedback on a topic (section 2.3.1)."""

from collections.abc import Iterable
from typing import NamedTuple

from ..tree import OTHER, SECTION, TEXT, Node


class Coverage(NamedTuple):
    """Counts, not a ratio, so that pages add up."""

    identified: int
    tokens: int


def coverage(tree: Node) -> Coverage:
    """Count the tokens of a concept tree from either set of rules."""
    # The paper's rules merge unidentified tokens into `val`, so they leave a count on the root.
    if counted := tree.attrs.get("identified"):
        return Coverage(*map(int, counted.split("/")))
    content = (child for child in tree.children if child.tag != OTHER)
    tokens = [
        node.tag not in (TEXT, SECTION) for child in content for node in child.walk() if node.val
    ]
    return Coverage(sum(tokens), len(tokens))


def total_coverage(pages: Iterable[Coverage]) -> Coverage:
    return Coverage(*map(sum, zip(Coverage(0, 0), *pages, strict=True)))
