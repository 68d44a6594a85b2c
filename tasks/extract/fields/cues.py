"""What speaks for or against a candidate, besides the evidence that offered it.

No cue knows a topic. To add one, give it a name here and a starting weight in
benchmarks/weights/priors.py, and run `make weights`.
"""

from collections import Counter
from collections.abc import Iterator
from math import log1p
from typing import NamedTuple

from ....config.parts import Role, Signs
from ...layout.features import is_prose, kind_of
from ...layout.model import Line
from ...text.words import lemmas, word_count
from .cells import Cells
from .model import FieldCandidate
from .state import Identified

Measured = Iterator[tuple[str, float]]

_LABELS = ("label", "label before its form", "lead-in")
_FORMS = ("pattern", "type", "amount")


class Contest(NamedTuple):
    """One concept's candidates on a page, in reading order."""

    page: Identified
    cells: Cells
    role: Role
    signs: Signs
    candidates: list[FieldCandidate]
    title: int | None

    def line(self, candidate: FieldCandidate) -> Line:
        return self.page.layout.lines[candidate.line]

    def text(self, candidate: FieldCandidate) -> str:
        return self.line(candidate).text[candidate.start : candidate.end]


def measure(contest: Contest) -> None:
    """Fill in the cues of each candidate."""
    for candidate in contest.candidates:
        for cue in labelling, form, extent, setting:
            candidate.cues |= {
                name: float(value) for name, value in cue(contest, candidate) if value
            }
    company(contest)


def is_labelled(candidate: FieldCandidate) -> bool:
    return not candidate.cues.keys().isdisjoint(_LABELS)


def labelling(c: Contest, one: FieldCandidate) -> Measured:
    yield "candidate", 1
    if label := one.label:
        ours = one.concept in label.fits or is_labelled(one)
        rival = label.is_known and label.fits.get(one.concept) != 1 and not is_labelled(one)
        heads = 0 <= label.line != one.line and c.page.layout.lines[label.line].level
        yield "another field's label", rival and not heads  # what a heading names may hold fields
        yield "unknown label", not (ours or label.is_known)
        if ours and label.line >= 0:
            line = c.page.layout.lines[label.line]
            apart = label.manner == "apart" and label.line != one.line
            yield "label is a link", apart and bool(line.run_at(label.start).href)
            yield "label in other markup", apart and not c.page.layout.in_cell(line)
            own = (hit for hit in c.page.labels.get(label.line, ()) if hit.concept == one.concept)
            ends = any(label.start < hit.start and 0 <= label.end - hit.end < 2 for hit in own)
            yield "label ends in its own", ends and not label.is_known
            yield "label is its name", lemmas(label.text) == lemmas(one.concept)
            yield "later line of the value", one.line > label.line + 1 and not line.position
    text = c.line(one).text
    yield (
        "is a label",
        text[one.end : one.end + 2].lstrip()[:1] in (":", "：") or text[one.end - 1] == ":",
    )
    hits = c.page.labels.get(one.line, ())
    inside = [hit for hit in hits if one.start <= hit.start < one.end]
    yield "holds its label", any(hit.concept == one.concept for hit in inside)
    yield "opens with a label", any(hit.start == one.start for hit in inside)


def form(c: Contest, one: FieldCandidate) -> Measured:
    formed, text = not one.cues.keys().isdisjoint(_FORMS), c.text(one)
    yield "lacks its form", bool(c.signs.patterns or c.role.type) and not formed
    others = [hit for hit in c.page.hits[one.line] if hit.concept != one.concept]
    patterns = [hit for hit in others if hit.kind == "pattern"]
    within = any(hit.start <= one.start and one.end <= hit.end for hit in patterns)
    yield "within another field's pattern", within and "pattern" not in one.cues
    held = [
        h for h in others if one.start <= h.start < one.end and h.kind in ("instance", "pattern")
    ]
    yield "holds another field", bool(held) and not is_labelled(one)
    tokens = (t for t in c.page.tokens[one.line] if t.type and t.type != c.role.type)
    covered = sum(max(min(t.end, one.end) - max(t.start, one.start), 0) for t in tokens)
    yield "of another type", 2 * covered > len(text) and "pattern" not in one.cues
    yield "bare year", c.role.type == "date" and text.isdigit()
    yield "small letters", text.islower() and not formed and c.role.extent != "match"
    yield "only the match is asked for", c.role.extent == "match"


def extent(c: Contest, one: FieldCandidate) -> Measured:
    line, text = c.line(one), c.text(one)
    cell = next((cell for cell in c.cells.of(one.line) if cell.start <= one.start < cell.end), None)
    around = line.text[cell.start : cell.end] if cell else text
    runs = [
        r
        for r in line.runs_in(one.start, one.end)
        if any(map(str.isalnum, line.text[r.start : r.end]))
    ]
    yield "fills its cell", min(len(text) / len(around), 1)
    yield "mixes links and text", len({run.href for run in runs}) > 1
    yield "mixes looks", len({run.style for run in runs}) > 1
    yield "in brackets", text[0] == "(" and text[-1] == ")"
    yield "long", max(log1p(word_count(text)) - 2, 0)
    yield "prose", is_prose(text) and c.role.extent != "line"
    told = is_prose(around) and around != text
    yield "in a sentence", told
    yield "label in a sentence", told and "label before its form" in one.cues
    yield "date in a sentence", told and c.role.type == "date"
    if "amount" in one.cues and not is_labelled(one):
        yield "amount among other words", 2 * len(text) < len(around)


def setting(c: Contest, one: FieldCandidate) -> Measured:
    line = c.line(one)
    run = line.run_at(one.start)
    yield "hidden", run.style.hidden
    yield "struck out", run.style.struck
    yield "link", bool(run.href) and c.role.type not in ("email", "url", "phone")
    yield f"in a {line.zone}", bool(line.zone)
    yield "column header", line.cell == "column header"
    if c.role.one and not c.role.main:
        yield "in the head's title", c.text(one) in c.page.layout.metadata.get("title", "")
        if c.title is not None:
            yield "far from the title", log1p(abs(one.line - c.title))
            yield "before the title", one.line < c.title


def company(c: Contest) -> None:
    """Cues among the candidates. Many like lines with different values list other things."""
    boxes = c.page.layout.boxes

    def markup(one: FieldCandidate) -> object:
        box = boxes[c.line(one).box]
        return box.tag, kind_of(box), kind_of(boxes[box.parent]), one.label and one.label.text

    places = {(one.line, c.text(one)) for one in c.candidates}
    said = Counter(text for _, text in places)
    alike = Counter(kind for _, kind in {(one.line, markup(one)) for one in c.candidates})
    labelled = any(map(is_labelled, c.candidates))
    earlier: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    for one in c.candidates:
        ends = earlier[is_labelled(one)]
        if not ends or ends[-1] <= (one.line, one.start):
            ends.append((one.line, one.end))
        cues = {
            "labelled elsewhere": float(labelled and "amount" in one.cues and not is_labelled(one)),
            "said again": log1p(said[c.text(one)] - 1),
            "one of a list": log1p(alike[markup(one)] - 1),
            "one of a column": log1p(alike[markup(one)] - 1) * bool(c.line(one).column),
            "after others": log1p(len(ends) - 1),
        }
        one.cues |= {name: value for name, value in cues.items() if value}
