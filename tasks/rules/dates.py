"""Dates as intervals: '1992 – June 1996' starts in 1992 and ends in 1996-06.

A bound is as precise as the text and no more. A season gives its year, since its months depend
on the hemisphere, and so does 03/04/2001. Nothing here depends on today's date.
"""

import re
from datetime import date
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PIVOT = 50  # '49 is 2049 and '50 is 1950

_NAME = rf"(?:{'|'.join(_MONTHS)}|spring|summer|fall|autumn|winter)[a-z]*\.?"
_YEAR = r"(?:19|20)\d\d(?!\d)"
_DAY = r"[0-3]?\d(?!\d)(?:st|nd|rd|th)?"
_POINT = re.compile(
    rf"""(?<![^\W_])(?:
      (?P<year>{_YEAR}) (?: [-./](?P<month>0[1-9]|1[0-2]|(?<!-)[1-9])(?![\d/]|\.\d{{4}})
                          | [-./](?P<iso_month>[01]\d)(?=/\d\d(?!\d))
                          | [ ](?P<late_name>{_NAME})(?![ ,]*{_YEAR}(?![ ][a-z]{{3}})) )?
                        (?(month)(?:[-.](?P<iso_day>[0-3]\d)(?!\d))?)
                        (?(iso_month)/(?P<slash_day>\d\d))
    | (?:(?P<day>{_DAY})[ .]+(?:of[ ])?)? (?P<name>{_NAME})
      (?: (?:[ ](?P<late_day>{_DAY}))? (?:[ ]of)? [ ,/-]* (?P<full>{_YEAR})
        | (?P<mark>[ ,]*[ '’‘`/-]) (?P<short>\d\d?)(?!\d)(?:st|nd|rd|th)? )?
    | (?:(?P<first>\d\d?)[./-])? (?P<second>\d\d?) (?:[ ]?[./-][ ]?(?P<last>{_YEAR})|/(?P<end>\d\d))
    | ['’‘`]?(?P<bare>\d\d)(?!\d)
    )""",
    re.VERBOSE,
)
_OPEN_END = re.compile(
    r"^(?:since|from)\b|\b(?:pres|present|current|currently|now|today|date|ongoing)\b|[-–—] ?$"
)
_OPEN_START = re.compile(r"(?:expected|until|till)\b")
_SCHOOL_YEAR = re.compile(r"(\d\d(\d\d))[-/](\d\d)")


class _Point(NamedTuple):
    year: int | None  # may have two digits
    month: int | None = None
    day: int | None = None
    sure: bool = True  # false where the year may be a day, as in 'June 12'


def interval(text: str) -> dict[str, str]:
    """The `start` and `end` of a date, as YYYY, YYYY-MM or YYYY-MM-DD.

    A single date has both. An open range lacks one, and text without a sure year lacks both.
    """
    text = " ".join(text.lower().split())
    if (school := _SCHOOL_YEAR.fullmatch(text)) and int(school[3]) == int(school[2]) + 1:
        return {"start": school[1], "end": str(int(school[1]) + 1)}
    points = [_point(match) for match in _POINT.finditer(text)]
    ongoing = bool(_OPEN_END.search(text))
    if not any(point.year is not None and (point.sure or ongoing) for point in points):
        return {}
    start, end = _with_years(points[0], points[-1])
    if len(points) == 1 and _OPEN_START.match(text):
        return {"end": _iso(end)}
    if ongoing and (len(points) == 1 or not text.startswith("from")):
        return {"start": _iso(start)}
    return {"start": _iso(start), "end": _iso(end)}


def _point(match: re.Match[str]) -> _Point:
    def number(*groups: str) -> int | None:
        digits = next(filter(None, map(match.group, groups)), None)
        return None if digits is None else int(digits.rstrip("stndrh"))

    if match["second"]:
        return _numeric(number("first"), int(match["second"]), number("last", "end"), match)
    name = (match["name"] or match["late_name"] or "")[:3]
    month = _MONTHS.index(name) + 1 if name in _MONTHS else number("month", "iso_month")
    year = number("year", "full", "short", "bare")
    day = number("day", "late_day", "iso_day", "slash_day")
    may_be_day = month and not day and match["mark"] == " " and _is_day(match["short"])
    return _Point(year, month, day, sure=not may_be_day)


def _numeric(first: int | None, second: int, year: int | None, match: re.Match[str]) -> _Point:
    if first is None:
        alone = match[0] == match.string and _is_day(match["end"] or "0")
        return _Point(year, second, sure=not alone)
    month, day = sorted((first, second))
    return _Point(year, month, day) if day > 12 or day == month else _Point(year)


def _is_day(digits: str) -> bool:
    return digits[0] != "0" and int(digits) <= 31


def _with_years(start: _Point, end: _Point) -> tuple[_Point, _Point]:
    """Give both bounds four digits, each borrowing from the other what it lacks."""
    if not start.sure and (end.year or 0) > 99:  # June 12 - July 15, 2003
        start = _Point(None, start.month, start.year)
    if start.year is None:
        wraps = (start.month or 0) > (end.month or 12)  # Nov - Feb 2014
        start = start._replace(year=_century(end.year or 0) - wraps)
    first = _century(start.year or 0)
    last = first if end.year is None else end.year
    if last < 100:
        last = first + (last - first) % 100 if (last - first) % 100 < _PIVOT else _century(last)
    return start._replace(year=first), end._replace(year=last)


def _century(year: int) -> int:
    return year if year > 99 else year + (2000 if year < _PIVOT else 1900)


def _iso(point: _Point) -> str:
    try:
        full = date(point.year or 0, point.month or 1, point.day or 1).isoformat()
    except ValueError:
        return str(point.year)
    return full[: 4 if not point.month else 10 if point.day else 7]
