"""What the Unicode CLDR knows of a language: its months, units, currencies and separators.

Loading Babel's locales takes longer than converting a page, so what we use of the languages
that have a file is kept in languages/cldr.json. To renew it: python -m unrender.config.cldr
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, json

from .language import DEFAULT, languages

if TYPE_CHECKING:
    from babel import Locale

_EXTRACT = Path(__file__).parent / "languages" / "cldr.json"

MINUTES = {
    "s": 1 / 60, "min": 1, "h": 60, "day": 1440, "week": 10080, "month": 43830, "year": 525960,
}  # fmt: skip
"""The units of time. A year has 365.25 days, and a month is a twelfth of it."""

# Our symbol for each of CLDR's units.
_UNITS = {
    "duration": "second:s minute:min hour:h day week month year",
    "mass": "milligram:mg gram:g kilogram:kg tonne:t ounce:oz pound:lb",
    "volume": "milliliter:ml centiliter:cl deciliter:dl liter:l cubic-meter:m3 teaspoon:tsp "
    "tablespoon:tbsp fluid-ounce:floz cup pint quart gallon pinch drop",
    "length": "millimeter:mm centimeter:cm meter:m kilometer:km inch:in foot:ft yard:yd mile:mi",
    "area": "square-meter:m2 square-kilometer:km2 square-foot:ft2 hectare:ha acre",
    "digital": "kilobyte:kB megabyte:MB gigabyte:GB terabyte:TB",
    "energy": "kilocalorie:kcal kilojoule:kJ kilowatt-hour:kWh",
    "power": "watt:W kilowatt:kW horsepower:hp",
    "electric": "volt:V",
    "frequency": "hertz:Hz megahertz:MHz gigahertz:GHz",
    "speed": "kilometer-per-hour:km/h mile-per-hour:mph",
    "temperature": "celsius:°C fahrenheit:°F",
    "concentr": "percent:%",
}
_NAMED_CURRENCIES = ("EUR", "USD", "GBP", "CHF", "JPY", "CNY", "INR", "BRL", "CAD", "AUD", "MXN")


class Cldr(Struct, frozen=True):
    """A table gives the spellings of each key, with '|' between them."""

    months: dict[int, str] = {}
    units: dict[str, str] = {}
    currencies: dict[str, str] = {}
    decimal: str = "."
    day_first: bool = False
    region: str = ""
    """Where most of its speakers live."""


@cache
def cldr(code: str) -> Cldr:
    return _extract().get(code) or from_babel(code)


@cache
def _extract() -> dict[str, Cldr]:
    return json.decode(_EXTRACT.read_bytes(), type=dict[str, Cldr])


def from_babel(code: str) -> Cldr:
    from babel import Locale, UnknownLocaleError, core, numbers

    try:
        locale = Locale.parse(code)
    except UnknownLocaleError:
        return Cldr()
    tables = [
        locale.months[use][width]
        for use in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    ]
    return Cldr(
        {month: _joined([table[month] for table in tables]) for month in range(1, 13)},
        _units(locale),
        _currencies(locale),
        numbers.get_decimal_symbol(locale),
        locale.date_formats["short"].pattern.startswith("d"),
        core.parse_locale(core.get_global("likely_subtags").get(code, code))[1] or "",
    )


def _units(locale: "Locale") -> dict[str, str]:
    from babel.units import format_unit

    def spellings(unit: str) -> list[str]:
        lengths = ("long", "short", "narrow")
        written = (format_unit(n, unit, size, locale=locale) for n in (1, 2, 5) for size in lengths)  # type: ignore[arg-type]
        return [text[1:].strip() for text in written if text[0].isdigit()]

    return {
        unit.rpartition(":")[2]: _joined(spellings(f"{kind}-{unit.partition(':')[0]}"))
        for kind, units in _UNITS.items()
        for unit in units.split()
    }


def _currencies(locale: "Locale") -> dict[str, str]:
    from babel.numbers import get_currency_name

    spellings = {code: [sign] for code, sign in locale.currency_symbols.items() if sign != code}
    if locale.language == DEFAULT:  # one list of all the codes is enough
        spellings = {code: [] for code in locale.currencies} | spellings
    for code in _NAMED_CURRENCIES:
        spellings.setdefault(code, []).extend(get_currency_name(code, n, locale) for n in (1, 2))
    return {code: _joined(spellings[code]) for code in sorted(spellings)}


def _joined(spellings: list[str]) -> str:
    return "|".join(dict.fromkeys(" ".join(spelling.split()) for spelling in spellings))


if __name__ == "__main__":
    _EXTRACT.write_bytes(json.format(json.encode({c: from_babel(c) for c in languages()})) + b"\n")
