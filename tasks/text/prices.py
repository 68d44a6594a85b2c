"""One amount of money: 'CAD $25', '1 299,00 zł', '$24^95', '79¢'."""

import re
from fractions import Fraction

from ...config.cldr import currencies
from .numerals import RAISED, Amount, Numerals
from .units import Sign, signs
from .vocabulary import before_space, past_space

_NO_CENTS = re.compile(r"[.,:](?:--?|=)(?!\d)|/-(?!\d)|[.,](?= ?[€$£])")  # 12,–
_CENTS = re.compile(
    rf"""(?:[.,]?(?P<raised>\^\(?)[.,]?|\ [.,]\ ?|[.,]\ |(?P<apart>\ ))?
         (?P<cents>\d\d|(?P<small>[{RAISED}]{{2}}))(?![.,]?\d)""",
    re.VERBOSE,
)
_FOOTNOTE = re.compile(rf"\^\d(?!\d)|[{RAISED}](?![{RAISED}])")
TWO_DECIMALS = re.compile(r"\d[.,]\d\d(?!\d)")
_LONE_LETTER = re.compile(r"\d[.,]\d\d [a-z]$")
_WORD_GOES_ON = re.compile(r"[-&'][a-z]")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def price(numerals: Numerals, at: int, done: int) -> Amount | None:
    """The amount whose number starts here. Nothing before `done` is part of it."""
    return _Price(numerals, done).at(at)


class _Price:
    def __init__(self, numerals: Numerals, done: int) -> None:
        self._numerals, self._text, self._done = numerals, numerals.text, done
        self._signs = signs(numerals.locale)
        self._found: list[Sign] = []

    def at(self, at: int) -> Amount | None:
        text, number = self._text, self._numerals.at(at, letters=True)
        if number and _WORD_GOES_ON.match(text, number.end):  # '$15 T-shirt'
            number = self._numerals.at(at)
        if not number:
            return None
        amount = self._with_signs_before(number)
        if mark := _NO_CENTS.match(text, amount.end) or _FOOTNOTE.match(text, amount.end):
            amount = amount._replace(end=mark.end())
            if mark.re is _NO_CENTS and amount.three_decimals and amount.value:
                amount = amount._replace(value=amount.value * 1000, three_decimals="")
        if number.scale > 1:
            amount = self._past_scale(amount)
        amount = self._with_signs_after(self._with_cents(amount, number))
        amount = self._with_signs_after(self._with_cents(amount, number))
        if _LONE_LETTER.search(text, at, amount.end) and amount.end == number.end:
            amount = amount.unread()  # '$19.99 M' may be a size
        return self._in_currency(amount)

    def _past_scale(self, amount: Amount) -> Amount:
        """Up to the sign in '2 Mio. €' and '2 millions de dollars'."""
        text, end = self._text, amount.end
        end = self._numerals.phrase("of", end) or end + text.startswith(".", end)
        return (
            amount._replace(end=end)
            if self._signs.starting(text, past_space(text, end))
            else amount
        )

    def _with_signs_before(self, amount: Amount) -> Amount:
        text, start = self._text, amount.start
        negative = text.endswith("-", self._done, start)
        while len(self._found) < 2:
            at = before_space(text, start - (negative and start == amount.start))
            found = self._signs.ending(text, at - text.endswith((".", ":"), 0, at))
            if not found or found[0] < self._done or found[1].size < 1:
                break
            if text[at - 1] == ":" and not found[1].is_code:
                break
            if not self._take(found[1], found[0], at - text.endswith((".", ":"), 0, at)):
                break
            start = found[0]
        value = -amount.value if amount.value and negative and self._found else amount.value
        return amount._replace(start=start, value=value)

    def _with_signs_after(self, amount: Amount) -> Amount:
        """'5 $ CAD' has two, and in '$5 $6' and '2 $5' the later is the next amount's."""
        text = self._text
        while found := self._signs.starting(text, at := past_space(text, amount.end)):
            end, sign = found
            following = past_space(text, end)
            if text[following : following + 1].isdigit() and at > amount.end:
                is_whole = not TWO_DECIMALS.search(text, amount.start, amount.end)
                if self._found or end == following or (is_whole and self._opens_price(following)):
                    break
            if sign.size < 1 and (self._found or not amount.value or amount.value >= 100):
                break
            if len(self._found) > 1 or not self._take(sign, at, end):
                break
            amount = amount._replace(end=end)
        return amount

    def _opens_price(self, at: int) -> bool:
        """It has cents, and no sign after it."""
        number = self._numerals.at(at)
        if not number or not TWO_DECIMALS.search(self._text, at, number.end):
            return False
        return not self._signs.starting(self._text, past_space(self._text, number.end))

    def _take(self, sign: Sign, start: int, end: int) -> bool:
        """A second sign must agree with the first, or be a name: '$5 CAD', '$50 pesos'."""
        if sign in self._found or not sign.fits(self._numerals.written[start:end]):
            return False
        if any(set(sign.currencies).isdisjoint(other.currencies) for other in self._found):
            return False
        self._found.append(sign)
        return True

    def _with_cents(self, amount: Amount, number: Amount) -> Amount:
        """'24^95', '24€95', '24 .95', '5 dollars and 50 cents'."""
        text, value = self._text, amount.value
        if value is None or value.denominator > 1 or number.scale > 1:
            return amount
        if TWO_DECIMALS.search(text, amount.start, amount.end) or _NO_CENTS.match(text, number.end):
            return amount
        at = amount.end
        if text.startswith("^(", at) and (sign := self._signs.starting(text, at + 2)):
            at = sign[0] if self._take(sign[1], at + 2, sign[0]) else at
        cents, end = self._named_cents(at) or self._bare_cents(amount, at) or (0, amount.end)
        if "^(" in text[number.end : end]:
            end = self._with_signs_after(amount._replace(end=end)).end
            end += text.startswith(")", end)
        return amount._replace(end=end, value=value + Fraction(cents, -100 if value < 0 else 100))

    def _named_cents(self, at: int) -> tuple[Fraction, int] | None:
        text = self._text
        start = past_space(text, self._numerals.past_and(at) or at)
        if self._found and (cents := self._numerals.at(start)) and cents.value:
            sign = self._signs.starting(text, past_space(text, cents.end))
            if sign and sign[1].size < 1 and cents.value < 100:
                return cents.value, sign[0]
        return None

    def _bare_cents(self, amount: Amount, at: int) -> tuple[Fraction, int] | None:
        """Two digits that only a space parts from the amount may count something else."""
        text = self._text
        if not (found := _CENTS.match(text, at)):
            return None
        sign = self._signs.starting(text, past_space(text, found.end()))
        end = sign[0] if sign else found.end()
        if " " in found[0] and not self._numerals.is_alone(amount.start, end):
            is_last = bool(sign) or not text[end : end + 2].strip()[:1].isalnum()
            if found["apart"] or not is_last:
                return None
        if found["apart"] and (not (sign or self._found) or (sign and text[at - 1] > "9")):
            return None  # '12 34', '5 € 10 €'
        return Fraction(found["cents"].translate(_LOWERED)), found.end()

    def _in_currency(self, amount: Amount) -> Amount:
        """Of two signs, the one that fewer currencies share decides."""
        if not self._found:
            return amount
        sign = min(self._found, key=lambda sign: len(sign.currencies))
        value = amount.value and amount.value * sign.size
        return amount._replace(value=value, unit=sign.currency(self._numerals.locale), typed=True)


def with_usual_decimals(amount: Amount, is_last: bool) -> Amount:
    """Few prices have three decimals, so '1.299 €' is more than a thousand on any page. That is
    not so in dinars, or for small prices as they are written at home: '$3.459' a gallon."""
    currency = currencies().get(amount.unit)
    if not (amount.three_decimals and amount.value) or (currency and currency.digits > 2):
        return amount
    thousands = amount._replace(value=amount.value * 1000, three_decimals="")
    if currency and (not currency.digits or currency.decimal != amount.three_decimals):
        return thousands
    last = abs(amount.value) * 1000 % 10
    if not (amount.typed or is_last):
        return amount.unread()  # the next word may name a currency
    if abs(amount.value) < 10 and last:
        return amount if currency else amount.unread()
    return thousands if last in (0, 9) else amount.unread()
