"""The lines and run-in labels that could be a section's heading, and what each one says."""

import re
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ...layout.model import Box, Line, Run
from ..lexicon import Hit, words
from .model import Identified, Token
from .roles import Roles

_MOST_WORDS = 8
_MOST_LABEL_WORDS = 5
_MISSPELT = 84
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


class Candidate(NamedTuple):
    line: int
    end: int
    look: Look
    markup: tuple[object, ...]
    """Finer than its look: style that was not saved with the page still shows in the markup."""
    in_header_tree: bool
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
    headings = {heading.line for heading in page.layout.headings}
    return [
        _candidate(page, roles, number, end, number in headings)
        for number, line in enumerate(page.layout.lines)
        if line.zone in ("", "footer") and (end := _heading_end(line, page.tokens[number]))
    ]


def first_run(line: Line) -> Run:
    """The run of the first word, past any bullet, icon or enlarged initial."""
    wordy = (run for run in line.runs if sum(map(str.isalpha, line.text[run.start : run.end])) > 1)
    return next(wordy, line.runs[-1])


def look_of(page: Identified, number: int, end: int) -> Look:
    line = page.layout.lines[number]
    style, text = first_run(line).style, line.text[:end]
    boxes = zip(range(3), page.layout.around(line.box), strict=False)
    level = next((box.tag for _, box in boxes if re.fullmatch(r"h[1-6]", box.tag)), "")
    capitals = style.capitals or (text.isupper() and sum(map(str.isalpha, text)) > 3)
    if text.endswith(":") and not (level or style.bold or capitals or style.underline):
        level = "label"
    return Look(style.size, style.bold, capitals, style.italic, style.underline, style.color, level)


def _heading_end(line: Line, tokens: list[Token]) -> int:
    """Where the heading would end if this line began with one, or else 0."""
    text = line.text
    if not tokens or tokens[0].type:
        return 0
    label = next((t for t in tokens[:3] if t.label or t.type), tokens[0])
    if label.label and text.count(" ", 0, label.end) < _MOST_LABEL_WORDS:
        return label.end + (2 if text[label.end] == " " else 1)
    lead = next((t for t in tokens[1:4] if not t.joined), None)
    if lead and text.count(" ", 0, lead.start) <= _MOST_LABEL_WORDS:
        opening, after = first_run(line).style, line.runs[-1].style
        tabbed = any(line.marker < tab <= lead.start for tab in line.tabs)
        if tabbed or opening.bold > after.bold or opening.size > after.size + 1:
            return len(text[: lead.start].rstrip())
    return len(text) if text.count(" ") < _MOST_WORDS else 0


def _candidate(page: Identified, roles: Roles, number: int, end: int, heading: bool) -> Candidate:
    line, look = page.layout.lines[number], look_of(page, number, end)
    box = page.layout.boxes[line.box]
    markup = (
        box.tag,
        kind_of(box),
        page.layout.boxes[box.parent].tag,
        line.bullet,
        first_run(line).style.align,
        first_run(line).style.background,
        () if look.level[:1] == "h" else (line.text[end - 1] == ":", end == len(line.text)),
    )
    plain = Candidate(number, end, look, markup, heading)
    hits = [hit for hit in page.hits[number] if hit.start < end]
    if not (sections := [hit for hit in hits if hit.concept in roles.sections]):
        return _misspelt(plain, line.text[:end], roles) if plain.stands_out else plain
    best = _best(line.text, sections)
    said = sum(len(words(line.text[start:stop])) for start, stop in {h[:2] for h in sections})
    wordy = [word for word in words(line.text[:end]) if len(word) > 2 and word.isalpha()]
    fit = min(said / max(len(wordy), 1), 1, 2.5 / max(len(wordy) - 1, 1))
    if any(token.type == "date" for token in page.tokens[number]) and end > len(line.text) / 3:
        fit /= 2
    if any(not any(s.start <= h.start < s.end for s in sections) for h in hits):
        fit /= 2  # 'Software Engineer' is no heading, whatever 'Software' may be
    elif line.text[end - 1] in ":：" and end < len(line.text) and len(hits) > len(sections):
        fit /= 4  # 'Position: Editor' labels a field
    if all(run.href[:1] not in ("", "#") for run in line.runs) and look.level[:1] != "h":
        fit /= 4  # a link to another page
    return plain._replace(concept=best.concept, why=f"heading, {best.why}", fit=fit)


def _misspelt(plain: Candidate, text: str, roles: Roles) -> Candidate:
    said = re.findall(r"\w+", text.lower())
    for word in (word for word in said if len(word) > 6 and len(said) < 4):
        near = process.extractOne(word, roles.sections, scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        if near:
            return plain._replace(concept=near[0], why="heading, near its name", fit=1 / len(said))
    return plain


def kind_of(box: Box) -> str:
    """Ids and later classes tend to name the one element; the first class names its kind."""
    return re.sub(r"\d+", "", box.names.partition(" ")[0]) if box.names else ""


def _best(text: str, hits: list[Hit]) -> Hit:
    """In 'Awards and Activities' the first concept counts, in 'Project Skills' the last."""
    split = _CONJUNCTION.search(text, hits[0].end)

    def strength(hit: Hit) -> tuple[bool, int, bool, int]:
        said = words(text[hit.start : hit.end])
        own_name = said == words(hit.concept)
        leading = not split or hit.start < split.start()
        return leading, len(said), own_name, hit.start if own_name else -hit.start

    return max(hits, key=strength)
