"""The concept instance rule (Chung et al., section 2.3.1)."""

from functools import cache, lru_cache

from ...config.language import Locale
from ...config.parts import Structure, Term
from ..extract.bayes import Bayes
from ..extract.lexicon import lexicon
from ..extract.mention import Mention
from ..text.values import values
from ..tree import TEXT_NODE, Node
from .tokenize import TOKEN


def identify(
    tree: Node, terms: tuple[Term, ...], structure: Structure, bayes: Bayes | None = None
) -> Node:
    """Replace each token by the concepts whose instances it holds.

        p                                            p
        ├ TOKEN "Elm College"                        ├ institution "Elm College"
        └ TOKEN "then BA Law 1999 or so"      ->     ├ "then"
                                                     ├ degree "BA Law"
                                                     └ date "1999 or so"

    Synonyms come first; the classifier is asked about the tokens that they leave.

    Departure: unidentified text keeps its place for now, so that the grouping rule sinks it
    along with its neighbours. The consolidation rule then passes it to its parent's `val`.
    """
    return _identifier(terms, structure).rewrite(tree, bayes)


class _Identifier:
    def __init__(self, terms: tuple[Term, ...], structure: Structure) -> None:
        self._lexicon = lexicon(terms)
        self._concepts = {term.concept for term in terms}
        self._typed = {term.type: term.concept for term in reversed(terms) if term.type}
        self._allows_siblings = cache(structure.allows_siblings)

    def rewrite(self, node: Node, bayes: Bayes | None) -> Node:
        children: list[Node] = []
        for child in node.children:
            if child.tag == TOKEN:
                children += self._elements(child.val, bayes)
                children[-1].attrs = dict(child.attrs)
            else:
                children.append(self.rewrite(child, bayes))
        return Node(node.tag, "", children)

    def _elements(self, token: str, bayes: Bayes | None) -> list[Node]:
        hits = self._decomposition(token)
        if not hits:
            concept = bayes.classify(token) if bayes else None
            return [Node(concept if concept in self._concepts else TEXT_NODE, token)]
        if len(hits) == 1:
            return [Node(hits[0].concept, token)]
        tags = [TEXT_NODE, *(hit.concept for hit in hits)]
        cuts = [0, *(_with_bracket(token, hit.start) for hit in hits), len(token)]
        pieces = (Node(tag, token[cuts[i] : cuts[i + 1]].strip()) for i, tag in enumerate(tags))
        return [piece for piece in pieces if piece.val]

    def _decomposition(self, token: str) -> list[Mention]:
        """The instances at which to cut: each of a concept that may be the last one's sibling."""
        kept: list[Mention] = []
        reached = 0
        for hit in sorted(self._hits(token), key=lambda hit: (hit.start, -hit.end)):
            if hit.start < reached:
                continue
            reached = hit.end
            if not kept:
                kept.append(hit)
            elif self._allows_siblings(kept[-1].concept, hit.concept):
                # "University College Cork" holds two instances and is one institution.
                if hit.concept != kept[-1].concept:
                    kept.append(hit)
            elif token[kept[-1].end : hit.start] == " " and hit.kind != "type":
                # A compound is named by its last word: "Teaching Assistant" is a position.
                kept[-1] = hit._replace(start=kept[-1].start)
        return kept

    def _hits(self, token: str) -> list[Mention]:
        typed = [
            Mention(value.start, value.end, self._typed[value.type], "type", value.type)
            for value in values(token)
            if value.type in self._typed
        ]
        typed += self._lexicon.amounts(token, Locale())
        return self._lexicon.patterns(token) + typed + self._lexicon.instances(token)


_identifier = lru_cache(maxsize=8)(_Identifier)


def _with_bracket(token: str, start: int) -> int:
    """Where a piece begins: the bracket of "(1999)" goes with the date."""
    return start - token.endswith(("(", "["), 0, start)
