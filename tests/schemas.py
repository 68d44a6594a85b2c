"""Trees, schemas and checks that the schema, mapping and table tests share."""

import io
import re
from collections import Counter

from lxml import etree

from unrender.config.thresholds import Thresholds
from unrender.tasks.attributes import COMMON
from unrender.tasks.schema.census import count_paths
from unrender.tasks.schema.discover import discover
from unrender.tasks.schema.frozen import parse_dtd
from unrender.tasks.schema.paths import label_paths
from unrender.tasks.schema.write import content_of, to_dtd, to_xsd
from unrender.tasks.tree import Node
from unrender.tasks.xml import to_xml


def doc(text):
    """A tree from `r(a=1 b(c))`, where `=` gives a value."""
    stack = [Node("")]
    for name, value, bracket in re.findall(r"([\w#-]+)(?:=([^\s()]+))?|([()])", text):
        if bracket == "(":
            stack.append(stack[-1].children[-1])
        elif bracket:
            stack.pop()
        else:
            stack[-1].children.append(Node(name, value))
    return stack[0].children[0]


def brief(node):
    """The reverse of `doc`. An inserted element has `+` before it, and text its `@former/path`."""
    text = "+" * ("inserted" in node.attrs) + node.tag + f"={node.val}" * bool(node.val)
    text += f"@{node.attrs['was']}" if "was" in node.attrs else ""
    return f"{text}({' '.join(map(brief, node.children))})" if node.children else text


def census(trees):
    return count_paths(label_paths(doc(t) if isinstance(t, str) else t) for t in trees)


def mined(trees, structure=None, **thresholds):
    return discover(census(trees), Thresholds(**thresholds), structure)


def models(schema):
    return {e.name: content_of(e) for e in schema.elements if content_of(e) != "EMPTY"}


def declared(**contents):
    """A schema from content models by name, the root first. Any other name is an empty element."""
    names = dict.fromkeys([*contents, *re.findall(r"[a-z][\w-]*", " ".join(contents.values()))])
    attributes = " ".join(f"{name} CDATA #IMPLIED" for name in COMMON)
    lines = (f"<!ELEMENT {n} {contents.get(n, 'EMPTY')}><!ATTLIST {n} {attributes}>" for n in names)
    return parse_dtd("\n".join(lines).encode(), next(iter(contents)))


def validators(schema):
    return etree.DTD(io.StringIO(to_dtd(schema))), etree.XMLSchema(etree.XML(to_xsd(schema)))


def is_valid(tree, checkers):
    verdicts = {checker.validate(etree.XML(to_xml(tree))) for checker in checkers}
    assert len(verdicts) == 1, "the DTD and the XSD disagree"
    return verdicts.pop()


def random_tree(random, names, size, root="r"):
    """Each value is a word of its own, which begins with its element's name."""
    nodes = [Node(root)]
    for number in range(size):
        name = random.choice(names)
        parent = random.choice([nodes[0], *(n for n in nodes if n.tag not in ("text", "#text"))])
        parent.children.append(node := Node(name, f"{name}:{number}"))
        nodes.append(node)
    return nodes[0]


def words(tree):
    return Counter(tree.text().split())
