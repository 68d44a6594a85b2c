"""The names of units and currencies, and what each means on a page."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import starmap
from typing import NamedTuple

from ...config.cldr import COMMON_CURRENCIES, conventions, currencies, names
from ...config.language import DEFAULT, Locale, Phrases, language
from ...config.units import TIME, UNITS
from .vocabulary import Vocabulary, plain, spoken
from .words import stop_words

_POWERS = {"²": ("^2", "2"), "³": ("^3", "3")}  # lines spell `m<sup>2</sup>` as m^2


class Spelling(NamedTuple):
    """One meaning of a name. Names that differ only in case share an entry of a vocabulary."""

    written: str
    unit: str
    listed: bool
    """It is from a language file, so it is the usual meaning."""


@cache
def unit_names(code: str, of_time: bool) -> Vocabulary[list[Spelling]]:
    """Those of the page's language and of English, and the other languages' where they are
    neither short nor ordinary words of this one."""
    found: dict[str, list[Spelling]] = defaultdict(list)
    refused = set(map(plain, language(code).no_units))
    for each in dict.fromkeys([code, DEFAULT, *spoken(code)]):
        for spelling in _spellings(each, of_time):
            key = plain(spelling.written)
            if key in refused or (each != code and key in stop_words(code)):
                continue
            if each == code:
                found[key].append(spelling)
            elif each == DEFAULT:
                found[key].append(spelling._replace(listed=spelling.listed and not found[key]))
            elif key not in found and (len(key) > 2 or not key.isascii()):
                found[key].append(spelling)
    return Vocabulary(found.items())


@cache
def _spellings(code: str, of_time: bool) -> list[Spelling]:
    listed = [(unit, list(own), True) for unit, own in language(code).units.items()]
    known = [(unit, own.split("|"), False) for unit, own in names(code).units.items()]
    return [
        Spelling(written, unit, is_listed)
        for unit, own, is_listed in listed + known
        if of_time == (unit in UNITS and UNITS[unit].system == TIME)
        for name in filter(None, own)
        for written in (name.rstrip("."), *(name[:-1] + p for p in _POWERS.get(name[-1], ())))
    ]


def meanings(spellings: list[Spelling], written: str) -> list[Spelling]:
    """Case counts where it tells units apart: Mb and MB."""
    return [one for one in spellings if one.written == written] or spellings


class Sign(NamedTuple):
    """A currency's sign, name or code."""

    written: str
    currencies: tuple[str, ...]
    """All that it may stand for."""
    usual: str = ""
    """The one that it stands for where nothing says otherwise."""
    size: Fraction = Fraction(1)

    @property
    def is_code(self) -> bool:
        return self.currencies == (self.written,)

    @property
    def is_common(self) -> bool:
        """It is no mere code of a lesser currency, which may as well be a word or a name."""
        return not self.is_code or self.written in COMMON_CURRENCIES

    def fits(self, written: str) -> bool:
        """Codes and short signs are words and units too, unless their case is kept: try, ft."""
        if not self.is_common:
            return written == self.written
        if len(self.written) > 2 or not _is_letters(self.written):
            return True
        return written == self.written or (
            len(written) > 1 and not written.islower() and plain(written) == plain(self.written)
        )

    def currency(self, locale: Locale) -> str:
        """That which the page states, else that of its region, else the usual one."""
        for own in locale.currency, _regional().get(locale.region):
            if own and own in self.currencies:
                return own
        return self.usual


@cache
def signs(locale: Locale) -> Vocabulary[Sign]:
    def forms(written: str) -> list[str]:
        return [written, f"{written[:-1]} $"] if written[2:] == "$" else [written]

    return Vocabulary((form, sign) for sign in _signs(locale) for form in forms(sign.written))


def _signs(locale: Locale) -> Iterator[Sign]:
    """The first of a spelling counts."""
    tables = (conventions(one).signs for one in (Locale(), locale))
    usual = {_normal(sign): code for table in tables for sign, code in table.items()}
    users = _users()

    def sign(written: str, keys: list[str], size: Fraction = Fraction(1)) -> Sign:
        """A key is a currency, or a sign that stands for some."""
        if keys[0] not in currencies():
            return Sign(written, tuple(users[keys[0]]), usual.get(keys[0], ""), size)
        return Sign(written, (*keys, *users.get(written, ())), keys[0] * (len(keys) == 1), size)

    for written, code in usual.items():
        if code in currencies() and (currencies()[code].regions or not _is_letters(written)):
            yield sign(written, [code])
    for each in dict.fromkeys([locale.language, DEFAULT, *spoken(locale.language)]):
        yield from starmap(sign, _currency_words(each, each in (locale.language, DEFAULT)))
    at_home = {locale.currency, _regional().get(locale.region)}
    for written, codes in users.items():
        if not _is_letters(written) or not at_home.isdisjoint(codes):
            yield Sign(written, tuple(codes), codes[0] * (len(codes) == 1))
    yield from (Sign(code, (code,), code) for code in currencies())


def _currency_words(code: str, is_own: bool) -> Iterator[tuple[str, list[str], Fraction]]:
    """Of a language that is not the page's, only the common currencies count, and no cents."""
    whole, cent = Fraction(1), Fraction(1, 100)
    yield from ((*pair, whole) for pair in _by_spelling(language(code).currencies).items())
    for currency, known in names(code).currencies.items():
        if is_own or currency in COMMON_CURRENCIES:
            yield from ((name, [currency], whole) for name in known.split("|") if name != currency)
    if is_own:
        yield from ((*pair, cent) for pair in _by_spelling(language(code).cents).items())


@cache
def _users() -> dict[str, list[str]]:
    """The currencies that have each sign at home. There 'HK$' is also written '$'."""
    users = defaultdict(list)
    for code, currency in currencies().items():
        sign = _normal(currency.sign)
        for written in dict.fromkeys([sign, "$" if sign.endswith("$") else sign]) if sign else ():
            users[written].append(code)
    return dict(users)


def _by_spelling(table: dict[str, Phrases]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for key, spellings in table.items():
        for spelling in spellings:
            found[spelling].append(key)
    return found


def _normal(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).rstrip(".")


def _is_letters(sign: str) -> bool:
    """Such a sign is taken for a currency only near its home."""
    return sign.isascii() and "$" not in sign


@cache
def _regional() -> dict[str, str]:
    return {region: code for code, one in currencies().items() for region in one.regions.split()}
