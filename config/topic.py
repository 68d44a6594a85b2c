"""A topic: the concepts that the user lists, and how they may be arranged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Annotated, Self, get_args

from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from .constraints import Constraint, parse_constraint
from .fields import (
    AnyCase,
    Delimiters,
    Depth,
    ElementName,
    Instances,
    LanguageCode,
    Listed,
    Names,
    Patterns,
    Question,
    Selectors,
    TagName,
    Tags,
    Weight,
    element_name,
    parts_of,
)
from .files import one_of
from .language import introductions
from .lists import words
from .parts import (
    AMOUNTS,
    MAX_DEPTH,
    SECTION_CONCEPT,
    ConceptKind,
    Extent,
    Role,
    Signs,
    Structure,
    TagWeights,
    Term,
    ValueType,
)

# The values of Chung et al., section 4. The weights are ours, in the order of their list.
DELIMITERS = (",", ":", ";", "/")
GROUP_TAGS = {
    "h1": 100, "h2": 95, "h3": 90, "h4": 85, "h5": 80, "h6": 75,
    "div": 60, "p": 55, "tr": 50, "td": 45, "dd": 40, "li": 35, "title": 30,
    "u": 25, "strong": 20, "b": 15, "em": 10, "i": 5,
}  # fmt: skip
LIST_TAGS = ("body", "table", "dl", "ul", "ol", "dir", "menu")

_MISSPELT = 0.8  # two names that are this alike are probably one

DISMISSED = "# Dismissed suggestion: "


class MisfitError(ValueError):
    """A wrong value, with the keys that lead to it from the model that found it."""

    def __init__(self, place: tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise MisfitError(place, str(error)) from None


def _is_list(body: object) -> bool:
    """One bare word is not: it may be a kind, or a key that lacks its colon."""
    if isinstance(body, str):
        return ":" not in body and len(words(body)) > 1
    return body is None or isinstance(body, list)


class _Keys(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        known = {}
        for key, value in given.items():
            with _at(key):
                known[one_of(str(key), cls.model_fields, "key")] = value
        return known


class Concept(_Keys):
    kind: Annotated[ConceptKind | None, AnyCase] = None
    """The paper's title names are sections and its content names are fields."""
    instances: Instances = ()
    patterns: Patterns = ()
    labels: Instances = ()
    """Words that name this field without being part of its value. By default, the instances."""
    type: Annotated[ValueType | None, AnyCase] = None
    """A kind of value that is recognised without instances."""
    items: str | None = None
    """The field that each item of this section is, as each step of some instructions."""
    record: Names = ()
    """The fields that a record of this section usually has, the most usual first."""
    main: bool = False
    """This field is the page's main title or name."""
    opening: bool = False
    """This section may open the page without a heading. Of two such, the second takes prose."""
    extent: Annotated[Extent, AnyCase] = "token"
    """How much text this field takes: what matched, its token, the unnamed tokens after it too,
    or its line."""
    one: bool = False
    """A page has one value of this field, which is a column of the table `documents`."""
    select: Selectors = ()
    """The text of these elements is this concept, whatever other evidence says."""
    reject: Patterns = ()
    """Text that one of these matches is never this concept."""
    ask: Question | None = None
    """What a reader is asked for this field. Without a reader, the rules look for it."""


class Topic(_Keys):
    name: ElementName
    concepts: Annotated[dict[ElementName, Concept], Field(min_length=1)]
    language: LanguageCode | None = None
    """The language of the pages. By default each page's own, or else that of its words."""
    constraints: Annotated[tuple[str, ...], Listed] = ()
    ignore: Selectors = ()
    """The text of these elements goes to `other`."""
    max_depth: Depth | None = MAX_DEPTH
    """No concept stands deeper than this. The root has depth 0."""
    self_nesting: bool = False
    """A concept may occur twice on a path."""
    delimiters: Delimiters = DELIMITERS
    group_tags: dict[TagName, Weight] = dict(GROUP_TAGS)
    list_tags: Tags = LIST_TAGS
    _dismissed: tuple[str, ...] = ()

    @property
    def dismissed(self) -> tuple[str, ...]:
        """The instances that are not to be suggested again."""
        return self._dismissed

    def with_comments(self, text: str) -> Self:
        """Take in what the comments of the topic's file say."""
        self._dismissed = tuple(re.findall(rf"(?m)^{DISMISSED}(.*\S)", text))
        return self

    @field_validator("concepts", mode="before")
    @classmethod
    def _short_forms(cls, concepts: object) -> object:
        """A concept may be a bare name, or a name with only its list of instances."""
        if isinstance(concepts, list) and all(isinstance(name, str) for name in concepts):
            concepts = dict.fromkeys(concepts)
        if not isinstance(concepts, dict):
            return concepts or {}  # none at all is "too short", not the wrong type
        return {
            name: {"instances": body} if _is_list(body) else body for name, body in concepts.items()
        }

    @model_validator(mode="after")
    def _references(self) -> Self:
        self._declare_record_fields()
        for name, concept in self.concepts.items():
            with _at("concepts", name, "items"):
                self._concept(concept.items or name)
            if concept.one and concept.kind == "section":
                raise MisfitError(
                    ("concepts", name, "one"),
                    f"'one' is for fields, and {name!r} is a section; remove it, or write "
                    "'kind: field'",
                )
            if concept.ask and (concept.kind == "section" or concept.record or concept.items):
                raise MisfitError(
                    ("concepts", name, "ask"),
                    f"'ask' is for fields, and {name!r} is a section; remove it, or write "
                    "'kind: field'",
                )
        for i, text in enumerate(self.constraints):
            with _at("constraints", i):
                self._constraint(text)
        self._check_depths()
        if "section" in self.concepts:
            self._rename_section()
        return self

    def _check_depths(self) -> None:
        structure = self.structure
        deepest = max(
            (max(structure.levels(name), default=0) for name in structure.inner), default=0
        )
        if deepest >= MAX_DEPTH and "max_depth" not in self.model_fields_set:
            self.__dict__["max_depth"] = deepest + 1  # the innermost section still holds fields
            structure = self.structure
        for name in structure.inner:
            if not structure.levels(name):
                raise MisfitError(
                    ("concepts", name),
                    f"the section {name!r} stands in sections that never reach the top level; "
                    f"remove a parent constraint, or add parent({self.name}, {name})",
                )
        for name in self.concepts:
            if not structure.depths(name):
                raise MisfitError(
                    ("concepts", name),
                    f"no depth is left for {name!r}: its kind, its depth constraints and "
                    "max_depth contradict each other; loosen one of them",
                )

    def _rename_section(self) -> None:
        """Format 1 let a concept be called `section`, and mixed it up with the unnamed sections."""
        new = SECTION_CONCEPT
        while new in self.concepts:
            new += "_"

        def renamed(name: str) -> str:
            return new if name == "section" else name

        concepts = {}
        for name, concept in self.concepts.items():
            role = self._role(name)
            update = {
                "items": role.items and renamed(role.items),
                "record": tuple(map(renamed, role.record)),
                "instances": (*["section"] * (name == "section"), *concept.instances),
            }
            concepts[renamed(name)] = concept.model_copy(update=update)
        rules = map(self._constraint, self.constraints)
        texts = tuple(str(replace(c, concepts=tuple(map(renamed, c.concepts)))) for c in rules)
        self.__dict__.update(concepts=concepts, constraints=texts)

    def _declare_record_fields(self) -> None:
        """A field that only a `record` names is a concept of the sections that name it."""
        known = {name.casefold() for name in self.concepts}
        others = [name for name, c in self.concepts.items() if c.kind != "section" and not c.record]
        for name, concept in list(self.concepts.items()):
            for i, field in enumerate(concept.record):
                if field.casefold() in known:
                    continue
                with _at("concepts", name, "record", i):
                    if close := get_close_matches(field, others, n=1, cutoff=_MISSPELT):
                        raise ValueError(
                            f"unknown concept {field!r}; did you mean {close[0]!r}? "
                            "If not, list it under 'concepts'"
                        )
                    self.concepts.setdefault(element_name(field), Concept(kind="field"))
                self.__dict__["constraints"] += (f"parent({name}, {field})",)

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(
            Term(name, (name, *c.instances), c.patterns, self._type(name), c.labels)
            for name, c in self.concepts.items()
        )

    @property
    def signs(self) -> tuple[Signs, ...]:
        return tuple(
            Signs(
                name, bool(c.instances), bool(c.labels), c.patterns, c.select, c.reject, bool(c.ask)
            )
            for name, c in self.concepts.items()
        )

    @property
    def questions(self) -> dict[str, str]:
        return {name: concept.ask for name, concept in self.concepts.items() if concept.ask}

    @property
    def selectors(self) -> tuple[str, ...]:
        return tuple(sorted({one for concept in self.concepts.values() for one in concept.select}))

    @property
    def structure(self) -> Structure:
        roles = tuple(map(self._role, self.concepts))
        constraints = tuple(map(self._constraint, self.constraints))
        return Structure(self.name, roles, constraints, self.max_depth, self.self_nesting, True)

    @property
    def paper_structure(self) -> Structure:
        return replace(self.structure, root_fields=False)

    @property
    def weights(self) -> TagWeights:
        return tuple(sorted(self.group_tags.items()))

    def _role(self, name: str) -> Role:
        concept = self.concepts[name]
        return replace(
            Role(name, **concept.model_dump(include=set(Role.__struct_fields__))),
            kind="field" if concept.one or concept.ask else concept.kind,
            parts=() if concept.kind == "section" else parts_of(concept.patterns),
            type=self._type(name),
            items=concept.items and self._concept(concept.items),
            record=tuple(map(self._concept, concept.record)),
            introduces=not introductions().isdisjoint(map(str.lower, (name, *concept.instances))),
        )

    def _constraint(self, text: str) -> Constraint:
        constraint = parse_constraint(text)
        first, *rest = constraint.concepts
        root_is_parent = constraint.predicate == "parent" and first == self.name
        names = (first if root_is_parent else self._concept(first), *map(self._concept, rest))
        return replace(constraint, concepts=names)

    def _concept(self, name: str) -> str:
        return name if name in self.concepts else one_of(name, self.concepts, "concept")

    def _type(self, name: str) -> ValueType | None:
        """A concept that is named after a type has that type, unless it is given another.
        Amounts must be asked for: a `duration` or a `number` may be any text."""
        named = (t for t in get_args(ValueType) if t == name.lower() and t not in AMOUNTS)
        return self.concepts[name].type or next(named, None)
