"""The texts of a page in which a new instance could show. It is all that is read of most pages."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ...config.parts import Structure
from ..extract.roles import Roles, roles_of
from ..layout.model import Heading, Layout
from ..tree import OTHER, TEXT, Node
from .passages import VALUE_WORDS, content_headings, heading_text

_MOST_VALUES = 200
_LONGEST_VALUE = 80  # characters


class Value(Struct, array_like=True, gc=False):
    """A field's text, or a short text outside all fields."""

    text: str
    concept: str
    """Empty outside a field, and in one that no word of its values could identify."""
    is_open: bool
    """Neither a label nor a type accounts for it."""


class Survey(Struct, array_like=True, gc=False):
    language: str
    headings: list[str]
    """With the labels."""
    values: list[Value]


def survey(layout: Layout, headings: list[Heading], page: Node, structure: Structure) -> Survey:
    texts = [heading_text(layout, heading) for heading in content_headings(layout, headings)]
    values = islice(_values(page, roles_of(structure)), _MOST_VALUES)
    return Survey(layout.language, texts, list(values))


def _values(page: Node, roles: Roles) -> Iterator[Value]:
    """The instances of a typed or a main field are labels, not parts of its values."""
    for node in (node for part in page.children if part.tag != OTHER for node in part.walk()):
        if not 0 < len(node.val) <= _LONGEST_VALUE:
            continue
        if node.tag == TEXT:
            if node.val.count(" ") < VALUE_WORDS and not node.val.endswith(":"):
                yield Value(node.val, "", True)
        elif roles.is_field(node.tag) and "source" in node.attrs:
            plain = not (roles.of[node.tag].type or roles.of[node.tag].main)
            yield Value(node.val, node.tag * plain, plain and "label" not in node.attrs)
