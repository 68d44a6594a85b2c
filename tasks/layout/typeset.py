"""Set pieces of text into lines: white space, wide gaps and typed rules."""

import re
from itertools import groupby, pairwise, starmap
from operator import itemgetter

from msgspec.structs import replace

from .model import InlineContext, Line, TextRun, Zone

_SPACES = re.compile(r"[ \t\n\r\f]+")
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad]")
_WIDE = re.compile(r"\s{3,}|\t")
_TYPED_RULE = re.compile(r"(?:[-_=*~─━—] ?){4,}")
_ENDS_IN_YEAR = re.compile(r"\b(?:19|20)\d\d$")
_PARTICULAR = re.compile(r"@|://|\d{3}|: ")  # an address or a date under a title
_EMPTY_BRACKETS = re.compile(r" ?\[ ?\]$")
_SPACE_WIDTH = 8
_LONGEST_HEADING = 120
_LONGEST_RATING = 5


class Typesetter:
    """Collects text until a line ends. The edges between elements are reported to it too, as
    CSS that was not saved with the page often set them apart."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.blank = self.ruled = False
        self.closed = self.opened = self.in_cell = False
        self._offset = 0
        self._start_line()

    def _start_line(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._runs: list[TextRun] = []
        self._tabs: list[int] = []
        self._context: InlineContext | None = None
        self._space = ""
        self._lead = 0

    @property
    def busy(self) -> bool:
        return bool(self._parts or self._space)

    @property
    def reached(self) -> int:
        """The length of the page's text so far."""
        return self._offset + self._length

    @property
    def tail(self) -> str:
        """The end of the line so far."""
        return "".join(self._parts[-8:])[-20:] + self._space[:1] if self._parts else ""

    @property
    def is_bold_phrase(self) -> bool:
        """The line so far could be a heading."""
        short = 0 < self._length < _LONGEST_HEADING
        return (
            short and all(run.style.bold for run in self._runs) and not self._parts[0][0].isdigit()
        )

    def tab(self) -> None:
        if self._parts:
            self._space += "\t"

    def write(self, text: str, context: InlineContext) -> None:
        if not context.style.preformatted and ("  " in text or not text.isprintable()):
            text = _SPACES.sub(" ", text)
        if not text.isascii():
            text = _INVISIBLE.sub("", text)
        body = text.strip()
        if not body:
            self._add_space(text, context)
            return
        before, _, after = text.partition(body)
        if before:
            self._add_space(before, context)
        if body.isprintable() and "  " not in body:  # words and single spaces
            self._set(body, context)
        else:
            for i, stretch in enumerate(_WIDE.split(body)):
                if i:
                    self._space = "\t"
                self._set(" ".join(stretch.split()), context)
        self._space = after

    def _add_space(self, space: str, context: InlineContext) -> None:
        collapses = not context.style.preformatted and (self._space[-1:] == " " or not self.busy)
        self._space += space.lstrip(" ") if collapses else space

    def _set(self, words: str, context: InlineContext) -> None:
        if not words:
            return
        if not self._parts:
            self._lead = len(self._space.expandtabs())
        elif self._space or self._is_seam(words[0], context):
            if not self._space or _WIDE.search(self._space):
                self._tabs.append(self._length)
            self._parts.append(" ")
            self._length += 1
        start, self._length = self._length, self._length + len(words)
        if context == self._context:
            self._runs[-1].end = self._length
        else:
            run = TextRun(
                start,
                self._length,
                context.style,
                context.tags,
                context.names,
                context.href,
                context.added,
            )
            self._runs.append(run)
        self._parts.append(words)
        self._context, self._space, self.closed, self.opened = context, "", False, False

    def _is_seam(self, right: str, context: InlineContext) -> bool:
        """`<span>Editor</span><span>May 2001</span>` is two texts; `<b>E</b>ditor` is one."""
        left = self._parts[-1][-1]
        if (
            self._context
            and self._context.style.struck > context.style.struck
            and right not in ".,;:!?)"
        ):
            # What replaces struck text is apart from it, unless both are within one word.
            start = self._runs[-1].start
            within = len(self._runs) > 1 and self._runs[-2].end == start
            return not (within and left.isalpha() and right.islower() and "ins" not in context.tags)
        if self._context and self._context.style.struck < context.style.struck and left.isdigit():
            return True
        if context.style.shift or (self._context and self._context.style.shift):
            return False
        if left.islower() and right.isupper():
            return self.closed or self.opened
        if right.isdigit() and _ENDS_IN_YEAR.search(self._parts[-1][-5:]):
            return self.closed or self.opened
        if not (self.closed and self.opened):
            return False
        return (left.isdigit() and right.isalpha()) or (left.islower() and right.isdigit())

    def end_line(self, box: int, indent: float) -> None:
        text = "".join(self._parts)
        if not text:
            self.blank = self.blank or "\xa0" in self._space
        elif _TYPED_RULE.fullmatch(text) and not self._is_value(text):
            self.ruled = True
        else:
            indent += self._lead * _SPACE_WIDTH
            self.add(Line(text, self._runs, box, tabs=self._tabs, indent=indent))
        self._start_line()

    def _is_value(self, signs: str) -> bool:
        """Signs in code are code, and a few stars in a cell or an item are a rating."""
        return self._runs[0].is_code or (
            self.in_cell and len(signs.replace(" ", "")) <= _LONGEST_RATING
        )

    def take_brackets(self) -> str:
        """Remove the empty brackets that end the last line, as '[edit]' leaves them."""
        line = self.lines[-1]
        if not (found := _EMPTY_BRACKETS.search(line.text, 1)):
            return ""
        self._offset -= len(found[0])
        line.text, line.runs = line.text[: found.start()], line.runs_in(0, found.start())
        line.runs[-1].end, line.tabs = found.start(), [t for t in line.tabs if t < found.start()]
        return found[0].strip()

    def join(self, first: int, box: int) -> bool:
        """Make one line of those from `first` on, if they are one phrase that was wrapped."""
        line, *rest = held = self.lines[first:]
        if sum(len(n.text) for n in held) > _LONGEST_HEADING or not all(
            starmap(_goes_on, pairwise(held))
        ):
            return False
        for other in rest:
            line.extend(other)
        line.box = box
        del self.lines[first + 1 :]
        return True

    def add(self, line: Line) -> None:
        line.offset, line.blank, line.ruled = self._offset, self.blank, self.ruled
        self.lines.append(line)
        self._offset += len(line.text) + 1
        self.blank = self.ruled = False

    def add_notes(
        self, notes: list[tuple[str, InlineContext, Zone]], box: int, indent: float
    ) -> None:
        """What was taken out of the line above, on a line for each zone."""
        for zone, group in groupby(notes, itemgetter(2)):
            text, runs = "", []
            for words, context, _ in group:
                text += " " * bool(text) + words
                style = replace(context.style, shift="", bold=False)
                runs.append(
                    TextRun(len(text) - len(words), len(text), style, href=context.href, added=True)
                )
            self.add(Line(text, runs, box, indent=indent, zone=zone))

    def break_line(self, box: int, indent: float) -> None:
        """As `<br>` does: where there is no text to end, it leaves a blank line."""
        self.blank = self.blank or not self._parts
        self.end_line(box, indent)


def _goes_on(line: Line, below: Line) -> bool:
    if below.blank or below.ruled or below.code or below.style != line.style:
        return False
    unfinished = line.text.rpartition(" ")[2].islower()
    return unfinished or not _PARTICULAR.search(below.text)
