"""Values that look the same on every topic: dates, e-mail addresses, phone numbers and URLs."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

import regex

from ...config.language import Locale
from ...config.parts import AMOUNTS, ValueType
from .amounts import measure
from .dates import dates, interval
from .phones import phones
from .points import MAY_BE_YEAR
from .words import SPACED

_ENGLISH = Locale()
_IN_URL = r"[^\s<>|、。，（）「」()]"
_ADDRESS = regex.compile(
    rf"""(?<![{SPACED}_\p{{Sc}}\#+@])(?:
      (?P<email> [{SPACED}_] (?:[{SPACED}_.+%&=~\-]|['’](?=\w)){{0,63}}
                 (?:@|[ ]?[\[(]at[\])][ ]?) [{SPACED}_\-]+
                 (?:(?:\.|[ ]?[\[(]dot[\])][ ]?)[{SPACED}_\-]+)+ )
    | (?P<url> (?: https?:// | www\. | (?:[{SPACED}_\-]{{1,64}}\.){{1,4}}(?:com|org|net|edu|io)/ )
               (?:{_IN_URL}|\({_IN_URL}*\))+ (?<![.,;:]) )
    )""",
    regex.IGNORECASE | regex.VERBOSE | regex.V1,
)
_MACHINE_NUMBERS = re.compile(r"-?\d+(?:\.\d+)?(?: - [\d.]+)?(?P<unit> \D+)?")
_MAY_HOLD_ADDRESS = re.compile(r"@|[\[(]at[\])]|www\.|\.\w\w\w?/|://", re.IGNORECASE)


class Value(NamedTuple):
    start: int
    end: int
    type: ValueType


def values(text: str, locale: Locale = _ENGLISH) -> list[Value]:
    """Each value in the text, in order. Of two that overlap the first stays, or else the longer."""
    found: list[Value] = []
    for value in sorted(_candidates(text, locale), key=lambda value: (value.start, -value.end)):
        if not found or found[-1].end <= value.start:
            found.append(value)
    return found


def _candidates(text: str, locale: Locale) -> Iterator[Value]:
    if _MAY_HOLD_ADDRESS.search(text):
        yield from (Value(*m.span(), cast(ValueType, m.lastgroup)) for m in _ADDRESS.finditer(text))
    if MAY_BE_YEAR.search(text):
        yield from (Value(date.start, date.end, "date") for date in dates(text, locale))
        yield from (Value(start, end, "phone") for start, end in phones(text, locale))


def attributes(text: str, type: ValueType | None, locale: Locale = _ENGLISH) -> dict[str, str]:
    """What an element of this type gains from its text: a date's bounds, an amount's value."""
    if type == "date":
        return interval(text, locale)
    return measure(text, type, locale) if type and type in AMOUNTS else {}


def machine_attributes(text: str, type: ValueType | None, locale: Locale) -> dict[str, str]:
    """Those of a value that is written for machines, whose decimal point is one in any language."""
    if not (type in AMOUNTS and (plain := _MACHINE_NUMBERS.fullmatch(text))):
        return attributes(text, type, locale)
    read = attributes(text, type, Locale(currency=locale.currency))
    if type == "money" and not plain["unit"]:  # its three decimals are no thousands
        return attributes(text, "number") | ({"unit": locale.currency} if locale.currency else {})
    return read


def reconciled(shown: dict[str, str], stated: dict[str, str]) -> dict[str, str]:
    """The attributes of an element such as `time` or `data`, from its text and from what it says
    for machines. The text wins where the two differ in kind, as they may in their time zone."""
    if "start" in stated and shown.get("start") == shown.get("end"):
        return stated if stated["start"].startswith(shown.get("start", "")) else shown
    same_unit = not shown or stated.get("unit") in (None, shown.get("unit"))
    return shown | stated if "value" in stated and "max" not in shown and same_unit else shown
