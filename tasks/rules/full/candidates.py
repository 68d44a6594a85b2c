"""The lines and run-in labels that could be a section's heading, and what each one says."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ...layout.model import LEVELS, Box, Layout, Line, Run
from ...tree import SECTION
from ..lexicon import Hit, words
from .model import SPACED_OUT, Identified, Token
from .roles import Roles

_MOST_WORDS = 8
_MOST_LABEL_WORDS = 5
_MISSPELT = "near its name"
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
_TWO_LETTERS = re.compile(r"[^\W\d_][\W\d_]*+[^\W\d_]")
_NUMBER = re.compile(r"\d+")
_CONJUNCTION = re.compile(r"[&/,+–—:(]| - |\band\b", re.IGNORECASE)


class Look(NamedTuple):
    """How a heading looks. One author's section headings look alike."""

    size: float
    bold: bool
    capitals: bool
    italic: bool
    underline: bool
    color: str
    level: str
    """The h1 to h6 around it, or 'label' if only a colon sets it apart."""

    @property
    def weight(self) -> float:
        """Its prominence, as the size in pixels of plain text that would stand out as much."""
        emphasis = 2 * self.bold + 1.5 * self.capitals + 0.5 * self.underline + 0.2 * self.italic
        return self.size + emphasis + (1 - int(self.level[1]) / 10 if self.level[:1] == "h" else 0)

    def is_deeper(self, other: "Look") -> bool:
        """An h3 is below an h2, even where CSS makes it the larger."""
        return self.level[:1] == other.level[:1] == "h" and self.level > other.level


class Candidate(NamedTuple):
    line: int
    end: int
    look: Look
    markup: tuple[object, ...]
    """Finer than its look: style that was not saved with the page still shows in the markup."""
    in_header_tree: bool
    run_in: bool
    concept: str = ""
    why: str = ""
    fit: float = 0
    """The share of its text that speaks of sections."""

    @property
    def stands_out(self) -> bool:
        look = self.look
        return (
            self.in_header_tree or bool(look.level) or look.bold or look.capitals or look.underline
        )


def candidates(page: Identified, roles: Roles) -> list[Candidate]:
    headings = {heading.line for heading in page.headings}
    return [
        _candidate(page, roles, number, end, number in headings)
        for number, line in enumerate(page.layout.lines)
        if line.zone in ("", "footer") and not line.code
        if (end := _heading_end(line, page.tokens[number]))
        if not _labels_a_field(page, roles, line.text[:end].rstrip(" :："))
    ]


def _labels_a_field(page: Identified, roles: Roles, text: str) -> bool:
    """'Office:' may be set just as the labels of sections are."""
    named = page.named.get(text, ())
    return bool(named) and all(
        name in roles.fields[SECTION] and name not in roles.sections for name in named
    )


def first_run(line: Line) -> Run:
    """The run of the first word, past any bullet, icon or enlarged initial."""
    for run in line.runs[:-1]:
        if _TWO_LETTERS.search(line.text, run.start, run.end):
            return run
    return line.runs[-1]


def look_of(page: Identified, number: int, end: int) -> Look:
    line = page.layout.lines[number]
    style, text = first_run(line).style, line.text[:end]
    level = _level(page.layout, line)
    capitals = style.capitals or (text.isupper() and sum(map(str.isalpha, text)) > 3)
    if text.endswith(":") and not (level or style.bold or capitals or style.underline):
        level = "label"
    return Look(style.size, style.bold, capitals, style.italic, style.underline, style.color, level)


def _level(layout: Layout, line: Line) -> str:
    for box in islice(layout.around(line.box), 3):
        if box.tag in LEVELS:
            return box.tag
    return ""


def _heading_end(line: Line, tokens: list[Token]) -> int:
    """Where the heading would end if this line began with one, or else 0."""
    text = line.text
    if not tokens or tokens[0].type:
        return 0
    if SPACED_OUT.fullmatch(text):
        return len(text)
    label = next((t for t in tokens[:3] if t.label or t.type), tokens[0])
    if label.label and text.count(" ", 0, label.end) < _MOST_LABEL_WORDS:
        return label.end + (2 if text[label.end] == " " else 1)
    lead = next((t for t in tokens[1:4] if not t.joined), None)
    if lead and text.count(" ", 0, lead.start) <= _MOST_LABEL_WORDS:
        opening, after = first_run(line).style, line.runs[-1].style
        tabbed = any(tokens[0].start < tab <= lead.start for tab in line.tabs)
        if tabbed or opening.bold > after.bold or opening.size > after.size + 1:
            return len(text[: lead.start].rstrip())
    return len(text) if text.count(" ") < _MOST_WORDS else 0


def _candidate(page: Identified, roles: Roles, number: int, end: int, heading: bool) -> Candidate:
    line, look = page.layout.lines[number], look_of(page, number, end)
    box, style = page.layout.boxes[line.box], first_run(line).style
    markup = (
        box.tag,
        kind_of(box),
        page.layout.boxes[box.parent].tag,
        line.bullet,
        style.align,
        style.background,
        () if look.level[:1] == "h" else (line.text[end - 1] == ":", end == len(line.text)),
    )
    plain = Candidate(number, end, look, markup, heading, end < len(line.text))
    hits = [hit for hit in page.hits[number] if hit.start < end]
    hits += list(_misspelt(line.text[:end], hits, roles))
    if not (sections := sorted(hit for hit in hits if hit.concept in roles.sections)):
        return plain
    best = _best(line.text, sections)
    fit = _coverage(line.text[:end], sections) * _trust(page, plain, hits, sections)
    return plain._replace(concept=best.concept, why=f"heading, {best.why}", fit=fit)


def _misspelt(text: str, known: list[Hit], roles: Roles) -> Iterator[Hit]:
    """Words that are nearly the name of a section."""
    for word in _LONG_WORD.finditer(text) if text.count(" ") < 3 else ():
        near = _nearest(word[0].lower(), roles.sections)
        if near and not any(hit.start <= word.start() < hit.end for hit in known):
            yield Hit(*word.span(), near, _MISSPELT)


@lru_cache(maxsize=1 << 12)
def _nearest(word: str, names: tuple[str, ...]) -> str:
    """A short word must be nearer."""
    nearness = 84 if len(word) > 6 else 90
    near = process.extractOne(word, names, scorer=fuzz.ratio, score_cutoff=nearness)
    return near[0] if near and near[0][0] == word[0] else ""


def _coverage(text: str, hits: list[Hit]) -> float:
    """The share of the words that are instances. A long heading is unlikely whatever it says."""
    said = sum(len(words(text[start:end])) for start, end in {hit[:2] for hit in hits})
    total = sum(len(word) > 2 and word.isalpha() and word != "and" for word in words(text))
    return min(said / max(total, 1), 2.5 / max(total - 1, 2.5))


def _trust(page: Identified, candidate: Candidate, hits: list[Hit], sections: list[Hit]) -> float:
    """Less than 1 where the line is more likely something other than a heading."""
    line, trust = page.layout.lines[candidate.line], 1.0
    if (
        any(t.type == "date" for t in page.tokens[candidate.line])
        and candidate.end > len(line.text) / 3
    ):
        trust /= 2
    if any(not any(s.start <= hit.start < s.end for s in sections) for hit in hits):
        trust /= 2  # 'Software Engineer' is no heading, whatever 'Software' may be
    elif line.text[candidate.end - 1] in ":：" and len(hits) > len(sections):
        trust /= 4  # 'Position:' labels a field
    if all(run.href[:1] not in ("", "#") for run in line.runs) and candidate.look.level[:1] != "h":
        trust /= 4  # a link to another page
    return trust


def kind_of(box: Box) -> str:
    """Ids and later classes tend to name the one element; the first class names its kind."""
    return _NUMBER.sub("", box.names.partition(" ")[0]) if box.names else ""


def _best(text: str, hits: list[Hit]) -> Hit:
    """In 'Awards and Activities' the first concept counts, in 'Project Skills' the last."""
    split = _CONJUNCTION.search(text, hits[0].end)

    def strength(hit: Hit) -> tuple[bool, bool, int, bool, int]:
        said = words(text[hit.start : hit.end])
        own_name = said == words(hit.concept)
        leading = not split or hit.start < split.start()
        return hit.why != _MISSPELT, leading, len(said), own_name, hit.start

    return max(hits, key=strength)
