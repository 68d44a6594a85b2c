"""The evidence that a block is a header. Each feature gives log-odds, and they add up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec import Struct

from .blocks import CONTINUED, Block
from .features import WORD, says
from .model import LEVELS, Face, Layout, Line
from .separators import Classes
from .title import repeats_title

_PRIOR = -2.5
_ROLE_WEIGHTS = {**dict.fromkeys(LEVELS, 3), "summary": 4, "legend": 4, "caption": 3, "dt": 2}
_HEADER_NAMES = re.compile(r"head(?:ing|line|er)?(?![a-z])|title|question", re.IGNORECASE)
_ADDRESS = re.compile(r"@\w|://|www\.|\d{3}\W{1,2}\d{4}\b|©|Copyright\W+(?:[cC]\W+)?\d")
_CODE = re.compile(r"[{}=<>\\]|\w[_(]\w|^[#%$/]\D")
_NAME = re.compile(r"[^\W\d_][+#]*|\[?v?\d+(?:\.\d+)+\b.*")  # C++, or a version
_YEAR = re.compile(r"(?:19|20)\d\d:?")
_LONG_WORDS = re.compile(r"(?<!\S)[^\W\d_]{4}")


class BlockPlace(Struct, gc=False):
    """A block that starts a line, with what is around it."""

    block: Block
    before: Block | None
    """The block that starts the line above."""
    after: Block
    separator: Classes
    """The class of the separator between `block` and `after`."""
    body: Face
    """How most of the page's text looks."""
    layout: Layout


def weigh(place: BlockPlace) -> float:
    return _PRIOR + sum([feature(place) for feature in FEATURES])


def places(layout: Layout, found: list[Block], classes: list[Classes]) -> Iterator[BlockPlace]:
    """The blocks that could be headers."""
    letters: dict[Face, int] = defaultdict(int)
    for block in found:
        letters[block.face] += 0 if block.role else len(block.text) // (1 + block.face.bold)
    body = max(letters, key=letters.__getitem__) if any(letters.values()) else Face()
    before = None
    for block, after, between in zip(found, found[1:] + found[-1:], classes, strict=True):
        if not block.edge:
            continue
        if _may_head(block):
            yield BlockPlace(block, before, after, between, body, layout)
        before = block


def _may_head(block: Block) -> bool:
    if block.line.zone or block.line.code or block.line.cell == "column header":
        return False
    marked = block.role or block.face.bold or block.text[-1] == "?"
    return len(block.text) < (250 if marked else 100)


@lru_cache(maxsize=1 << 12)
def prominence(face: Face, over: Face) -> float:
    """How far one face stands out from another."""
    ratio = face.size / max(over.size, 1)
    gain = (
        (3 if ratio > 1.35 else 2 if ratio > 1.11 else -1 if ratio < 0.85 else 0)
        + 2.5 * (face.bold > over.bold)
        + 1.8 * (face.capitals > over.capitals)
        + 2 * (face.underline > over.underline)
        + 0.8 * (face.italic > over.italic)
        + 0.8 * (face.color not in ("", over.color))
        + 0.8 * (face.background not in ("", over.background))
        + 0.8 * (face.centered > over.centered)
    )
    return min(gain, 4.5)


def markup(place: BlockPlace) -> float:
    """Elements and class names that are meant for headings, and the words of the head's title."""
    block, after = place.block, place.after
    if block.role == "dt" and after.role == "dt" and after.line.indent <= block.line.indent:
        return 0
    if block.role == CONTINUED:
        return 0 if block.colon or block.line.blank else -6
    if block.role:
        return _ROLE_WEIGHTS[block.role]
    if block.number < 2 and repeats_title(place.layout, block.text):
        return 2.5
    box = place.layout.boxes[block.line.box]
    names = f"{box.names if box.last - box.first == 1 else ''} {block.line.runs[0].names}"
    return 1.5 if _HEADER_NAMES.search(names) else 0


def style(place: BlockPlace) -> float:
    """A header stands out from the page's text, and from the text that it labels."""
    face, after = place.block.face, place.after
    labelled = place.body if after.run_in else after.face
    return 0.6 * (prominence(face, place.body) + prominence(face, labelled))


def separator(place: BlockPlace) -> float:
    return 1.5 * (place.separator.relating - place.separator.non_boundary)


def position(place: BlockPlace) -> float:
    """A header starts a paragraph, and what it labels is indented, listed or much longer."""
    block, before = place.block, place.before
    line, below = block.line, place.after.line
    if block.run_in:
        return 0
    if below.code and block.colon and block.face == place.body and not block.role:
        return -3  # it leads into the code, as a sentence would
    apart = not before or line.blank or line.ruled
    underlined = below.ruled and below.box == line.box and line.runs[0].style.preformatted
    weight = 0.4 * apart + 2.5 * underlined
    if below.indent > line.indent + 4 or _listing(below) > _listing(line):
        weight += 1.5
    elif len(below.text) > max(80, 3 * len(line.text)):
        closed = not before or before.line.text[-1] in ".!?" or len(before.line.text) > 80
        weight += 2.2 if closed and not line.bullet and (apart or block.edge != "br") else 1.2
    if before and not apart and before.face == block.face and not block.colon:
        if block.edge == "br":
            weight -= 1.5
        elif block.role not in LEVELS and before.line.indent == line.indent and not before.run_in:
            weight -= 0.7 * (len(before.text) < 80)
    return weight


def _listing(line: Line) -> int:
    return line.bullet + bool(line.marker)


def table(place: BlockPlace) -> float:
    """The short first cell of a row of two labels the second. Values label nothing."""
    block, after, layout = place.block, place.after, place.layout
    if block.run_in or not block.line.cell:
        return 0
    cell = next(box for box in layout.around(block.line.box) if box.tag in ("td", "th"))
    row = layout.boxes[cell.parent]
    if cell.first > row.first or cell.last > cell.first + 1:
        return -2
    ends_row = any(
        box.first == cell.last and box.last == row.last for box in layout.around(after.line.box)
    )
    short = block.words < 5 and len(block.text) < len(after.text)
    return 2.3 if ends_row and short and not any(map(str.isdigit, block.text)) else 0


def wording(place: BlockPlace) -> float:
    """A header is a short phrase or a question, not a sentence, an address, a number or code."""
    block, text = place.block, place.block.text
    if block.role == "dt" and block.line.runs[0].is_code:
        return 0  # a manual's terms are options and names, which no wording rule fits
    named = block.role in LEVELS and _NAME.fullmatch(text)
    if _ADDRESS.search(text) or not (WORD.search(text) or _YEAR.fullmatch(text) or named):
        return -7
    if not block.role and _CODE.search(text):
        return -3
    if text[-1] == "?":
        answered = place.after.text[-1] != "?" and not text[0].islower()
        return (1.2 if answered else -0.5) - 0.2 * max(block.words - 25, 0)
    excess = max(block.words - (4 if block.run_in or block.colon else 8), 0)
    return _phrasing(block, place.layout.language) - 0.3 * excess


def _phrasing(block: Block, language: str) -> float:
    text, last = block.text, block.text[-1]
    title_case = not any(word.islower() for word in _LONG_WORDS.findall(text))
    spoken = block.words > 1 and (block.colon or not title_case) and says(text, "speech", language)
    if block.colon:
        return 1.2 - 2 * spoken - ("," in text) - (block.words > 2 and text[0].islower())
    weight = -1.5 if text[0].islower() or text[0] in "([" else 0.4 * title_case
    if block.run_in:
        return weight - 1.5 * spoken - {".": 0, "-": 0, "–": 0, "—": 0, ",": 3}.get(last, 1)
    if last in ".,;!":
        return weight - 4 * spoken - (1 if last == "." and block.words <= 3 else 2)
    return weight - spoken


def link(place: BlockPlace) -> float:
    """A link leads elsewhere, where a header leads into what follows."""
    block = place.block
    turns = block.colon and block.words < 3 and place.after.linked
    if turns and says(block.text, "page_turns", place.layout.language):
        return -5
    return -2 if place.block.linked else 0


FEATURES: list[Callable[[BlockPlace], float]] = [
    markup,
    style,
    separator,
    position,
    table,
    wording,
    link,
]
