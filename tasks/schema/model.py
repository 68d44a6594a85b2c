"""A schema, apart from how a DTD or an XSD writes it.

It holds no counts, so a new page that leaves the schema as it was remaps no other page.
"""

from collections.abc import Iterator

from msgspec import Struct

from ..attributes import COMMON


class Particle(Struct, frozen=True):
    """Part of a content model: a name, or a sequence or choice of particles."""

    name: str = ""
    items: tuple["Particle", ...] = ()
    choice: bool = False
    optional: bool = False
    repeated: bool = False

    def names(self) -> Iterator[str]:
        if self.name:
            yield self.name
        for item in self.items:
            yield from item.names()

    def __str__(self) -> str:
        body = self.name or f"({(' | ' if self.choice else ', ').join(map(str, self.items))})"
        return body + (("", "?"), ("+", "*"))[self.repeated][self.optional]


class Element(Struct, frozen=True):
    name: str
    concept: str
    """Differs from the name where homonyms are told apart."""
    content: Particle = Particle()
    attributes: tuple[str, ...] = tuple(COMMON)
    mixed: bool = False
    """Holds character data, as XML from elsewhere does."""


class Schema(Struct, frozen=True, cache_hash=True):
    """Elements from the root down. None is its own descendant."""

    elements: tuple[Element, ...]

    @classmethod
    def rooted(cls, root: str, elements: dict[str, Element]) -> "Schema":
        """The elements that the root leads to, level by level."""
        names = [root]
        for name in names:
            names += [n for n in dict.fromkeys(elements[name].content.names()) if n not in names]
        return cls(tuple(elements[name] for name in names))

    @property
    def root(self) -> Element:
        return self.elements[0]

    def by_name(self) -> dict[str, Element]:
        return {element.name: element for element in self.elements}

    def common_attributes(self) -> list[str]:
        return [a for a in self.root.attributes if all(a in e.attributes for e in self.elements)]


def sequence(items: list[Particle]) -> Particle:
    return items[0] if len(items) == 1 and not items[0].name else Particle(items=tuple(items))


def any_of(names: list[str]) -> Particle:
    """`(a | b)*`, which takes its names in any order and number."""
    if len(names) < 2:
        return sequence([Particle(name, optional=True, repeated=True) for name in names])
    return Particle(items=tuple(map(Particle, names)), choice=True, optional=True, repeated=True)


def in_order(attributes: set[str]) -> tuple[str, ...]:
    return (*(name for name in COMMON if name in attributes), *sorted(attributes - {*COMMON}))
