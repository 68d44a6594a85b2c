"""The stretches of a line that something speaks for as a value, each with its evidence."""

from collections.abc import Iterator, Mapping

from ....config.parts import AMOUNTS, Role, Signs
from ...layout.features import is_prose
from ...text.amounts import amounts, first_amount
from ...text.values import machine_attributes
from ...text.words import fold, lemmas, stop_words, word_count, words
from ..document import Token
from ..mention import Mention
from .bounds import Words
from .cells import Cell, Cells, Label, trimmed
from .model import FieldCandidate
from .pieces import MOST_TOKENS_IN_A_PHRASE, closed, pieces
from .state import Identified

Bounds = tuple[int, int]

_MOST_NAME_WORDS = 12
_LEAD = 12  # so many characters may stand between a word and the value that it leads in


class Offers:
    """The candidates for one concept on one line."""

    def __init__(
        self, page: Identified, cells: Cells, number: int, role: Role, signs: Signs
    ) -> None:
        self._page, self._number, self._role, self._signs = page, number, role, signs
        self._line, self._code = page.layout.lines[number], page.layout.language
        self._locale = page.layout.locale
        self._cells, self._text = cells.of(number), self._line.text
        self._own = [hit for hit in page.hits[number] if hit.concept == role.concept]
        self._forms = self._form_spans()
        self._known = [label for label in cells.labels(number) if label.is_known]
        self.found: dict[Bounds, FieldCandidate] = {}

    def gather(self, learnt: Mapping[str, list[str]]) -> list[FieldCandidate]:
        """`learnt` are the concepts that corrections showed a label to name."""
        concept = self._role.concept
        for cell in self._cells:
            if label := cell.label:
                taught = concept in learnt.get(" ".join(words(label.text)), ())
                for bounds in self._value(cell) if taught or concept in label.fits else ():
                    self._labelled(self.offer(bounds), label, taught)
            self._by_class(cell)
        self._lead_ins()
        for bounds in self._forms:
            self._around_form(bounds)
        for hit in self._own:
            if hit.kind in ("instance", "classifier"):
                self._around_instance(hit)
        for candidate in self.found.values():
            self.weigh(candidate)
        return [one for one in self.found.values() if one.reasons and self._may_be_value(one)]

    def offer(self, bounds: Bounds) -> FieldCandidate:
        if bounds not in self.found:
            self.found[bounds] = FieldCandidate(self._role.concept, self._number, *bounds)
        return self.found[bounds]

    def _form_spans(self) -> list[Bounds]:
        """Matches of its patterns, and values of its type."""
        tokens = self._page.tokens[self._number]
        typed = [(t.start, t.end) for t in tokens if t.type and t.type == self._role.type]
        return typed + [hit[:2] for hit in self._own if hit.kind in ("pattern", "amount")]

    def _value(self, cell: Cell) -> list[Bounds]:
        """What a label names: the value of the field's form in the cell, or else all of it."""
        role, start, end = self._role, cell.start, cell.end
        forms = [(a, b) for a, b in self._forms if a < end and start < b]
        if role.type and role.type in AMOUNTS and not (forms and self._signs.patterns):
            first, last = forms[0] if forms else (start, end)
            amount = first_amount(self._text[first:last], role.type, self._locale)
            if not (amount and amount.is_read and (amount.typed or role.type == "number")):
                return [(min(start, first), max(end, last))]  # the rest may be its unit
            forms = forms or [(start + amount.start, start + amount.end)]
        if role.extent == "match":
            forms += (hit[:2] for hit in self._own if start <= hit.start < end)
        if forms and (role.type or role.extent == "match") and role.extent != "line":
            if (
                role.type in AMOUNTS
                and forms == [(start, end - 1)]
                and self._text[end - 2].isalpha()
            ):
                return [(start, end)]  # the stop of an abbreviated unit
            return forms[:1] if role.one else forms
        start = min([start, *(a for a, _ in forms)])  # a pattern's match is never cut
        end = max([end, *(b for _, b in forms)])
        if role.extent == "line":
            later = [label.start for label in self._known if label.start >= end]
            return [trimmed(self._text, start, min(later, default=len(self._text)))]
        return list(self._elements(start, end))

    def _elements(self, start: int, end: int) -> Iterator[Bounds]:
        """Links are values of their own, or else follow the value: 'Elm Road 4 [Map]'."""
        runs = [r for r in self._line.runs_in(start, end) if _worded(self._text[r.start : r.end])]
        links = [trimmed(self._text, max(r.start, start), min(r.end, end)) for r in runs if r.href]
        if len(runs) > 1 and runs[0].href and not self._role.one and len(links) > 1:
            yield from links
            return
        yield start, end
        if len(runs) > 1 and self._role.one:
            yield trimmed(self._text, start, runs[0].end)
            if runs[-1].href and not runs[0].href:
                yield trimmed(self._text, start, runs[-1].start)

    def _labelled(self, candidate: FieldCandidate, label: Label, taught: bool) -> None:
        fit = 1 if taught else label.fits[candidate.concept]
        why = "column header" if label.manner == "column" else f"label '{label.text}'"
        candidate.label = label
        if fit == 1:
            candidate.add("label", why)
        elif not label.is_known:
            candidate.add("label among other words" if fit else "word of a label", why)
            candidate.add("share of the label", why, fit)

    def _lead_ins(self) -> None:
        """A label that runs on into its value: 'by Ivo Tan', 'was posted on 4 May 2010'."""
        hits = self._page.labels.get(self._number, [])
        for hit in (hit for hit in hits if hit.concept == self._role.concept):
            cell = next((c for c in self._cells if c.start <= hit.start < hit.end < c.end), None)
            if not cell:
                continue
            said = self._text[hit.start : hit.end]
            label = Label(self._number, hit.start, hit.end, said, "apart", {hit.concept: 1})
            stops = [
                h.start for h in hits if hit.end < h.start < cell.end and h.concept != hit.concept
            ]
            for cue, bounds in self._led_in(hit, cell, min(stops, default=cell.end)):
                self.offer(bounds).add(cue, f"label '{said}'")
                self.found[bounds].label = self.found[bounds].label or label

    def _led_in(self, hit: Mention, cell: Cell, stop: int) -> Iterator[tuple[str, Bounds]]:
        text, small = self._text, stop_words(self._code)
        rest = cell._replace(start=trimmed(text, hit.end, cell.end)[0])
        forms = [bounds for bounds in self._forms if bounds[0] >= hit.end]
        if (type := self._role.type) and type in AMOUNTS:
            forms += (a[:2] for a in amounts(text, type, self._locale) if a.start >= hit.end)
        if forms and (form := min(forms))[0] <= hit.end + _LEAD:
            if small.issuperset(map(fold, text[hit.end : form[0]].strip(" .~(").split())):
                whole = self._role.extent == "line" and len(forms) == 1
                yield "label before its form", (form[0], cell.end) if whole else form
            return
        if self._role.type or text[hit.end] != " ":
            return
        start = rest.start
        while (word := text[start : cell.end].partition(" ")[0]) in small and word.islower():
            start += len(word) + 1
        if start >= stop or text[start].islower():
            return
        leads = start > rest.start or fold(text[hit.start : hit.end].split()[-1]) in small
        opens = hit.start == cell.start
        if opens and not is_prose(text[cell.start : cell.end]):
            typed = (t.start for t in self._page.tokens[self._number] if t.type and t.start > start)
            end = trimmed(text, start, min(stop, *typed, cell.end))[1]
            cue = "lead-in" if leads or text[start].isdigit() else "opening word"
            yield from ((cue, bounds) for bounds in self._elements(start, end))
        elif leads or text[start].isdigit():
            yield "lead-in within a text", self._name(start, start + 1)

    def _by_class(self, cell: Cell) -> None:
        named, concept = self._page.named, self._role.concept
        for run in self._line.runs_in(cell.start, cell.end) if named else ():
            if concept in named.get(run.names, ()):
                same = [r for r in self._line.runs if r.names.startswith(run.names)]
                start, end = max(cell.start, same[0].start), min(cell.end, same[-1].end)
                if len(same) > 2 or not self._role.one:
                    start, end = max(cell.start, run.start), min(cell.end, run.end)
                for bounds in self._value(cell._replace(start=start, end=end)):
                    self.offer(trimmed(self._text, *bounds)).add("class or id", "class or id")
        for box in self._page.layout.around(self._line.box) if cell is self._cells[0] else ():
            if box.last - box.first > 1 + bool(cell.label):
                break
            if concept in named.get(box.names, ()):
                for bounds in self._value(cell):
                    self.offer(bounds).add("class or id", "class or id")

    def _around_form(self, bounds: Bounds) -> None:
        role, cell = self._role, self._cell(*bounds)
        if role.extent == "line":
            self.offer(self._value(cell)[0])
        elif role.type or role.extent == "match" or is_prose(self._text[cell.start : cell.end]):
            self.offer(bounds)
        else:
            self.offer(self._piece(*bounds))
            if role.one:
                first, last = self._line.run_at(bounds[0]), self._line.run_at(bounds[1] - 1)
                element = trimmed(self._text, max(first.start, cell.start), min(last.end, cell.end))
                self.offer((min(element[0], bounds[0]), max(element[1], bounds[1])))

    def _around_instance(self, hit: Mention) -> None:
        role, cell = self._role, self._cell(hit.start, hit.end)
        if role.type and role.type not in AMOUNTS:
            return  # the word 'phone' is no phone number
        piece = self._piece(hit.start, hit.end)
        text = self._text[slice(*piece)]
        if role.extent == "match":
            self.offer(hit[:2])
        elif role.extent == "line":
            if piece[0] == cell.start and word_count(text) <= MOST_TOKENS_IN_A_PHRASE:
                self.offer(self._value(cell)[0])
        elif self._line.prose or is_prose(text) or word_count(text) > _MOST_NAME_WORDS:
            self.offer(self._name(hit.start, hit.end))
        else:
            self.offer(piece)
            run = self._line.run_at(hit.start)
            if role.one and run.href:
                self.offer(trimmed(self._text, max(run.start, cell.start), min(run.end, cell.end)))

    def _name(self, start: int, end: int) -> Bounds:
        """A link in a sentence has the bounds that its author gave it."""
        run = self._line.run_at(start)
        others = [h for h in self._page.hits[self._number] if h.concept != self._role.concept]
        taken = [hit[:2] for hit in others if hit.end <= start or end <= hit.start]
        first, last = Words(self._text, start, end, self._code).name(taken)
        linked = run.href and end <= run.end and not is_prose(self._text[run.start : run.end])
        if linked and not any(run.start <= a < run.end for a, _ in taken):
            return trimmed(self._text, max(first, run.start), run.end)
        return first, last

    def _cell(self, start: int, end: int) -> Cell:
        """The cell that the text is in, or as many as it spans."""
        held = [cell for cell in self._cells if cell.start < end and start < cell.end]
        if not held:
            return Cell(self._number, start, end)
        return held[0]._replace(start=min(start, held[0].start), end=max(end, held[-1].end))

    def _piece(self, start: int, end: int) -> Bounds:
        """The tokens that the text is in, and for a phrase the unnamed ones after them."""
        hits, cell = self._page.hits[self._number], self._cell(start, end)
        tokens = pieces(self._text, self._page.tokens[self._number], hits, (), self._code)
        held = [i for i, token in enumerate(tokens) if token.start < end and start < token.end]
        if not held:
            return start, end
        last = held[-1]
        for token in tokens[last + 1 : last + MOST_TOKENS_IN_A_PHRASE]:
            if self._role.extent != "phrase" or not token.joined or self._is_other(token):
                break
            last += 1
        first, stop = max(tokens[held[0]].start, cell.start), min(tokens[last].end, cell.end)
        first, stop = min(first, start), max(stop, end)
        return first, closed(self._text, first, stop)

    def _is_other(self, token: Token) -> bool:
        hits = (hit for hit in self._page.hits[self._number] if hit.concept != self._role.concept)
        return bool(token.type) or any(token.start <= hit.start < token.end for hit in hits)

    def weigh(self, candidate: FieldCandidate) -> None:
        """Note the evidence within its text."""
        start, end, role = candidate.start, candidate.end, self._role
        for hit in (hit for hit in self._own if start <= hit.start and hit.end <= end):
            said = lemmas(self._text[hit.start : hit.end], self._code)
            is_name = hit.kind == "instance" and said == lemmas(role.concept, self._code)
            labelled = is_name and (role.one or self._signs.has_labels or self._signs.select)
            candidate.add("its own name" if labelled else hit.kind, hit.why)
        for token in self._page.tokens[self._number] if role.type else ():
            if token.type == role.type and start <= token.start and token.end <= end:
                candidate.add("type", f"has the form of its type, {role.type}")
        cell = self._cell(start, end)
        candidate.label = candidate.label or (cell.label if cell.start <= start else None)

    def _may_be_value(self, candidate: FieldCandidate) -> bool:
        """A label is never a value, nor is a text that cannot be of the field's type."""
        start, end, type = candidate.start, candidate.end, self._role.type
        text = self._text[start:end]
        if not _worded(text) or any(n.start <= start and end <= n.end + 1 for n in self._known):
            return False
        if not type or {"type", "pattern", "amount"} & candidate.cues.keys():
            return True
        if type in ("email", "url"):
            return bool(candidate.label) and (len(lemmas(text)) > 2 or "." in text[1:-1])
        machine = self._page.layout.machine_values.get(self._number, ())
        if any(
            a < end and start < b and machine_attributes(v, type, self._locale)
            for a, b, v in machine
        ):
            return True
        if type in AMOUNTS and first_amount(text, type, self._locale):
            return True
        digits = sum(map(str.isdigit, text))
        return type != "duration" and digits >= (4 if type == "phone" else 1)


def _worded(text: str) -> bool:
    return any(map(str.isalnum, text))
