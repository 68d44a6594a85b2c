"""The features of a stretch of text that hold for any concept: its form, its look and its place.

No feature knows a topic. To add one, yield it here or in evidence_features.py, and run
`make weights`. If common sense knows its sign, list it in benchmarks/fields/signs.py.
"""

import re
from functools import cache, cached_property
from itertools import accumulate
from math import log, log1p

from ...layout.features import is_prose, main_run
from ...layout.model import Line, TextRange
from ...text.words import fold, stop_words
from ..linear import Features, Measured, collected
from .context import Context

# What markup calls a value that no longer holds, or that is not the subject's own.
_FORMER = re.compile(
    r"(?<![a-z])(?:old|was|before|strike|compare|regular|original|list|save|saving|unit|shipping)"
    r"(?![a-z])|updated|modified|previous",
    re.IGNORECASE,
)
_CONTROLS = frozenset(["button", "label", "option", "legend"])
_CODE = re.compile(r"(?=\S*\d)[\w./-]{4,}")
_LETTER = re.compile(r"[^\W\d_]")
_WORDED = re.compile(r"[^\W_]")


class TextFeatures:
    """Each text and line is measured once, however many concepts it is a candidate for."""

    def __init__(self, c: Context) -> None:
        self._c, self._lines, self._markup = c, c.lines, c.document.markup
        self._small = stop_words(c.document.language)
        self.of_range, self.of_place = cache(self._of_range), cache(self._of_place)
        self.of_wording = cache(lambda text: collected(self._wording(text)))

    def _of_range(self, at: TextRange, text: str) -> Features:
        line = self._lines[at.line]
        if at.last_line > at.line:
            return {"candidate": 1.0} | collected(self._block(at))
        return {"candidate": 1.0} | collected(self._extent(line, at, text), self._look(line, at))

    def _of_place(self, number: int) -> Features:
        return collected(self._region(self._lines[number]), self._from_the_title(number))

    def _wording(self, text: str) -> Measured:
        said = text[:400].split()
        count, small = (
            len(said),
            sum(word.islower() and fold(word) not in self._small for word in said),
        )
        has_letters, has_digits = bool(_LETTER.search(text)), any(map(str.isdigit, text[:80]))
        yield "one_word", count == 1
        yield "many_words", min(max(log(text.count(" ") + 1) - 1.5, 0), 2)
        yield "very_many_words", min(max(log(text.count(" ") + 1) - 2.7, 0), 1.5)
        yield (
            "like_a_name",
            has_letters and not (small or has_digits or text[0].islower()) and count < 6,
        )
        yield "small_words", min(small, 4) / 2
        yield "opens_in_lower_case", text[0].islower()
        yield "opens_with_a_small_word", count > 1 and fold(said[0]) in self._small
        yield "has_digits", has_digits
        yield "no_letters", not has_letters
        yield "like_a_code", _CODE.fullmatch(text) is not None
        yield "very_short", len(text) < 3
        yield "ends_a_sentence", text[-1] in ".!?" and len(said[-1]) > 4 - said[-1].islower()
        yield "prose", is_prose(text)

    def _extent(self, line: Line, at: TextRange, text: str) -> Measured:
        cells = self._c.cells.of(at.line)
        cell = next((cell for cell in cells if cell.start <= at.start < cell.end), None)
        start, end = (cell.start, cell.end) if cell else (at.start, at.end)
        runs = [
            r for r in line.runs_in(at.start, at.end) if _WORDED.search(line.text, r.start, r.end)
        ]
        before, after = line.text[: at.start], line.text[at.end :]
        tokens = self._c.pieces(at.line)
        yield "fills_its_cell", min(len(text) / (end - start), 1)
        yield "whole_line", not (_WORDED.search(before, line.start) or _WORDED.search(after))
        yield "opens_its_line", not _WORDED.search(before, line.start)
        yield "words_before_it", log1p(min(line.text.count(" ", start, at.start), 12))
        yield "words_after_it", log1p(min(line.text.count(" ", at.end, end), 12))
        yield "in_a_sentence", line.prose and len(text) < 0.7 * (end - start)
        edges = {at.start, at.end}.difference(edge for r in runs for edge in (r.start, r.end))
        yield "cuts_a_token", any(t.start < edge < t.end - 1 for t in tokens for edge in edges)
        yield (
            "cuts_a_link",
            any(
                r.href and _WORDED.search(line.text[r.start : at.start] + line.text[at.end : r.end])
                for r in runs
            ),
        )
        yield "after_a_comma", any(token.start == at.start and token.joined for token in tokens)
        yield "in_brackets", text[0] == "(" or before.rfind("(") > before.rfind(")")
        yield "is_a_label", after[:2].lstrip()[:1] in (":", "：") or text[-1] == ":"
        yield (
            "holds_a_label",
            any(at.start <= n.start and n.end < at.end for n in self._c.cells.labels(at.line)),
        )
        if runs and len(line.runs) > 1:
            fills = not _WORDED.search(
                line.text[runs[0].start : at.start] + line.text[at.end : runs[-1].end]
            )
            yield "is_an_element", fills
            if not is_prose(text):  # in which links and emphasis are usual
                yield "mixes_links_and_text", len({run.href for run in runs}) > 1
                yield "mixes_looks", len({run.style for run in runs}) > 1

    def _look(self, line: Line, at: TextRange) -> Measured:
        run = main_run(line, at.start, at.end)
        style, box = run.style, self._c.document.boxes[line.box]
        yield "size", min(max(style.size / self._c.usual_size - 1, -0.5), 1.5)
        yield "bold", style.bold
        yield "heading", line.level > 0
        yield "list_item", line.bullet
        yield "link", bool(run.href)
        yield "hidden", style.hidden
        yield "struck_out", style.struck
        yield (
            "called_former",
            bool(_FORMER.search(f"{run.names} {box.names if box.last - box.first < 3 else ''}")),
        )
        yield "on_a_control", box.tag in _CONTROLS or not _CONTROLS.isdisjoint(run.tags.split("/"))
        yield "column_header", line.cell == "column header"

    def _block(self, at: TextRange) -> Measured:
        lines = self._lines[at.line : at.last_line + 1]
        box = self._c.document.boxes[self._markup.common_box(at.line, at.last_line)]
        yield "several_lines", 1
        yield "cuts_a_box", (box.first, box.last) != (at.line, at.last_line + 1)
        yield "opens_with_a_heading", bool(lines[0].level) or lines[0].face.bold
        yield "opens_with_a_link", all(run.href for run in lines[0].runs)
        yield "ends_with_a_link", all(run.href for run in lines[-1].runs)
        yield "hidden", lines[0].hidden and lines[-1].hidden

    def _region(self, line: Line) -> Measured:
        markup = self._markup
        tags = {box.tag for box in self._c.document.layout.around(line.box)}
        yield f"in_a_{line.zone}", bool(line.zone)
        yield "in_an_aside", markup.asides[line.box]
        yield "in_a_list_of_like_things", log(max(markup.repeats[line.box] - 1, 1))
        yield "in_an_article", "article" in tags or "main" in tags
        yield "in_a_header", "header" in tags
        yield "in_a_table", bool(line.position)

    def _from_the_title(self, number: int) -> Measured:
        """The subject of a page stands around its title."""
        if (title := self._c.title) < 0:
            return
        first, last = sorted((title, number))
        box = self._c.document.boxes[self._markup.common_box(first, last)]
        yield "lines_from_the_title", log1p(last - first) / 2
        yield "before_the_title", number < title
        yield "far_before_the_title", log1p(max(title - number - 3, 0)) / 2
        yield "prose_since_the_title", log1p(max(self._prose[last] - self._prose[first + 1], 0))
        yield "in_a_box_with_the_title", 1 - log1p(box.last - box.first) / log1p(len(self._lines))

    @cached_property
    def _prose(self) -> list[int]:
        return [0, *accumulate(line.prose and not line.zone for line in self._lines)]
