"""The one generator of candidates. It says only where a value could be; features weigh that."""

from collections.abc import Iterable, Iterator
from html import unescape

from ....config.parts import AMOUNTS, Role
from ...layout.features import is_prose
from ...layout.model import TextRange
from ...text.amounts import amounts, first_amount
from ...text.words import fold, stop_words, word_count
from ..document import Token
from ..mention import Mention
from .context import Context
from .labels import Cell, trimmed
from .names import Sentence
from .pieces import closed

Bounds = tuple[int, int]

_MOST_NAME_WORDS = 12
_MOST_VALUE_LINES = 8
_MOST_TEXT_LINES = 60
_MOST_PLACES = 8  # of one statement
_MOST_NEIGHBOURS = 40
LEAD = 12
"""So many characters may stand between a label and the value that it leads in."""


def ranges(
    c: Context, role: Role, lines: Iterable[int], record: tuple[str, ...] = ()
) -> Iterator[TextRange]:
    """Where the topic's words, patterns and types point on these lines, which may be those of a
    record with these fields."""
    for number in lines:
        on_line = OnLine(c, role, number, record)
        yield from (TextRange(number, *bounds, number) for bounds in on_line.bounds())
        yield from on_line.blocks()


def pointed_at(c: Context, role: Role) -> Iterator[TextRange]:
    """Where the page's statements and its site's template point."""
    yield from c.site.usual.get(role.concept, ())
    for _, statement in c.statements(role.concept).values() if not role.type else ():
        yield from list(_occurrences(c, unescape(statement.text)))[:_MOST_PLACES]


def _occurrences(c: Context, text: str) -> Iterator[TextRange]:
    """As whole words, or as a whole line if the text is so short that it may stand by chance."""
    sought = text.lower()
    for number, line in enumerate(c.lines):
        said = line.text.lower() if len(line.text) >= len(sought) else ""
        if (start := said.find(sought)) >= 0 and (len(text) > 3 or said == sought):
            end = start + len(sought)
            is_cut = said[start - 1 : start].isalnum() or said[end : end + 1].isalnum()
            if not is_cut and len(said) == len(line.text):
                yield TextRange(number, start, end, number)


def beside_neighbours(c: Context, role: Role) -> Iterator[TextRange]:
    """A topic tends to list its fields as pages do. So a name may stand just before the value of
    the next field, or just after that of the last: 12 Elm Road, [Leeds] LS1 4AB."""
    for other, is_next in c.roles.neighbours(role.concept) if not role.type else ():
        shown = sorted(c.lines_of.get(other.concept, ()))
        forms = [
            (n, form) for n in shown if not c.lines[n].prose for form in c.forms(other.concept, n)
        ]
        for number, form in forms[:_MOST_NEIGHBOURS]:
            yield from _before(c, number, form.start) if is_next else _after(c, number, form.end)


def _before(c: Context, number: int, at: int) -> Iterator[TextRange]:
    if not (tokens := [t for t in c.document.tokens[number] if t.start < at]) and number:
        number -= 1
        tokens, at = c.document.tokens[number], len(c.lines[number].text)
        yield from _whole(c, number)
    for token in tokens[-2:]:
        yield TextRange(
            number, *trimmed(c.lines[number].text, token.start, min(token.end, at)), number
        )


def _after(c: Context, number: int, at: int) -> Iterator[TextRange]:
    tokens = [token for token in c.document.tokens[number] if token.start >= at]
    if not tokens and number + 1 < len(c.lines):
        tokens = c.document.tokens[number := number + 1]
    yield from (TextRange(number, token.start, token.end, number) for token in tokens[:1])


def _whole(c: Context, number: int) -> Iterator[TextRange]:
    return (TextRange(number, cell.start, cell.end, number) for cell in c.cells.of(number)[-1:])


def past_small_words(text: str, start: int, end: int, code: str) -> int:
    """'is in [Elm Hall]'."""
    small = stop_words(code)
    while (word := text[start:end].partition(" ")[0]) in small and word.islower():
        start += len(word) + 1
    return start


class OnLine:
    """The values of one field that one line may hold."""

    def __init__(self, c: Context, role: Role, number: int, record: tuple[str, ...]) -> None:
        self._c, self._role, self._number, self._record = c, role, number, record
        self._line, self._cells = c.lines[number], c.cells.of(number)
        self._text, self._code = self._line.text, c.document.language
        self._forms = [form[:2] for form in c.forms(role.concept, number)]
        self._own = [one for one in c.mentions.lines[number] if one.concept == role.concept]

    def bounds(self) -> Iterator[Bounds]:
        for cell in self._cells:
            if self._is_labelled(cell) or (cell is self._cells[0] and self._named_boxes(5)):
                yield from self.value(self._shown(cell))
        yield from self._named_elements()
        for label in self._c.mentions.labels.get(self._number, ()):
            yield from self._led_in(label) if label.concept == self._role.concept else ()
        for form in self._forms:
            yield from self._around_form(*form) if not self._is_given(*form) else ()
        for one in self._own:
            if one.kind in ("instance", "classifier") and not self._is_given(*one[:2]):
                yield from self._around_instance(one)

    def blocks(self) -> Iterator[TextRange]:
        """The values of several lines that begin here: under a label, or in a named box."""
        if self._role.type or self._role.main or self._role.extent == "match" or not self._cells:
            return
        most = _MOST_TEXT_LINES if self._c.is_long(self._role) else _MOST_VALUE_LINES
        cell, lines = self._cells[-1], self._c.lines
        ends = [box.stop for box in self._named_boxes(most) if box.start == self._number]
        if self._is_labelled(cell):
            ends.append(self._c.cells.value_end(self._number, most))
        for last in (end - 1 for end in ends if end > self._number + 1):
            start = cell.start if cell.label else self._line.start
            yield TextRange(self._number, start, len(lines[last].text), last)

    def _is_given(self, start: int, end: int) -> bool:
        """In a short cell that the field's own label names, and that holds no other field."""
        c, cell, concept = self._c, self._cell(start, end), self._role.concept
        if not cell.label or c.named_by(cell.label).get(concept) != 1:
            return False
        held = (m for m in c.mentions.lines[self._number] if cell.start <= m.start < cell.end)
        is_alone = all(m.concept == concept or not c.roles.is_field(m.concept) for m in held)
        return is_alone and self._text.count(" ", cell.start, cell.end) < _MOST_NAME_WORDS

    def _shown(self, cell: Cell) -> Cell:
        """Without the struck or hidden text at its edges, unless that is all."""
        runs = self._line.runs_in(cell.start, cell.end)
        shown = [run for run in runs if not (run.style.struck or run.style.hidden)]
        start, end = trimmed(self._text, shown[0].start, shown[-1].end) if shown else (0, 0)
        start, end = max(start, cell.start), min(end, cell.end)
        return cell._replace(start=start, end=end) if start < end else cell

    def _is_labelled(self, cell: Cell) -> bool:
        return cell.label is not None and self._role.concept in self._c.named_by(cell.label)

    def _named_boxes(self, most_lines: int) -> list[range]:
        found, named = [], self._c.mentions.markup
        for box in self._c.document.layout.around(self._line.box) if named else ():
            if box.last - box.first > most_lines:
                break
            if self._role.concept in named.get(box.names, ()):
                found.append(range(box.first, box.last))
        return found

    def value(self, cell: Cell) -> Iterator[Bounds]:
        """What a label names: the value of the field's form in the cell, or else all of it."""
        role, start, end = self._role, cell.start, cell.end
        forms = [(a, b) for a, b in self._forms if a < end and start < b]
        if role.type in AMOUNTS and not (forms and self._c.signs[role.concept].patterns):
            forms = [self._amount(cell, *form) for form in forms or [(start, end)]]
        if role.extent == "match":
            forms += (one[:2] for one in self._own if start <= one.start < end)
        if forms and (role.type or role.extent == "match") and role.extent != "line":
            yield from forms
            return
        start = min([start, *(a for a, _ in forms)])  # a pattern's match is never cut
        end = max([end, *(b for _, b in forms)])
        if role.extent == "line":
            later = (
                n.start for n in self._c.cells.labels(self._number) if n.is_known and n.start >= end
            )
            yield trimmed(self._text, start, min(later, default=len(self._text)))
        else:
            yield from self._elements(start, end)

    def _amount(self, cell: Cell, start: int, end: int) -> Bounds:
        """Where it is not understood or has no unit, the rest of the cell may say what it is."""
        type, text = self._role.type or "", self._text
        found = first_amount(text[start:end], type, self._c.document.layout.locale)
        if not (found and found.is_read and (found.typed or type == "number")):
            return min(cell.start, start), max(cell.end, end)
        start, end = start + found.start, start + found.end
        return start, end + (end + 1 == cell.end and text[end] == "." and text[end - 1].isalpha())

    def _elements(self, start: int, end: int) -> Iterator[Bounds]:
        """All of it, and its parts: a link is a value of its own, or else follows the value."""
        yield start, end
        text = self._text
        runs = [
            r
            for r in self._line.runs_in(start, end)
            if any(map(str.isalnum, text[r.start : r.end]))
        ]
        if len(runs) > 1:
            yield trimmed(text, start, runs[0].end)
            yield from (
                trimmed(text, max(r.start, start), min(r.end, end)) for r in runs[:6] if r.href
            )
            if runs[-1].href and not runs[0].href:
                yield trimmed(text, start, runs[-1].start)

    def _named_elements(self) -> Iterator[Bounds]:
        """Inline elements whose class or address names the field, with those inside them."""
        named, runs = self._c.mentions.markup, self._line.runs
        for at, run in enumerate(runs if named else ()):
            concept = self._role.concept
            if concept in named.get(run.names, ()) or concept in named.get(run.href, ()):
                last = at
                while run.names and runs[last + 1 :] and runs[last + 1].names.startswith(run.names):
                    last += 1
                for end in {run.end, runs[last].end}:
                    for cell in (
                        one for one in self._cells if one.start < end and run.start < one.end
                    ):
                        inner = trimmed(self._text, max(cell.start, run.start), min(cell.end, end))
                        yield from self.value(Cell(self._number, *inner))

    def _led_in(self, label: Mention) -> Iterator[Bounds]:
        """After a label that runs on into its value: 'by Ivo Tan', 'posted on 4 May 2010'."""
        text, role = self._text, self._role
        cell = next((c for c in self._cells if c.start <= label.start < label.end < c.end), None)
        if not cell:
            return
        if role.type and role.type in AMOUNTS:
            found = amounts(text, role.type, self._c.document.layout.locale)
            yield from (one[:2] for one in found if label.end <= one.start <= label.end + LEAD)
        start = past_small_words(text, trimmed(text, label.end, cell.end)[0], cell.end, self._code)
        if role.type or start >= cell.end or text[label.end].isalnum():
            return
        if not text[start].islower():
            yield self._name(start, start + 1)
        if not is_prose(text[cell.start : cell.end]):
            later = self._c.mentions.labels[self._number]
            stops = [
                one.start for one in later if one.start > start and one.concept != role.concept
            ]
            stops += (
                t.start for t in self._c.document.tokens[self._number] if t.type and t.start > start
            )
            yield from self._elements(*self._before_small_words(start, min([*stops, cell.end])))

    def _before_small_words(self, start: int, end: int) -> Bounds:
        """'by [Ivo Tan] on 4 May'."""
        start, end = trimmed(self._text, start, end)
        rest, _, last = self._text[start:end].rpartition(" ")
        is_small = rest and fold(last) in stop_words(self._code)
        return trimmed(self._text, start, start + len(rest)) if is_small else (start, end)

    def _around_form(self, start: int, end: int) -> Iterator[Bounds]:
        role, cell = self._role, self._cell(start, end)
        if role.extent == "line":
            yield from self.value(cell)
        elif role.type or role.extent == "match" or is_prose(self._text[cell.start : cell.end]):
            yield start, end
        else:
            yield self._piece(start, end)
            first, last = self._line.run_at(start), self._line.run_at(end - 1)
            element = trimmed(self._text, max(first.start, cell.start), min(last.end, cell.end))
            yield min(element[0], start), max(element[1], end)
            if any(map(str.isdigit, self._text[start:end])):  # words belong to those around them
                yield start, end

    def _around_instance(self, mention: Mention) -> Iterator[Bounds]:
        role, start, end = self._role, mention.start, mention.end
        if role.type and role.type not in AMOUNTS:
            return  # the word 'phone' is no phone number
        cell, piece = self._cell(start, end), self._piece(start, end)
        text = self._text[slice(*piece)]
        if role.extent == "match":
            yield start, end
        elif role.extent == "line":
            yield from self.value(cell)
        elif self._line.prose or is_prose(text) or word_count(text) > _MOST_NAME_WORDS:
            yield self._name(start, end)
            yield from [piece] * (bool(self._record) and not is_prose(text))
        else:
            yield piece
            if (run := self._line.run_at(start)).href:
                yield trimmed(self._text, max(run.start, cell.start), min(run.end, cell.end))
            if text.count(" ") > 2 and not self._record:
                yield self._name(start, end)

    def _name(self, start: int, end: int) -> Bounds:
        """A link in a sentence has the bounds that its author gave it."""
        run, found = self._line.run_at(start), self._c.mentions.lines[self._number]
        others = (one for one in found if one.concept != self._role.concept)
        taken = [one[:2] for one in others if one.end <= start or end <= one.start]
        taken += ((t.start, t.end) for t in self._c.document.tokens[self._number] if t.type)
        first, last = Sentence(self._text, start, end, self._code).name(taken)
        linked = run.href and end <= run.end and not is_prose(self._text[run.start : run.end])
        if linked and not any(run.start <= at < run.end for at, _ in taken):
            return trimmed(self._text, max(first, run.start), run.end)
        return first, last

    def _cell(self, start: int, end: int) -> Cell:
        """The cell that the text is in, or as many as it spans."""
        held = [cell for cell in self._cells if cell.start < end and start < cell.end]
        if not held:
            return Cell(self._number, start, end)
        return held[0]._replace(start=min(start, held[0].start), end=max(end, held[-1].end))

    def _piece(self, start: int, end: int) -> Bounds:
        """The tokens that the text is in."""
        held: list[Token] = [
            t for t in self._c.pieces(self._number, self._record) if t.start < end and start < t.end
        ]
        if not held:
            return start, end
        cell = self._cell(start, end)
        first, stop = max(held[0].start, cell.start), min(held[-1].end, cell.end)
        first, stop = min(first, start), max(stop, end)
        return first, closed(self._text, first, stop)
