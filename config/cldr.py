"""What the Unicode CLDR knows of languages, regions and currencies.

Loading Babel's locales takes longer than converting a page, so what we use of the languages
that have a file is kept in languages/cldr.json. To renew it: python -m unrender.config.cldr
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, json

from .language import Locale, languages
from .units import UNITS

if TYPE_CHECKING:
    import babel

_EXTRACT = Path(__file__).parent / "languages" / "cldr.json"
COMMON_CURRENCIES = ("EUR", "USD", "GBP", "CHF", "JPY", "CNY", "INR", "BRL", "CAD", "AUD", "MXN")


class Names(Struct, frozen=True):
    """A language's words. Each text holds several spellings, with '|' between them."""

    months: dict[int, str] = {}
    weekdays: str = ""
    units: dict[str, str] = {}
    currencies: dict[str, str] = {}


class Conventions(Struct, frozen=True):
    """How a language is written in one region."""

    region: str = ""
    """Where none is given, that in which most of its speakers live."""
    decimal: str = "."
    group: str = ","
    date_order: str = ""
    """'dMy', 'Mdy' or 'yMd'."""
    scales: dict[str, int] = {}
    signs: dict[str, str] = {}
    """The currency that each sign stands for."""


class Currency(Struct, frozen=True, array_like=True):
    digits: int
    """How many decimals its amounts usually have."""
    decimal: str
    sign: str
    """This and the decimal separator are those of its home."""
    regions: str


class _Extract(Struct):
    names: dict[str, Names]
    conventions: dict[str, Conventions]
    currencies: dict[str, Currency]


@cache
def names(code: str) -> Names:
    return _extract().names.get(code) or read_names([code], currencies())


@cache
def conventions(locale: Locale) -> Conventions:
    known = _extract().conventions.get(locale.language)
    if known and locale.region in ("", known.region) and not locale.script:
        return known
    return read_conventions(locale)


def currencies() -> dict[str, Currency]:
    """Every ISO 4217 code. Those that are no longer tender have no region."""
    return _extract().currencies


@cache
def _extract() -> _Extract:
    return json.decode(_EXTRACT.read_bytes(), type=_Extract)


def _locales(tags: Iterable[str]) -> Iterator["babel.Locale"]:
    import babel

    for tag in tags:
        try:
            yield babel.Locale.parse(tag)
        except (babel.UnknownLocaleError, ValueError):
            continue


def read_names(tags: Iterable[str], tender: dict[str, Currency]) -> Names:
    """Those of all these locales together."""
    from babel.numbers import get_currency_name

    locales = list(_locales(tags))

    def calendar(kind: str, keys: Iterable[int]) -> str:
        tables = [getattr(locale, kind) for locale in locales]
        forms = [
            (use, size) for use in ("format", "stand-alone") for size in ("wide", "abbreviated")
        ]
        return _joined(
            table[use][size][key] for table in tables for use, size in forms for key in keys
        )

    return Names(
        {month: calendar("months", [month]) for month in range(1, 13)},
        calendar("days", range(7)),
        {
            symbol: _joined(name for locale in locales for name in _unit_names(unit.cldr, locale))
            for symbol, unit in UNITS.items()
            if unit.cldr
        },
        {
            code: _joined(get_currency_name(code, n, one) for one in locales for n in (1, 2))
            for code, currency in tender.items()
            if currency.regions
        },
    )


def _unit_names(unit: str, locale: "babel.Locale") -> Iterator[str]:
    from babel.units import UnknownUnitError, format_unit

    for size in ("long", "short", "narrow"):
        try:
            written = [format_unit(n, unit, size, locale=locale) for n in (1, 2, 5)]
        except UnknownUnitError:
            return
        spellings = (text[1:] for text in written if text[0].isdigit() and unit not in text)
        yield from (spelling for spelling in spellings if spelling not in "°#")  # of several uses


def read_conventions(locale: Locale) -> Conventions:
    from babel import core, numbers

    code, script, region = locale.language, locale.script, locale.region
    tags = (
        "_".join(filter(None, parts)) for parts in ([code, script, region], [code, script], [code])
    )
    if not (own := next(_locales(tags), None)):
        return Conventions(region)
    likely = core.parse_locale(core.get_global("likely_subtags").get(code, code))[1]
    return Conventions(
        region or likely or "",
        numbers.get_decimal_symbol(own),
        numbers.get_group_symbol(own),
        "".join(dict.fromkeys(re.findall("[dMy]", own.date_formats["short"].pattern))),
        dict(_scales(own)),
        {
            " ".join(sign.split()): code
            for code, sign in own.currency_symbols.items()
            if sign not in (code, "¤")
        },
    )


def _scales(locale: "babel.Locale") -> Iterator[tuple[str, int]]:
    """The pattern '00 Mio.' for 10,000,000 says that Mio. is a million."""
    tables = [*locale.compact_decimal_formats.values(), *locale.compact_currency_formats.values()]
    for patterns in (patterns for table in tables for patterns in table.values()):
        for number, pattern in patterns.items():
            found = re.fullmatch(r"[^0]*(0+)([^0;]+)", pattern.pattern)
            if found and (name := " ".join(re.sub(r"[¤'\u200e\u200f]", "", found[2]).split())):
                yield name, int(number) // 10 ** (len(found[1]) - 1)


def _read_currencies() -> dict[str, Currency]:
    from babel import core, languages, numbers

    homes = defaultdict(list)
    for region in sorted(core.get_global("territory_currencies")):
        for code in numbers.get_territory_currencies(region)[:1]:
            homes[code].append(region)
    found = {}
    for code in sorted(numbers.list_currencies()):
        region = "DE" if code == "EUR" else code[:2]
        spoken = languages.get_official_languages(region, de_facto=True)
        home = next(_locales(f"{each}_{region}" for each in spoken), None)
        sign = numbers.get_currency_symbol(code, home) if home and homes[code] else code
        found[code] = Currency(
            numbers.get_currency_precision(code),
            numbers.get_decimal_symbol(home) if home else "",
            "".join(c for c in sign if unicodedata.category(c) != "Cf") if sign != code else "",
            " ".join(homes[code]),
        )
    return found


def _joined(spellings: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(" ".join(spelling.split()) for spelling in spellings))


def _write_extract() -> None:
    from babel.localedata import locale_identifiers

    tags = sorted(tag for tag in locale_identifiers() if not re.search("_(Dsrt|Shaw|Latn)", tag))
    tender = _read_currencies()
    extract = _Extract(
        {
            c: read_names((tag for tag in tags if tag.split("_")[0] == c), tender)
            for c in languages()
        },
        {code: read_conventions(Locale(code)) for code in languages()},
        tender,
    )
    _EXTRACT.write_bytes(json.encode(extract).replace(b"},", b"},\n") + b"\n")


if __name__ == "__main__":
    _write_extract()
