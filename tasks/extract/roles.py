"""A topic's structure, arranged for the questions that the full rules ask of it."""

from collections import defaultdict
from functools import cache, lru_cache

from msgspec.structs import replace

from ...config.language import languages
from ...config.parts import MAX_SECTION_LEVELS, ROOT, Role, Structure
from ..text.words import lemmas
from ..tree import SECTION


class Roles:
    def __init__(self, structure: Structure) -> None:
        roles, self._structure = structure.roles, structure
        self.of = {role.concept: role for role in (Role(ROOT), Role(SECTION), *roles)}
        items = {role.items for role in roles}
        outermost = [
            role.concept
            for role in roles
            if role.kind != "field"
            and not (role.main or role.concept in items or (role.type and not role.kind))
            and structure.allows_path([role.concept])
        ]
        self._within: dict[tuple[str, ...], list[Role]] = {}
        self.sections = tuple(dict.fromkeys([*outermost, *structure.inner]))
        self.opening = [name for name in outermost if self.of[name].opening]
        self.main = next((role for role in roles if role.main), None)
        plain = [r.concept for r in roles if r.kind != "section" and not r.main]
        plain = [name for name in plain if name not in items]
        self.loose = set(plain)
        """The fields that may stand in no record and no list."""
        self._listed = [self.of[name] for name in plain]
        self._order = {name: at for at, name in enumerate(plain)}
        self.of_type: dict[str, list[str]] = defaultdict(list)
        for role in (role for role in roles if role.type):
            self.of_type[role.type or ""].append(role.concept)
        self.fields = _Fields(structure, [name for name in plain if not self.of[name].one])
        self.outers, self.allows = structure.outers, cache(self.fields.allows)
        self.record = {name: self._record(name) for name in [*self.sections, SECTION, ROOT]}
        listed = [name for name in self.sections if self.record[name]]
        self.listing = listed[0] if len(listed) == 1 and self.allows_at_top(listed[0]) else ""
        """Where only one section has records, they may stand anywhere on a page."""

    def is_field(self, name: str) -> bool:
        return name in self.of and self.of[name].kind != "section" and name not in (ROOT, SECTION)

    def neighbours(self, field: str) -> list[tuple[Role, bool]]:
        """The fields that the topic lists just before this one and just after it, each with whether
        it is the later."""
        at = self._order.get(field, -2)
        beside = ((self._listed[i], i > at) for i in (at - 1, at + 1) if 0 <= i < len(self._listed))
        return list(beside)

    def allows_at_top(self, section: str) -> bool:
        return self._structure.allows_path([section])

    def within(self, path: tuple[str, ...]) -> list[Role]:
        """The sections that may stand directly under these, each with the record that it has."""
        if path not in self._within:
            self._within[path] = [
                replace(self.of[name], record=self.record[name])
                for name in (self._structure.inner if path else self.sections)
                if self._structure.allows_path([*path, name])
            ]
        return self._within[path]

    def levels(self) -> list[list[Role]]:
        """Each set of sections that may stand side by side."""
        paths, found = [tuple[str, ...]()], {}
        for path in paths:
            if (roles := self.within(path)) and tuple(roles) not in found:
                found[tuple(roles)] = roles
                paths += ((*path, role.concept) for role in roles if self._structure.inner)
        return list(found.values())

    def _record(self, section: str) -> tuple[str, ...]:
        """Where the topic does not say, a record has the fields that constraints keep there."""
        role = self.of[section]
        own = () if role.opening or section == ROOT else self.fields.own(section)
        return role.record or (own if len(own) > 1 else ())


class _Fields(dict[str, list[str]]):
    """The fields that each section may hold. A page meets few sections, and a topic may have a
    thousand, so each list is made when it is first asked for."""

    def __init__(self, structure: Structure, fields: list[str]) -> None:
        self._structure, self._places = structure, {name: i for i, name in enumerate(fields)}
        self._related: dict[str, set[str]] = defaultdict(set)
        for constraint in structure.constraints:
            self._related[constraint.concepts[0]].add(constraint.concepts[-1])

    def __missing__(self, section: str) -> list[str]:
        self[section] = [name for name in self._places if self.allows(section, name)]
        return self[section]

    def own(self, section: str) -> tuple[str, ...]:
        """Those that this section may hold, and an unnamed one may not."""
        related = self._related[section].union(self._structure.role(section).parts)
        fields = sorted(filter(self._places.__contains__, related), key=self._places.__getitem__)
        return tuple(f for f in fields if self.allows(section, f) and not self.allows(SECTION, f))

    def allows(self, section: str, field: str) -> bool:
        return self._structure.allows_path([*self._path(section), field])

    def _path(self, section: str) -> list[str]:
        """One way down to a section."""
        path: list[str] = []
        while section != ROOT and len(path) < MAX_SECTION_LEVELS:
            path.insert(0, section)
            inner = section in self._structure.inner
            section = self._structure.outers(section)[0] if inner else ROOT
        return path


@cache
def is_text(concept: str) -> bool:
    """Whether a field's name says that it holds running text, as 'short-description' does."""
    names = " ".join(name for own in languages().values() for name in own.long_fields)
    return not set(lemmas(names)).isdisjoint(lemmas(concept)[-1:])


@cache
def is_code(concept: str) -> bool:
    """Whether a field's name says that it holds an identifier, as 'course-number' does."""
    names = " ".join(name for own in languages().values() for name in own.code_fields)
    return not set(lemmas(names)).isdisjoint(lemmas(concept))


@lru_cache(maxsize=8)
def roles_of(structure: Structure) -> Roles:
    return Roles(structure)
