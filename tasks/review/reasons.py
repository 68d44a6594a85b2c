"""The reason and the place of each tag of the paper's rules, whose trees record neither."""

from collections import defaultdict, deque

from ...config.parts import Term
from ..corrections.place import key_of, place
from ..extract.lexicon import lexicon
from ..layout.model import Layout
from ..text.values import values
from ..tree import TEXT_NODE, Node

SPAN = "span"
"""The attribute for an element's offsets in the page's text, as in '12-40'."""


def reasons(document: Node, identified: Node, layout: Layout, terms: tuple[Term, ...]) -> Node:
    """The tree with a `why` on each element: the first evidence for its concept in its text."""
    found, types = lexicon(terms), {term.concept: term.type for term in terms}
    tokens = _Tokens(identified, layout)

    def explained(node: Node) -> Node:
        hits = sorted(found.instances(node.val) + found.patterns(node.val))
        whys = [hit.why for hit in hits if hit.concept == node.tag]
        whys += [f"type {v.type}" for v in values(node.val) if v.type == types.get(node.tag)]
        attrs = {"why": next(iter(whys), "classifier"), SPAN: tokens.take(node)}
        return Node(node.tag, node.val, list(map(explained, node.children)), attrs)

    return Node(document.tag, document.val, list(map(explained, document.children)), document.attrs)


class _Tokens:
    """A value opens with its token, and goes on with text that was passed up from anywhere. So it
    is the tokens, which are still in reading order, that are placed on the page."""

    def __init__(self, identified: Node, layout: Layout) -> None:
        tokens = [node for node in identified.walk() if node.val.strip()]
        page = "\n".join(line.text for line in layout.lines)
        places = place(page, [token.val for token in tokens], len(tokens))
        # The head's title is no part of the page's text, but a heading often repeats it.
        twins = {key_of(token.val): at for token, at in zip(tokens, places, strict=True) if at}
        self._waiting: dict[tuple[str, str], deque[tuple[int, str]]] = defaultdict(deque)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for number, (token, found) in enumerate(zip(tokens, places, strict=True)):
            if token.tag != TEXT_NODE:
                at = found or twins.get(key_of(token.val))
                span = f"{at.start}-{at.end}" if at else ""
                self._waiting[token.tag, token.val].append((number, span))
                self._lengths[token.tag].add(len(token.val))

    def take(self, element: Node) -> str:
        """The span of the first token left that the element opens with."""
        openings = {(element.tag, element.val[:length]) for length in self._lengths[element.tag]}
        queues = [queue for opening in openings if (queue := self._waiting.get(opening))]
        return min(queues).popleft()[1] if queues else ""
