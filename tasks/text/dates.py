"""Dates and ranges of dates. One reading both finds them in a text and gives their bounds.

A bound is as precise as the text and no more. Nothing here depends on today's date.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...config.language import Locale, language
from .amounts import is_measured
from .points import Point, Points
from .vocabulary import Vocabulary, before_space, past_space, plain
from .words import WORD, conjunctions, stop_words

_PIVOT = 50  # '49 is 2049 and '50 is 1950
_PLAIN_YEARS = 1801  # from here on, four digits are a year more often than a count
_NAMED_YEARS = 1700  # before this, they are a number if a name precedes them: 'Suite 1600'
_PRINTED_YEARS = 1450  # and before this, unless a bracket or an 'in' does
_LONGEST_RANGE = 200
_LONGEST_UNMARKED_RANGE = 20  # '2001 2004'
_DAYS_IN_A_MONTH = 30.4375

_DASH = re.compile(r" ?[-~→]+>? ?")
_LAST_DIGITS = re.compile(r"(\d\d)(?![:.,]?\d| ?[ap]\.?m\b)")
_TWO_YEARS = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_LAST_DAY = re.compile(r"([0-3]?\d)[a-z]{0,2},? ((?:1\d|20)\d\d)")
_FIRST_NUMBER = re.compile(
    r"(?<![\w.,/-])([0-3]?\d)(?:\.(?: ?([01]?\d)\.?)?|/([01]?\d)|[a-z]{2})?$"
)
_DAY_AND_MONTH = re.compile(
    r"[0-3]?\d/[0-3]?\d ?- ?(?:\D{2,14} )?\d\d?/\d\d?/"
)  # 10/04 - 12/04/2008
_OPEN_DASH = re.compile(r" ?[-~](?= ?$|[)）])")
_GOES_ON = re.compile(r"[%+_]|[-./]\d|(?!t\d\d:)[0-9a-z]")


class Date(NamedTuple):
    start: int
    end: int
    first: Point | None
    """None where it has no beginning: 'until 2019'."""
    last: Point | None


def dates(text: str, locale: Locale) -> Iterator[Date]:
    """Each date in the text. A range is one date, and so are two ranges in a row."""
    reader = _DateReader(text, locale)
    before = None
    for date in filter(reader.is_credible, reader.dates()):
        if before and reader.are_listed(before, date):
            date = Date(before.start, date.end, before.first, date.last)
        elif before:
            yield before
        before = date
    if before:
        yield before


def interval(text: str, locale: Locale) -> dict[str, str]:
    """The `start` and `end` of a date, as YYYY, YYYY-MM or YYYY-MM-DD, and a range's `months`.

    '1992 – June 1996'  →  start 1992, end 1996-06, months 48

    A single date has both bounds. An open range lacks one, and text without a sure year both.
    """
    text = " ".join(text.replace(": ", " ").split())  # 'May 2001 TO: June 2004'
    reader = _DateReader(text, locale)
    found = list(reader.dates())
    found = [d for d in found if reader.is_credible(d)] or found
    found = [d for d in found if _is_sure(d)]
    if not found:
        return {}
    first, last = _with_years(found[0].first, found[-1].last)
    if first and last and found[1:] and last.iso() < first.iso():  # they are no range
        first, last = _with_years(found[0].first, found[0].last)
    bounds = {name: point.iso() for name, point in (("start", first), ("end", last)) if point}
    if first and last and first != last and len(found) == 1 and (months := _months(first, last)):
        bounds["months"] = str(months)
    return bounds


class _Words(NamedTuple):
    points: Points
    to: Vocabulary[str]
    starting: Vocabulary[str]
    since: Vocabulary[str]
    until: Vocabulary[str]
    since_after: Vocabulary[str]
    until_after: Vocabulary[str]
    present: Vocabulary[str]


@cache
def _words(locale: Locale) -> _Words:
    return _Words(Points(locale), *(Vocabulary.of(locale.language, k) for k in _Words._fields[1:]))


class _DateReader:
    def __init__(self, text: str, locale: Locale) -> None:
        self._written, self._text, self._locale = text, plain(text), locale
        self._code, self._words = locale.language, _words(locale)

    def dates(self) -> Iterator[Date]:
        at = done = 0
        while point := self._words.points.search(self._text, at):
            whole = (d for d in self._readings(point) if not _GOES_ON.match(self._text, d.end))
            if date := next((d for d in whole if _stands(d)), None):
                yield (date := self._introduced(self._with_first_day(date, done), done))
                at = done = date.end
            else:
                at = point.start + 1

    def _readings(self, point: Point) -> Iterator[Date]:
        """The dates that may start with this point, the longest first."""
        text, words = self._text, self._words
        if _DAY_AND_MONTH.match(text, words.points.past_weekday(text, point.start)):
            return
        second = self._alternative(point)
        for end in dict.fromkeys([second.end, point.end]):
            if (at := self._past_connector(end)) is not None:
                if last := self._last(second, at):
                    yield self._closed(point, self._alternative(last))
                    yield self._closed(point, last)
                elif now := self._present(at):
                    yield Date(point.start, now, point, None)
            if dash := _OPEN_DASH.match(text, end):
                yield Date(point.start, dash.end(), point, None)
            elif since := words.since_after.starting(text, past_space(text, end)):
                yield Date(point.start, since[0], point, None)
        yield self._closed(point, second)
        yield Date(point.start, point.end, point, point)

    def _closed(self, first: Point, last: Point) -> Date:
        if until := self._words.until_after.starting(self._text, last.end):
            return Date(first.start, until[0], first if first != last else None, last)
        if first == last and _is_school_year(self._text[first.start : first.end]):
            year = first.year or 0
            first, last = Point(*first[:2], year), Point(*first[:2], year + 1)
        return Date(first.start, last.end, first, last)

    def _alternative(self, point: Point) -> Point:
        """The second half of 'May/June 2003', '2001/2002' or '1998/99', else the point itself."""
        text, at = self._text, past_space(self._text, point.end)
        if text.startswith("/", at):
            other = self._words.points.at(text, past_space(text, at + 1))
            if other and (point.year is None or (point.bare and other.bare)):
                return other
            if point.bare and (digits := _LAST_DIGITS.match(text, point.end + 1)):
                return Point(*digits.span(), int(digits[1]))
        elif point.bare and (other := self._words.points.at(text, at)) and other.bare:
            follows = 0 < (other.year or 0) - (point.year or 0) <= _LONGEST_UNMARKED_RANGE
            return other if follows and not _DASH.match(text, other.end) else point
        return point

    def _past_connector(self, at: int) -> int | None:
        if dash := _DASH.match(self._text, at):
            return dash.end()
        word = self._words.to.starting(self._text, past_space(self._text, at))
        return past_space(self._text, word[0]) if word else None

    def _last(self, first: Point, at: int) -> Point | None:
        """The point that ends a range. It may leave out what the first has said."""
        text = self._text
        if expected := self._words.until.starting(text, at):
            at = past_space(text, expected[0])
        day = _LAST_DAY.match(text, self._words.points.past_weekday(text, at))
        if day and first.month and not (first.year and first.sure):
            return Point(at, day.end(), int(day[2]), first.month, int(day[1]))
        if point := self._words.points.at(text, at):
            counted = not text[point.end - 1].isascii()  # 2019年3月-5月
            if point.year is None and (counted or (point.day and first.day and first.year)):
                return point._replace(month=point.month or first.month)
            return point if point.year is not None else None
        return None if text[before_space(text, at) - 1].isalpha() else self._last_digits(first, at)

    def _last_digits(self, first: Point, at: int) -> Point | None:
        """'1998 - 02', but not the hour in '8 June 2024 - 19' or the count in '2019 - 12 days'."""
        digits = _LAST_DIGITS.match(self._text, at)
        is_later_day = digits and first.day and first.day < int(digits[1]) <= 31
        if digits and is_later_day and self._text[first.start : first.start + 4].isdigit():
            return Point(*digits.span(), first.year, first.month, int(digits[1]))  # 2024 June 6-8
        if not digits or first.is_day or (int(digits[1]) - (first.year or 0)) % 100 >= _PIVOT:
            return None
        counts = self._text[at - 1] == " " and self._word_after(digits.end()).islower()
        return None if counts else Point(*digits.span(), int(digits[1]))

    def _present(self, at: int) -> int | None:
        """Another language's word for it may begin a name here: '2019 - Nu Games'."""
        found = self._words.present.starting(self._text, at)
        if not found:
            return None
        end, code = found
        return end if code == self._code or not self._word_after(end).istitle() else None

    def _with_first_day(self, date: Date, done: int) -> Date:
        """'3-5 May 2020' and 'vom 3.4. bis 5.6.2020' begin with too little to be a point."""
        text, last, at = self._text, date.last, before_space(self._text, date.start)
        points = self._words.points
        if not (last and last.is_day and date.first == last):
            return date
        word = self._words.to.ending(text, at)
        at = word[0] if word else at - 1 if text.endswith(("-", "~"), 0, at) else 0
        number = _FIRST_NUMBER.search(text, max(done, at - 10), before_space(text, at))
        if not number or not text[points.past_weekday(text, date.start)].isdigit():
            return date
        start = points.before_weekday(text, number.start(), done)
        is_loose = not word and text[number.end()] == " " and number[0].isdigit()
        if is_loose and text[: before_space(text, start)][-1:].isalpha():
            return date  # Room 3 - 5 May 2020
        day, month = int(number[1]), int(number[2] or number[3] or last.month or 0)
        if (
            number[3]
            and last.day
            and int(re.split(r"\D", text[points.past_weekday(text, date.start) :])[0]) != last.day
        ):
            day, month = month, day  # 6/3 - 6/15/2020
        first = (
            Point(start, number.end(), None, month, day) if last.day else last._replace(start=start)
        )
        is_earlier = number[2] or number[3] or not last.day or day < last.day
        return date._replace(start=start, first=first) if is_earlier else date

    def _introduced(self, date: Date, done: int) -> Date:
        """The date with the word before it: 'since', 'until', 'von'."""
        words, single = self._words, date.first == date.last
        readings = [(words.since, date._replace(last=None) if single else date)]
        readings += (
            [(words.until, date._replace(first=None))] if single else [(words.starting, date)]
        )
        for vocabulary, reading in readings:
            if found := vocabulary.ending(self._text, before_space(self._text, date.start)):
                start, code = found
                initials = code != self._code and self._written[start : date.start].isupper()
                if start >= done and not initials:  # 'Volvo AB 2019'
                    return reading._replace(start=start)
        return date

    def is_credible(self, date: Date) -> bool:
        """Four digits may count something: '2000 g', 'CHF 1850', '1500 students', 'Room 1204'."""
        points = [point for point in (date.first, date.last) if point]
        if (
            any(map(str.isalpha, self._text[points[0].start : points[-1].end]))
            and not points[0].bare
        ):
            return True
        if is_measured(self._written, date.start, date.end, self._locale):
            return False
        first, last = points[0].year or 0, points[-1].year or 0
        if first >= _PLAIN_YEARS or first < 100 or points[0].day:
            return True
        if last > 99 and not 0 <= last - first < _LONGEST_RANGE:
            return False
        after = self._word_after(date.end)
        counts = after and after.lower() not in stop_words(self._code)
        if first != last:
            return not (counts and first % 50 == 0)
        return not counts and (date.start < points[0].start or self._leads_to_year(date, first))

    def _leads_to_year(self, date: Date, year: int) -> bool:
        """'London, 1623', '(1066)', 'in 1492', 'Born 1756', or nothing at all."""
        before = self._text[max(date.start - 20, 0) : date.start]
        if not before or before.endswith(("(", ", ", ": ")):
            return year >= _PRINTED_YEARS or before.endswith("(")
        word = before.split()[-1] if before.endswith(" ") and before.strip() else ""
        named = word.isalpha() and year >= _NAMED_YEARS
        return named or word in map(plain, language(self._code).within)

    def are_listed(self, one: Date, other: Date) -> bool:
        between = self._text[one.end : other.start].strip()
        joined = between in (",", "&") or between in conjunctions(self._code)
        return joined and all(d.first and d.first != d.last for d in (one, other))

    def _word_after(self, at: int) -> str:
        word = WORD.match(self._written, at + 1) if self._written.startswith(" ", at) else None
        return word[0] if word else ""


def _stands(date: Date) -> bool:
    """A date has a year. A month that may be a word needs a second month beside it."""
    first, last = date.first, date.last
    if first and first.wordlike and last and (first == last or not last.month):
        return False
    return any(point and point.year is not None for point in (first, last))


def _is_sure(date: Date) -> bool:
    """'June 12' may be a day, but not in 'June 12 - now' or 'June 98 - June 12'."""
    first, last = date.first, date.last
    if not (first and last):
        return True
    return any(point.year is not None and point.sure for point in (first, last))


def _is_school_year(text: str) -> bool:
    """2005-06 is two years, where 2005-09 is a month."""
    years = _TWO_YEARS.fullmatch(text)
    return years is not None and int(years[2]) == int(years[1]) + 1


def _with_years(start: Point | None, end: Point | None) -> tuple[Point | None, Point | None]:
    """Give both bounds four digits, each borrowing from the other what it lacks."""
    if not (start and end):
        start, end = (p and p._replace(year=_century(p.year or 0)) for p in (start, end))
        return start, end
    if not start.sure and (end.year or 0) > 99 and end.day:  # June 12 - July 15, 2003
        start = start._replace(year=None, day=start.year)
    if start.year is None:
        wraps = (start.month or 0) > (end.month or 12)  # Nov - Feb 2014
        start = start._replace(year=_century(end.year or 0) - wraps)
    first = _century(start.year or 0)
    wraps = (end.month or 12) < (start.month or 0)  # 2019年11月-2月
    last = first + wraps if end.year is None else end.year
    if last < 100:
        last = first + (last - first) % 100 if (last - first) % 100 < _PIVOT else _century(last)
    return start._replace(year=first), end._replace(year=last)


def _century(year: int) -> int:
    return year if year > 99 else year + (2000 if year < _PIVOT else 1900)


def _months(first: Point, last: Point) -> int:
    """January to December is twelve months, and so is 2001 to 2002. A range that runs backwards
    has none."""
    months = 12 * ((last.year or 0) - (first.year or 0))
    if first.month and last.month:
        months += last.month - first.month
        months += round((last.day - first.day) / _DAYS_IN_A_MONTH) if first.day and last.day else 1
    return max(months, 0)
