"""Numbers to compute with: '1½ cups', '12,50 €', '1 hr 30 min', '2-3'."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from ...config.cldr import MINUTES, cldr
from ...config.language import DEFAULT, language, languages
from .vocabulary import Vocabulary, before_space, is_spaced_letter, past_space, plain, spoken
from .words import conjunctions, stop_words

_VULGAR = "¼-¾⅐-⅞"
_FRACTION = rf"[{_VULGAR}]|[\d⁰¹²³⁴-⁹]{{1,2}}[/⁄][\d₀-₉]{{1,2}}(?![\d/])"
_NUMBER = re.compile(
    rf"""(?:(?P<whole>\d{{1,4}})(?:[ -]|(?=\D)))? (?P<fraction>{_FRACTION})
      | (?P<digits> (?: \d{{1,3}}(?:[ '\u00a0\u202f\u2009]\d{{3}}(?!\d)){{1,5}} | \d{{1,18}}(?!\d)
                      | (?<![\w.])(?=\.\d) ) (?:[.,]\d{{1,18}}){{0,6}} (?![.,]?\d) )
        (?:[.,]--?(?!\d))?""",
    re.VERBOSE,
)
_START = re.compile(
    rf"(?<![a-z0-9_])(?:(?<!\d[.,/])[0-9{_VULGAR}⁰¹²³⁴-⁹]|\.\d|[a-z])|(?<=[a-z])\d|半"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")
_DASH = re.compile(r" ?[-~] ?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?!\d)")
_ISO_DURATION = re.compile(r"p(?:(\d+)d)?(?:t(?=\d)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?)?(?<!p)\b")
_BARE_MINUTES = re.compile(r" ?([0-5]\d)(?![\w.,]\w| ?\w)")  # 1 h 30
_RAISED = str.maketrans({"²": "^2", "³": "^3"})  # as lines spell `m<sup>2</sup>`


class Amount(NamedTuple):
    start: int
    end: int
    value: float
    unit: str = ""
    max: float | None = None
    """The upper bound of a range, whose lower bound is the value."""


def amounts(text: str, type: str, code: str = DEFAULT) -> list[Amount]:
    """Each `number`, `money`, `quantity` or `duration` in the text. Only a number needs no unit."""
    return [a for a in _AmountReader(text, type, code).amounts() if a.unit or type == "number"]


def measure(text: str, type: str, code: str = DEFAULT) -> dict[str, str]:
    """The `value`, `unit` and `max` of a field, from the first amount in it.

    quantity '2-3 tbsp oil'  →  value 2, max 3, unit tbsp

    '2 eggs' is a quantity and '12.50' is money, both without a unit. No duration lacks one.
    """
    found = list(_AmountReader(text, type, code).amounts())
    if type != "quantity":
        found = [a for a in found if a.unit] or ([] if type == "duration" else found)
    if not found:
        return {}
    _, _, value, unit, most = found[0]
    attrs = {"value": _written(value), "max": _written(most) if most else "", "unit": unit}
    return {name: text for name, text in attrs.items() if text}


def is_measured(text: str, start: int, end: int, code: str) -> bool:
    """Whether this number surely has a unit: '2000 g', '1999 €', 'CHF 1850'."""
    start = before_space(text, start)
    before, after = text[max(start - 4, 0) : start], text[past_space(text, end) : end + 30]
    if "Sc" in map(unicodedata.category, before[-1:] + after[:1]):
        return True
    if not _usual_codes().isdisjoint([before.strip(), after[:4].strip(" .,;)")]):
        return True
    for type in ("quantity", "money", "duration") if after[:1].isalpha() else ():
        if found := _units(type, code).starting(plain(after), 0):
            unit = after[: found[0]]  # in lower case, as 'Cup' and 'M.S.' follow years
            if unit == unit.lower() and unit not in stop_words(code):
                return True
    return False


@cache
def _usual_codes() -> frozenset[str]:
    return frozenset(["EUR", *(code for own in languages().values() for code in own.currencies)])


def _written(number: float) -> str:
    return f"{number:.{4 if abs(number) >= 0.1 else 10}f}".rstrip("0").rstrip(".")


@cache
def _units(type: str, code: str) -> Vocabulary[str]:
    """A short spelling in another language is more likely a word of this one."""
    return Vocabulary(
        (written.rstrip("."), unit)
        for each in dict.fromkeys([code, DEFAULT, *spoken(code)])
        for unit, spellings in _tables(type, each)
        for spelling in spellings
        for written in dict.fromkeys([spelling, spelling.translate(_RAISED)])
        if each == code
        or (
            (len(spelling) > 2 or each == DEFAULT or not spelling.isascii())
            and plain(spelling) not in stop_words(code)
        )
    )


def _tables(type: str, code: str) -> Iterator[tuple[str, list[str]]]:
    own, known = language(code), cldr(code)
    tables = (own.currencies, known.currencies) if type == "money" else (own.units, known.units)
    for unit, spellings in chain(tables[0].items(), tables[1].items()):
        listed = spellings.split("|") if isinstance(spellings, str) else list(spellings)
        if type == "money":
            yield unit, [*listed, unit]
        elif (unit in MINUTES) == (type == "duration"):
            yield unit, listed


@cache
def _words(code: str) -> tuple[Vocabulary[float], Vocabulary[float], Vocabulary[str]]:
    scales = (scale for each in (code, DEFAULT) for scale in language(each).scales.items())
    to = Vocabulary((word, code) for word in (*language(code).to, *language(code).conjunctions[1:]))
    return Vocabulary(language(code).numbers.items()), Vocabulary(scales), to


class _AmountReader:
    def __init__(self, text: str, type: str, code: str) -> None:
        self._written, self._text, self._type, self._code = text, plain(text), type, code
        self._numbers, self._scales, self._to = _words(code)
        self._units = _units(type, code) if type != "number" else Vocabulary[str](())

    def amounts(self) -> Iterator[Amount]:
        at = 0
        while start := _START.search(self._text, at):
            if amount := self._amount(start.start()):
                yield (amount := self._range(amount))
            at = amount.end if amount else start.start() + 1

    def _range(self, low: Amount) -> Amount:
        """'10-15 min', '$5 to $8', '45 min - 1 h'. The two ends may share their unit."""
        text = self._text
        dash, word = _DASH.match(text, low.end), self._to.starting(text, past_space(text, low.end))
        if not (at := dash.end() if dash else word and past_space(text, word[0])):
            return low
        if self._type == "money" and (sign := self._units.starting(text, at)):
            at = past_space(text, sign[0])
        high = self._amount(at)
        if not high or (low.unit and high.unit and low.unit != high.unit):
            return low
        value, number = low.value, self._number(at)
        if (self._type == "money" or not low.unit) and number and 0 <= value < number.value:
            value *= high.value / number.value  # the unit's or the scale's factor
        if value >= high.value or (self._type == "duration" and not high.unit):
            return low
        return Amount(low.start, high.end, value, low.unit or high.unit, high.value)

    def _amount(self, at: int) -> Amount | None:
        if self._type == "duration" and (clock := self._clock(at)):
            return clock
        if not (number := self._number(at)):
            return None
        amount = self._with_unit(self._scaled(number))
        spelt = self._text[at].isalpha()
        if spelt and not (amount.unit and amount.end > number.end + (self._text[at] < "~") * 2):
            return None  # 'one of them', 'a m'
        if at and is_spaced_letter(self._text[at - 1]):
            return amount if amount.start < at else None  # 'A4', but 'EUR5'
        return self._summed(amount) if self._type == "duration" else self._signed(amount)

    def _number(self, at: int) -> Amount | None:
        match = _NUMBER.match(self._text, at)
        if not match or not match[0]:
            word = self._numbers.starting(self._text, at)
            return Amount(at, *word) if word else None
        value = _fraction(match) if match["fraction"] else _decimal(match["digits"], self._code)
        return None if value is None else Amount(at, match.end(), value)

    def _scaled(self, number: Amount) -> Amount:
        scale = self._scales.starting(self._text, past_space(self._text, number.end))
        return number._replace(end=scale[0], value=number.value * scale[1]) if scale else number

    def _with_unit(self, number: Amount) -> Amount:
        text = self._text
        if self._type == "money":
            at = before_space(text, number.start - text.endswith("-", 0, number.start))
            sign = self._units.ending(text, at - text.endswith(".", 0, at))
            if sign and self._is_currency(sign[0], at, sign[1]):
                number = number._replace(start=sign[0], unit=sign[1])
        at = number.end + text.startswith((" ", "-"), number.end)  # 'a 9-inch tin'
        found = self._units.starting(text, at)
        if not found or (self._type == "money" and not self._is_currency(at, *found)):
            return number
        end, unit = found
        if number.unit and (self._written[at:end] != unit or text[end:][:2].strip().isdigit()):
            return number  # '$5 $6', but '$5 CAD'
        if text[at:end] in stop_words(self._code) and text[end : end + 1] == " ":
            return number  # '2 in a row'
        return number._replace(end=end, unit=unit)

    def _is_currency(self, start: int, end: int, code: str) -> bool:
        """A code is written in capitals, since many are words too."""
        return self._text[start:end] != code.lower() or self._written[start:end] == code

    def _signed(self, amount: Amount) -> Amount:
        text, start = self._text, amount.start
        if text.endswith("-", 0, start) and text[max(start - 2, 0) : start - 1] in " (:":
            return amount._replace(start=start - 1, value=-amount.value)
        return amount

    def _clock(self, at: int) -> Amount | None:
        """'PT1H30M', '1:30:00' and '1:30 h'. A bare '1:30' may be hours or minutes."""
        if iso := _ISO_DURATION.match(self._text, at):
            parts = zip(iso.groups(0), ("day", "h", "min", "s"), strict=True)
            return Amount(at, iso.end(), sum(int(n) * MINUTES[unit] for n, unit in parts), "min")
        if not (clock := _CLOCK.match(self._text, at)):
            return None
        end, unit = self._units.starting(self._text, past_space(self._text, clock.end())) or (
            clock.end(),
            "",
        )
        value = int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600
        unit = "h" if clock[3] else unit
        return Amount(at, end, value * MINUTES.get(unit, 1), unit and "min")

    def _summed(self, first: Amount) -> Amount:
        """'1 hour and 30 minutes' in minutes. Each part has a smaller unit than the one before."""
        if not first.unit:
            return first
        text, part, total = self._text, first, first.value * MINUTES[first.unit]
        while True:
            again = self._units.starting(text, past_space(text, part.end))
            if again and again[1] == part.unit:  # '2 hours hrs': one of them is for screen readers
                part = part._replace(end=again[0])
            at = part.end + text.startswith(".", part.end)
            at = past_space(text, at + text.startswith(",", at))
            if (word := text[at : at + 8].partition(" ")[0]) in conjunctions(self._code):
                at += len(word) + 1
            number = self._number(at) if text[at : at + 1].isnumeric() else None
            later = number and self._with_unit(number)
            if not (later and later.unit and MINUTES[later.unit] < MINUTES[part.unit]):
                break
            part, total = later, total + later.value * MINUTES[later.unit]
        if part.unit == "h" and (minutes := _BARE_MINUTES.match(text, part.end)):
            return Amount(first.start, minutes.end(), total + int(minutes[1]), "min")
        return Amount(first.start, part.end, total, "min")


def _fraction(match: re.Match[str]) -> float | None:
    above, below = unicodedata.normalize("NFKC", match["fraction"]).replace("⁄", "/").split("/")
    return int(match["whole"] or 0) + int(above) / int(below) if int(below) else None


def _decimal(digits: str, code: str) -> float | None:
    """The last separator is the decimal one, unless it can part thousands. The language decides
    only where it can be either: '1,500' and '1.500'."""
    grouped = bool(_GROUPED.fullmatch(digits))
    digits = re.sub(r"[^\d.,]", "", digits)
    signs = [sign for sign in digits if sign in ".,"]
    if grouped and len(set(signs)) == 1 and (signs[1:] or signs[0] != cldr(code).decimal):
        return float(digits.replace(signs[0], ""))
    if signs and signs.count(signs[-1]) > 1:
        return None  # a version or an address
    whole, _, decimals = digits.rpartition(signs[-1]) if signs else (digits, "", "")
    return float(f"{whole.replace(',', '').replace('.', '') or 0}.{decimals}")
