"""The shape that a topic declares, whatever the pages hold. Tables and JSON both follow it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ...config.parts import ROOT, Role, Structure
from ..attributes import CONFIDENCE, NUMBERS, OF_TYPE, SHARES
from ..schema.paths import FREE
from ..tree import ENTRY, OTHER, SECTION, Node

# Fields that may stand anywhere can be columns of every section, up to so many columns in all.
MAX_SHARED_COLUMNS = 2000


class Shape:
    def __init__(self, structure: Structure) -> None:
        self.structure, roles = structure, structure.roles
        self.sections = dict.fromkeys(role.concept for role in roles if _is_section(role))
        self.ones = dict.fromkeys(role.concept for role in roles if role.one)
        self._claimed: dict[str, list[str]] = defaultdict(list)
        bound = {role.items for role in roles}
        for rule in structure.constraints:
            if rule.predicate == "parent" and not rule.negated:
                self._claimed[rule.concepts[0]].append(rule.concepts[1])
                bound.add(rule.concepts[1])
        free = [r for r in roles if r.concept not in bound and r.concept not in self.sections]
        self._mains = [role.concept for role in free if role.main]
        self._shared = [r.concept for r in free if (r.kind or r.type) and not (r.main or r.one)]
        self._of_page = [*self._mains, *self._shared]
        if len(self._shared) * len(self.sections) > MAX_SHARED_COLUMNS:
            self._shared = []

    def own_fields(self, section: str) -> list[str]:
        """Those that its `record`, its `items` or a `parent` constraint name. Those of the page,
        with `ROOT`, are the `one` fields."""
        if section == ROOT:
            return list(self.ones)
        role = self.structure.role(section)
        names = [*role.record, *filter(None, [role.items]), *self._claimed[section]]
        return [name for name in dict.fromkeys(names) if name not in self.sections]

    def free_fields(self, section: str) -> list[str]:
        """Those that no section owns and that may stand in this one, or with `ROOT` in none."""
        if section == ROOT:
            return self._of_page
        others = [*self._mains * self.structure.role(section).opening, *self._shared]
        return [name for name in others if self.structure.allows_path([section, name])]

    def is_section(self, node: Node, is_inner: bool = False) -> bool:
        """A concept without a kind is a section where it heads other elements."""
        if node.tag == SECTION or node.tag in self.sections:
            return True
        role = self.structure.role(node.tag)
        is_plain = not (role.kind or role.parts or role.type or role.main or node.tag == ENTRY)
        return is_plain and not is_inner and bool(node.children)

    def values(self, field: str) -> tuple[str, ...]:
        """The attributes that its type gives."""
        return OF_TYPE.get(self.structure.role(field).type or "", ())

    def best(self, document: Node) -> dict[str, Node]:
        """For each `one` field, the surest element, or of equals the first."""
        found = [node for node in content(document) if node.tag in self.ones] if self.ones else []
        found.sort(key=lambda node: -(number(node.attrs.get(CONFIDENCE), float) or 0))
        return {node.tag: node for node in reversed(found)}


@lru_cache(maxsize=8)
def shape_of(structure: Structure) -> Shape:
    return Shape(structure)


def _is_section(role: Role) -> bool:
    return role.kind == "section" or (
        not role.kind and any([role.record, role.items, role.opening])
    )


def content(document: Node) -> Iterator[Node]:
    """Every element below the root, `other` aside."""
    return (node for child in document.children if child.tag != OTHER for node in child.walk())


class RecordNodes(NamedTuple):
    nodes: list[Node]
    before: list[Node]
    after: list[Node]


def records(
    nodes: list[Node], is_record: Callable[[Node], bool], strict: bool
) -> list[RecordNodes]:
    """A section's content, in its order. What stands between two records is a record too.

    text For the dough                 before         nodes
    ingredient flour        strict     For the dough  flour
    ingredient water          =>                      water

    Where the topic says what a record is, bare text is none: it goes with the next record, or
    after the last.
    """
    found: list[RecordNodes] = []
    waiting: list[Node] = []
    for are_records, group in groupby(nodes, key=is_record):
        run = list(group)
        if strict and not are_records and all(node.tag in FREE for node in run):
            waiting = run
            continue
        for held in [[node] for node in run] if are_records else [run]:
            found.append(RecordNodes(_with_shared(held, found), waiting, []))
            waiting = []
    if not found:
        return [RecordNodes(waiting, [], [])]
    found[-1].after.extend(waiting)
    return found


def _with_shared(nodes: list[Node], earlier: list[RecordNodes]) -> list[Node]:
    """A post that stands under the employer of the one before has that employer too."""
    if not (earlier and (names := nodes[0].attrs.get(SHARES, "").split())):
        return nodes
    given = [node for top in earlier[-1].nodes for node in top.children if node.tag in names]
    return [Node(nodes[0].tag, nodes[0].val, given + nodes[0].children, nodes[0].attrs)]


def unique(wishes: Iterable[tuple[str, str]], fold: Callable[[str], str] = str) -> dict[str, str]:
    """A name for each key. One that an earlier key has taken gets an underscore."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for key, name in wishes:
        if key not in names:
            while fold(name) in taken:
                name += "_"
            names[key] = name
            taken.add(fold(name))
    return names


def number(text: str | None, kind: type[int] | type[float]) -> float | None:
    try:
        value = kind(text or "")
    except ValueError:
        return None
    return value if abs(value) < float("inf") else None


def typed(node: Node, attribute: str) -> object:
    """An attribute as JSON has it: 4 is not written as 4.0."""
    text = node.attrs.get(attribute)
    if attribute not in NUMBERS:
        return text
    whole = number(text, int)
    return number(text, NUMBERS[attribute]) if whole is None else whole
