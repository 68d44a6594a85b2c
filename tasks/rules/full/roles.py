"""A topic's structure, arranged for the questions that the full rules ask of it."""

from functools import lru_cache

from ....config.parts import Role, Structure
from ...tree import SECTION

ROOT = ""  # stands for a section where there is none


class Roles:
    def __init__(self, structure: Structure) -> None:
        roles = structure.roles
        self.of = {role.concept: role for role in (Role(ROOT), Role(SECTION), *roles)}
        items = {role.items for role in roles}
        self.sections = tuple(
            role.concept
            for role in roles
            if role.kind != "field"
            and not (role.main or role.concept in items or (role.type and not role.kind))
            and structure.allows_path([role.concept])
        )
        self.opening = [name for name in self.sections if self.of[name].opening]
        self.main = next((role for role in roles if role.main), None)
        plain = [r.concept for r in roles if r.kind != "section" and not r.main]
        plain = [name for name in plain if name not in items]
        self.fields = {
            section: [name for name in plain if structure.allows_path([section, name])]
            for section in [*self.sections, SECTION]
        }
        self.fields[ROOT] = [name for name in plain if structure.allows_path([name])]
        self.record = {section: self._record(section) for section in self.fields}

    def _record(self, section: str) -> tuple[str, ...]:
        """Where the topic does not say, a record has the fields that constraints keep there."""
        role = self.of[section]
        own = [name for name in self.fields[section] if name not in self.fields[SECTION]]
        implied = len(own) > 1 and not role.opening and section != ROOT
        return role.record or (tuple(own) if implied else ())


@lru_cache(maxsize=8)
def roles_of(structure: Structure) -> Roles:
    return Roles(structure)
