"""Points in time as people write them: '3rd of March 2010', '25.12.2001', '令和2年4月'."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

import regex

from ...config.cldr import cldr
from ...config.language import DEFAULT, language
from .vocabulary import Vocabulary, spoken
from .words import SPACED, stop_words

SEASON = 0  # has no month, since its months depend on the hemisphere

MAY_BE_YEAR = re.compile(r"\d\d+|年")

_REACH = 50  # as many letters as may stand between the start of a date and its first year
_START = re.compile(r"\d+|[a-z]+|'|(?![a-z])[^\W\d]")
_NUMERALS = "〇零一二三四五六七八九十"
_GRAMMAR = r"""(?<![{spaced}\p{{Sc}}\#+@_])(?:
    (?: (?P<era>{era})[ ]?(?P<regnal>\d{{1,3}}|{numeral}{{1,3}}|元) | {year}
      | (?P<year>[一二]{numeral}{{3}}) ) [ ]?(?P<sign>{year_sign})
    (?:[ ]?{counted_month} (?:[ ]?{counted_day})?)?
  | {counted_month} (?:[ ]?{counted_day})?
  | (?:(?<!\d[.,]|\d\d-\d\d-){day} (?:[ .]+(?:{of}[ ])?|[-/])?)? (?P<name>{name})(?!{letter})\.?
    (?: (?:[ ](?P<day>[0-3]?\d)(?!\d){ordinal}?)? (?:[ ]{of})? [ ,/'-]* {year}
      | (?:[ ]{of}(?![ ][123]\d))? [ ,]* (?P<mark>[ '/-]) {short} (?!{letter})
      | [ ]{day} )?
  | {year} (?: (?P<step>[-./]) {month} (?P=step) (?P<day>[0-3]?\d)(?!\d) (?!(?<=-\d\d)/)
             | (?:-(?=\d\d)|[ ]?[./]) {month} (?!/|\.\d{{4}})
             | [ ](?P<name>{name})(?!{letter})\.? (?![ ,]*\d{{4}}(?![ ]\p{{L}}{{3}})) )?
  | (?P<one>[0-3]?\d) (?P<step>[-./]) [ ]? (?P<other>[0-3]?\d) (?P=step) [ ]? {year}
  | (?P<one>[0-3]?\d) / (?P<other>[0-3]?\d) / {short}
  | (?P<one>[0-3]\d) \. (?P<other>[01]\d) \. {short}
  | {month} (?: [ ]?[-./][ ]? {year} | (?P<mark>/) (?!10\b(?![ ]?-)) {short} )
  | ' {short}
)"""


class Point(NamedTuple):
    start: int
    end: int
    year: int | None = None
    """It may have two digits."""
    month: int | None = None
    day: int | None = None
    bare: bool = False
    """Nothing but four digits says that it is a year."""
    sure: bool = True
    """False where the year may be a day, as in 'June 12'."""
    wordlike: bool = False
    """Its month is foreign, and a small word of the page's language: 'sold out 2019'."""

    def iso(self) -> str:
        try:
            full = date(self.year or 0, self.month or 1, self.day or 1).isoformat()
        except ValueError:
            return str(self.year)
        return full[: 4 if not self.month else 10 if self.day else 7]


class Points:
    """Finds points in `plain` text, with the month names of every language."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._own = Vocabulary([*_names(code), *_names(DEFAULT)]).meanings
        self._months, self._eras, self._grammar = _grammar(tuple(sorted(spoken(code))))
        self._initials = {name[:length] for name in self._months for length in (1, 2, 3)}

    def search(self, text: str, at: int) -> Point | None:
        """The first point from here on that stands near a year. The grammar is slow to search
        with, so it is tried only where a number or a name begins."""
        for year in MAY_BE_YEAR.finditer(text, at):
            for start in _START.finditer(text, max(at, year.start() - _REACH), year.end()):
                may_be = not start[0].isalpha() or start[0][:3] in self._initials
                if (may_be or not start[0].isascii()) and (point := self.at(text, start.start())):
                    return point
            at = year.end()
        return None

    def at(self, text: str, at: int) -> Point | None:
        match = self._grammar.match(text, at)
        return self._point(match) if match else None

    def _point(self, match: regex.Match[str]) -> Point | None:
        name, short = match["name"], match["short"]
        foreign = bool(name) and name not in self._own and not match["day"]
        if foreign and (short or 0 <= match.start("year") < match.start("name")):
            return None  # another language's month may be a word of this one: 'set 12', '2019 ago'
        year, month, day = _number(match["year"] or short), match["month"], _number(match["day"])
        if match["era"]:
            year = self._eras[match["era"]] + (_number(match["regnal"]) or 1) - 1
        if match["one"]:
            return self._ordered(Point(*match.span(), year), int(match["one"]), int(match["other"]))
        number = self._own.get(name, self._months[name]) if name else _number(month)
        may_be_day = not day and match["mark"] in (" ", "/") and "10" <= short <= "31"
        sure = not (may_be_day and (number if match["mark"] == " " else not name))
        wordlike = foreign and name in stop_words(self._code) and match[0].startswith(f"{name} ")
        bare = match[0] == match["year"]
        return Point(*match.span(), year, number or None, day, bare, sure, wordlike)

    def _ordered(self, point: Point, one: int, other: int) -> Point | None:
        """03/04/2001 is in April where the language puts the day first. English is written both
        ways, so there it gives only its year."""
        month, day = sorted((one, other))
        if not 0 < month <= 12 or day > 31:
            return None
        if day > 12 or day == month:
            return point._replace(month=month, day=day)
        return point._replace(month=other, day=one) if cldr(self._code).day_first else point


def _names(code: str) -> Iterator[tuple[str, int]]:
    for month, names in cldr(code).months.items():
        for name in names.split("|"):
            if not any(map(str.isnumeric, name)):
                yield name.rstrip("."), month
    yield from language(code).months.items()
    yield from ((season, SEASON) for season in language(code).seasons)
    for month, names in cldr(code).months.items():
        if (short := names[:3]).isalpha() and not any(map(str.isnumeric, short)):
            yield short, month


@cache
def _grammar(codes: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int], regex.Pattern[str]]:
    def any_of(key: str) -> str:
        return Vocabulary((word, 0) for c in codes for word in getattr(language(c), key)).pattern

    months = Vocabulary(name for code in codes for name in _names(code))
    eras = Vocabulary(era for code in codes for era in language(code).eras.items())
    numeral, ordinal = f"[{_NUMERALS}]", any_of("ordinals")
    grammar = _GRAMMAR.format(
        spaced=SPACED,
        letter=r"[\p{Latin}\p{Greek}\p{Cyrillic}]",
        numeral=numeral,
        name=months.pattern,
        era=eras.pattern,
        of=any_of("of"),
        ordinal=ordinal,
        year_sign=any_of("year_signs"),
        counted_month=rf"(?P<month>[01]?\d|{numeral}{{1,2}})[ ]?{any_of('month_signs')}",
        counted_day=rf"(?P<day>[0-3]?\d|{numeral}{{1,3}})[ ]?{any_of('day_signs')}",
        year=r"(?P<year>(?:1\d|20)\d\d)(?!\d)",
        short=r"(?P<short>\d\d)(?!\d)",
        month=r"(?P<month>1[0-2]|0?[1-9])(?!\d)",
        day=rf"(?P<day>[0-3]?\d)(?!\d){ordinal}?",
    )
    return months.meanings, eras.meanings, regex.compile(grammar, regex.VERBOSE | regex.V1)


def _number(digits: str | None) -> int | None:
    """Arabic digits, or Chinese numerals: 二〇一九, 二十五."""
    if not digits or digits.isdecimal():
        return int(digits) if digits else None
    values = [int(unicodedata.numeric(digit, 1)) for digit in digits]
    if 10 not in values:
        return int("".join(map(str, values)))
    ten = values.index(10)
    return 10 * (values[0] if ten else 1) + sum(values[ten + 1 :])
