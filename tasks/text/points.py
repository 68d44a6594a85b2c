"""Points in time as people write them: '3rd of March 2010', '25.12.2001', '令和2年4月'."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

import regex

from ...config.cldr import conventions, names
from ...config.language import DEFAULT, Locale, language
from .vocabulary import Vocabulary, before_space, past_space, spoken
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
  | (?<=[-~\p{{Han}}\p{{Hiragana}}][ ]?) {counted_day}
  | (?:(?<!\d[.,]|\d\d-\d\d-){day} (?:[ .]+(?:{of}[ ])?|[-/])?)? (?P<name>{name})(?!{letter})\.?
    (?: (?:[ ](?P<day>[0-3]?\d)(?!\d)(?:{ordinal}|\.)?)? (?:[ ]{of})? [ ,/'-]* {year}
      | (?:[ ]{of}(?![ ][123]\d))? [ ,]* (?P<mark>[ '/-]) {short} (?!{letter}|:\d|[ ]{clock}\b)
      | [ ]{day} )?
  | {year} (?: (?P<step>[-/]|\.[ ]?) {month} (?P=step) (?P<day>[0-3]?\d)(?!\d) (?!(?<=-\d\d)/)
             | (?:-(?=\d\d)|[ ]?[./]) {month} (?!/|\.\d{{4}})
             | \.?[ ](?P<name>{name})(?!{letter})\.?+ (?![ ,]*\d{{4}}(?![ ]\p{{L}}{{3}}))
               (?:[ ](?P<day>[0-3]?\d)(?![:.,/]?\d|[ ]?{letter}))? )?
  | (?P<one>[0-3]?\d) (?P<step>[-./]) [ ]? (?P<other>[0-3]?\d) (?P=step) [ ]? {year}
  | (?P<one>[0-3]?\d) (?P<step>/) (?P<other>[0-3]?\d) / {short}
  | (?P<one>[0-3]\d) (?P<step>\.) (?P<other>[01]\d) \. {short}
  | {month} (?: [ ]?[-./][ ]? {year} | (?P<mark>/) (?!10\b(?![ ]?-)) {short} )
  | ' {short}
)"""

_TIME = r"""(?:
    \d\d? (?: (?::[0-5]\d){{1,2}}(?:\.\d+)? | [ ]?h[ ]?[0-5]\d | [時时点](?:\d\d?分)? ) (?!\d)
    (?:[ ]?{clock}(?!\w))?
  | \d\d?(?:\.[0-5]\d)? [ ]?{clock}(?!\w)
)"""
_TIME_OF_DAY = r"""
    ,?[ ][012]?\d\.[0-5]\d\.[0-5]\d(?![\d.])
  | (?: t | [ ]?[-,|@·]?[ ]?(?:{before_clock}[ ]?)? )
    (?: \d\d?(?:\.[0-5]\d)?[ ]?-[ ]? )?? {time} (?:[ ]?(?:-|~|{to})[ ]?{time})?
    (?: z\b | [-+]\d\d:?\d\d\b
      | [ ](?:utc|gmt|[ecmp][sd]?t|ces?t|mes?z|bst)\b(?:[-+]\d[\d:]*)? )?
"""
_WEEKDAY_SIGN = regex.compile(r" ?\(\p{Han}{1,3}\)")
_DASH = re.compile(" ?- ?")
_TELLS_ORDER = re.compile(
    r"(?<![\d./])(?:(?P<dMy>(?:1[3-9]|[23]\d)([-./])[01]?\d\2)|(?P<Mdy>[01]?\d([-/])(?:1[3-9]|[23]\d)\4))\d\d"
)
_YEAR = re.compile(r" ((?:19|20)\d\d)(?![\d-])")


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
    numeric: bool = False
    """It is a day in digits, though it may not be clear which."""

    @property
    def is_day(self) -> bool:
        return bool(self.day) or self.numeric or not self.sure

    def iso(self) -> str:
        try:
            full = date(self.year or 0, self.month or 1, self.day or 1).isoformat()
        except ValueError:
            return str(self.year)
        return full[: 4 if not self.month else 10 if self.day else 7]


class Points:
    """Finds points in `plain` text, with the month names of every language."""

    def __init__(self, locale: Locale) -> None:
        self._locale, code = locale, locale.language
        self._weekdays, self._time = _weekdays(code), _time_of_day(code)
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
                    return (
                        point._replace(start=self.before_weekday(text, point.start, at))
                        if point.is_day
                        else point
                    )
            at = year.end()
        return None

    def at(self, text: str, at: int) -> Point | None:
        """With the weekday before it, and the weekday or the time of day after it."""
        for start in dict.fromkeys([self.past_weekday(text, at), at]):
            match = self._grammar.match(text, start)
            if (point := self._point(match) if match else None) and point.is_day:
                if start == at and self._opens_weekdays(text, point):
                    return None
                return self._with_time(text, point._replace(start=at))
            if point and start == at:
                return point
        return None

    def _opens_weekdays(self, text: str, point: Point) -> bool:
        """In 'mar. 11 - lun. 31 mai', the first word is no month."""
        dash = _DASH.match(text, point.end)
        return bool(dash) and all(
            self.past_weekday(text, at) > at for at in (point.start, dash.end() if dash else 0)
        )

    def past_weekday(self, text: str, at: int) -> int:
        if not (found := self._weekdays.starting(text, at)):
            return at
        end = found[0] + text.startswith(".", found[0])
        return past_space(text, end + text.startswith(",", end))

    def before_weekday(self, text: str, at: int, limit: int) -> int:
        end = before_space(text, at)
        end -= text.endswith(",", 0, end)
        found = self._weekdays.ending(text, end - text.endswith(".", 0, end))
        return found[0] if found and found[0] >= limit else at

    def _with_time(self, text: str, point: Point) -> Point:
        end = point.end
        if bracket := _WEEKDAY_SIGN.match(text, end):
            end = bracket.end()
        elif not text[end : end + 1].isascii() and (day := self._weekdays.starting(text, end)):
            end = day[0]
        if not (time := self._time.match(text, end)):
            return point._replace(end=end)
        if not (point.year and point.sure) and (year := _YEAR.match(text, time.end())):
            day_of_month = point.day or point.year  # Fri Jun 28 19:30:00 2024
            return point._replace(end=year.end(), year=int(year[1]), day=day_of_month, sure=True)
        return point._replace(end=time.end())

    def _point(self, match: regex.Match[str]) -> Point | None:
        name, short = match["name"], match["short"]
        foreign = bool(name) and name not in self._own and not match["day"]
        if foreign and (short or 0 <= match.start("year") < match.start("name")):
            return None  # another language's month may be a word of this one: 'set 12', '2019 ago'
        year, month, day = _number(match["year"] or short), match["month"], _number(match["day"])
        if match["era"]:
            year = self._eras[match["era"]] + (_number(match["regnal"]) or 1) - 1
        if match["one"]:
            return self._ordered(match, Point(*match.span(), year, numeric=True))
        number = self._own.get(name, self._months[name]) if name else _number(month)
        may_be_day = not day and match["mark"] in (" ", "/") and "10" <= short <= "31"
        sure = not (may_be_day and (number if match["mark"] == " " else not name))
        wordlike = (
            foreign
            and name in stop_words(self._locale.language)
            and match[0].startswith(f"{name} ")
        )
        bare = match[0] == match["year"]
        return Point(*match.span(), year, number or None, day, bare, sure, wordlike)

    def _ordered(self, match: regex.Match[str], point: Point) -> Point | None:
        """03/04/2001 is in April or in March, as a date beside it or else the locale has
        it. English is written both ways,
        so without a region it gives only its year."""
        one, other, locale = int(match["one"]), int(match["other"]), self._locale
        month, day = sorted((one, other))
        order = (
            conventions(locale).date_order if locale.region or locale.language != DEFAULT else ""
        )
        if not 0 < month <= 12 or day > 31 or (match["short"] and order == "yMd"):
            return None
        if day > 12 or day == month:
            return point._replace(month=month, day=day)
        if other_date := _TELLS_ORDER.search(
            match.string, max(match.start() - _REACH, 0), match.end() + _REACH
        ):
            order = "dMy" if other_date["dMy"] else "Mdy"
        if order == "dMy":
            return point._replace(month=other, day=one)
        return (
            point._replace(month=one, day=other)
            if order == "Mdy" and match["step"] != "."
            else point
        )


def _names(code: str) -> Iterator[tuple[str, int]]:
    for month, spellings in names(code).months.items():
        for name in spellings.split("|"):
            if not any(map(str.isnumeric, name)):
                yield name.rstrip("."), month
    yield from language(code).months.items()
    yield from ((season, SEASON) for season in language(code).seasons)
    for month, spellings in names(code).months.items():
        if (short := spellings[:3]).isalpha() and not any(map(str.isnumeric, short)):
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
        clock=any_of("clock"),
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


@cache
def _weekdays(code: str) -> Vocabulary[str]:
    """Those of the page's language and of English, and the longer ones of the others."""
    return Vocabulary(
        (name.rstrip("."), each)
        for each in spoken(code)
        for name in (*names(each).weekdays.split("|"), *language(each).weekdays)
        if each in (code, DEFAULT) or len(name) > 4 or not name.isascii()
    )


@cache
def _time_of_day(code: str) -> re.Pattern[str]:
    """'19:30', ', 7–9 p.m.', 'T19:30:00Z'."""
    said = {key: Vocabulary.of(code, key).pattern for key in ("clock", "before_clock", "to")}
    return re.compile(_TIME_OF_DAY.format(time=_TIME.format(**said), **said), re.VERBOSE)


def _number(digits: str | None) -> int | None:
    """Arabic digits, or Chinese numerals: 二〇一九, 二十五."""
    if not digits or digits.isdecimal():
        return int(digits) if digits else None
    values = [int(unicodedata.numeric(digit, 1)) for digit in digits]
    if 10 not in values:
        return int("".join(map(str, values)))
    ten = values.index(10)
    return 10 * (values[0] if ten else 1) + sum(values[ten + 1 :])
