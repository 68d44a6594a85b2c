"""Values that look the same on every topic: dates, e-mail addresses, phone numbers and URLs."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

import regex

from ...config.language import DEFAULT
from ...config.parts import AMOUNTS, ValueType
from .amounts import measure
from .dates import dates, interval
from .phones import phones
from .points import MAY_BE_YEAR
from .words import SPACED

_IN_URL = r"[^\s<>|、。，（）「」]"
_ADDRESS = regex.compile(
    rf"""(?<![{SPACED}_\p{{Sc}}\#+@])(?:
      (?P<email> [{SPACED}_.+\-]{{1,64}} (?:@|[ ]?[\[(]at[\])][ ]?) [{SPACED}_\-]+
                 (?:(?:\.|[ ]?[\[(]dot[\])][ ]?)[{SPACED}_\-]+)+ )
    | (?P<url> (?: https?:// | www\. | (?:[{SPACED}_\-]{{1,64}}\.){{1,4}}(?:com|org|net|edu|io)/ )
               {_IN_URL}+ (?<![.,;:)]) )
    )""",
    regex.IGNORECASE | regex.VERBOSE | regex.V1,
)
_MAY_HOLD_ADDRESS = re.compile(r"@|[\[(]at[\])]|www\.|\.\w\w\w?/|://", re.IGNORECASE)


class Value(NamedTuple):
    start: int
    end: int
    type: ValueType


def values(text: str, code: str = DEFAULT) -> list[Value]:
    """Each value in the text, in order. Of two that overlap the first stays, or else the longer."""
    found: list[Value] = []
    for value in sorted(_candidates(text, code), key=lambda value: (value.start, -value.end)):
        if not found or found[-1].end <= value.start:
            found.append(value)
    return found


def _candidates(text: str, code: str) -> Iterator[Value]:
    if _MAY_HOLD_ADDRESS.search(text):
        yield from (Value(*m.span(), cast(ValueType, m.lastgroup)) for m in _ADDRESS.finditer(text))
    if MAY_BE_YEAR.search(text):
        yield from (Value(date.start, date.end, "date") for date in dates(text, code))
        yield from (Value(start, end, "phone") for start, end in phones(text, code))


def attributes(text: str, type: ValueType | None, code: str = DEFAULT) -> dict[str, str]:
    """What an element of this type gains from its text: a date's bounds, an amount's value."""
    if type == "date":
        return interval(text, code)
    return measure(text, type, code) if type and type in AMOUNTS else {}
