"""Document mapping: the least change that makes a document valid.

A value keeps its concept or becomes text that tells its former path. It never takes another.
"""

from itertools import islice
from typing import NamedTuple

from ...config.parts import Structure
from ..schema.model import Schema
from ..tree import TEXT, TEXT_NODE, Node
from ..xml import to_xml
from .arrange import gather, lift, merge, sort
from .edits import DELETE, Edit, Mapped, Origins, cost_of, is_free
from .grammar import SchemaPlace, grammar
from .parts import fold_parts
from .search import Choice, search
from .settle import element, settle

# The search is exact in an element of up to this many nodes. In a larger one, it follows the
# rearranging rules without trying the order as it was, and deletes a surplus child whole.
EXACT = 24


class _Fit(NamedTuple):
    """A node as an element of the schema."""

    node: Node
    edits: list[Edit]
    cost: int


def conform(tree: Node, schema: Schema, structure: Structure | None = None) -> Mapped:
    """
    resume                       resume
    ├─ skills                    ├─ contact inserted
    ├─ hobbies Chess       =>    ├─ education
    └─ education                 ├─ skills
                                 └─ text Chess, was resume/hobbies
    """
    root, edits = grammar(schema, structure.inner if structure else ()), []
    if structure and structure.has_parts:
        tree = fold_parts(tree, root, structure)
    if tree.tag != root.concept:
        tree = Node(root.concept, "", [tree], {"inserted": "true"})
        edits.append(Edit("insert", root.concept))
    mapper = _Mapper(tree, root)
    fit = mapper.fit(tree, root)
    return Mapped(fit.node, edits + fit.edits, len(edits) + fit.cost, mapper.origins.size)


def conformed_xml(mapped: Mapped) -> bytes:
    return to_xml(mapped.tree)


class _Mapper:
    def __init__(self, tree: Node, root: SchemaPlace) -> None:
        self.origins, self.root = Origins(tree), root
        self.fits: dict[tuple[int, SchemaPlace], _Fit] = {}

    def fit(self, node: Node, place: SchemaPlace) -> _Fit:
        if not node.children and place.final[0]:
            return _Fit(element(node, place, []), [], 0)
        if (key := (id(node), place)) not in self.fits:
            best = self._rearranged(node, place)
            # An alternative would delete something, so it cannot beat a cheaper mend.
            if best.cost > DELETE and _is_small(node):
                in_place = self._mended(node, place, node.children, [])
                best = min(best, in_place, key=lambda fit: fit.cost)
            self.fits[key] = best
        return self.fits[key]

    def _rearranged(self, node: Node, place: SchemaPlace) -> _Fit:
        nodes, edits = node.children, list[Edit]()
        if not place.accepts(nodes):
            for rule in (gather, lift, merge, sort) if place is self.root else (gather, lift, sort):
                nodes = rule(nodes, place, self.origins, edits)
            if not place.accepts(nodes):
                if place.accepts([child for child in nodes if not is_free(child)]):
                    return self._made(node, place, [("keep", child) for child in nodes], edits)
                return self._mended(node, place, nodes, edits)
        children = [self._kept(child, place, edits) for child in nodes]
        return _Fit(element(node, place, children), edits, cost_of(edits))

    def _mended(self, node: Node, place: SchemaPlace, nodes: list[Node], edits: list[Edit]) -> _Fit:
        choices: list[Choice] = []
        for choice in search(nodes, place, lambda *pair: self.fit(*pair).cost, _is_small(node)):
            if choice[0] == "keep" and choice[1].children and choice[1].tag in place.leaves:
                leaf, *inside = choice[1].walk()
                choices.append(("keep", Node(leaf.tag, leaf.val, [], leaf.attrs)))
                choices += [("delete", inner) for inner in inside]
                edits += [Edit("move", self.origins.path(n)) for n in inside if is_free(n)][:1]
            else:
                choices.append(choice)
        return self._made(node, place, choices, edits)

    def _made(
        self, node: Node, place: SchemaPlace, choices: list[Choice], edits: list[Edit]
    ) -> _Fit:
        """Carry out the choices, and find the free text a place."""
        children: list[tuple[str | None, Node]] = []
        for choice in choices:
            if choice[0] == "insert":
                empty = _inserted(choice[1], self.origins.path(node), edits)
                children.append((choice[1].concept, empty))
            elif choice[0] == "delete":
                if not is_free(choice[1]):
                    edits.append(Edit("delete", self.origins.path(choice[1])))
                children += [(None, text) for text in self.origins.as_text(choice[1])]
            elif is_free(choice[1]):
                children.append((None, choice[1]))
            else:
                children.append((choice[1].tag, self._kept(choice[1], place, edits)))
        settled, moved = settle(node, place, children)
        if moved:
            edits.append(Edit("move", f"{self.origins.path(node)}/{TEXT}"))
        return _Fit(settled, edits, cost_of(edits))

    def _kept(self, node: Node, parent: SchemaPlace, edits: list[Edit]) -> Node:
        if node.tag == TEXT_NODE:
            return node
        place = parent.children[node.tag]
        if not node.children and place.final[0]:  # most nodes, so they are spared the bookkeeping
            return element(node, place, [])
        fit = self.fit(node, place)
        edits += fit.edits
        return fit.node


def _inserted(place: SchemaPlace, parent: str, edits: list[Edit]) -> Node:
    edits.append(Edit("insert", path := f"{parent}/{place.concept}"))
    children = [_inserted(child, path, edits) for child in place.endings[0].places]
    return element(Node(place.concept, attrs={"inserted": "true"}), place, children)


def _is_small(node: Node) -> bool:
    return next(islice(node.walk(), EXACT, None), None) is None
