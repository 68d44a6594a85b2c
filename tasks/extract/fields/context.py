"""All that the candidates for a page's fields are made from and measured by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from statistics import median

from ....config.parts import AMOUNTS, Role, Signs, Structure
from ...layout.model import Statement
from ...layout.stated import stated_attributes
from ...text.values import attributes
from ...text.words import words
from ..document import Document, Token
from ..mention import Fit, Mention, Mentions
from ..roles import is_text, roles_of
from .labels import Cells, Label
from .pieces import pieces
from .places import Places
from .templates import SiteEvidence, Sites, site_evidence

_TITLE_PROPERTIES = ("headline", "name", "title")
_MOST_STATEMENTS = 4
_ADDRESS = re.compile(r"https?://|/")


class Context:
    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        structure: Structure,
        signs: Iterable[Signs],
        sites: Sites | None,
        title: int = -1,
    ) -> None:
        self.document, self.mentions, self.title = document, mentions, title
        self.lines, self.roles = document.lines, roles_of(structure)
        self.signs: Mapping[str, Signs] = {one.concept: one for one in signs}
        self.cells = Cells(document, mentions, self.roles.is_field)
        self.site = (
            site_evidence(document, self.cells, self.roles, sites) if sites else SiteEvidence()
        )
        self.pieces, self.forms = cache(self._pieces), cache(self._forms)
        self.statements = cache(self._statements)
        self.read = cache(lambda text, type: attributes(text, type, document.layout.locale))

    def _pieces(self, number: int, record: tuple[str, ...] = ()) -> list[Token]:
        """The line's tokens, joined or split by the mentions in them."""
        found = [one for one in self.mentions.lines[number] if self.roles.is_field(one.concept)]
        own = {one[:2] for one in found if one.concept in record}
        found = [one for one in found if one.concept in record or one[:2] not in own]
        text, tokens = self.lines[number].text, self.document.tokens[number]
        return pieces(text, tokens, found, record, self.document.language)

    def _forms(self, concept: str, number: int) -> list[Mention]:
        """The matches of a field's patterns on a line, and the values of its type."""
        own = (one for one in self.mentions.lines[number] if one.concept == concept)
        found, type = (
            [m for m in own if m.kind in ("pattern", "amount")],
            self.roles.of[concept].type,
        )
        for token in self.document.tokens[number] if type and type not in AMOUNTS else ():
            if token.type and token.type == type:
                found.append(Mention(token.start, token.end, concept, "type", token.type))
        return found

    def instances(self, concept: str, number: int) -> list[Mention]:
        """Those of a field on a line. Its own name is more likely a label."""
        own = (one for one in self.mentions.lines[number] if one.concept == concept)
        return [one for one in own if one.kind == "instance" and one.term != concept]

    def _statements(self, concept: str) -> dict[str, tuple[Fit, Statement]]:
        """By value. The page's subject gives its name to the main field."""
        role, layout = self.roles.of[concept], self.document.layout
        found = list(self.mentions.stated.get(concept, ()))
        if role.main:
            own = (s for s in layout.stated if s.depth == 1 and s.property in _TITLE_PROPERTIES)
            found = [("name", one) for one in sorted(own, key=lambda s: s.format == "Open Graph")]
        by_value: dict[str, tuple[Fit, Statement]] = {}
        for fit, one in found:
            typed = stated_attributes(one, role.type, layout.locale)
            is_read = typed or role.type not in ("date", *AMOUNTS)
            if is_read and (role.type == "url" or not _ADDRESS.match(one.text)):
                by_value.setdefault(_value(one.text, typed), (fit, one))
        return dict(list(by_value.items())[:_MOST_STATEMENTS])

    def value(self, role: Role, text: str) -> str:
        """What all spellings of one value have in common."""
        return _value(text, self.read(text, role.type))

    @cached_property
    def lines_of(self) -> dict[str, set[int]]:
        """For each field, the lines on which something may speak for it."""
        mentions, of_type = self.mentions, self.roles.of_type
        found = defaultdict(set, {name: self.near_labels(name) for name in self._label_lines})
        for number, line in enumerate(self.lines):
            names = [one.concept for one in mentions.lines[number]]
            for token in self.document.tokens[number]:
                names += of_type.get(token.type, ()) if token.type else ()
            for run in line.runs if mentions.markup else ():
                names += (*mentions.markup.get(run.names, ()), *mentions.markup.get(run.href, ()))
            for name in names:
                found[name].add(number)
        for box in self.document.boxes:
            for name in mentions.markup.get(box.names, ()):
                found[name].update(
                    range(box.first, box.last)[: 3 if box.last - box.first < 5 else 1]
                )
        return found

    def near_labels(self, concept: str) -> set[int]:
        """The lines that one of a field's labels could name."""
        own = self._label_lines.get(concept, ())
        return {near for number in own for near in self.cells.named_by(number)}

    @cached_property
    def _label_lines(self) -> dict[str, list[int]]:
        """For each field, the lines that have one of its labels, or stand in its column."""
        found = defaultdict(list)
        for number in range(len(self.lines)):
            for name in filter(self.roles.is_field, self._labels_on(number)):
                found[name].append(number)
        return found

    def _labels_on(self, number: int) -> set[str]:
        mentions, line = self.mentions, self.lines[number]
        names = {one.concept for one in mentions.labels.get(number, ())}
        names.update(mentions.named.get(line.column, ()) if line.column else ())
        if ":" in line.text or len(line.text) < 40:
            lead = line.text[line.start : 80].partition(":")[0].strip()
            names.update(mentions.named.get(lead, ()))
            if mentions.label_words or self.site.labels:
                said = " ".join(words(lead))
                names.update(mentions.label_words.get(said, ()), self.site.labels.get(said, ()))
        return names

    @cached_property
    def places(self) -> Places:
        return Places(self.document, self.cells)

    @cached_property
    def usual_size(self) -> float:
        sizes = [line.face.size for line in self.lines if not line.zone]
        return max(median(sizes), 1) if sizes else 16

    @cached_property
    def head_title(self) -> str:
        return self.document.layout.metadata.get("title", "")

    def is_long(self, role: Role) -> bool:
        """Whether its name or its extent says that a field holds running text."""
        signs = self.signs[role.concept]
        if role.type or role.main or signs.patterns:
            return False
        is_wide = role.extent == "line" and not (role.one or signs.has_instances)
        return is_wide or is_text(role.concept)

    def named_by(self, label: Label) -> dict[str, float]:
        """The fields that a label names, by the topic or by corrections, each with its fit."""
        if not self.site.labels:
            return label.fits
        return label.fits | dict.fromkeys(self.site.labels.get(" ".join(words(label.text)), ()), 1)


def _value(text: str, typed: dict[str, str]) -> str:
    return typed.get("value") or typed.get("start") or "".join(words(text))
