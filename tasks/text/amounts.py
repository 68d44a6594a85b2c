"""Amounts with all that stands around them: signs, bounds and ranges.

An amount is read whole or not at all. Where the text beside it could change its number or its
unit and is not understood, the amount takes in that text and has no value.

    $1.2M        1200000 USD          $1.2Q        no value
    2 eggs       2                    2 x 400 g    no value
    $9/mo + VAT  9 USD                5 mg/dl      no value
"""

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache

from ...config.cldr import COMMON_CURRENCIES
from ...config.language import Locale, language
from ...config.units import ratio
from .numerals import DIGIT, RAISED, Amount
from .prices import TWO_DECIMALS
from .ranges import with_upper_end
from .terms import LONGEST_SYMBOL, Terms
from .units import signs, unit_names
from .vocabulary import LETTERS, before_space, is_spaced_letter, past_space, plain
from .words import stop_words

_RELATION = re.compile(r"(?<![-=<>])(?:(?P<most><=?|≤)|>=?|≥|[~≈±]) ?$")
_OPERATOR = re.compile(r" ?(?:[x×*÷±^]|\+/?-) ?|-")
# After a unit, a slash gives the same amount in another unit, and a plus gives a fee.
_OPERATOR_WITHOUT_UNIT = re.compile(r" ?\+ ?|[/:](?=\d)")
_UNKNOWN_TAIL = re.compile(rf"\^|[{RAISED}]|(?<=\d)[.,_]\d|\d|-$")
_REST_OF_WORD = re.compile(r" ?\S*[^\s,;.!?)]")
_COUNT_AND_SIZE = re.compile(r"[2-9] \d00 ?[a-z]+ [a-z]+")  # 2 400 g tins
_CONVERTED = re.compile(r" ?\([\d¼-¾⅐-⅞][^()]*\)")  # 2 cups (480 ml)


@lru_cache(maxsize=1 << 12)
def amounts(text: str, type: str, locale: Locale) -> tuple[Amount, ...]:
    """Each `number`, `money`, `quantity` or `duration` in the text. Only a number needs no unit,
    and then it is in digits."""
    is_wordy = text.isascii() and not DIGIT.search(text)
    if is_wordy and _unit_words(type, locale).isdisjoint(LETTERS.findall(text.lower())):
        return ()  # Most lines, though many hold a number in words: 'a'.
    terms = Terms(text, type, locale)
    return tuple(a for a in _read(terms) if (terms.has_digits(a) if type == "number" else a.typed))


@cache
def _unit_words(type: str, locale: Locale) -> frozenset[str]:
    known = signs(locale) if type == "money" else unit_names(locale.language, type == "duration")
    return frozenset(LETTERS.findall(" ".join(known.meanings))) - stop_words(locale.language)


@lru_cache(maxsize=1 << 12)
def first_amount(text: str, type: str, locale: Locale) -> Amount | None:
    """That of a text that is known to be of this type. '2 eggs' is a quantity and '12.50' is
    money, both without a unit. No duration lacks one."""
    terms = Terms(text, type, locale)
    found = [amount for amount in _read(terms) if amount.typed or _may_stand_bare(terms, amount)]
    if type == "money":
        found.sort(key=lambda amount: not amount.typed)
    return next(iter(found), None)


def measure(text: str, type: str, locale: Locale) -> dict[str, str]:
    """The `value`, `max` and `unit` of a field.

    quantity '2-3 tbsp oil'  →  value 2, max 3, unit tbsp
    """
    amount = first_amount(text, type, locale)
    if not (amount and amount.is_read):
        return {}
    bounds = {"value": amount.value, "max": amount.max}
    attrs = {name: _digits(number) for name, number in bounds.items() if number is not None}
    unit = locale.currency if type == "money" and not amount.typed else amount.unit
    return attrs | ({"unit": unit} if unit else {})


def without_amount(text: str, locale: Locale) -> str:
    """What a quantity is of. Where no amount is read, that is the whole text.

    '2 cups of flour, sifted'  →  'flour, sifted'          'Butter (50 g)'  →  'Butter'
    """
    amount = first_amount(text, "quantity", locale)
    if not (amount and amount.is_read) or (amount.typed and not amount.unit):
        return text
    end = amount.end + (amount.typed and text.startswith(".", amount.end))  # '2 tbsp. oil'
    if converted := _CONVERTED.match(text, end):
        end = converted.end()
    end = (amount.typed and Terms(text, "quantity", locale).phrase("of", end)) or end
    before, after = text[: amount.start].rstrip(), text[end:].lstrip()
    if before[-1:] + after[:1] in ("()", "[]"):
        before, after = before[:-1].rstrip(), after[1:].lstrip()
    return (before + " " * (not after.startswith(",")) + after).strip(" ,:;-–—")


def _digits(number: Fraction) -> str:
    """All of them. Thirds and the like get six decimals, or six digits if they are small."""
    context = Context(prec=80)
    exact = context.divide(Decimal(number.numerator), Decimal(number.denominator))
    rounded = exact if exact == number else Context(max(exact.adjusted(), -1) + 7).plus(exact)
    return format(context.normalize(rounded), "f")


def is_measured(text: str, start: int, end: int, locale: Locale) -> bool:
    """Whether the four digits at this place surely have a unit: '2000 g', '1999 €', 'CHF 1850'.
    Units with a capital do not count, as 'Cup', 'PHP' and 'M.S.' follow years."""
    folded, known = plain(text), signs(locale)
    before = known.ending(folded, before_space(folded, start))
    after = known.starting(folded, at := past_space(folded, end))
    beside = [(text[before[0] : start].strip(), before[1])] if before else []
    beside += [(text[at : after[0]], after[1])] if after else []
    if any(sign.fits(written) and sign.is_common and sign.size == 1 for written, sign in beside):
        return True
    for of_time in (False, True) if folded[at : at + 1].isalpha() else ():
        if found := unit_names(locale.language, of_time).starting(folded, at):
            unit = text[at : found[0]]
            if unit == unit.lower() and unit not in stop_words(locale.language):
                return True
    return False


def _read(terms: Terms) -> Iterator[Amount]:
    at = done = 0
    while start := terms.starts.search(terms.text, at):
        if amount := terms.term(start.start(), done):
            amount = _with_tail(terms, with_upper_end(terms, amount))
            amount = _with_words_before(terms, amount, done)
            yield _in_minutes(amount) if terms.type == "duration" else amount
            done = amount.end if amount.typed or terms.has_digits(amount) else done
        at = amount.end if amount else start.start() + 1


def _may_stand_bare(terms: Terms, amount: Amount) -> bool:
    """A number in words must open the text, and be no article or pronoun: 'a', 'one of'."""
    if terms.type == "duration" or (terms.type == "money" and terms.unit_follows(amount.end)):
        return False
    is_small = terms.text[amount.start : amount.end] in stop_words(terms.locale.language)
    opens = not terms.text[: amount.start].strip()
    return terms.has_digits(amount) or (opens and not (is_small or terms.phrase("of", amount.end)))


def _with_tail(terms: Terms, amount: Amount) -> Amount:
    """With the text after it that is not understood, and could change it."""
    text = terms.text
    if terms.type == "quantity" and (packed := _COUNT_AND_SIZE.match(text, amount.start)):
        amount = amount.unread(packed.end())
    while other := _operand(terms, amount):
        amount = amount.unread(other.end)._replace(typed=amount.typed or other.typed)
    is_cut = _UNKNOWN_TAIL.match(text, amount.end) or _unknown_symbol_follows(terms, amount)
    if is_cut and (rest := _REST_OF_WORD.match(text, amount.end)):
        return amount.unread(rest.end())
    is_open = text[amount.end : amount.end + 2].rstrip() == "+"  # 18+
    return amount._replace(end=amount.end + is_open)


def _operand(terms: Terms, amount: Amount) -> Amount | None:
    """The other side of '2 x 400 g' or '16:9'."""
    sign = _OPERATOR.match(terms.text, amount.end)
    if not amount.typed:
        sign = sign or _OPERATOR_WITHOUT_UNIT.match(terms.text, amount.end)
    other = terms.term_from(sign.end()) if sign else None
    is_amount = amount.typed or terms.has_digits(amount)
    return other if other and is_amount and terms.has_digits(other) else None


def _unknown_symbol_follows(terms: Terms, amount: Amount) -> bool:
    """A few letters straight after its digits may be a scale or a unit. After a price, so may a
    lone capital, or one before a currency's code: '$1.2 Q', '250 TEUR'."""
    text, end, is_money = terms.text, amount.end, terms.type == "money"
    word = LETTERS.match(text, past_space(text, end))
    if not (word and text[end - 1].isdigit() and is_spaced_letter(word[0][0])):
        return False
    has_cents = is_money and bool(TWO_DECIMALS.search(text, amount.start, end))
    if word.start() > end:
        is_lone = len(word[0]) == 1 and terms.written[word.start()].isupper() and not has_cents
        is_lone = is_lone and terms.is_alone(amount.start, word.end())
        return is_money and (is_lone or word[0][1:].upper() in COMMON_CURRENCIES)
    if word[0] in ("x", *language(terms.locale.language).ordinals):
        return is_money
    if terms.type == "number" and terms.unit_follows(end):
        return False
    return len(word[0]) <= (1 if has_cents else LONGEST_SYMBOL)


def _with_words_before(terms: Terms, amount: Amount, done: int) -> Amount:
    """'up to 5' has only a `max`. '($5.20)', which is a loss to an accountant, has no value."""
    text = terms.text
    if not terms.has_digits(amount) and (start := _unknown_words(terms, amount)) is not None:
        return amount._replace(start=max(start, done)).unread()
    left, right = before_space(text, amount.start) - 1, past_space(text, amount.end) + 1
    bracketed = text[left : left + 1] + text[right - 1 : right] == "()"
    if bracketed and terms.type == "money" and terms.is_alone(left, right):
        return amount._replace(start=left).unread(right)
    start, is_most = _bound(terms, amount.start)
    if start < done:
        return amount
    if is_most and amount.max is None:
        amount = amount._replace(value=None, max=amount.value)
    return amount._replace(start=start)


def _unknown_words(terms: Terms, amount: Amount) -> int | None:
    """Where a number in words really begins: 'few hundred', 'of a second', 'umpty-five'."""
    text, start = terms.text, amount.start
    if text.endswith("-", 0, start) and text[start - 2 : start - 1].isalpha():
        return text.rfind(" ", 0, start) + 1
    vague = terms.phrase_before("vague", start)
    return terms.phrase_before("of", start) if vague is None and amount.value == 1 else vague


def _bound(terms: Terms, start: int) -> tuple[int, bool]:
    """Where a sign or a phrase such as '>=' begins, and whether it gives the most."""
    if sign := _RELATION.search(terms.text, max(start - 3, 0), start):
        return sign.start(), bool(sign["most"])
    found = {key: terms.phrase_before(key, start) for key in ("at_least", "at_most", "between")}
    bounds = ((at, key == "at_most") for key, at in found.items() if at is not None)
    return min(bounds, default=(start, False))


def _in_minutes(amount: Amount) -> Amount:
    if not (size := ratio(amount.unit, "min")):
        return amount.unread()
    value, most = (number and number * size for number in (amount.value, amount.max))
    return amount._replace(value=value, max=most, unit="min")
