"""Babel is the oracle: what it formats is read back, or gets no value. No text raises."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from babel import dates, localedata, numbers
from babel.units import format_unit
from hypothesis import given
from hypothesis import strategies as st

from unrender.config.language import languages, locale_of
from unrender.config.units import TIME, UNITS
from unrender.tasks.text.amounts import amounts
from unrender.tasks.text.values import attributes, machine_attributes, values

REGIONAL = [t for t in sorted(localedata.locale_identifiers()) if t.split("_")[0] in languages()]
TAGS = st.sampled_from([*REGIONAL, *"ar cs da fi hi hu id ko nb pl ru sv th tr uk vi".split()])
DAYS = st.dates(date(1950, 1, 1), date(2048, 1, 1))
STYLES = st.sampled_from(["short", "medium", "long", "full"])
NUMBERS = st.decimals(-(10**9), 10**9, places=2)
CURRENCIES = st.sampled_from("EUR USD GBP CHF BRL CAD MXN INR SEK PLN".split())
TYPES = ("date", "number", "money", "quantity", "duration")

EXAMPLES = Path(__file__).with_name("amounts.txt").read_text("utf-8").split()
PIECES = st.one_of(
    st.sampled_from(
        [*dict.fromkeys(EXAMPLES), *"May Fall mar. bis à 年 月 日 令和 Fri T tel".split()]
    ),
    st.sampled_from(" /-.,:'()+^"),
    st.integers(0, 32).map(str),
    st.integers(0, 2100).map(str),
    st.text(max_size=3),
)


def read(text, type, tag):
    return attributes(" ".join(text.split()), type, locale_of(tag))


def is_read_back(found, number, unit=None):
    value = Decimal(found.get("value", number))
    return value == number and "max" not in found and found.get("unit", unit) == unit


@given(
    st.lists(PIECES, max_size=9).map("".join) | st.text(),
    st.sampled_from(["en", "de", "fr", "zh", "en-GB"]),
)
def test_any_text_is_read_into_ordered_spans(text, tag):
    locale = locale_of(tag)
    for type in TYPES:
        attributes(text, type, locale)
        machine_attributes(text, type, locale)
    for found in values(text, locale), *(amounts(text, type, locale) for type in TYPES[1:]):
        edges = [0, *(edge for one in found for edge in one[:2]), len(text)]
        assert edges == sorted(edges)


@given(DAYS, st.times(), STYLES, TAGS)
def test_a_day_is_read_back(day, time, style, tag):
    moment = datetime.combine(day, time)
    for text in (
        dates.format_date(day, style, tag),
        dates.format_datetime(moment, style, locale=tag),
    ):
        assert all(str(day).startswith(bound) for bound in read(text, "date", tag).values()), text


@given(DAYS, st.sampled_from(["long", "full"]), st.sampled_from([*languages()]))
def test_a_day_in_words_is_read_exactly(day, style, tag):
    assert read(dates.format_date(day, style, tag), "date", tag) == {
        "start": str(day),
        "end": str(day),
    }


@given(
    DAYS,
    st.integers(1, 400),
    st.sampled_from(["yMMMd", "yMMMEd"]),
    st.sampled_from([*languages(), "en_GB"]),
)
def test_a_range_of_days_is_read_back(first, length, skeleton, tag):
    last = first + timedelta(length)
    found = read(dates.format_interval(first, last, skeleton, locale=tag), "date", tag)
    assert (found["start"], found["end"]) == (str(first), str(last))


@given(NUMBERS, TAGS)
def test_a_number_is_read_back(number, tag):
    text = numbers.format_decimal(number, locale=tag)
    assert Decimal(read(text, "number", tag)["value"]) == number


@given(st.integers(10, 99), st.integers(2, 9), st.sampled_from(["short", "long"]), TAGS)
def test_a_compact_number_is_read_back(digits, zeros, style, tag):
    number = digits * 10**zeros
    text = numbers.format_compact_decimal(number, format_type=style, locale=tag, fraction_digits=1)
    assert is_read_back(read(text, "number", tag), number), text


@given(NUMBERS, CURRENCIES, st.sampled_from(["standard", "accounting", "name"]), TAGS)
def test_a_price_is_read_back(number, currency, style, tag):
    text = numbers.format_currency(number, currency, locale=tag, format_type=style)
    found = read(text, "money", tag)
    assert is_read_back(found, number, currency), text
    assert found or number <= 0


@given(
    NUMBERS.map(abs),
    st.sampled_from([s for s, unit in UNITS.items() if unit.cldr and unit.system != TIME]),
    st.sampled_from(["long", "short", "narrow"]),
    st.sampled_from([tag for tag in REGIONAL if tag[:2] not in ("zh", "ja")]),
)
def test_a_quantity_is_read_back(number, symbol, style, tag):
    text = format_unit(number, UNITS[symbol].cldr, style, locale=tag)
    assert is_read_back(read(text, "quantity", tag), number, symbol), text
