"""From ordered children to declarations, each with a place for free text."""

from collections import Counter, defaultdict
from typing import Any, Literal

import pandas as pd
from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Structure
from ...config.thresholds import Thresholds
from ..attributes import COMMON, CONFIDENCE, HEAD, OF_PAGE, STRUCTURE
from ..tree import ENTRY, TEXT, TEXT_NODE
from .census import Census
from .model import Element, Particle, Schema, any_of, in_order, sequence
from .rich import Child, Sequences, rich_model

USUAL = 0.5  # the share of elements that must do a thing for it to be the rule

ChildRow = dict[Any, Any]  # of the frame that `order` and `repeat` make


class Form(Struct, frozen=True):
    """What content models read of the settings and the topic."""

    form: Literal["rich", "paper"]
    required: float
    plural: float
    single: tuple[str, ...] = ()
    """Opening sections. One that begins a page and resumes under a heading is still one."""
    lists: tuple[str, ...] = ()
    """Concepts whose children keep the page's order: outer sections, and fields with parts."""
    common: tuple[str, ...] = tuple(COMMON)
    """The attributes that every element declares, whether or not a page uses them yet."""
    of_root: tuple[str, ...] = HEAD
    """Those that the root declares besides."""

    @classmethod
    def of(cls, thresholds: Thresholds, structure: Structure | None) -> "Form":
        form = cls(thresholds.form, thresholds.required, thresholds.plural)
        if structure:
            roles = structure.roles
            outers = {outer for name in structure.inner for outer in structure.outers(name)}
            form = replace(
                form,
                single=tuple(role.concept for role in roles if role.opening),
                lists=tuple(role.concept for role in roles if role.parts or role.concept in outers),
                common=(*COMMON, CONFIDENCE, *STRUCTURE),
                of_root=(*HEAD, *OF_PAGE),
            )
        if thresholds.target == "dataguide":  # which allows all that any document does
            return replace(form, required=1, plural=0, single=())
        return form


def content_models(
    children: pd.DataFrame, paths: pd.DataFrame, census: Census, form: Form
) -> Schema:
    declared = paths[paths["element"] != ""]
    root = declared["element"].iloc[0]
    rows: dict[str, list[ChildRow]] = defaultdict(list)
    for row in children.to_dict("records"):
        rows[row["element"]].append(row)
    sequences: dict[str, Sequences] = defaultdict(Counter)
    for row in census.sequences.merge(declared[["path", "element"]]).to_dict("records"):
        sequences[row["element"]][tuple(row["children"].split())] += row["elements"]
    attributes = _attributes(census, root, form)
    sections = {row["name"] for row in rows[root] if _is_container(rows[row["name"]])}
    elements = {TEXT: Element(TEXT, TEXT, attributes=in_order(attributes[TEXT]))}
    for name, concept in set(zip(declared["element"], declared["concept"], strict=True)):
        mixed = _is_mixed(rows[name])
        record = name == root or concept == ENTRY
        content = _content(rows[name], sequences[name], form, record, sections)
        if concept in form.lists and content.items:
            content = any_of([*dict.fromkeys([*content.names(), TEXT])])
        content = any_of(list(content.names())) if mixed else content  # all that a DTD can say
        elements[name] = Element(name, concept, content, in_order(attributes[concept]), mixed)
    return Schema.rooted(root, elements)


def _attributes(census: Census, root: str, form: Form) -> dict[str, set[str]]:
    """By concept. Any element but the root may become text, which so takes all of theirs."""
    attributes: dict[str, set[str]] = defaultdict(lambda: {*form.common})
    for concept, name in census.attributes:
        attributes[concept].add(name)
        if concept != root or name not in form.of_root:
            attributes[TEXT].add(name)
    attributes[root].update(form.of_root)
    return attributes


def _is_mixed(rows: list[ChildRow]) -> bool:
    leaf = not any(row["name"] for row in rows)
    return any(row["child"] == TEXT_NODE and (row["frequent"] or leaf) for row in rows)


def _content(
    rows: list[ChildRow], seen: Sequences, form: Form, record: bool, sections: set[str]
) -> Particle:
    """A record has its fields in order and its text last. In a list, text stays where it is.

    experience-entry (position, organization?, date?, text*)
    ingredients      (ingredient | text)*
    """
    named = [row for row in rows if row["name"]]
    text = Particle(TEXT, optional=True, repeated=True)
    if not named:
        return sequence([text] if record or _is_container(rows) else [])
    if form.form == "paper":
        return sequence([*(Particle(r["name"], repeated=r["repeated"]) for r in named), text])
    if not record and _is_list(rows):
        named.sort(key=lambda row: -row["share"])
        return any_of([*(row["name"] for row in named), TEXT])
    names = {row["child"]: row["name"] for row in named}
    renamed: Sequences = Counter()
    for concepts, count in seen.items():
        renamed[tuple(names[concept] for concept in concepts if concept in names)] += count
    members = [
        Child(r["name"], r["share"], _repeats(r, form), r["name"] in sections) for r in named
    ]
    return sequence([*rich_model(members, renamed, form.required), text])


def _repeats(row: ChildRow, form: Form) -> bool:
    often = row["repeated"] or row["plurals"] > form.plural * row["holders"]
    return bool(often) and row["child"] not in form.single


def _is_container(rows: list[ChildRow]) -> bool:
    """It may have no frequent child, and still hold something as a rule."""
    held = [row for row in rows if row["child"] != TEXT_NODE]
    return any(row["frequent"] for row in held) or sum(row["share"] for row in held) >= USUAL


def _is_list(rows: list[ChildRow]) -> bool:
    """Text stands among its children, and they are not the several fields of one thing."""
    named = [row for row in rows if row["name"]]
    fields = [r for r in named if r["share"] >= USUAL and r["plurals"] < USUAL * r["holders"]]
    has_text = any(row["child"] == TEXT and (row["frequent"] or len(named) == 1) for row in rows)
    return has_text and len(fields) < 2
