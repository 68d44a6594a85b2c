"""Which tables and columns there are. Schema and topic decide that, never a single page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from ...config.parts import ROOT, Structure
from ..attributes import COMMON, CONFIDENCE, NUMBERS, OF_PAGE, STRUCTURE, VALUES
from ..schema.model import Element, Schema
from ..tree import ENTRY, OTHER, TEXT
from .shape import shape_of, unique
from .wide import wide_keys

DOCUMENTS, EDITS, ELEMENTS, PAGES = "documents", "edits", "elements", "pages"

# A column's key is a concept, `concept@attribute`, or `@name` for one of our own.
HEADING, BODY, LINKS, LINK = "@heading", f"@{TEXT}", "@links", "@link"
BEFORE, AFTER, SURE = "@text_before", "@text_after", f"@{CONFIDENCE}"
PARENT, PARENT_HEADING = "@parent", "@parent_heading"

# Format 1 had these, so a concept yields to them. Any later name of ours yields to a concept.
_FIRST = (DOCUMENTS, EDITS, "page", "n", "heading", TEXT, "links", "file", "cost", "outlier")

_NO_TOPIC = Structure("", ())


class PlannedTable(Struct):
    name: str
    columns: dict[str, str]
    """By key."""
    records: list[str] = []
    """The concepts of which each element makes a row."""
    strict: bool = False
    """The topic says what a record is, so text between records is none."""


class TablePlan(Struct):
    schema: Schema
    topic: Structure | None
    documents: PlannedTable
    sections: dict[str, PlannedTable]
    """By concept."""
    elements: PlannedTable | None
    pages: PlannedTable | None

    @property
    def structure(self) -> Structure:
        return self.topic or _NO_TOPIC

    def number(self, key: str) -> type[int] | type[float] | None:
        """XML from elsewhere may mean anything by `value`, so only a topic gives numbers."""
        return NUMBERS.get(key.partition("@")[2]) if self.topic else None


def plan_tables(schema: Schema, structure: Structure | None) -> TablePlan:
    """A table for each section of the topic, and each first-level element that holds others.

    The rest describe the document. A concept that the schema left out has its column all the same.
    """
    return _Planner(schema, structure).plan()


def wide_table(structure: Structure, name: str = PAGES) -> PlannedTable:
    keys = wide_keys(structure)
    return PlannedTable(name, _names(keys, ["@page", *(key for key in keys if "@" not in key)]))


def _names(keys: list[str], first: list[str]) -> dict[str, str]:
    """SQL and some file systems ignore case, so of two like names the later one yields."""
    wishes = ((key, key.removeprefix("@").replace("@", "_")) for key in [*first, *keys])
    names = unique(wishes, str.casefold)
    return {key: names[key] for key in keys}


class _Planner:
    def __init__(self, schema: Schema, topic: Structure | None) -> None:
        self.schema, self.topic, self.structure = schema, topic, topic or _NO_TOPIC
        self.shape, self.elements = shape_of(self.structure), schema.by_name()
        self.inner = set(self.structure.inner)
        self.ranks = {role.concept: rank for rank, role in enumerate(self.structure.roles)}
        self.keys: dict[str, list[str]] = defaultdict(list)  # by section
        self.records: dict[str, list[str]] = defaultdict(list)

    def plan(self) -> TablePlan:
        self.keys[ROOT] += self._attributes(self.schema.root)
        for element in self._children(self.schema.root):
            if not self._holds_fields(element):
                self.keys[ROOT] += self._held(element)
            elif element.concept != OTHER:
                self._section(element)
        for element in self.schema.elements[1:]:
            if element.concept in self.inner:
                self._section(element)
        self._declare()
        sections = [name for name in self.keys if name != ROOT]
        names = self._names([*sections, f"@{ELEMENTS}", f"@{PAGES}"])
        return TablePlan(
            self.schema,
            self.topic,
            PlannedTable(DOCUMENTS, self._names(self._with_ours(self.keys[ROOT]))),
            {section: self._table(section, names[section]) for section in sections},
            self._elements(names[f"@{ELEMENTS}"]) if self.topic else None,
            wide_table(self.topic, names[f"@{PAGES}"]) if self.topic else None,
        )

    def _section(self, section: Element) -> None:
        held = self._children(section)
        lists = self.topic is not None or len(held) == 1
        self.records[section.concept] += [
            c.concept for c in held if lists and self._holds_fields(c)
        ]
        self.keys[section.concept] += self._attributes(section)
        self.keys[section.concept] += [key for child in held for key in self._held(child)]

    def _declare(self) -> None:
        """Add what the topic declares. A concept with no other place is a column of the page.

        A field that may stand anywhere stays in the tables where the schema has it, if there are
        any. In every table, its name would be ambiguous in every join.
        """
        settled = {key for keys in self.keys.values() for key in keys}
        for section in dict.fromkeys([*self.keys, *self.shape.sections]):
            free = self.shape.free_fields(section)
            if section in self.keys and self.shape.sections:
                free = [name for name in free if name not in settled]
            self.keys[section] += self._declared([*self.shape.own_fields(section), *free])
        placed = {key for section, keys in self.keys.items() for key in (section, *keys)}
        self.keys[ROOT] += self._declared(name for name in self.ranks if name not in placed)

    def _declared(self, fields: Iterable[str]) -> Iterator[str]:
        for field in fields:
            for name in field, *self.structure.role(field).parts:
                yield from (name, *(f"{name}@{value}" for value in self.shape.values(name)))

    def _table(self, section: str, name: str) -> PlannedTable:
        role = self.structure.role(section)
        strict = bool(role.items or role.record)
        keys = [*[PARENT, PARENT_HEADING] * (section in self.inner), HEADING, *[BEFORE] * strict]
        keys = self._with_ours([*keys, *self.keys[section]], [AFTER] * strict, section)
        keys += [LINK] if self.topic else []
        records = [ENTRY, *self.records[section], *filter(None, [role.items])]
        return PlannedTable(name, self._names(keys), records, strict)

    def _with_ours(self, keys: list[str], last: Iterable[str] = (), section: str = "") -> list[str]:
        sure = [f"{key}{SURE}" for key in filter(None, [section, *keys]) if "@" not in key]
        sure = [*[SURE] * bool(section), *sure] if self.topic else []
        return [*keys, BODY, LINKS, *last, *sure]

    def _elements(self, name: str) -> PlannedTable:
        own = ["parent", "section", "concept", TEXT, "href", CONFIDENCE, *VALUES, *STRUCTURE]
        own += ["why", "source"]
        return PlannedTable(name, self._names([f"@{column}" for column in own]))

    def _names(self, keys: list[str]) -> dict[str, str]:
        """Of two like concepts, the topic's first wins."""
        concepts = sorted((k for k in keys if "@" not in k), key=lambda k: self.ranks.get(k, 0))
        return _names(keys, [*(f"@{name}" for name in _FIRST), *concepts])

    def _children(self, element: Element) -> list[Element]:
        """Without inner sections, which have tables of their own."""
        held = (self.elements[name] for name in dict.fromkeys(element.content.names()))
        return [child for child in held if child.name != TEXT and child.concept not in self.inner]

    def _holds_fields(self, element: Element) -> bool:
        role = self.structure.role(element.concept)
        is_value = role.one or (role.parts and role.concept not in self.shape.sections)
        return bool(element.content.items) and not is_value

    def _held(self, element: Element) -> Iterator[str]:
        if element.concept != ENTRY:
            yield element.concept
        yield from self._attributes(element)
        for child in self._children(element):
            yield from self._held(child)

    def _attributes(self, element: Element) -> list[str]:
        common = {*COMMON, CONFIDENCE, *STRUCTURE, *OF_PAGE} if self.topic else COMMON
        names = sorted(element.attributes, key=lambda name: (name != "start", name != "value"))
        return [f"{element.concept}@{name}" for name in names if name not in common]
