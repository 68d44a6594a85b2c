"""A schema in the form that mapping asks questions of. It is built once for all pages."""

import heapq
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..schema.automaton import automaton
from ..schema.model import Element, Particle, Schema
from ..tree import TEXT, TEXT_NODE, Node


class Fill(NamedTuple):
    """Empty elements that lead from one state to another, and how many nodes they come to."""

    size: int
    places: tuple["SchemaPlace", ...]


class SchemaPlace:
    """An element of the schema: what it holds, in which order, and what it cannot do without."""

    def __init__(self, element: Element, children: dict[str, "SchemaPlace"], inner: bool) -> None:
        self.inner = inner  # a section within another
        self.name, self.concept, self.mixed = element.name, element.concept, element.mixed
        self.attributes = frozenset(element.attributes)
        self.children = {child.concept: child for child in children.values()}
        moves, self.final = automaton(element.content)
        self.moves = [{children[name].concept: to for name, to in m.items()} for m in moves]
        self.ranks = {children[n].concept: r for n, r in _ranks(element.content, children).items()}
        once = Counter(element.content.names())
        once.update(_repeatable(element.content))
        self.once = {children[name].concept for name, count in once.items() if count == 1}
        # What a page has inside one of these children can only stand after it.
        self.leaves = {c.concept for c in children.values() if not c.children and not c.mixed}
        self.leaves = self.leaves | {TEXT} if TEXT in self.children else set()

    def accepts(self, nodes: list[Node]) -> bool:
        state: int | None = 0
        for node in nodes:
            if node.children and node.tag in self.leaves:
                return False
            if not (self.mixed and node.tag == TEXT_NODE):
                state = self.moves[state or 0].get(node.tag)
                if state is None:
                    return False
        return self.final[state or 0]

    def has_gap(self, state: int, following: str | None) -> bool:
        """Can any amount of text stand here, before this concept or else at the end?"""
        after = self.moves[state].get(TEXT)
        if after is None or self.moves[after].get(TEXT) != after:
            return False
        if following is None:
            return self.final[after]
        return self.moves[after].get(following) == self.moves[state][following]

    @cached_property
    def steps(self) -> list[dict[str, dict[int, Fill]]]:
        """By state and concept: each state that it can lead to, and what must be inserted first."""
        steps: list[dict[str, dict[int, Fill]]] = [{} for _ in self.moves]
        for step, fills in zip(steps, self._fills, strict=True):
            for state, fill in fills.items():
                for concept, to in self.moves[state].items():
                    step.setdefault(concept, {}).setdefault(to, fill)
        return steps

    @cached_property
    def endings(self) -> list[Fill]:
        """By state: the least that must be inserted to end there."""
        return [next(f for to, f in fills.items() if self.final[to]) for fills in self._fills]

    @cached_property
    def _fills(self) -> list[dict[int, Fill]]:
        """From each state to each other, cheapest first (Dijkstra)."""
        table = []
        for start in range(len(self.moves)):
            fills: dict[int, Fill] = {}
            waiting: list[tuple[int, int, tuple[str, ...]]] = [(0, start, ())]
            while waiting:
                size, state, concepts = heapq.heappop(waiting)
                if state not in fills:
                    fills[state] = Fill(size, tuple(self.children[c] for c in concepts))
                    for concept, to in self.moves[state].items():
                        more = 1 + self.children[concept].endings[0].size
                        heapq.heappush(waiting, (size + more, to, (*concepts, concept)))
            table.append(fills)
        return table

    @cached_property
    def homes(self) -> dict[str, "SchemaPlace"]:
        """For a concept that has no place here: the child that holds it, if only one does.

        An inner section is never invented, as what its outer one holds need not be about it.
        """
        wrappers = [child for child in self.children.values() if not child.inner]
        holders = Counter(c for child in wrappers for c in child.children)
        return {
            concept: child
            for child in wrappers
            for concept in child.children
            if holders[concept] == 1 and concept not in self.children and concept != TEXT
        }


@lru_cache(maxsize=8)
def grammar(schema: Schema, inner: tuple[str, ...] = ()) -> SchemaPlace:
    """The place of the root. `inner` are the sections that may stand in others."""
    elements = schema.by_name()
    places: dict[str, SchemaPlace] = {}

    def place(name: str) -> SchemaPlace:
        if name not in places:
            element = elements[name]
            children = {n: place(n) for n in element.content.names()}
            places[name] = SchemaPlace(element, children, element.concept in inner)
        return places[name]

    return place(schema.root.name)


def _ranks(model: Particle, children: dict[str, SchemaPlace]) -> dict[str, int]:
    """A name of lower rank comes earlier in every valid element. A repeating group has one rank."""
    parts = [{n for n in part.names() if children[n].concept != TEXT} for part in _parts(model)]
    ranks: dict[str, int] = {}
    for number, names in enumerate(parts):
        rank = min((ranks[name] for name in names if name in ranks), default=number)
        ranks = {name: min(known, rank) for name, known in ranks.items()}
        ranks |= dict.fromkeys(names, rank)
    return ranks


def _parts(model: Particle) -> list[Particle]:
    if model.name or model.choice or model.repeated:
        return [model]
    return [part for item in model.items for part in _parts(item)]


def _repeatable(model: Particle) -> list[str]:
    if model.repeated:
        return list(model.names())
    return [name for item in model.items for name in _repeatable(item)]
