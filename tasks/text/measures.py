"""One quantity or duration: '1½ cups', '7 lb 8 oz', 'an hour and a half', 'PT1H30M'."""

import re
from fractions import Fraction

from ...config.units import UNITS, ratio
from .numerals import Amount, Numerals
from .units import Spelling, meanings, unit_names
from .vocabulary import past_space
from .words import stop_words

_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?![\d:])")
_ISO_UNITS = ("year", "month", "week", "day", "h", "min", "s")
_ISO_DURATION = re.compile(
    r"p(?=t?\d)#y)?#m)?#w)?#d)?(?:t(?=\d)#h)?#m)?#s)?)?\b".replace(
        "#", r"(?:(\d{1,9}(?:\.\d{1,9})?)"
    )
)
_NOUN = re.compile(r"\.? [^\W\d]+")
_RATE = re.compile(r" ?/ ?(?:100 ?)?|[-·⋅*]")
_REST = re.compile(r" ?(\d\d?)(?![.,:/]?\d| ?[^\W\d]|%)")
# The unit that may be left out after another: '1 h 30', "5'11".
_IMPLIED = {"h": "min", "min": "s", "ft": "in", "lb": "oz", "st": "lb", "m": "cm"}


class Measures:
    """Reads those in one text."""

    def __init__(self, numerals: Numerals, of_time: bool) -> None:
        self._numerals, self._text, self._of_time = numerals, numerals.text, of_time
        self._names = unit_names(numerals.locale.language, of_time)

    def at(self, at: int) -> Amount | None:
        amount = (self._clock(at) if self._of_time else None) or self._simple(at)
        if not (amount and amount.unit and amount.value):
            return amount
        amount = self._compound(amount)
        return (
            amount
            if self._of_time
            else amount.unread(end)
            if (end := self._derived(amount))
            else amount
        )

    def _simple(self, at: int, larger: str = "") -> Amount | None:
        """A number with its unit, which is a part of the `larger` one if that is given."""
        text, number = self._text, self._numerals.at(at)
        scaled = self._numerals.at(at, letters=True)
        if scaled and number and scaled != number and text[number.end] != " ":
            number = scaled if self._spelling(past_space(text, scaled.end)) else number  # 5k km
        if not number:
            return None
        if number.scale > 1 and (bare := self._numerals.digits(at)):
            unit = self._spelling(past_space(text, bare.end))
            number = bare if unit and unit[0] > number.end else number  # 5千克
        at = number.end + text.startswith((" ", "-"), number.end)  # 'a 9-inch tin'
        at += text.startswith("'", at) and text[at - 1].isalpha()  # mezz'ora
        if number.value and number.value < 1 and not self._spelling(at):
            at = self._numerals.past_of(at)
        if (power := self._numerals.phrase("powers", at)) and not self._spelling(at):
            found = self._spelling(past_space(text, power + text.startswith(".", power)))
            return number.unread(found[0])._replace(typed=True) if found else number
        if not (found := self._spelling(at)) or (not larger and self._is_small_word(at, found[0])):
            return number
        end, spellings = found
        may_be_scale = number.scale == 1 and scaled and scaled.end == end and not self._of_time
        if may_be_scale and not self._is_exact(at, *found):
            return number.unread(end)  # '5M' is no length
        name, noun = self._meaning(spellings, end, larger), _NOUN.match(text, end)
        return number._replace(end=noun.end() if noun and not name else end, unit=name, typed=True)

    def _is_small_word(self, start: int, end: int) -> bool:
        """'2 in a row'."""
        text = self._text
        among_words = (
            text[start - 1] == " " == text[end : end + 1] and text[end + 1 : end + 2].isalnum()
        )
        return among_words and text[start:end] in stop_words(self._numerals.locale.language)

    def _spelling(self, at: int) -> tuple[int, list[Spelling]] | None:
        text = self._text
        found = self._names.starting(text, at)
        if found and text[found[0] - 1 : found[0] + 1].isdigit() and found[0] < len(text):
            found = self._names.starting(text[: found[0] - 1], at)  # the m of '1m20'
        return found and (found[0], meanings(found[1], self._numerals.written[at : found[0]]))

    def _is_exact(self, start: int, end: int, spellings: list[Spelling]) -> bool:
        return spellings[0].written == self._numerals.written[start:end]

    def _meaning(self, spellings: list[Spelling], end: int, larger: str) -> str:
        """'30m' is minutes, but not after years. '2 t' is tonnes, but '2 t sugar' is unclear."""
        units = list(dict.fromkeys(spelling.unit for spelling in spellings))
        if smaller := [unit for unit in units if larger and (ratio(larger, unit) or 0) > 1]:
            return max(smaller, key=lambda unit: UNITS[unit].size)
        is_usual = spellings[0].listed and (self._of_time or not _NOUN.match(self._text, end))
        return units[0] if len(units) == 1 or is_usual else ""

    def _compound(self, first: Amount) -> Amount:
        """In the first unit. Each part has a smaller one than the part before."""
        text, part, total = self._text, first, first.value or Fraction()
        while True:
            again = self._spelling(past_space(text, part.end))
            if again and again[1][0].unit == part.unit:  # '2 hours hrs': one is for screen readers
                part = part._replace(end=again[0])
            if not (later := self._next_part(part)):
                return first._replace(end=part.end, value=total)
            if later.value is None or not (size := ratio(later.unit, first.unit)):
                return first.unread(later.end)
            part, total = later, total + later.value * size

    def _next_part(self, part: Amount) -> Amount | None:
        text, numerals = self._text, self._numerals
        at = part.end + text.startswith(".", part.end)
        at += self._of_time and text.startswith(",", at)
        plus = numerals.phrase("plus", at) or (
            text.startswith("+", sign := past_space(text, at)) and sign + 1
        )
        later = self._simple(past_space(text, plus or numerals.past_and(at) or at), part.unit)
        whole = bool(part.value and part.value.denominator == 1)
        if later and later.unit:
            size = ratio(part.unit, later.unit) or 0
            if size > 1 and (plus or (whole and (later.value or 0) < size)):
                return later
            return later.unread() if plus else None
        if not whole:
            return None
        if half := numerals.fraction(part.end):
            return half._replace(unit=part.unit)
        if later and later.start == part.end and later.value == Fraction(1, 2):  # 1時間半
            return later._replace(unit=part.unit)
        if part.unit in _IMPLIED and (rest := _REST.match(text, part.end)):
            unit, value = _IMPLIED[part.unit], Fraction(rest[1])
            fits = value < (ratio(part.unit, unit) or 0) and (unit != "cm" or len(rest[1]) == 2)
            return Amount(part.end, rest.end(), value if fits else None, unit)
        return None

    def _derived(self, amount: Amount) -> int:
        """Where the words end that make another unit of this one: 'mg/dl', 'ft-lb', 'm squared'.
        A longer period leaves it as it is: '10 GB per month'."""
        text, numerals, end = self._text, self._numerals, amount.end
        is_length = amount.unit in UNITS and UNITS[amount.unit].cldr.startswith("length")
        if is_length and (power := numerals.phrase("powers", end)):
            return power
        sign = _RATE.match(text, end)
        if not (at := sign.end() if sign else past_space(text, numerals.phrase("per", end))):
            return 0
        for of_time in False, True:
            if found := unit_names(numerals.locale.language, of_time).starting(text, at):
                unit = found[1][0].unit
                is_period = of_time and UNITS[unit].size >= UNITS["day"].size
                return found[0] if unit in UNITS and not is_period else 0
        return 0

    def _clock(self, at: int) -> Amount | None:
        """'PT1H30M', '1:30:00' and '1:30 h'. A bare '1:30' may be hours or minutes."""
        text = self._text
        if iso := _ISO_DURATION.match(text, at):
            parts = zip(iso.groups("0"), _ISO_UNITS, strict=True)
            minutes = sum((Fraction(n) * UNITS[unit].size for n, unit in parts), Fraction())
            return Amount(at, iso.end(), minutes, "min", typed=True)
        if not (clock := _CLOCK.match(text, at)):
            return None
        value = int(clock[1]) + Fraction(int(clock[2]), 60) + Fraction(int(clock[3] or 0), 3600)
        end, spellings = self._spelling(past_space(text, clock.end())) or (clock.end(), [])
        unit = "h" if clock[3] else next((s.unit for s in spellings if s.unit in ("h", "min")), "")
        return Amount(at, end, value if unit else None, unit, typed=bool(unit))
