"""Making an element of the schema, with its free text as near as can be to where it stood."""

from ..tree import TEXT, TEXT_NODE, Node
from .grammar import SchemaPlace


def element(node: Node, place: SchemaPlace, children: list[Node]) -> Node:
    """The node under the schema's name for it, with the attributes that are declared."""
    attrs = node.attrs
    if not place.attributes.issuperset(attrs):
        attrs = {name: value for name, value in attrs.items() if name in place.attributes}
    if place.name != place.concept:
        attrs = {"concept": place.concept, **attrs}
    if node.val and "val" not in place.attributes:
        return Node(place.name, "", [Node(TEXT_NODE, node.val), *children], attrs)
    return Node(place.name, node.val, children, attrs)


def settle(
    node: Node, place: SchemaPlace, children: list[tuple[str | None, Node]]
) -> tuple[Node, bool]:
    """The element, and whether any text had to move. Children come with their concepts, or None.

    entry                      entry
    ├─ position                ├─ position
    ├─ text at           =>    ├─ organization
    └─ organization            └─ text at

    Text goes to the next gap that the content model leaves it, or else to the last one. Where
    there is none it joins the element's own value, as in the concept instance rule.
    """
    if place.mixed:
        return element(node, place, [n if c else _text(n, place) for c, n in children]), False
    settled: list[Node] = []
    waiting: list[Node] = []
    state, gap, moved = 0, None, False
    native = False  # whether any waiting text is the page's own, and not left by a deletion
    for concept, child in [*children, (None, None)]:
        if child and not concept:
            moved |= child.tag == TEXT_NODE
            native |= "was" not in child.attrs
            waiting.append(child)
            continue
        if place.has_gap(state, concept):
            settled += [_text(text, place) for text in waiting]
            waiting, gap, native = [], len(settled), False
        moved |= native and not (child and "inserted" in child.attrs)
        if child and concept:
            settled.append(child)
            state = place.moves[state][concept]
    if gap is not None:
        settled[gap:gap] = [_text(text, place) for text in waiting]
    elif waiting:
        value = " ".join(part.val for part in [node, *waiting] if part.val)
        node = Node(node.tag, value, [], node.attrs)
    return element(node, place, settled), moved


def _text(text: Node, parent: SchemaPlace) -> Node:
    if parent.mixed and (text.tag == TEXT_NODE or TEXT not in parent.children):
        return Node(TEXT_NODE, text.val)
    return element(text, parent.children[TEXT], [])
