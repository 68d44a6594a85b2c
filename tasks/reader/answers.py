"""A reader's answers take the place of what the rules guessed for the same concepts."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import ROOT, Signs, Structure
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.parts import with_parts
from ..extract.fields.templates import Sites
from ..extract.lexicon import rejects
from ..extract.mention import Mentions
from ..extract.span import Span, page_span
from ..layout.model import TextRange
from ..tree import OTHER, SECTION
from .passages import likelihoods, main_lines, settled
from .quotations import occurrences

CONFIDENCE = 0.8
"""That of an answer. Nothing is known of the user's model, so it is not calibrated."""


class Answers(Struct):
    why: str
    quotations: dict[str, list[str]]
    """By concept. With an empty list the page has none, and without a key the rules decide."""
    yields: bool = False
    """These are a teacher's, and the rules that it has trained keep what they are sure of."""


def answer(
    document: Document,
    mentions: Mentions,
    page: Span,
    answers: Answers,
    questions: Mapping[str, str],
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites | None,
) -> Span:
    """
    0 Teaches at Elm College.     school "Elm College"       school: ["Oak"]
    1 Her PhD is from Oak.    +   text "Her PhD is ..."  +                    →  school "Oak"

    `select`, `reject`, `ignore`, constraints and corrections all overrule an answer.
    """
    c = Context(document, mentions, structure, signs, sites)
    fixed = settled(c) | (_sure(c, page) if answers.yields else set())
    asked = {name: found for name, found in answers.quotations.items() if name not in fixed}
    placer = _Placer(c, page, answers.why, set(asked))
    for concept in sorted(asked, key=lambda name: name not in c.roles.sections):
        placer.place(concept, questions.get(concept, ""), asked[concept])
    return page_span(document.layout, placer.blocks, placer.leaves)


def _sure(c: Context, page: Span) -> set[str]:
    """The single fields without `ask` that the rules are surer of than a reader can be, or have
    found on the other pages of the site too."""
    fields = (span for span in page.below() if span.is_field)
    sure = {f.concept for f in fields if f.confidence >= CONFIDENCE or f.concept in c.site.usual}
    single = (name for name in sure if c.roles.of[name].one or c.roles.of[name].main)
    return {name for name in single if not c.signs[name].is_asked}


class _Placer:
    def __init__(self, c: Context, page: Span, why: str, asked: set[str]) -> None:
        self._c, self._ruled, self._why = c, page, why
        self.blocks = page.without_fields().sections
        self.leaves = [span for span in page.below() if span.is_field and span.concept not in asked]
        self.leaves += (span for span in page.children if span.concept == OTHER)
        self._main = [(number, c.lines[number].text) for number in main_lines(c.document.layout)]
        self._text = "\n".join(text for _, text in self._main)
        self._starts = [0, *accumulate(len(text) + 1 for _, text in self._main)]

    def place(self, concept: str, question: str, quotations: list[str]) -> None:
        c, role = self._c, self._c.roles.of[concept]
        scores = likelihoods(c, self._ruled, concept, question, self._main) if quotations else []
        chosen: list[TextRange] = []
        for quotation in quotations:
            found = (
                (self._fit(concept, at), scores[index], at)
                for index, at in self._find(quotation)
                if self._is_allowed(concept, at) and not any(map(at.overlaps, chosen))
            )
            if best := max(found, key=lambda one: one[:2], default=None):
                chosen.append(best[-1])
        headings = {heading.line for heading in c.document.headings}
        is_headed = bool(chosen) and chosen[0].line in headings
        if concept in c.roles.sections and (role.kind == "section" or is_headed):
            self._add_section(concept, chosen)
            return
        for at in chosen[:1] if role.one or role.main else chosen:
            self._add_field(concept, at)
        if not (c.signs[concept].is_asked or (chosen and (role.one or role.main))):
            self.leaves += self._unseen(concept)

    def _unseen(self, concept: str) -> list[Span]:
        """A teacher cannot speak against what the rules found in a footer, or in JSON-LD."""
        seen = {number for number, _ in self._main}
        own = (span for span in self._ruled.below() if span.concept == concept and span.is_field)
        return [span for span in own if span.statement or span.first not in seen]

    def _find(self, quotation: str) -> Iterator[tuple[int, TextRange]]:
        """Each place, with its index among the main lines. None spans a line that was left out."""
        for start, end in occurrences(quotation, self._text):
            first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
            line, last_line = self._main[first][0], self._main[last][0]
            if last_line - line == last - first:
                start, end = start - self._starts[first], end - self._starts[last]
                yield first, TextRange(line, start, end, last_line)

    def _is_allowed(self, concept: str, at: TextRange) -> bool:
        c = self._c
        if rejects(c.signs[concept], c.document.layout.text(at)) or c.site.refuses(concept, at):
            return False
        section, inner = ROOT, self.blocks
        while block := next((one for one in inner if at.line in one.lines), None):
            section, inner = block.concept, block.sections
        return concept in c.roles.sections or c.roles.allows(section, concept)

    def _fit(self, concept: str, at: TextRange) -> tuple[bool, bool]:
        """Of several places with the same words, that of the rules' guess, else a whole cell."""
        guesses = (span for span in self._ruled.below() if span.concept == concept)
        cells = self._c.cells.of(at.line)
        return (
            any(s.text_range == at if s.is_field else s.first == at.line for s in guesses),
            any((cell.start, cell.end) == (at.start, at.end) for cell in cells),
        )

    def _add_field(self, concept: str, at: TextRange) -> None:
        c, field = self._c, Span.field(concept, self._why, at, CONFIDENCE)
        for guess in self._ruled.fields:
            if (guess.concept, guess.text_range) == (concept, at):
                field.label, field.confidence = guess.label, max(guess.confidence, CONFIDENCE)
        blocks = [one for block in self.blocks for one in (block, *block.below())]
        blocks = [block for block in blocks if block.concept != OTHER]
        field.repeated = (
            any(leaf.end and leaf.overlaps(field) for leaf in self.leaves)
            or any(b.first == at.line and at.start < b.heading for b in blocks)
            or any(edge in field.lines[1:] for b in blocks for edge in (b.first, b.last))
            or any(c.lines[number].code for number in field.lines)
        )
        self.leaves.append(with_parts(c.document.layout, field, c.signs[concept].patterns))

    def _add_section(self, concept: str, quoted: list[TextRange]) -> None:
        """A quoted heading opens a section of all that is under it. One that the rules found there
        stays as it is, and any other of the concept loses its name."""
        headings = {heading.line: heading for heading in self._c.document.headings}
        for block in self.blocks:
            if block.concept == concept and not any(at.line in block.lines for at in quoted):
                block.concept = SECTION
        for at in sorted(quoted):
            own = [block for block in self.blocks if block.concept == concept]
            if any(at.line in block.lines for block in own):
                continue
            new = Span(concept, self._why, at.line, at.last_line + 1, confidence=CONFIDENCE)
            if heading := headings.get(at.line):
                new.heading, new.last = heading.end, max(heading.until, new.last)
            elif above := next((block for block in own if block.last == at.line), None):
                new = replace(above, last=new.last)
            rest = (part for block in self.blocks for part in block.outside(new.lines))
            self.blocks = sorted([*rest, new], key=lambda block: block.first)
