"""The step that finds a page's sections, and the sections within them."""

from collections.abc import Sequence

from msgspec.structs import replace

from ....config.parts import Signs, Structure
from ..document import Document
from ..mention import Mention, Mentions
from ..roles import roles_of
from ..span import Span
from .candidates import Evidence, SectionCandidates
from .headings import Headings
from .level import LevelDecoder
from .overrides import overridden
from .trained import SectionModel, nearest


def decode(
    document: Document,
    mentions: Mentions,
    headings: Headings,
    near_matches: dict[int, list[Mention]],
    title: Span | None,
    structure: Structure,
    signs: tuple[Signs, ...],
    models: Sequence[SectionModel] = (),
) -> list[Span]:
    """Score every span that could be a section, and take the best that do not overlap.

    **Career**                     section career
    *Teaching*                     └ section teaching, with parent(career, teaching)
    Tutor, Elm School         →
    **Odds and ends**              section
    A boat

    A `title` stands in the first opening section, or in none. Chung et al. group by the weights
    of tags, and only below an identified token.
    """
    roles, page = roles_of(structure), Evidence(document, mentions, headings, near_matches, title)
    found = Decoder(page, structure, models).tree()
    found = overridden(document, roles, {one.concept: one for one in signs}, found)
    return _around(title, roles.opening[:1], found) if title else found


class Decoder:
    """The concepts that may stand in one section compete only with one another."""

    def __init__(
        self, page: Evidence, structure: Structure, models: Sequence[SectionModel]
    ) -> None:
        self.page, self._roles, self._models = page, roles_of(structure), models
        self._levels: dict[tuple[str, ...], LevelDecoder] = {}

    def level(self, path: tuple[str, ...]) -> LevelDecoder | None:
        """The decoder of the sections directly under these, if the topic has any."""
        roles = self._roles.within(path)
        if not (roles and self.page.has_content):
            return None
        if (names := tuple(role.concept for role in roles)) not in self._levels:
            candidates = SectionCandidates(self.page, roles)
            self._levels[names] = LevelDecoder(candidates, nearest(self._models, names))
        return self._levels[names]

    def tree(self) -> list[Span]:
        named = self._within((), range(len(self.page.document.lines)))
        unnamed = level.unnamed(named) if (level := self.level(())) else ()
        return sorted([*named, *unnamed], key=lambda section: section.first)

    def _within(self, path: tuple[str, ...], lines: range) -> list[Span]:
        found = level.sections(lines) if (level := self.level(path)) else []
        for section in found:
            body = range(section.first + bool(section.heading), section.last)
            section.children = self._within((*path, section.concept), body)
        return found


def _around(title: Span, home: list[str], sections: list[Span]) -> list[Span]:
    """The title stands in a section of the concept `home`, if there is one, and in no other. It is
    no section's heading.

    section skills              section contact
      **Ivo Tan**          →      **Ivo Tan**
      Joinery                   section skills
                                  Joinery
    """
    kept = []
    for section in sections:
        if section.last <= title.first or title.last <= section.first:
            kept.append(section)
        elif section.concept in home:
            heads = (section.first, section.heading) > (title.first, title.start)
            first, last = min(section.first, title.first), max(section.last, title.last)
            whole = replace(section, first=first, last=last, heading=section.heading * (not heads))
            kept.append(replace(whole, children=_around(title, [], section.children)))
            home = []
        else:
            kept += section.outside(title.lines)[:1]
    added = [Span(name, "holds the main title", title.first, title.last) for name in home]
    return sorted(kept + added, key=lambda section: section.first)
