"""Values that look the same on every topic: dates, e-mail addresses, phone numbers and URLs."""

import re
from typing import NamedTuple, cast

from ...config.parts import ValueType

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|(?:spring|summer|fall|autumn|winter)s?)(?![a-z])\.?"
)
_YEAR = r"(?:19|20)\d\d(?!\d)"
_SHORT_YEAR = r"\d\d(?!\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_POINT = rf"""(?:
    (?:{_DAY}[ .]+(?:of[ ])?)? {_MONTH} (?:[ ]?/[ ]?{_MONTH})? (?:[ ]{_DAY}\b)?
      (?:[ ]of)? [ ,/'’-]* {_YEAR}
  | {_MONTH} (?:[ ]of)? [ ,]* [ '’‘`/-] {_SHORT_YEAR}
  | {_YEAR} (?:[-./][01]\d(?:[-./][0-3]\d)?(?![\d/]) | [ ]?[./](?:1[0-2]|[1-9])(?!\d)
      | -[1-9]-[0-3]?\d(?!\d) | (?:[ ]?/[ ]?|[ ]){_YEAR}(?![ ]?[-–])
      | /{_SHORT_YEAR} | [ ]{_MONTH})
  | (?:[0-3]?\d[./-])? [0-3]?\d [ ]?[./-][ ]? {_YEAR}
  | (?:[0-3]?\d/)? [01]?\d / (?!10\b(?![ ]?[-–—])) {_SHORT_YEAR}
  | {_YEAR}
  | ['’‘]{_SHORT_YEAR}
)"""
_TO = r"(?:[ ]?(?:[-‐‑‒–—―−－~～→]+>?)[ ]?|[ ](?:to|until|till|through|thru)[ ])"
_NOW = (
    r"(?:the[ ]|till[ ]|to[ ])?(?:present(?:[ ]day)?|pres|current(?:ly)?|now|today|date|ongoing)\b"
)
_RANGE = rf"{_POINT}{_TO}(?:{_POINT}|{_NOW})"
_DATE = rf"""
    (?:{_RANGE}(?:,|[ ](?:and|&))[ ](?={_RANGE}))?
    (?:(?:since|from|expected)[ ])? (?:{_MONTH}(?:[ ]{_DAY})?{_TO})? {_POINT}
    (?: {_TO} (?:(?:expected[ ])?{_POINT}|{_NOW}|{_SHORT_YEAR}) | [ ]?[-–—](?=[ ]?$|\)) )?
    (?![\w%+])"""

_DATE_STARTS = r"[\d'’‘]|ja|f[aer]|ma|a[pu]|ju|s[eiup]|oc|no|de|wi|ex"  # spares trying each form

_VALUE = re.compile(
    rf"""(?<![\w$€£#+@])(?:
      (?P<email> [\w.+-]{{1,64}} (?:@|[ ]?[\[(]at[\])][ ]?) [\w-]+
                 (?:(?:\.|[ ]?[\[(]dot[\])][ ]?)[\w-]+)+ )
    | (?P<url> (?:https?://|www\.)[^\s<>|]*[^\s<>|.,;:)]
             | (?:[\w-]{{1,64}}\.){{1,4}}(?:com|org|net|edu|io)/[^\s<>|]*[^\s<>|.,;:)] )
    | (?P<date> (?={_DATE_STARTS}) {_DATE} (?![-./]\d) )
    | (?P<phone> (?!\({_YEAR}) (?:\(\+?\d{{1,4}}\)|\+?\d{{1,4}})
                 (?:(?:[ ]?[-.–][ ]?|[ ](?!{_YEAR}[ ]?[-–]))? (?:\(\d{{1,3}}\)|\d)){{3,14}}
                 (?!\w) )
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_HOLD_VALUE = re.compile(r"\d\d|@|[\[(]at[\])]|www\.|\w/\w|://", re.IGNORECASE)


class Value(NamedTuple):
    start: int
    end: int
    type: ValueType


def values(text: str) -> list[Value]:
    """Each value in the text, in order. A range of dates is one value."""
    if not _MAY_HOLD_VALUE.search(text):
        return []
    found = (Value(*m.span(), cast(ValueType, m.lastgroup)) for m in _VALUE.finditer(text))
    return [v for v in found if v.type != "phone" or _digits(text[v.start : v.end]) >= 7]


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))
