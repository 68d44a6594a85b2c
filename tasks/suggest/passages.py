"""A page as passages: each heading or label, with the text under it. No topic is read."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from ..extract.sections.bags import form_of, wording_of
from ..extract.sections.near_matches import is_stop_word
from ..layout.model import Heading, Layout
from ..text.words import WORD, fold, lemmas, word_count

VALUE_WORDS = 8
"""A field's value is seldom longer."""
_MOST_WORDS = 5  # of a heading that could be an instance
_MOST_HEADINGS = 120
_READ = 3000  # characters of a passage
_READ_LINES = 45
_EXAMPLE = 90  # characters
_NUMBERING = re.compile(r"^(?:\W|\d|[IVX]+\.)+|\W+$")
_RECORD = re.compile(r"[,\d@]")
_NUMBER = re.compile(r"\d(?:[\d.,:/-]*\d)?")
_DIGIT = re.compile(r"\d")
_COLONS = (":", "：")


class Passage(Struct, array_like=True, gc=False):
    heading: str
    """Without its numbering and its colon."""
    key: str
    """Its words as instances match them, with spaces between."""
    depth: int
    """In the header tree."""
    look: int
    """The headings of a page that look alike have one number."""
    is_label: bool
    """A few words follow it as a value does, as in 'Room: B12'."""
    size: int
    """In words."""
    place: float
    """From 0 at the top of the page to 1 at its end."""
    example: str
    words: list[str]
    form: list[str]
    """Features of its lines' length, markup and punctuation, and of its place on the page."""

    @property
    def could_be_instance(self) -> bool:
        """A comma or a number marks a record."""
        short = word_count(self.heading) <= _MOST_WORDS
        return short and len(self.heading) > 1 and not _RECORD.search(self.heading)


class Passages(Struct, array_like=True, gc=False):
    language: str
    passages: list[Passage]


def passages(layout: Layout, headings: list[Heading]) -> Passages:
    looks: dict[object, int] = {}
    found = []
    for heading in content_headings(layout, headings):
        line = layout.lines[heading.line]
        look = looks.setdefault((line.face.size, line.face.bold, heading.depth), len(looks))
        found.append(_passage(layout, heading, look))
    return Passages(layout.language, [passage for passage in found if passage.size])


def content_headings(layout: Layout, headings: list[Heading]) -> Iterator[Heading]:
    """The header tree without the page's title, menus and footers. A header such as 'Room: B12'
    is cut down to its label."""
    has_title = len(headings) > 1 and all(heading.depth > 1 for heading in headings[1:])
    for heading in islice(headings, has_title, _MOST_HEADINGS):
        line = layout.lines[heading.line]
        if line.text[: line.label].endswith(_COLONS) and not line.level:
            heading = Heading(heading.line, heading.start, line.label, heading.depth, heading.until)
        if not line.zone:
            yield heading


def heading_text(layout: Layout, heading: Heading) -> str:
    return _NUMBERING.sub("", layout.lines[heading.line].text[heading.start : heading.end])


def _passage(layout: Layout, heading: Heading, look: int) -> Passage:
    first = layout.lines[heading.line]
    rest = first.text[heading.end :].strip()
    below = [line for line in layout.lines[heading.line + 1 : heading.until] if not line.zone]
    if 0 < word_count(rest) <= VALUE_WORDS:
        below = []
    texts = [*filter(None, [rest]), *(line.text for line in below)]
    size = sum(text.count(" ") + 1 for text in texts)
    text = "\n".join(texts[:_READ_LINES])[:_READ]
    run_in = bool(rest) or first.text.endswith(_COLONS) or layout.in_cell(first)
    is_label = run_in and size <= VALUE_WORDS and not any(line.code for line in below)
    form = [f"<size {size.bit_length()}", f"<fifth {5 * heading.line // len(layout.lines)}"]
    form += _shape(text)
    if is_label:  # The digits and signs tell a date from a phone number.
        form += (f"<digits {_DIGIT.sub('0', word)}" for word in _NUMBER.findall(text))
    else:
        form += (name for line in (below[:_READ_LINES] or [first]) for name in form_of(line))
    return Passage(
        name := heading_text(layout, heading),
        " ".join(lemmas(name, layout.language)),
        heading.depth,
        look,
        is_label,
        size,
        round(first.offset / (layout.lines[-1].offset + 1), 2),
        excerpt(text),
        list(dict.fromkeys(wording_of(text, layout.language))),
        list(dict.fromkeys(form)),
    )


def _shape(text: str) -> Iterator[str]:
    """The kinds of neighbouring words at its start: 'Hall 3b' gives '^A', 'A0' and '0$'."""
    starts = (word[0] for word in text.split(maxsplit=VALUE_WORDS))
    kinds = "".join("0" if c.isnumeric() else "A" if c.isupper() else "a" for c in starts)
    kinds = f"^{kinds}$"[: VALUE_WORDS + 2]
    return (kinds[i : i + 2] for i in range(len(kinds) - 1))


def excerpt(text: str) -> str:
    """One short line, with no control codes."""
    line = " ".join(text[: 4 * _EXAMPLE].replace("\n", " · ").split())
    line = line if line.isprintable() else "".join(filter(str.isprintable, line))
    return line if len(line) <= _EXAMPLE else line[: _EXAMPLE - 1].rstrip() + "…"


def telling_words(text: str, language: str) -> dict[str, str]:
    """By lemma, the words that are neither stop words nor numbers, in lower case."""
    return {
        lemma: word.lower()
        for word in WORD.findall(text)
        if len(word) > 2 and word.isalpha() and not is_stop_word(fold(word), language)
        for lemma in lemmas(word, language)
    }
