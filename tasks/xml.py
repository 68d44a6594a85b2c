"""Concept trees as XML, and XML as concept trees."""

import re

from lxml import etree

from ..config.errors import PageError
from .tree import TEXT_NODE, Node

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_xml(tree: Node) -> bytes:
    return etree.tostring(
        to_element(tree), encoding="UTF-8", xml_declaration=True, pretty_print=True
    )


def to_element(node: Node, parent: etree._Element | None = None) -> etree._Element:
    attrs = {"val": node.val, **node.attrs} if node.val else node.attrs
    if not "".join(attrs.values()).isprintable():
        attrs = {name: _NOT_XML.sub("\ufffd", value) for name, value in attrs.items()}
    if parent is None:
        element = etree.Element(node.tag, attrs)
    else:
        element = etree.SubElement(parent, node.tag, attrs)
    last = None
    for child in node.children:
        if child.tag != TEXT_NODE:
            last = to_element(child, element)
        elif last is None:
            element.text = _joined(element.text, child.val)
        else:
            last.tail = _joined(last.tail, child.val)
    return element


def _joined(before: str | None, text: str) -> str:
    return _NOT_XML.sub("\ufffd", f"{before} {text}" if before else text)


def parse_xml(data: bytes) -> etree._Element:
    """The root element. Nothing outside the document is read: no DTD, no external entity."""
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]  # newer than the stubs
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise PageError(f"not well-formed XML: {error.msg}") from None


def from_xml(data: bytes) -> Node:
    """Any XML document as a tree. Character data become `#text` nodes; namespaces are dropped."""
    return from_element(parse_xml(data))


def from_element(element: etree._Element) -> Node:
    attrs = {_local(str(name)): str(value) for name, value in element.items()}
    children = _text_node(element.text)
    for child in element:
        children += [from_element(child), *_text_node(child.tail)]
    return Node(_local(element.tag), attrs.pop("val", ""), children, attrs)


def _text_node(text: str | None) -> list[Node]:
    return [Node(TEXT_NODE, text)] if text and not text.isspace() else []


def _local(name: str) -> str:
    return name.rpartition("}")[2]
