"""A page as passages: each heading or label that the decoder would weigh, with its text."""

import re
from collections.abc import Collection, Iterator
from functools import cache

import numpy as np
from msgspec import Struct

from ..extract.columns import Columns
from ..extract.document import Document
from ..extract.mention import Mentions
from ..extract.sections.bags import form_of, wording_of
from ..extract.sections.candidates import Evidence
from ..extract.sections.headings import Headings
from ..extract.sections.openers import Openers
from ..layout.model import Line
from ..text.words import lemmas, word_count

VALUE_WORDS = 8
"""A field's value is seldom longer."""
_MOST_WORDS = 5  # of a heading that could be an instance
_MOST_HEADINGS = 120
_READ = 400  # characters of a passage
_READ_LINES = 8
_EXAMPLE = 90  # characters
_NUMBERING = re.compile(r"^(?:\W|\d|[IVX]+\.)+|\W+$")
_RECORD = re.compile(r"[,\d@]")


class Passage(Struct, array_like=True, gc=False):
    heading: str
    """Without its numbering and its colon. Empty for a section that has none."""
    key: str
    """Its words as instances match them, each between spaces."""
    line: int
    parent: int
    """The line of the nearest greater heading above it, the title aside; -1 if there is none."""
    kin: int
    """The headings of a page that look and are marked up alike have one number."""
    label: bool
    """A few words follow it as a value does, as in 'Room: B12'."""
    size: int
    """In words."""
    example: str
    words: list[str]
    form: list[str]

    @property
    def could_be_instance(self) -> bool:
        """A comma or a number marks a record."""
        short = word_count(self.heading) <= _MOST_WORDS
        return short and len(self.key.strip()) > 1 and not _RECORD.search(self.heading)


def passages(document: Document, candidates: Headings) -> list[Passage]:
    """As they are found with no topic."""
    return Passages(Evidence(document, Mentions([], {}), candidates, {})).headed()


class Passages:
    def __init__(self, page: Evidence) -> None:
        self._page, self._lines = page, page.document.layout.lines
        self._form = cache(lambda number: list(form_of(page.document.layout.lines[number])))

    def headed(self, named: Collection[int] = ()) -> list[Passage]:
        """Each runs to the next heading that is as great. The lines `named` are headings however
        plain they look. The page's title is none."""
        if not self._page.has_content:
            return []
        o = Openers(
            self._page.document,
            self._page.headings,
            Columns(self._page.document.layout, self._page.document.tokens),
            named,
            (),
        )
        title = self._page.document.top_heading
        parents = np.append(o.line, -1)[o.parents(title)]
        ends = np.minimum(*(next(marks.after(o.line, 1)) for marks in (o.greater, o.peers)))
        chosen = np.flatnonzero(o.headed & (o.line != title))[:_MOST_HEADINGS]
        found = (
            self.of(range(o.line[i], ends[i]), len(o.texts[i]), int(parents[i]), int(o.kin[i]))
            for i in chosen
            if not self._lines[o.line[i]].zone
        )
        return [passage for passage in found if passage.size]

    def of(self, lines: range, heading: int = 0, parent: int = -1, kin: int = -1) -> Passage:
        """`heading` is where the heading ends in the first line."""
        first, language = self._lines[lines.start], self._page.document.layout.language
        name, rest = _NUMBERING.sub("", first.text[:heading]), first.text[heading:].strip()
        below = [number for number in lines[1:] if not self._lines[number].zone]
        if heading and 0 < word_count(rest) <= VALUE_WORDS:
            below = []
        texts = list(filter(None, [rest, *(self._lines[number].text for number in below)]))
        size = sum(text.count(" ") + 1 for text in texts)
        text = "\n".join(texts[:_READ_LINES])[:_READ]
        code = any(self._lines[number].code for number in below[:1])
        label = self._is_label(first, heading) and size <= VALUE_WORDS and not code
        read = [lines.start] * bool(rest) + below[:_READ_LINES]
        form = [*self._forms(read, label), f"<size {size.bit_length()}", *_shape(text)]
        return Passage(
            name,
            f" {' '.join(lemmas(name, language))} ",
            lines.start,
            parent,
            kin,
            label,
            size,
            excerpt(text),
            list(dict.fromkeys(wording_of(text, language))),
            list(dict.fromkeys(form)),
        )

    def _is_label(self, line: Line, heading: int) -> bool:
        run_in = heading < len(line.text) or line.text.endswith((":", "："))
        return bool(heading) and (run_in or self._page.document.layout.in_cell(line))

    def _forms(self, numbers: list[int], label: bool) -> Iterator[str]:
        for number in numbers:
            yield from () if label else self._form(number)
            yield from (
                f"<{token.type}" for token in self._page.document.tokens[number] if token.type
            )


def _shape(text: str) -> Iterator[str]:
    """The kinds of neighbouring words at its start: 'Hall 3b' gives '^A', 'A0' and '0$'."""
    starts = (word[0] for word in text.split(maxsplit=VALUE_WORDS))
    kinds = "".join("0" if c.isnumeric() else "A" if c.isupper() else "a" for c in starts)
    kinds = f"^{kinds}$"[: VALUE_WORDS + 2]
    return (kinds[i : i + 2] for i in range(len(kinds) - 1))


def ancestors(page: list[Passage]) -> Iterator[list[Passage]]:
    """For each passage, those that it stands under."""
    chains: dict[int, list[Passage]] = {}
    for passage in page:
        yield (above := chains.get(passage.parent, []))
        chains[passage.line] = [*above, passage]


def excerpt(text: str) -> str:
    """One short line, with no control codes."""
    line = " ".join(text[: 4 * _EXAMPLE].replace("\n", " · ").split())
    line = line if line.isprintable() else "".join(filter(str.isprintable, line))
    return line if len(line) <= _EXAMPLE else line[: _EXAMPLE - 1].rstrip() + "…"
