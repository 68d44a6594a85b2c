"""Keeping the tags of concepts that the topic has lost, when a corrected file is written anew."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from ...config.parts import RESERVED, ConceptKind, Role, Structure
from ..extract.span import Span, page_span
from ..layout.model import Heading, Layout
from ..tree import ENTRY, TEXT_NODE, Node
from .align import Aligned, Scope, align_within, drop_tagged_headings
from .rewrite import rewrite


def with_retired(
    aligned: Aligned,
    earlier: Node,
    scope: Scope,
    layout: Layout,
    headings: list[Heading],
    structure: Structure,
) -> Node:
    """The page's document, with the tags of the `earlier` one that are no concepts now. They stand
    around the present tags, which so mean what they would without them.

    earlier                  now, with `brand` renamed         written
    brand val="Acme"     +   maker val="Acme"              →   brand
                                                               └ maker val="Acme"
    """
    roles = {role.concept: role for role in _roles(earlier, structure, scope.concepts or {})}
    if not roles:
        return rewrite(aligned, layout, headings, structure)
    retired = replace(structure, roles=tuple(roles.values()))
    old, own = align_within(layout, earlier, scope, retired), aligned.page.fields
    blocks = aligned.page.without_fields()
    for section in (one for one in old.page.without_fields().below() if one.concept in roles):
        _enclose(blocks, replace(section, children=[]))
    fields = own + [field for field in old.page.fields if not any(map(field.overlaps, own))]
    drop_tagged_headings(blocks.children, fields)
    stated = [span for span in aligned.page.children if span.statement]
    page = page_span(layout, blocks.children, fields + stated)
    document = rewrite(replace(aligned, page=page), layout, headings, structure)
    tags = {
        node.attrs["source"]: node.tag
        for node in rewrite(old, layout, headings, retired).walk()
        if retired.role(node.tag).kind == "field"
    }
    return _wrapped(document, tags, {field.concept for field in own})


def _roles(
    node: Node, structure: Structure, kinds: Mapping[str, ConceptKind | None]
) -> Iterator[Role]:
    present = {*RESERVED, TEXT_NODE, *(role.concept for role in structure.roles)}
    for child in node.children:
        inner = tuple(one.tag for one in child.children if one.tag != TEXT_NODE)
        if child.concept not in present and not structure.is_part(node.concept, child.concept):
            kind = kinds.get(child.concept) or ("section" if inner else "field")
            yield Role(child.concept, kind)
            if kind == "field":
                continue
        yield from _roles(child, structure, kinds)


def _enclose(outer: Span, section: Span) -> None:
    """Put the section around the blocks on its lines, unless it would cut one in two."""
    met = [one for one in outer.children if one.first < section.last and section.first < one.last]
    if all(section.first <= one.first and one.last <= section.last for one in met):
        if all(one.concept != ENTRY for one in met):
            others = [one for one in outer.children if one not in met]
            children = [*others, replace(section, children=met)]
            outer.children = sorted(children, key=lambda one: one.first)
    elif met[0].first <= section.first and section.last <= met[0].last and met[0].concept != ENTRY:
        _enclose(met[0], section)


def _wrapped(node: Node, tags: dict[str, str], fields: set[str]) -> Node:
    """Each of these fields within the retired tag that has the same source."""
    if node.tag in fields:
        tag = tags.get(node.attrs.get("source", ""))
        return Node(tag, "", [node]) if tag else node
    return replace(node, children=[_wrapped(child, tags, fields) for child in node.children])
