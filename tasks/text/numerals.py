"""Numbers without their units: '1.234,5', '1½', '4.2E+03', 'twenty-five', '1億2000万'."""

import re
import unicodedata
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ...config.cldr import conventions
from ...config.language import DEFAULT, Locale, language
from .vocabulary import (
    Vocabulary,
    before_space,
    is_spaced_letter,
    past_space,
    phrases,
    plain,
    spoken,
    within_word,
)

VULGAR = "¼-¾⅐-⅞"
RAISED = "⁰¹²³⁴-⁹"
DIGIT = re.compile(rf"[0-9{VULGAR}]|[{RAISED}]+/|\.\d")
"""How a number in digits begins."""

_DIGITS = re.compile(
    rf"""(?:(?P<whole>\d{{1,4}})(?:[ -]|(?=\D)))?
         (?P<fraction> [{VULGAR}] | [\d{RAISED}]{{1,2}}/[\d₀-₉]{{1,2}}(?![\d/]|[.,]\d) )
      | (?P<digits> (?: [1-9]\d{{0,2}}(?:[ ']\d{{3}}(?!\d))++ | \d++ | (?<![\w.])(?=\.\d) )
                    (?:[.,]\d++)*+ )
        (?: (?:e | [ ]?[x×*·][ ]?10\^\(?) (?P<exponent>[-+]?\d{{1,3}}(?!\d))(?:(?<=\(.\d)\))?
          | (?:[ ]?[x×*·][ ]?10|(?<=\b10)) (?P<raised>⁻?[{RAISED}]{{1,2}})
          | (?<=\b10)\^(?P<power>-?\d\d?(?!\d)) )?""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}")
_MOST_DIGITS = 30
_MOST_TERMS = 12


class Amount(NamedTuple):
    start: int
    end: int
    value: Fraction | None
    """None where the text is not understood whole, or gives only an upper bound."""
    unit: str = ""
    max: Fraction | None = None
    typed: bool = False
    """It has a unit or a currency's sign, though it may not be clear which."""
    scale: Fraction = Fraction(1)
    """What its last word multiplied it by."""
    three_decimals: str = ""
    """The separator of a number such as '1.500', which elsewhere is a thousand times as much."""

    @property
    def is_read(self) -> bool:
        return self.value is not None or self.max is not None

    def unread(self, end: int = 0) -> "Amount":
        return self._replace(end=max(end, self.end), value=None, max=None)


class Numerals:
    """Reads the numbers in one text. `text` is its `plain` form."""

    def __init__(self, written: str, locale: Locale) -> None:
        self.written, self.text, self.locale = written, plain(written), locale
        self._words, self._scales = number_words(locale.language), scales(locale)

    def is_alone(self, start: int, end: int) -> bool:
        """Whether this is all that the text says, but for a label."""
        before = self.text[: before_space(self.text, start)]
        return before[-1:] in ("", ":") and past_space(self.text, end) >= len(self.text)

    def phrase(self, key: str, at: int) -> int:
        """The end of the phrase from a language file that follows this place, or 0."""
        found = phrases(key, self.locale.language).starting(self.text, past_space(self.text, at))
        return found[0] if found else 0

    def phrase_before(self, key: str, at: int) -> int | None:
        found = phrases(key, self.locale.language).ending(self.text, before_space(self.text, at))
        return found[0] if found else None

    def at(self, start: int, letters: bool = False) -> Amount | None:
        """The longest one that starts here. With `letters`, M and k are scales too.

        Its parts add up, and a scale multiplies the smaller parts before it:

        two hundred and five thousand   [2] [200] [200, 5] [205000]
        1 and a half million            [1] [1, ½] [1500000]
        """
        first = self.digits(start) or self._word(start)
        parts: list[Fraction] = []
        if first and first.value is None:
            return first
        if first and first.value is not None:
            parts.append(first.value)
        found, end = first, first.end if first else start
        for _ in range(_MOST_TERMS):
            if not (step := self._step(parts, end, found.scale if found else 1, letters)):
                break
            parts, end, scale = step
            found = Amount(start, end, sum(parts, Fraction()), scale=scale)
        if found and not self.text[found.end - 1].isdigit() and within_word(self.text, found.end):
            return first if first and DIGIT.match(self.text, start) else None
        return found

    def fraction(self, at: int) -> Amount | None:
        """'and a half', '& 1/2'."""
        if (start := self.past_and(at)) is not None:
            part = self.digits(start) or self._word(start)
            if part and part.value and part.value < 1 and "." not in self.text[start : part.end]:
                return part
        return None

    def _step(
        self, parts: list[Fraction], at: int, last_scale: Fraction | int, letters: bool
    ) -> tuple[list[Fraction], int, Fraction] | None:
        """The parts with the next term, where it ends, and its scale."""
        one = Fraction(1)
        if parts and (half := self.fraction(at)) and half.value and parts[-1].denominator == 1:
            return [*parts, half.value * last_scale], half.end, one
        linked = self._past_link(at) if parts else at
        if scale := self._scale(self._past_article(linked, parts), letters and bool(parts)):
            end, size = scale
            if (
                size == 100
                and self.text[at - 1 : linked + 1].isascii()
                and parts
                and self.text[at - 1].isdigit()
            ):
                return None  # '50 cents' in French
            smaller = sum((part for part in parts if part < size), Fraction())
            larger = [part for part in parts if part >= size]
            if smaller or not parts:
                return [*larger, (smaller or one) * size], end, size
            return ([parts[0] * size], end, size) if len(parts) == 1 and last_scale == 1 else None
        joined = self.past_and(at) if parts else None
        for start in (linked, joined) if parts else ():
            term = None if start is None else self._word(start) or self.digits(start)
            if term and term.value is not None and self._adds(parts[-1], term, at, last_scale):
                return [*parts, term.value], term.end, one
        return None

    def _adds(self, last: Fraction, term: Amount, at: int, scale: Fraction | int) -> bool:
        """Whether the term goes on with the number: 'twenty five' does, and 'two five' does not."""
        text, value, glued = self.text, term.value or Fraction(), not self.text[at].isspace()
        if text[at - 1].isdigit() or last.denominator > 1:
            return False
        if DIGIT.match(text, term.start):  # 1万5000, 2 million 500 thousand
            goes_on = self._scale(past_space(text, term.end), False) or (glued and value >= 10)
            return value < scale and scale > 1 and bool(goes_on)
        if value < 1:
            return glued or scale > 1  # zweieinhalb
        if scale > 1:
            return value < scale and not self._is_article(term)
        if last < 10:
            return glued and term.start > at + 1 and value >= 20  # fünfundzwanzig
        return last % 10 == 0 and value < (20 if last in (60, 80) else 10)  # soixante-douze

    def digits(self, at: int) -> Amount | None:
        match = _DIGITS.match(self.text, at)
        if not match or not match[0]:
            return None
        if len(match[0]) > _MOST_DIGITS:
            return Amount(at, match.end(), None)
        if match["fraction"]:
            return Amount(at, match.end(), _fraction(match))
        value, separator = _decimal(match["digits"], self.locale)
        exponent = match["exponent"] or match["raised"] or match["power"]
        if value is None or not exponent:
            return Amount(at, match.end(), value, three_decimals=separator)
        power = int(unicodedata.normalize("NFKC", exponent).replace("−", "-"))
        is_base = match["power"] or match.start("raised") == match.end("digits")
        return Amount(at, match.end(), (1 if is_base else value) * Fraction(10) ** power)

    def _word(self, at: int) -> Amount | None:
        """A number word, or a fraction in words: 'three quarters'. Only 'half' needs no number,
        as the others are ordinals too."""
        if not (word := self._words.starting(self.text, at, whole=False)):
            return None
        end, value = word
        linked = self._past_link(end)
        below = self._words.starting(self.text, linked, whole=False)
        if (
            below
            and 0 < below[1] < 1 <= value < 1 / below[1]
            and not within_word(self.text, below[0])
        ):
            return Amount(at, below[0], value * below[1])
        if (within_word(self.text, end) and not self._goes_on(end)) or DIGIT.match(self.text, end):
            return None
        return Amount(at, end, value) if not 0 < value < Fraction(1, 2) else None

    def _goes_on(self, at: int) -> bool:
        """Many languages write a number as one word."""
        start = self.past_and(at) or at
        return any(v.starting(self.text, start, False) for v in (self._words, self._scales))

    def _scale(self, at: int, letters: bool) -> tuple[int, Fraction] | None:
        found = self._scales.starting(self.text, at, whole=False)
        if found and within_word(self.text, found[0]) and not self._goes_on(found[0]):
            found = self._scales.starting(self.text, at)
        is_letters = found and found[0] - at < 3 and is_spaced_letter(self.text[at])
        return None if is_letters and not letters else found

    def _past_link(self, at: int) -> int:
        return at + self.text.startswith((" ", "-"), at)

    def past_and(self, at: int) -> int | None:
        start = self._past_link(at)
        for word in "&", *language(self.locale.language).conjunctions[:1]:
            if self.text.startswith(word, start):
                return self._past_link(start + len(word))
        return None

    def _past_article(self, at: int, parts: list[Fraction]) -> int:
        return self.past_of(at) if parts and parts[-1] < 1 else at

    def past_of(self, at: int) -> int:
        """Past the words between a fraction and what it is of: 'a quarter [of an] hour'."""
        at = past_space(self.text, self.phrase("of", at) or at)
        article = self._words.starting(self.text, at)
        return past_space(self.text, article[0]) if article and article[1] == 1 else at

    def _is_article(self, term: Amount) -> bool:
        """'2 million a year'. In other languages the article is the number."""
        return term.value == 1 and bool(self.phrase("per", term.start))


@cache
def number_words(code: str) -> Vocabulary[Fraction]:
    numbers = language(code).numbers.items()
    return Vocabulary((word, Fraction(number)) for number, words in numbers for word in words)


@cache
def scales(locale: Locale) -> Vocabulary[Fraction]:
    """Those of the page's locale, of English, and the longer ones of the other languages."""
    found: list[tuple[str, Fraction]] = []
    for code in dict.fromkeys([locale.language, DEFAULT, *spoken(locale.language)]):
        is_own = code == locale.language
        listed = [(w, Fraction(n)) for n, words in language(code).scales.items() for w in words]
        known = conventions(locale if is_own else Locale(code)).scales.items()
        for word, size in [*listed, *((word.rstrip("."), Fraction(n)) for word, n in known)]:
            foreign = size < 1000 or (len(word) < 3 and plain(word).isascii())
            if is_own or code == DEFAULT or not foreign:
                found.append((word, size))
    return Vocabulary(found)


def _fraction(match: re.Match[str]) -> Fraction | None:
    above, below = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", match["fraction"])))
    if not below or (match["whole"] and above >= below):
        return None
    return int(match["whole"] or 0) + Fraction(above, below)


def _decimal(written: str, locale: Locale) -> tuple[Fraction | None, str]:
    """The last separator is the decimal one, unless it can part thousands. The locale decides
    only where it can be either: '1,500' and '1.500'. With the value comes that separator, if it
    was taken for a decimal one."""
    own, digits = conventions(locale), re.sub("[ ']", "", written)
    if (grouped := _THOUSANDS.fullmatch(written)) and (
        written.count(grouped[1]) > 1 or grouped[1] != own.decimal
    ):
        return Fraction(digits.replace(grouped[1], "")), ""
    whole, separator, decimals = digits.rpartition(
        "," if digits.rfind(",") > digits.rfind(".") else "."
    )
    if not separator:
        return Fraction(digits), ""
    if not whole.isdigit() and whole and not _THOUSANDS.fullmatch(whole):
        return None, ""  # a version, an address or a list
    if separator in whole and len(decimals) != 2:
        return None, ""
    value = Fraction(f"{re.sub('[.,]', '', whole) or 0}.{decimals}")
    return value, separator if grouped else ""
