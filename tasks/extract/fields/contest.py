"""The contest for the fields that stand in no record: the title, `one` fields and loose ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import exp, log

from ....config.parts import ROOT, Role, Signs
from ...layout.model import Layout, Statement, TextRange
from ...layout.stated import stated_attributes
from ...text.values import attributes
from ...text.words import words
from ..lexicon import rejects
from ..roles import Roles
from .cells import Cells
from .cues import Contest, measure
from .model import FieldCandidate, Scale, scales
from .offers import Offers
from .state import Field, Identified, Section, Stated
from .titles import Titles

_TITLE_PROPERTIES = ("headline", "name", "title")
_WEAK_FOR_A_TITLE = {"instance", "its own name", "classifier"}
_FOREIGN_LABELS = ("unknown label", "another field's label")
_MOST_STATEMENTS = 3
_STATED = (0.9, 0.6)  # the confidence in a property of the page's subject, and in a deeper one


class Judge:
    """Scores a page's candidates, and remembers them all with the reason that each lost."""

    def __init__(self, page: Identified, roles: Roles, signs: Mapping[str, Signs]) -> None:
        self.page, self.roles, self.signs = page, roles, signs
        self.cells = Cells(page, roles.is_field)
        self.candidates: list[FieldCandidate] = []
        self.title_line: int | None = None
        self.taught: dict[str, list[str]] = defaultdict(list)
        """The concepts that corrections showed each label to name."""
        self.usual: dict[str, list[tuple[TextRange, float]]] = defaultdict(list)
        """Where the site's other pages have each concept, and how surely."""
        self.refused: set[tuple[str, tuple[int, int, int]]] = set()
        self.constant: set[int] = set()
        """The lines that the site's other pages have too."""
        self._taken: dict[int, list[Field]] = defaultdict(list)

    def rejects(self, concept: str, text: str) -> bool:
        return concept in self.signs and rejects(self.signs[concept], text)

    def take(self, field: Field) -> Field:
        for number in range(field.line, field.last_line + 1):
            self._taken[number].append(field)
        return field

    def rival(self, field: Field) -> Field | None:
        lines = range(field.line, field.last_line + 1)
        return next((f for n in lines for f in self._taken.get(n, ()) if f.overlaps(field)), None)

    def title(self, role: Role, foreign: list[Section]) -> Field | None:
        titles, lines = Titles(self.page, self.cells, role, foreign), self.page.layout.lines
        offered = self._offered(role, self._lines()[role.concept])
        found = {(c.line, c.start, c.end): c for c in offered if c.cues.keys() - _WEAK_FOR_A_TITLE}
        for at in titles.bounds():
            if at not in found:
                found[at] = FieldCandidate(role.concept, *at)
                self._offers(role, at[0]).weigh(found[at])
        candidates = [found[at] for at in sorted(found)]
        for one in candidates:
            one.reasons = {n: why for n, why in one.reasons.items() if n == "label"}
            one.reasons = one.reasons or {"candidate": "main title"}
            one.cues |= {name: float(value) for name, value in titles.cues(one).items() if value}
            if lines[one.line].zone in ("menu", "widget"):
                one.lost = f"not allowed in a {lines[one.line].zone}"
        return next(iter(self._decide(self._scored(role, candidates))), None)

    def loose(self, places: list[Section | None], free: set[int], skip: set[str]) -> list[Field]:
        """`places` has each line's section. Only `one` fields stand outside the lines `free`."""
        candidates = []
        for concept, lines in self._lines().items():
            role = self.roles.of.get(concept)
            if role and concept in self.roles.loose and concept not in skip:
                offered = list(self._offered(role, lines if role.one else lines & free))
                for one in offered:
                    one.lost = self._misplaced(one, places[one.line])
                candidates += self._scored(role, offered)
        return self._decide(candidates)

    def stated(self, filled: set[str]) -> Iterator[Stated]:
        """For the `one` fields that the text lacks."""
        for role in self.roles.of.values():
            if role.one and role.concept not in filled and self.roles.allows(ROOT, role.concept):
                for statement in self._statements(role)[:1]:
                    yield Stated(role.concept, statement, _STATED[statement.depth > 1])

    def _statements(self, role: Role) -> list[Statement]:
        found = self.page.stated.get(role.concept, [])
        if role.main:
            own = (s for s in self.page.layout.stated if s.depth == 1)
            found = [s for s in own if s.property in _TITLE_PROPERTIES or s in found]
            found.sort(key=lambda statement: statement.format == "Open Graph")
        found = [s for s in found if role.type == "url" or not s.text.startswith("http")]
        return [s for s in found if not self.rejects(role.concept, s.text)][:_MOST_STATEMENTS]

    def _lines(self) -> dict[str, set[int]]:
        """For each concept, the lines on which something may speak for it."""
        page, found = self.page, defaultdict(set)
        worded = page.label_words or page.named or self.taught
        for number, line in enumerate(page.layout.lines):
            names = [hit.concept for hit in page.hits[number]]
            for token in page.tokens[number]:
                names += self.roles.of_type.get(token.type or "", ())
            if page.named:
                box = page.layout.boxes[line.box]
                around = box.names, page.layout.boxes[box.parent].names, line.column
                for name in (*around, *(run.names for run in line.runs)):
                    names += page.named.get(name, ())
            for name in names:
                found[name].add(number)
            labels = {hit.concept for hit in page.labels.get(number, ())}
            if worded and (lead := line.text[line.start : 80].partition(":")[0].strip()):
                said = " ".join(words(lead))
                labels.update(page.label_words.get(said, ()), self.taught.get(said, ()))
                labels.update(page.named.get(lead, ()))
            for name in labels:
                found[name].update(self.cells.named_by(number))
        for name in (*self.usual, *page.stated):
            found.setdefault(name, set())
        return found

    def _offers(self, role: Role, number: int) -> Offers:
        return Offers(self.page, self.cells, number, role, self.signs[role.concept])

    def _offered(self, role: Role, lines: Iterable[int]) -> Iterator[FieldCandidate]:
        found = {
            (one.line, one.start, one.end): one
            for number in lines
            for one in self._offers(role, number).gather(self.taught)
        }
        for at, cue, why, value in self._pointed_at(role):
            if at not in found:
                found[at] = FieldCandidate(role.concept, *at)
                self._offers(role, at[0]).weigh(found[at])
            found[at].add(cue, why, value)
        return (
            found[at] for at in sorted(found) if self.page.layout.lines[at[0]].zone != "ignored"
        )

    def _pointed_at(self, role: Role) -> Iterator[tuple[tuple[int, int, int], str, str, float]]:
        """The places that the page's statements and its site's template point at."""
        for span, chance in self.usual.get(role.concept, ()) if role.one or role.main else ():
            yield span[:3], "usual on its site", "as on the other pages of its site", chance
        for rank, statement in enumerate(self._statements(role) if not role.type else (), 1):
            for at in _occurrences(self.page.layout, statement.text):
                yield at, "stated", why_stated(statement), 1 / rank

    def _misplaced(self, one: FieldCandidate, section: Section | None) -> str:
        role, line = self.roles.of[one.concept], self.page.layout.lines[one.line]
        if not self.roles.allows(section.concept if section else ROOT, one.concept):
            where = f"in {section.concept}" if section else "outside sections"
            return f"not allowed {where}"
        if section and section.first == one.line and one.start < section.heading:
            return f"not allowed in the heading of {section.concept}"
        own = self.page.layout.lines[section.first].zone if section and section.heading else ""
        if line.zone not in ("", own) and not role.one:
            return f"not allowed in a {line.zone}"
        return "not allowed in code" if line.code and one.end - one.start < len(line.text) else ""

    def _scored(self, role: Role, candidates: list[FieldCandidate]) -> list[FieldCandidate]:
        contest = Contest(
            self.page, self.cells, role, self.signs[role.concept], candidates, self.title_line
        )
        measure(contest)
        scale = scale_of(role)
        locale = self.page.layout.locale
        stated = {
            _value(s.text, stated_attributes(s, role.type, locale)) for s in self._statements(role)
        }
        for one in candidates:
            text = contest.text(one)
            if role.type and stated and _value(text, attributes(text, role.type, locale)) in stated:
                one.cues["stated"] = 1
            if one.line in self.constant:
                one.cues["on every page of its site"] = 1
            one.weigh(scale)
            if self.rejects(one.concept, contest.text(one)):
                one.lost = "rejected"
            elif (one.concept, (one.line, one.start, one.end)) in self.refused:
                one.lost = "removed on a corrected page"
        _believe(contest, scale)
        self.candidates += candidates
        return candidates

    def _decide(self, candidates: list[FieldCandidate]) -> list[Field]:
        """The best first. No text is taken twice, and a `one` field is filled once."""
        lines, filled, fields = self.page.layout.lines, dict[str, str](), []
        for one in sorted(candidates, key=lambda one: -one.score):
            role = self.roles.of[one.concept]
            field = Field(one.concept, "", one.line, one.start, one.end, one.line, one.confidence)
            if one.lost:
                continue
            if one.score <= 0:
                one.lost = "too little evidence"
            elif one.concept in filled:
                one.lost = f"beaten by '{filled[one.concept]}'"
            elif rival := self.rival(field):
                one.lost = f"beaten by {rival.concept}"
            else:
                if role.one or role.main:
                    filled[one.concept] = lines[one.line].text[one.start : one.end]
                field.why = scale_of(role).why(one)
                if one.label and one.cues.keys().isdisjoint(_FOREIGN_LABELS):
                    field.label = one.label.text
                fields.append(self.take(field))
        return fields


def scale_of(role: Role) -> Scale:
    return scales()["main" if role.main else "one" if role.one else "loose"]


def why_stated(statement: Statement) -> str:
    return f"{statement.format} '{statement.property}'"


def _value(text: str, typed: dict[str, str]) -> str:
    return typed.get("value") or typed.get("start") or _letters(text)


def _letters(text: str) -> str:
    """What two spellings of one value have in common."""
    return "".join(words(text))


def _occurrences(layout: Layout, text: str) -> Iterator[tuple[int, int, int]]:
    """As whole words, or as a whole line if the text is so short that it may stand by chance."""
    for number, line in enumerate(layout.lines):
        if (start := line.text.find(text)) >= 0 and (len(text) > 3 or line.text == text):
            end = start + len(text)
            if not (line.text[start - 1 : start].isalnum() or line.text[end : end + 1].isalnum()):
                yield number, start, end


def _believe(contest: Contest, scale: Scale) -> None:
    """The candidates for a single value share one chance with its being absent. Those that say
    the same add up."""
    standing = [one for one in contest.candidates if not one.lost]
    odds: dict[str, float] = defaultdict(float)
    for one in standing:
        odds[_letters(contest.text(one))] += exp(min(one.score, 30))
    total = sum(odds.values())
    for one in standing:
        own = odds[_letters(contest.text(one))]
        single = contest.role.one or contest.role.main
        one.confidence = scale.confidence(log(own / (total - own + 1)) if single else one.score)
