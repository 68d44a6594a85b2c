"""The mends that move elements. Tree edit distance with moves is NP-hard, so these are rules.

Each takes an element's children, returns them changed and adds its edits to a list.
"""

from bisect import bisect_right

from ..tree import ENTRY, TEXT, Node
from .edits import Edit, Origins, is_free
from .grammar import SchemaPlace


def gather(
    nodes: list[Node], place: SchemaPlace, origins: Origins, edits: list[Edit]
) -> list[Node]:
    """Wrap fields in the one child that has a place for them.

    education             education
    ├─ degree       =>    └─ entry inserted
    └─ date                  ├─ degree
                             └─ date

    A field that the record already has starts the next one. Only an `entry` takes free text along.
    """
    gathered: list[Node] = []
    wrapper: Node | None = None
    for node in nodes:
        if is_free(node):
            (wrapper.children if wrapper and wrapper.tag == ENTRY else gathered).append(node)
        elif wrapper and _joins(node, wrapper, place):
            wrapper.children.append(node)
        elif home := place.homes.get(node.tag):
            wrapper = origins.beside(node, Node(home.concept, "", [node], {"inserted": "true"}))
            gathered.append(wrapper)
            edits.append(Edit("insert", origins.path(wrapper)))
        else:
            wrapper = None
            gathered.append(node)
    return gathered


def _joins(node: Node, wrapper: Node, parent: SchemaPlace) -> bool:
    record = parent.children[wrapper.tag]
    if node.tag in parent.children or node.tag not in record.children:
        return False
    return node.tag not in record.once or all(node.tag != held.tag for held in wrapper.children)


def lift(nodes: list[Node], place: SchemaPlace, origins: Origins, edits: list[Edit]) -> list[Node]:
    """Delete what has no place here, and empty what may hold nothing. Their children move up.

    entry                 entry
    ├─ gpa 3.8            ├─ text 3.8, was gpa
    └─ date         =>    ├─ date
       └─ degree          └─ degree
    """
    lifted: list[Node] = []
    waiting = [(node, False) for node in reversed(nodes)]
    while waiting:
        node, moved = waiting.pop()
        if is_free(node):
            lifted += origins.as_text(node) if moved else [node]
            continue
        if node.tag == TEXT or node.tag not in place.children:
            edits.append(Edit("delete", origins.path(node)))
            lifted += origins.as_text(node)
        elif node.children and node.tag in place.leaves:
            edits.append(Edit("move", origins.path(node.children[0])))
            lifted.append(origins.beside(node, Node(node.tag, node.val, [], node.attrs)))
        else:
            lifted.append(node)
            continue
        waiting += [(inner, True) for inner in reversed(node.children)]
    return lifted


def merge(nodes: list[Node], place: SchemaPlace, origins: Origins, edits: list[Edit]) -> list[Node]:
    """Continue a section that may come only once with the content of its repeats.

    skills Languages          skills Languages
    └─ text French      =>    ├─ text French
    skills Tools              ├─ text Tools, was skills
    └─ text Lathe             └─ text Lathe

    Records are never merged, since that would put one job's dates on another.
    """
    merged: list[Node] = []
    first: dict[str, Node] = {}
    for node in nodes:
        if is_free(node) or node.tag not in place.once or not _is_section(place.children[node.tag]):
            merged.append(node)
        elif node.tag in first:
            edits.append(Edit("merge", origins.path(node)))
            first[node.tag].children += [*origins.as_text(node), *node.children]
        else:
            copy = Node(node.tag, node.val, [*node.children], node.attrs)
            first[node.tag] = origins.beside(node, copy)
            merged.append(copy)
    return merged


def _is_section(place: SchemaPlace) -> bool:
    return place.concept != ENTRY and bool(place.children)


def sort(nodes: list[Node], place: SchemaPlace, origins: Origins, edits: list[Edit]) -> list[Node]:
    """Put elements in the schema's order, by the fewest moves. Equals keep theirs, as does text.

    skills, education   =>   education, skills
    """
    named = [node for node in nodes if not is_free(node)]
    ranks = [place.ranks[node.tag] for node in named]
    if ranks == sorted(ranks):
        return nodes
    staying = _longest_ordered(ranks)
    edits += [Edit("move", origins.path(n)) for i, n in enumerate(named) if i not in staying]
    ordered = iter(sorted(named, key=lambda node: place.ranks[node.tag]))
    return [node if is_free(node) else next(ordered) for node in nodes]


def _longest_ordered(ranks: list[int]) -> set[int]:
    """The indices of a longest subsequence that never falls."""
    ends: list[int] = []  # by length, the index at which the best such subsequence ends
    previous: list[int] = []
    for index, rank in enumerate(ranks):
        length = bisect_right(ends, rank, key=ranks.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    indices, index = set(), ends[-1]
    while index >= 0:
        indices.add(index)
        index = previous[index]
    return indices
