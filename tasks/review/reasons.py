"""The reason for each tag of the paper's rules, whose trees record none."""

from ...config.parts import Term
from ..rules.lexicon import lexicon
from ..text.values import values
from ..tree import Node


def reasons(document: Node, terms: tuple[Term, ...]) -> Node:
    """The tree with a `why` on each element: the first evidence for its concept in its text."""
    found, types = lexicon(terms), {term.concept: term.type for term in terms}

    def explained(node: Node) -> Node:
        hits = sorted(found.instances(node.val) + found.patterns(node.val))
        whys = [hit.why for hit in hits if hit.concept == node.tag]
        whys += [f"type {v.type}" for v in values(node.val) if v.type == types[node.tag]]
        why = next(iter(whys), "classifier")
        return Node(node.tag, node.val, list(map(explained, node.children)), {"why": why})

    return Node(document.tag, document.val, list(map(explained, document.children)), document.attrs)
