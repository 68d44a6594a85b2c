"""Concept trees as XML."""

import re

from lxml import etree

from .tree import Node

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_xml(tree: Node) -> bytes:
    return etree.tostring(
        to_element(tree), encoding="UTF-8", xml_declaration=True, pretty_print=True
    )


def to_element(node: Node, parent: etree._Element | None = None) -> etree._Element:
    attrs = {"val": node.val, **node.attrs} if node.val else node.attrs
    attrs = {name: _NOT_XML.sub("\ufffd", value) for name, value in attrs.items()}
    if parent is None:
        element = etree.Element(node.tag, attrs)
    else:
        element = etree.SubElement(parent, node.tag, attrs)
    for child in node.children:
        to_element(child, element)
    return element
