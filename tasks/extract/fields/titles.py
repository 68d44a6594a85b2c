"""The candidates for a page's main title or name, and the cues that only they have."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log, log1p
from statistics import median

from ....config.parts import Role
from ...layout.features import main_run
from ...text.words import lemmas
from ...tree import SECTION
from .bounds import bare_name, is_filler, subject
from .cells import Cells, trimmed
from .model import Cues, FieldCandidate
from .state import Identified, Section

_MOST_TITLE_WORDS = 30
_MOST_NAME_WORDS = 5
_OPENING_LINES = 25
_FRONT_PAGE = re.compile(r"/|https?://[^/]+/?")
_HEAD_PARTS = re.compile(r" [-–—|:·•»]+ |: | ?[|｜] ?")


class Titles:
    def __init__(self, page: Identified, cells: Cells, role: Role, foreign: list[Section]) -> None:
        """`foreign` are the sections in which the title is not expected."""
        self._page, self._cells, self._role = page, cells, role
        self._lines, self._code = page.layout.lines, page.layout.language
        head = page.layout.metadata.get("title", "")
        self._head = lemmas(head)
        self._parts = [lemmas(part) for part in _HEAD_PARTS.split(head)]
        self._first = min(
            (s.first for s in foreign if s.concept != SECTION), default=len(self._lines)
        )
        self._within = {n: s for s in foreign for n in range(s.first, s.last)}
        shown = [line for line in self._lines if not line.zone] or self._lines
        self._usual = median(line.face.size for line in shown) if shown else 16
        self._largest = max((line.face.size for line in shown if not line.hidden), default=16)
        self._opening = [n for n, line in enumerate(self._lines) if not line.zone]
        self._rank = {number: rank for rank, number in enumerate(self._opening)}

    def bounds(self) -> Iterator[tuple[int, int, int]]:
        """Of the lines that are early, stand out, or have the words of the head's title."""
        head = set(self._head)
        for number, rank in self._rank.items():
            line = self._lines[number]
            if line.code or not any(map(str.isalnum, line.text)):
                continue
            stands_out = line.face.size > self._usual or 0 < line.level < 4
            if not (stands_out or rank < _OPENING_LINES):
                said = lemmas(line.text) if len(line.text) < 200 else []
                if not said or 2 * sum(word in head for word in said) <= len(said):
                    continue
            cuts = self._titles(number) if self._role.extent == "line" else self._names(number)
            yield from ((number, start, end) for start, end in dict.fromkeys(cuts) if start < end)

    def _titles(self, number: int) -> Iterator[tuple[int, int]]:
        line = self._lines[number]
        if line.text.count(" ") >= _MOST_TITLE_WORDS:
            return
        known = [label for label in self._cells.labels(number) if label.is_known]
        if not (known and known[0].start == line.start):
            yield subject(line.text, line.start, len(line.text), self._code)
        if len(line.runs) > 1:
            for run in line.runs[0], main_run(line, line.start, len(line.text)):
                yield trimmed(line.text, max(run.start, line.start), run.end)
        for hit in self._page.labels.get(number, ()):
            if hit.concept != self._role.concept and lemmas(line.text[: hit.start]) in self._parts:
                yield trimmed(line.text, line.start, hit.start)

    def _names(self, number: int) -> Iterator[tuple[int, int]]:
        """The concept's instances are words around the value, as in 'Résumé of Ivo Tan'."""
        text, concept = self._lines[number].text, self._role.concept
        for token in self._page.tokens[number][:2]:
            start, end = subject(text, token.start, token.end, self._code)
            hits = [hit for hit in self._page.hits[number] if hit.kind in ("instance", "pattern")]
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
        if stands_out and lemmas(text) in self._parts and not self._page.hits[number]:
            yield subject(text, line.start, len(text), self._code)

    def cues(self, candidate: FieldCandidate) -> Cues:
        number, line = candidate.line, self._lines[candidate.line]
        text, run = line.text[candidate.start : candidate.end], line.run_at(candidate.start)
        said, size = lemmas(text), main_run(line, candidate.start, candidate.end).style.size
        shared = len(set(said).intersection(self._head))
        section, is_name = self._within.get(number), self._role.extent != "line"
        above = self._lines[section.first].face.size if section else 0
        named = section is not None and section.concept != SECTION
        return {
            "words in the head's title": shared / max(len(set(said)), 1 + is_name),
            "share of the head's title": shared / max(len(set(self._head)), 1),
            "part of the head's title": said in self._parts,
            "opens the head's title": bool(said) and said == self._head[: len(said)],
            "ends the head's title": len(self._parts) > 1 and said == self._parts[-1],
            "size": min(size / self._usual - 1, 1.5),
            "largest": size >= self._largest > self._usual,
            "bold": run.style.bold,
            "h1": line.level == 1,
            "heading": line.level > 0,
            "one of many like headings": log(self._looks[line.level, line.face] or 1),
            "first line": self._rank.get(number) == 0,
            "late": log1p(self._rank.get(number, 0)),
            "after a section": number > self._first,
            "in a section": named and size <= above,
            "heads a section": named and section is not None and section.first == number,
            "only small words": is_filler(text, self._code),
            "one word": len(said) < 2,
            "one word, as a name": is_name and len(said) < 2,
            "small letters, as a name": is_name and len(said) > 1 and text[1:].islower(),
            "digits, as a name": is_name and any(map(str.isdigit, text)),
            "part of its line": not is_name and len(text) < len(line.text) - line.start,
            "opens its line": not is_name
            and candidate.start == line.start
            and candidate.end < len(line.text),
            "adds to another heading": not is_name
            and any(tuple(said[:n]) in self._headings for n in range(1, len(said))),
            "leads to the site's front page": bool(_FRONT_PAGE.fullmatch(run.href)),
            "the site's name": said in self._sites,
            "sentence": line.text[-1] == "." and line.text.rpartition(" ")[2].islower(),
        }

    @cached_property
    def _headings(self) -> set[tuple[str, ...]]:
        """The headings, and the elements that open them, whose words open the head's title."""
        lines = (line for line in self._lines if line.level and not line.zone)
        said = (lemmas(line.text[:end]) for line in lines for end in (line.runs[0].end, None))
        return {tuple(one) for one in said if len(one) > 1 and one == self._head[: len(one)]}

    @cached_property
    def _sites(self) -> list[list[str]]:
        return [lemmas(one.text) for one in self._page.layout.stated if one.property == "site_name"]

    @cached_property
    def _looks(self) -> Counter[object]:
        return Counter((line.level, line.face) for line in self._lines if not line.zone)
