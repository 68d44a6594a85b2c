"""Ranges of amounts: '10-15 min', '$21/hr to $25/hr', '45 min - 1 h', '$50-60k'."""

import re

from ...config.language import language
from ...config.units import ratio
from .numerals import Amount
from .prices import with_usual_decimals
from .terms import Terms
from .vocabulary import LETTERS, past_space, plain

_DASH = re.compile(r" ?(?:[-~]|\.\.\.?|…) ?")
_PERIOD = re.compile(r" ?/ ?[^\W\d]+\.?")


def with_upper_end(terms: Terms, low: Amount) -> Amount:
    """The range that this term opens, or else the term. The ends may share a unit or a scale."""
    text, period = terms.text, _past_period(terms, low.end)
    at, is_sure = _past_connector(terms, low, period)
    high = terms.term_from(at) if at else None
    if not high or _counts_something_else(terms, low, high):
        return _settled(terms, low)
    if terms.type == "money" and low.unit and " " in text[high.start : high.end]:
        low = low._replace(unit=high.unit or low.unit) if not text[low.start].isalnum() else low
    unit = low.unit or high.unit
    end = _past_period(terms, high.end) if period > low.end else high.end
    whole = Amount(low.start, end, None, unit, typed=low.typed or high.typed)
    low, high = (_settled(terms, one._replace(unit=one.unit or unit)) for one in (low, high))
    size = ratio(high.unit, unit)
    same_period = text[high.end : end].strip() in ("", text[low.end : period].strip())
    if low.value is not None and high.value is not None and size and same_period:
        least, most = low.value, high.value * size
        if low.scale == 1 and least * high.scale < most:
            least *= high.scale
        if least <= most:
            return whole._replace(value=least, max=most if least < most else None)
    return whole if is_sure else low


def _counts_something_else(terms: Terms, low: Amount, high: Amount) -> bool:
    """'10 min - 4 servings', '$49 - 30%', '5 or a bit more'."""
    if high.typed:
        return False
    if not terms.has_digits(high):
        return terms.has_digits(low)
    noun = terms.text[high.start - 1] == " " and LETTERS.match(terms.text, high.end + 1)
    return low.typed and bool(noun or terms.unit_follows(high.end))


def _past_period(terms: Terms, at: int) -> int:
    """Past '/hr' or 'per hour'."""
    if slash := _PERIOD.match(terms.text, at):
        return slash.end()
    per = terms.phrase("per", at)
    word = LETTERS.match(terms.text, per + 1) if per else None
    return word.end() if word and not terms.phrase("to", at) else at


def _past_connector(terms: Terms, low: Amount, at: int) -> tuple[int, bool]:
    """Where the upper end would begin, or 0, and whether this can be nothing but a range."""
    text = terms.text
    if dash := _DASH.match(text, at):
        return dash.end(), " " not in dash[0]
    if to := terms.phrase("to", at):
        return past_space(text, to), to - at > 2  # a single letter is other words too
    word = LETTERS.match(text, past_space(text, at))
    conjunctions = [plain(one) for one in language(terms.locale.language).conjunctions]
    if word and word[0] in conjunctions:
        between = terms.phrase_before("between", low.start) is not None
        if between or (word[0] != conjunctions[0] and not low.typed):  # '2 or 3 eggs'
            return past_space(text, word.end()), between
    return 0, False


def _settled(terms: Terms, amount: Amount) -> Amount:
    if terms.type != "money":
        return amount
    word_follows = LETTERS.match(terms.text, past_space(terms.text, amount.end))
    return with_usual_decimals(amount, is_last=bool(amount.unit) or not word_follows)
