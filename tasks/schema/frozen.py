"""Reading a frozen or hand-edited DTD."""

import io
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from lxml import etree

from ...config.errors import UsageError
from .automaton import AmbiguityError, automaton
from .model import Element, Particle, Schema, any_of, in_order, sequence
from .paths import MAX_LEVELS

MAX_REQUIRED = 10_000  # elements in the smallest valid document

# lxml's stubs leave out its DTD declarations.
Declaration = Any


def read_dtd(path: Path, root: str | None = None) -> Schema:
    """The schema in a DTD file. Without a `root`, it is the first element that no other holds."""
    try:
        return parse_dtd(path.read_bytes(), root)
    except OSError as error:
        raise UsageError(f"{path}: cannot read the DTD: {error.strerror}") from None
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def parse_dtd(data: bytes, root: str | None = None) -> Schema:
    declarations = {d.name: d for d in _load(data).iterelements() if d.type != "undefined"}
    if not declarations:
        raise UsageError("declares no element. A DTD has lines like <!ELEMENT name EMPTY>")
    children = {name: list(_particle(d.content).names()) for name, d in declarations.items()}
    for name, held in children.items():
        if missing := [child for child in held if child not in declarations]:
            raise UsageError(
                f"{name} holds {missing[0]}, which is not declared. "
                f"Declare it, or remove it from {name}"
            )
    try:
        upwards = list(TopologicalSorter(children).static_order())
    except CycleError as error:
        raise UsageError(
            f"is recursive ({' > '.join(reversed(error.args[1]))}). Give the inner element another "
            'name, and keep its concept with the attribute concept CDATA #FIXED "..."'
        ) from None
    root = root or next(n for n in children if not any(n in held for held in children.values()))
    if root not in declarations:
        raise UsageError(f"does not declare {root}, the root element of this topic")
    elements = {name: _element(declarations[name]) for name in upwards}
    _check(elements)
    return Schema.rooted(root, elements)


def _load(data: bytes) -> Any:
    if re.search(rb"<!ENTITY\s+%\s+\S+\s+(SYSTEM|PUBLIC)\s", data.replace(b"\0", b"")):
        raise UsageError("includes another file. Put all declarations in this one")
    try:
        return etree.DTD(io.BytesIO(data))
    except etree.DTDParseError as error:
        first = next(iter(error.error_log.filter_from_errors()), None)
        cause = f"line {first.line}: {first.message}" if first else str(error)
        raise UsageError(f"not a well-formed DTD: {cause}") from None


def _element(declaration: Declaration) -> Element:
    name, mixed = declaration.name, declaration.type == "mixed"
    if declaration.type == "any" or declaration.prefix:
        raise UsageError(f"{name}: ANY and namespace prefixes are not supported. List plain names")
    attributes = {a.name: a for a in declaration.iterattributes() if not a.prefix}
    concept = name
    if "concept" in attributes and attributes["concept"].default == "fixed":
        concept = attributes.pop("concept").default_value
    for attribute in attributes.values():
        if attribute.type != "cdata" or attribute.default in ("required", "fixed"):
            raise UsageError(
                f"a page need not have the {attribute.name} that {name} asks for. "
                f"Declare it as {attribute.name} CDATA #IMPLIED"
            )
    if "val" not in attributes and not mixed:
        raise UsageError(
            f"{name} has no place for its text. Add <!ATTLIST {name} val CDATA #IMPLIED>"
        )
    content = _particle(declaration.content)
    if mixed:
        content = any_of(list(content.names()))
    elif content.name:
        content = sequence([content])
    return Element(name, concept, content, in_order(set(attributes)), mixed)


def _particle(content: Declaration) -> Particle:
    """libxml2 keeps `(a, b, c)` as `(a, (b, c))`."""
    if content is None or content.type == "pcdata":
        return Particle()
    optional, repeated = content.occur in ("opt", "mult"), content.occur in ("plus", "mult")
    if content.type == "element":
        return Particle(content.name, optional=optional, repeated=repeated)
    items, kind = [_particle(content.left)], content.type
    while (content := content.right).type == kind and content.occur == "once":
        items.append(_particle(content.left))
    return Particle("", (*items, _particle(content)), kind == "or", optional, repeated)


def _check(elements: dict[str, Element]) -> None:
    """The elements come from the leaves up."""
    levels: dict[str, int] = {}
    sizes: dict[str, int] = {}
    for name, element in elements.items():
        try:
            automaton(element.content)
        except AmbiguityError as error:
            raise UsageError(
                f"the content of {name} is not deterministic: {error} can match in two places"
            ) from None
        held = sorted(set(element.content.names()))
        concepts = [elements[child].concept for child in held]
        if twice := [child for child in held if concepts.count(elements[child].concept) > 1]:
            raise UsageError(f"{name} holds one concept as {' and '.join(twice)}. Keep one name")
        levels[name] = 1 + max((levels[child] for child in held), default=0)
        sizes[name] = 1 + _least(element.content, sizes)
        if levels[name] > 2 * MAX_LEVELS or sizes[name] > MAX_REQUIRED:
            raise UsageError(
                f"{name} is past the limits of {2 * MAX_LEVELS} levels "
                f"and {MAX_REQUIRED:,} required elements"
            )


def _least(particle: Particle, sizes: dict[str, int]) -> int:
    if particle.optional:
        return 0
    least = [_least(item, sizes) for item in particle.items]
    return sizes[particle.name] if particle.name else min(least) if particle.choice else sum(least)
