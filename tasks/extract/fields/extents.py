"""How far a chosen field extends: over a phrase, over two dates, over the items of a list, and over
later records."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from ....config.language import language
from ...layout.features import alike
from ...layout.model import TextRange
from ...text.words import fold, words
from ..roles import is_text
from ..span import Span
from .choose import Taken
from .context import Context
from .pieces import closed

_MOST_TOKENS_IN_A_PHRASE = 3


def extended(c: Context, field: Span, taken: Taken, entry: range | None) -> Iterator[Span]:
    """`entry` has the lines of its record."""
    role = c.roles.of[field.concept]
    if not field.end:
        yield field
    elif role.type == "date":
        yield from _with_range_end(c, field, taken, entry)
    elif role.extent == "phrase" and len(field.lines) == 1:
        yield replace(field, end=_phrase_end(c, field, taken))
    elif entry and not role.one:
        yield from _each_term(c, field, taken, entry) or _each_item(c, field) or [field]
    else:
        yield field


def _phrase_end(c: Context, field: Span, taken: Taken) -> int:
    """[BSc], Physics  →  [BSc, Physics], where nothing else speaks for the next tokens."""
    number, end = field.first, field.end
    later = [token for token in c.pieces(number) if token.start >= end]
    others = [
        one
        for one in c.mentions.lines[number]
        if one.concept != field.concept and c.roles.is_field(one.concept)
    ]
    for token in later[: _MOST_TOKENS_IN_A_PHRASE - 1]:
        is_named = (
            token.type or token.label or any(token.start <= m.start < token.end for m in others)
        )
        if (
            is_named
            or not token.joined
            or taken.rival(TextRange(number, token.start, token.end, number))
        ):
            break
        end = token.end
    return closed(c.lines[number].text, field.start, end)


def _with_range_end(c: Context, date: Span, taken: Taken, entry: range | None) -> Iterator[Span]:
    """FROM: [May 2001  TO: June 2004]. Where other fields part the two, each is a date, and the
    first has the range."""
    own = language(c.document.language)
    to, present = {*map(fold, own.to)}, {*map(fold, own.present)}
    before = ""
    for number in range(date.first, min(date.first + 6, entry.stop) if entry else date.first):
        text, start = c.lines[number].text, date.end * (number == date.first)
        later = next(
            (t for t in c.document.tokens[number] if t.type == "date" and t.start >= start), None
        )
        end = later.start if later else len(text)
        said = words(text[start:end]) if words(text[start:end]) else words(before)
        is_open = not later and len(said) == 2 and said[1] in present
        if said and said[0] in to and ((later and len(said) == 1) or is_open):
            whole = replace(date, last=number + 1, end=later.end if later else len(text))
            between = TextRange(date.first, date.end, whole.end, number)
            if not taken.rival(between):
                yield whole
                return
            if later and not taken.rival(
                second := TextRange(number, later.start, later.end, number)
            ):
                yield replace(date, until=text[later.start : later.end])
                yield Span.field(date.concept, "ends a range", second, date.confidence)
                return
        if later:
            break
        before = text[start:]
    yield date


def _each_term(c: Context, field: Span, taken: Taken, entry: range) -> list[Span]:
    """Terms that share a description are values of one field."""
    boxes = c.document.boxes

    def is_term(number: int) -> bool:
        line = c.lines[number]
        return not line.zone and any(
            box.tag == "dt" for box in (boxes[line.box], boxes[boxes[line.box].parent])
        )

    terms = []
    for number in entry:
        if not (is_term(number) or c.lines[number].zone):
            break
        terms += [number] * is_term(number)
    texts = [TextRange(n, c.lines[n].start, len(c.lines[n].text), n) for n in terms]
    if field.text_range not in texts:
        return []
    own = (at for at in texts if taken.rival(at) in (None, field))
    return [Span.field(field.concept, field.why, at, field.confidence) for at in own]


def _each_item(c: Context, field: Span) -> list[Span]:
    """A field that holds a list, or has `extent: line`, has a value for each item and paragraph,
    and none for a subheading. A field that is named as running text stays whole."""
    lines = c.lines[field.first : field.last]
    top = min((line.depth for line in lines if line.bullet), default=inf)
    by_line = top < inf or c.roles.of[field.concept].extent == "line"
    if is_text(field.concept) or len(lines) < 2 or not by_line:
        return []
    starts = [
        n
        for n in field.lines
        if c.lines[n].depth < top or (c.lines[n].bullet and c.lines[n].depth == top)
    ]
    found = []
    for first, last in pairwise([*dict.fromkeys([field.first, *starts]), field.last]):
        line = c.lines[first]
        if not line.zone and (
            line.bullet or not (line.level or line.face.bold or line.code or line.text[-1] == ":")
        ):
            at = TextRange(first, line.start, len(c.lines[last - 1].text), last - 1)
            found.append(Span.field(field.concept, field.why, at, field.confidence))
    return found


def with_shared_fields(c: Context, record: Sequence[str], entries: list[Span]) -> Iterator[Span]:
    """An entry that lacks a field has that of the one before, if a cell spans both their rows, or
    if it stands under the line that gave the record's first field to that one.

    **Acme Ltd**
    Editor, 2004
    Clerk, 2001      has the organization too
    """
    covering: dict[str, int] = {}
    head, posts, alone = None, list[Span](), False
    for entry in entries:
        own, position = (
            {field.concept: field for field in reversed(entry.children)},
            c.lines[entry.first].position,
        )
        shares = [
            name
            for name, row in covering.items()
            if name not in own and position and position.row < row
        ]
        covering = {name: covering[name] for name in shares} | dict(_spanning(c, entry))
        if given := own.get(record[0]):
            head = given.first if given.first == entry.first else None
            posts, alone = (
                [f for f in entry.children if f.first > given.first],
                len(entry.lines) == 1,
            )
        elif head is not None and own:
            opening = entry.children[0]
            face = c.lines[opening.first].face
            repeats = any(
                f.concept == opening.concept and alike(c.lines[f.first].face, face) for f in posts
            )
            if repeats or (alone and not alike(c.lines[head].face, face)):
                shares.append(record[0])
            else:
                head = None
        yield replace(entry, shares=" ".join(dict.fromkeys(shares)))


def _spanning(c: Context, entry: Span) -> Iterator[tuple[str, int]]:
    """The fields in cells that span rows, each with the first row past it."""
    for field in entry.children:
        if position := c.lines[field.first].position:
            around = c.document.layout.around(c.lines[field.first].box)
            if (rows := next((box.span[0] for box in around if box.tag in ("td", "th")), 1)) > 1:
                yield field.concept, position.row + rows
