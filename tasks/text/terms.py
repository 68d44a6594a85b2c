"""The terms of a text: single amounts of one type, each with its sign."""

import re
from functools import cache
from string import ascii_lowercase

from ...config.language import Locale
from .measures import Measures
from .numerals import DIGIT, Amount, Numerals, number_words, scales
from .prices import price
from .units import unit_names
from .vocabulary import before_space, is_spaced_letter, past_space, plain

LONGEST_SYMBOL = 3

_SCORE = re.compile(r"\d+(?:[.,]\d+(?= ?/ ?\d)|(?<!\b1)(?= ?/ ?(?:5|10|20|100)\b)) ?/ ?[\d.,]*\d")
_LONGEST_PREFIX = 12  # of signs and currencies before a number


class Terms(Numerals):
    def __init__(self, written: str, type: str, locale: Locale) -> None:
        super().__init__(written, locale)
        self.type, self.starts = type, _starts(locale)
        self._measures = Measures(self, of_time=type == "duration")

    def term(self, at: int, done: int) -> Amount | None:
        """The one whose number starts here. Nothing before `done` is part of it."""
        if self.type == "money":
            amount = price(self, at, done)
        else:
            amount = self._number(at) if self.type == "number" else self._measures.at(at)
        if amount and done < amount.start == at and is_spaced_letter(self.text[at - 1]):
            return self._after_letters(amount)
        return amount and self._signed(amount, done)

    def term_from(self, at: int) -> Amount | None:
        """The one that begins just here, with a sign or a currency or else its number."""
        for start in self.starts.finditer(self.text, at, at + _LONGEST_PREFIX):
            if (term := self.term(start.start(), at)) and term.start == at:
                return term
        return None

    def has_digits(self, amount: Amount) -> bool:
        return bool(DIGIT.search(self.text, amount.start, amount.end))

    def unit_follows(self, at: int) -> bool:
        units = (unit_names(self.locale.language, of_time) for of_time in (False, True))
        return any(known.starting(self.text, past_space(self.text, at)) for known in units)

    def _number(self, at: int) -> Amount | None:
        """'4/5' is a score, and '3/4' a fraction. '1.2m' may be millions or metres."""
        if score := _SCORE.match(self.text, at):
            earned = Numerals(score[0].partition("/")[0], self.locale).at(0)
            return Amount(at, score.end(), earned.value if earned else None)
        number, scaled = self.at(at), self.at(at, letters=True)
        if not (number and scaled) or scaled == number:
            return number
        letters = self.written[number.end : scaled.end]
        units = unit_names(self.locale.language, False).meanings.get(plain(letters.strip()), [])
        if not any(unit.written == letters.strip() for unit in units):
            return scaled
        return scaled.unread() if len(letters) == 1 else number

    def _after_letters(self, amount: Amount) -> Amount | None:
        """'A4' is no amount, but a price may follow an unknown sign: 'R199'."""
        start = len(self.text[: amount.start].rstrip(ascii_lowercase))
        is_price = self.type == "money" and amount.end - amount.start > 1
        if is_price and amount.start - start <= LONGEST_SYMBOL and self.is_alone(start, amount.end):
            return amount._replace(start=start)
        return None

    def _signed(self, amount: Amount, done: int) -> Amount:
        text, start = self.text, amount.start - 1
        stands_free = start == done or text[start - 1 : start] in " (:=<>~≈≤≥"
        if start < done or text[start] not in "-+" or not stands_free:
            word = self.phrase_before("minus", amount.start)
            if word is None or text[: before_space(text, word)][-1:] not in ("", ":"):
                return amount
            start = word
        value = -amount.value if amount.value and text[start] != "+" else amount.value
        return amount._replace(start=start, value=value)


@cache
def _starts(locale: Locale) -> re.Pattern[str]:
    """Where a number may begin. Of the scales, only words such as 'hundred' can."""
    words = list(number_words(locale.language).meanings)
    for word, size in scales(locale).meanings.items():
        if size <= 1000 and not (len(word) == 1 and word.isascii()):
            words.append(word)
    either = "|".join(map(re.escape, words)) or "(?!)"
    return re.compile(rf"(?<![\d^])(?:{DIGIT.pattern})|(?<![a-z])(?:{either}|pt?\d)")
