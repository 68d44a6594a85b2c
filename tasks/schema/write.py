"""A schema as a DTD and as an XSD. The two accept the same documents."""

import textwrap
from collections.abc import Iterable

from lxml import etree

from .model import Element, Particle, Schema

_XS = "http://www.w3.org/2001/XMLSchema"


def to_dtd(schema: Schema) -> str:
    """The paper's `((#PCDATA), contact+)` is not legal XML, so text is declared as `val`."""
    common = schema.common_attributes()
    wrapper = textwrap.TextWrapper(
        100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    lines = [wrapper.fill(f"<!ELEMENT {e.name} {content_of(e)}>") for e in schema.elements]
    lines += ["", f'<!ENTITY % common "{_implied(common)}">']
    for element in schema.elements:
        own = _implied(name for name in element.attributes if name not in common)
        if element.concept != element.name:
            own += f'\n    concept CDATA #FIXED "{element.concept}"'
        lines.append(f"<!ATTLIST {element.name} %common;{own}>")
    return "".join(f"{line}\n" for line in lines)


def content_of(element: Element) -> str:
    names = list(element.content.names())
    if element.mixed:
        return f"({' | '.join(['#PCDATA', *names])}){'*' if names else ''}"
    return str(element.content) if names else "EMPTY"


def _implied(attributes: Iterable[str]) -> str:
    return "".join(f"\n    {name} CDATA #IMPLIED" for name in attributes)


def to_xsd(schema: Schema) -> bytes:
    common = schema.common_attributes()
    root = _xs(
        "schema",
        *(_declaration(element, common) for element in schema.elements),
        _xs("attributeGroup", *map(_attribute, common), name="common"),
    )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _declaration(element: Element, common: list[str]) -> etree._Element:
    parts = [_particle(element.content)] if element.content.items else []
    parts.append(_xs("attributeGroup", ref="common"))
    parts += [_attribute(name) for name in element.attributes if name not in common]
    if element.concept != element.name:
        parts.append(_attribute("concept", fixed=element.concept))
    mixed = {"mixed": "true"} if element.mixed else {}
    return _xs("element", _xs("complexType", *parts, **mixed), name=element.name)


def _attribute(name: str, **more: str) -> etree._Element:
    return _xs("attribute", name=name, type="xs:string", **more)


def _particle(particle: Particle) -> etree._Element:
    occurs = {"minOccurs": "0"} if particle.optional else {}
    occurs |= {"maxOccurs": "unbounded"} if particle.repeated else {}
    if particle.name:
        return _xs("element", ref=particle.name, **occurs)
    kind = "choice" if particle.choice else "sequence"
    return _xs(kind, *map(_particle, particle.items), **occurs)


def _xs(tag: str, /, *children: etree._Element, **attributes: str) -> etree._Element:
    element = etree.Element(f"{{{_XS}}}{tag}", attributes, {"xs": _XS})
    element.extend(children)
    return element
