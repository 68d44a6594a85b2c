"""The stage that finds a page's main title or name."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log, log1p

from ....config.parts import Role, Signs, Structure
from ...layout.features import main_run
from ...layout.model import TextRange
from ...text.words import lemmas
from ..candidate import Candidate
from ..document import Document
from ..lexicon import rejects
from ..linear import Measured, collected
from ..mention import Mentions
from ..span import Span
from .choose import Taken, choose
from .context import Context
from .generate import ranges
from .group import fixed_fields
from .labels import trimmed
from .names import bare_name, is_filler, subject
from .score import Group, Scorer
from .templates import Sites

_MOST_TITLE_WORDS = 30
_MOST_NAME_WORDS = 5
_OPENING_LINES = 12
_FRONT_PAGE = re.compile(r"/|https?://[^/]+/?")
_HEAD_PARTS = re.compile(r" [-–—|:·•»]+ |: | ?[|｜] ?")


def title(
    document: Document,
    mentions: Mentions,
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites | None = None,
) -> Span | None:
    """The topic's `main` field. Later stages know what a page is about by where this stands.

    head: "Tides | Harbour Books"
    h1 "Harbour Books", a link to /     →    field title "Tides"
    h2 "Tides"
    """
    c = Context(document, mentions, structure, signs, sites)
    return find_title(Scorer(c))


def find_title(scorer: Scorer) -> Span | None:
    c = scorer.c
    if not c.roles.main:
        return None
    for field in fixed_fields(c, of_title=True):
        if not rejects(c.signs[field.concept], field.text(c.document.layout)):
            return field
    return next(choose([("title", title_group(scorer, c.roles.main))], Taken()), None)


def title_group(scorer: Scorer, role: Role) -> Group:
    c, titles = scorer.c, _Titles(scorer.c, role)
    labelled = set(filter(titles.is_labelled, c.near_labels(role.concept)))
    found = scorer.on_the_page(role, [*ranges(c, role, labelled), *titles.ranges()])
    for one in (one for one in found if one.is_shown):
        one.features |= collected(titles.features(one))
        if (zone := c.lines[one.at.line].zone) in ("menu", "widget"):
            one.lost = f"not allowed in a {zone}"
    scorer.weigh(found, "title")
    return found


class _Titles:
    """The candidates and the features that only a title has."""

    def __init__(self, c: Context, role: Role) -> None:
        self._c, self._role = c, role
        self._lines, self._code = c.lines, c.document.language
        self._head = lemmas(c.head_title)
        self._parts = [lemmas(part) for part in _HEAD_PARTS.split(c.head_title)]
        content = [number for number, line in enumerate(c.lines) if not line.zone]
        self._rank = {number: rank for rank, number in enumerate(content)}
        self._usual = c.usual_size
        self._largest = max(
            (c.lines[n].face.size for n in content if not c.lines[n].hidden), default=16
        )
        self._sections = [h for h in c.document.headings if self._names_a_section(h.line, h.end)]

    def _names_a_section(self, number: int, end: int) -> bool:
        found, sections = self._c.mentions.lines[number], self._c.roles.sections
        return any(one.concept in sections and 2 * (one.end - one.start) > end for one in found)

    def is_labelled(self, number: int) -> bool:
        labels = (cell.label for cell in self._c.cells.of(number) if cell.label)
        return any(self._c.named_by(label).get(self._role.concept) == 1 for label in labels)

    def ranges(self) -> Iterator[TextRange]:
        """Of the lines that are early, stand out, or have the words of the head's title."""
        head = self._c.head_title.lower()
        for number, rank in self._rank.items():
            line = self._lines[number]
            if line.code or not any(map(str.isalnum, line.text)):
                continue
            stands_out = line.face.size > self._usual or 0 < line.level < 4
            if not (stands_out or rank < _OPENING_LINES):
                said = line.text.lower().split() if len(line.text) < 200 else []
                if 2 * sum(map(head.__contains__, said)) <= len(said):
                    continue
            cuts = self._titles(number) if self._role.extent == "line" else self._names(number)
            yield from (TextRange(number, start, end, number) for start, end in cuts)

    def _titles(self, number: int) -> Iterator[tuple[int, int]]:
        line = self._lines[number]
        if line.text.count(" ") >= _MOST_TITLE_WORDS:
            return
        known = [label for label in self._c.cells.labels(number) if label.is_known]
        if not (known and known[0].start == line.start):
            yield subject(line.text, line.start, len(line.text), self._code)
        if len(line.runs) > 1:
            for run in line.runs[0], main_run(line, line.start, len(line.text)):
                start, end = trimmed(line.text, max(run.start, line.start), run.end)
                yield from [(start, end)] * (not line.text.startswith("(", start))
        for hit in self._c.mentions.labels.get(number, ()):
            if hit.concept != self._role.concept and lemmas(line.text[: hit.start]) in self._parts:
                yield trimmed(line.text, line.start, hit.start)

    def _names(self, number: int) -> Iterator[tuple[int, int]]:
        """The concept's instances are words around the value, as in 'Résumé of Ivo Tan'."""
        text, concept = self._lines[number].text, self._role.concept
        for token in self._c.document.tokens[number][:2]:
            start, end = subject(text, token.start, token.end, self._code)
            hits = [
                hit for hit in self._c.mentions.lines[number] if hit.kind in ("instance", "pattern")
            ]
            hits = [hit for hit in hits if start <= hit.start < end]
            for own in (hit for hit in hits if hit.concept == concept):
                start, end = (own.end, end) if own.start <= start + 3 else (start, own.start)
            others = [hit for hit in hits if hit.concept != concept and start <= hit.start < end]
            start, end = bare_name(text, start, min([end, *(h.start for h in others)]), self._code)
            # Letters may follow a name, but a word or two before an instance belong to it.
            whole = not others or text.count(" ", start, end) > (others[0].kind != "pattern")
            short = text.count(" ", start, end) < _MOST_NAME_WORDS
            if start < end and whole and short and not (token.type or token.label):
                yield start, end
                break
        line = self._lines[number]
        stands_out = line.level or line.face.size > self._usual
        is_title = lemmas(text) in self._parts or line.level == 1
        if stands_out and is_title and not self._c.mentions.lines[number]:
            yield subject(text, line.start, len(text), self._code)

    def features(self, one: Candidate) -> Measured:
        number, line, text = one.at.line, self._lines[one.at.line], one.text
        said, run = lemmas(text), main_run(line, one.at.start, one.at.end)
        shared = len(set(said).intersection(self._head))
        above = [heading for heading in self._sections if heading.line <= number]
        yield (
            "words_in_the_heads_title",
            shared / max(len(set(said)), 1 + (self._role.extent != "line")),
        )
        yield "share_of_the_heads_title", shared / max(len(set(self._head)), 1)
        yield "part_of_the_heads_title", said in self._parts
        yield "opens_the_heads_title", bool(said) and said == self._head[: len(said)]
        yield "ends_the_heads_title", len(self._parts) > 1 and said == self._parts[-1]
        yield "largest_on_the_page", run.style.size >= self._largest > self._usual
        yield "h1", line.level == 1
        yield "the_only_h1", line.level == 1 and self._levels[1] == 1
        yield "root_of_the_header_tree", number == self._c.document.top_heading
        yield "one_of_many_like_headings", log(self._looks[line.level, line.face] or 1)
        yield "first_line", self._rank.get(number) == 0
        yield "late", log1p(self._rank.get(number, 0)) / 2
        yield "prose_follows", any(other.prose for other in self._lines[number + 1 : number + 12])
        yield "after_a_section", bool(above) and above[0].line < number
        yield "heads_a_section", bool(above) and above[-1].line == number
        yield "only_small_words", is_filler(text, self._code)
        yield (
            "adds_to_another_heading",
            any(tuple(said[:n]) in self._headings for n in range(1, len(said))),
        )
        yield "leads_to_the_front_page", bool(_FRONT_PAGE.fullmatch(run.href))
        yield "the_sites_name", said in self._sites

    @cached_property
    def _levels(self) -> Counter[int]:
        return Counter(line.level for line in self._lines if not line.zone)

    @cached_property
    def _headings(self) -> set[tuple[str, ...]]:
        """The headings, and the elements that open them, whose words open the head's title."""
        lines = (line for line in self._lines if line.level and not line.zone)
        said = (lemmas(line.text[:end]) for line in lines for end in (line.runs[0].end, None))
        return {tuple(one) for one in said if len(one) > 1 and one == self._head[: len(one)]}

    @cached_property
    def _sites(self) -> list[list[str]]:
        return [
            lemmas(one.text)
            for one in self._c.document.layout.stated
            if one.property == "site_name"
        ]

    @cached_property
    def _looks(self) -> Counter[object]:
        return Counter((line.level, line.face) for line in self._lines if not line.zone)
