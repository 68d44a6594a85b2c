"""The step that finds a page's sections, and the sections within them."""

from collections.abc import Sequence

from ....config.parts import Signs, Structure
from ..document import Document
from ..mention import Mentions
from ..roles import roles_of
from ..span import Span
from .context import Clues
from .evidence import Candidates, Evidence, Match
from .habits import Habits, nearest
from .items import without_echoes
from .overrule import overruled
from .reading import Reading


def decode(
    document: Document,
    mentions: Mentions,
    candidates: Candidates,
    matches: list[Match],
    structure: Structure,
    signs: tuple[Signs, ...],
    habits: Sequence[Habits] = (),
) -> list[Span]:
    """Score every span that could be a section, and take the best that do not overlap.

    **Career**                     section career
    *Teaching*                     └ section teaching, with parent(career, teaching)
    Tutor, Elm School         →
    **Odds and ends**              section
    A boat

    Chung et al. group by the weights of tags, and only below an identified token.
    """
    roles = roles_of(structure)
    found = Decoder(Evidence(document, mentions, candidates, matches), structure, habits).tree()
    found = without_echoes(document, mentions, roles.of, found)
    return overruled(document, roles, {one.concept: one for one in signs}, found)


class Decoder:
    """The concepts that may stand in one section compete only with one another."""

    def __init__(self, page: Evidence, structure: Structure, habits: Sequence[Habits]) -> None:
        self.page, self._roles, self._habits = page, roles_of(structure), habits
        self._readings: dict[tuple[str, ...], Reading] = {}

    def reading(self, path: tuple[str, ...]) -> Reading | None:
        """That for the sections in this one, if the topic has any."""
        roles = self._roles.within(path)
        if not (roles and self.page.has_content):
            return None
        if (names := tuple(role.concept for role in roles)) not in self._readings:
            self._readings[names] = Reading(Clues(self.page, roles), nearest(self._habits, names))
        return self._readings[names]

    def tree(self) -> list[Span]:
        named = self._within((), range(len(self.page.layout.lines)))
        unnamed = reading.unnamed(named) if (reading := self.reading(())) else ()
        return sorted([*named, *unnamed], key=lambda section: section.first)

    def _within(self, path: tuple[str, ...], lines: range) -> list[Span]:
        found = reading.sections(lines) if (reading := self.reading(path)) else []
        for section in found:
            body = range(section.first + bool(section.heading), section.last)
            section.children = self._within((*path, section.concept), body)
        return found
