"""What every later step asks of a line: how it looks, where its label ends, whether it is prose."""

import re
from functools import cache
from itertools import pairwise

from ...config.language import DEFAULT, language
from ..text.words import words
from .model import LEVELS, Box, Face, Layout, Line, Style, TextRun

WORD = re.compile(r"[^\W\d_]{2}")
MOST_LINES_IN_A_HEADING = 4
"""An element that is left open holds far more than its heading."""

_TWO_LETTERS = re.compile(r"[^\W\d_][\W\d_]*+[^\W\d_]")
_NUMBER = re.compile(r"\d+")
_LONGEST_LABEL = 80
# Not the colon of a time, a URL or a namespace.
_COLON = re.compile(r"(:(?= |(?<=[^\W\d]:)[A-Z])|：)")
_CAPITALS = re.compile(r"([\d. ]{0,8}[A-Z]{5}[A-Z ,&/]{0,60}(?:\.| [-–—])) (?=.{0,20}[a-z])")
_TRAILING_MARKS = re.compile(r" ?[:.,|–—-]* ?")
_PROSE_WORDS = 8
_SENTENCE_WORDS = 4
_UNSPACED_PROSE = re.compile(r"[^。！？]{12}[。！？]")


def describe(layout: Layout) -> None:
    """Fill in `face`, `label`, `prose` and `level` on each line.

    line "**Office:** Room 12"    →    face bold, label 7, no prose
    """
    for line in layout.lines:
        start = line.start
        if not line.code:
            line.label, line.prose = _label_end(line, start), is_prose(line.text)
        line.face = face_of(line, start, line.label or len(line.text))
    for box in layout.boxes:
        if box.tag in LEVELS:
            closed = box.last - box.first <= MOST_LINES_IN_A_HEADING
            for line in layout.lines[box.first : box.last if closed else box.first + 1]:
                line.level = 0 if line.code else LEVELS[box.tag]


def is_prose(text: str) -> bool:
    """Whether it is running text: many words without a capital, or a few and a full stop."""
    if text.count(" ") < _SENTENCE_WORDS:
        return not text.isascii() and bool(_UNSPACED_PROSE.search(text))
    small = sum(word[0].isalpha() and not word[0].isupper() for word in text[:400].split())
    return small >= (_SENTENCE_WORDS if text[-1] in ".!。" else _PROSE_WORDS)


def says(text: str, kind: str, code: str) -> bool:
    """Whether it holds one of a language file's phrases of this kind. Pages in any language
    have English parts."""
    return bool(_phrases(kind, code).search(" ".join(words(text))))


@cache
def _phrases(kind: str, code: str) -> re.Pattern[str]:
    known = {" ".join(words(p)) for c in (code, DEFAULT) for p in getattr(language(c), kind)}
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, sorted(known)))})(?!\S)")


def alike(a: Face, b: Face) -> bool:
    """Whether a reader would take the two for one look."""
    return a == b or difference(a, b) < 1


def difference(a: Face, b: Face) -> float:
    """1 or more for two looks. Authors are careless with colours, and less so with the rest."""
    return (
        (abs(a.size - b.size) > 0.06 * a.size)
        + (a.bold != b.bold)
        + (a.italic != b.italic)
        + (a.underline != b.underline)
        + (a.capitals != b.capitals)
        + (a.centered != b.centered)
        + 0.6 * (a.color != b.color)
        + 0.6 * (a.background != b.background)
    )


def face_of(line: Line, start: int, end: int) -> Face:
    """How the text `start` to `end` of the line looks."""
    text, runs = line.text[start:end], line.runs
    run, bold = runs[0], runs[0].style.bold
    size = run.style.size
    if len(runs) > 1:
        run, bold = main_run(line, start, end), all(r.style.bold for r in _worded(line, start, end))
        # Small capitals may be made with a smaller font.
        size = max(r.style.size for r in (line.runs_in(start, end) if text.isupper() else [run]))
    style, linked = run.style, bool(run.href)
    return Face(
        size,
        bold,
        style.italic,
        style.underline and not linked,
        style.capitals or (len(text) > 4 and text.isupper()),
        "" if linked else style.color,
        style.background,
        style.align == "center",
    )


def main_run(line: Line, start: int, end: int) -> TextRun:
    """The run that holds most of the words from `start` to `end`."""
    if len(line.runs) == 1:
        return line.runs[0]
    return max(_worded(line, start, end), key=lambda r: min(r.end, end) - max(r.start, start))


def first_run(line: Line) -> TextRun:
    """The run of the first word, past any bullet, icon or enlarged initial."""
    for run in line.runs[:-1]:
        if _TWO_LETTERS.search(line.text, run.start, run.end):
            return run
    return line.runs[-1]


def kind_of(box: Box) -> str:
    """Ids and later classes tend to name the one element; the first class names its kind."""
    return _NUMBER.sub("", box.names.partition(" ")[0]) if box.names else ""


def _label_end(line: Line, start: int) -> int:
    """Where a label would end: at a colon, or where its opening capitals or emphasis do."""
    text = line.text
    mark = _CAPITALS.match(text, start) or _COLON.search(text, start + 1, start + _LONGEST_LABEL)
    cut = mark.end(1) if mark else 0
    if len(line.runs) > 1 and (end := _end_of_emphasis(line, start)):
        marks = _TRAILING_MARKS.match(text, end)
        # In "<b>Re: rent:</b> due" the label runs on to its second colon.
        if marks and marks[0] and (not cut or end < cut - 2 or ":" in text[end - 1 : end + 2]):
            cut = end + len(marks[0].rstrip())
    return cut if start < cut < len(text) else 0


def _worded(line: Line, start: int, end: int) -> list[TextRun]:
    """The runs that show how a text looks. Numbers and punctuation often stand outside the
    emphasis that they belong to."""
    runs = [run for run in line.runs if run.end > start and run.start < end]
    return [r for r in runs if WORD.search(line.text, max(r.start, start), min(r.end, end))] or runs


def _end_of_emphasis(line: Line, start: int) -> int:
    opening = _worded(line, start, len(line.text))[0]
    for before, run in pairwise(line.runs):
        if run.start > opening.start and _falls(opening.style, run.style):
            return before.end
    return 0


def _falls(a: Style, b: Style) -> bool:
    if a.size > 1.1 * b.size:
        return True
    return not b.bold if a.bold else a.italic > b.italic or a.underline > b.underline
