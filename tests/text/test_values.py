import random

import phonenumbers
import pytest
from babel.numbers import format_currency, format_decimal

from unrender.config.cldr import cldr, from_babel
from unrender.config.language import languages
from unrender.tasks.text.amounts import amounts, measure
from unrender.tasks.text.values import attributes, values


def phones(text, code="en"):
    return [text[start:end] for start, end, type in values(text, code) if type == "phone"]


@pytest.mark.parametrize(
    ("code", "number"),
    [
        ("en", "607/555-0109"),
        ("en", "123-456-7890"),
        ("en", "607.555.0109"),
        ("en", "555-0134"),
        ("en", "1-800-555-0199"),
        ("en", "1800 555 0199"),
        ("en", "+1 (607) 555 0109"),
        ("en", "(+49) 30 901820"),
        ("en", "0049 30 901820"),
        ("en", "020 7946 0958"),
        ("en", "9876543210"),
        ("en", "030 / 23125 123"),
        ("de", "06221-1234"),
        ("fr", "01.99.00.12.34"),
        ("ja", "０３-５５５５-０１３４"),
    ],
)
def test_a_phone_number_is_found_whole(code, number):
    assert phones(f"Ann ({number}), Elm", code) == phones(number, code) == [number]


@pytest.mark.parametrize(
    "text",
    [
        "Ithaca, NY 14853-7501",
        "Hoboken 07030-1234",
        "1885 - 1889",
        "ISBN 9780306406157",
        "978-0-306-40615-7",
        "ISBN-10: 0306406152",
        "ISSN 0378-5955",
        "192.168.100.200",
        "3.14159265",
        "12 500 000",
        "123-45-6789",
        "Order #6075550109",
        "12.05.2021 19:00",
        "17.30 – 20.45",
        "pp. 261-252 (2013)",
        "pp. 1234-1256",
        "4111 1111 1111 1111",
        "10 20 30 40 50",
    ],
)
def test_other_numbers_are_no_phone_numbers(text):
    assert phones(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("NY 14853 607-555-0109", ["607-555-0109"]),
        ("607-555-0109 / 607-555-0110", ["607-555-0109", "607-555-0110"]),
        ("Tel.55501119, 55501120", ["55501119", "55501120"]),
        ("电话：13800138000或邮件", ["13800138000"]),
    ],
)
def test_phone_numbers_among_others(text, found):
    assert phones(text) == found


def test_the_example_numbers_of_each_language_are_found():
    styles = phonenumbers.PhoneNumberFormat
    for code, language in languages().items():
        for region in language.regions:
            for kind in (
                phonenumbers.PhoneNumberType.FIXED_LINE,
                phonenumbers.PhoneNumberType.MOBILE,
            ):
                example = phonenumbers.example_number_for_type(region, kind)
                for style in styles.NATIONAL, styles.INTERNATIONAL, styles.E164:
                    text = phonenumbers.format_number(example, style)
                    assert phones(text, code) == [text], region


def test_an_address_ends_where_a_script_without_spaces_begins():
    text = "邮箱ann@example.org或https://example.org/a。谢谢"
    assert [text[a:b] for a, b, _ in values(text)] == ["ann@example.org", "https://example.org/a"]


@pytest.mark.parametrize(
    ("type", "code", "text", "expected"),
    [
        ("number", "en", "1,234.5 pages", "1234.5"),
        ("number", "de", "1.234,5", "1234.5"),
        ("number", "en", "1,500", "1500"),
        ("number", "de", "1,500", "1.5"),
        ("number", "de", "1.500", "1500"),
        ("number", "en", "GPA: 3,75", "3.75"),
        ("number", "de", "4.5", "4.5"),
        ("number", "en", "0,125", "0.125"),
        ("number", "fr", "12 500,25", "12500.25"),
        ("number", "en", "1,23,456", "123456"),
        ("number", "en", "low: −3.5", "-3.5"),
        ("number", "en", ".5", "0.5"),
        ("number", "en", "Serves 4 to 6", "4 6"),
        ("number", "en", "1-2 million", "1000000 2000000"),
        ("number", "en", "Size A4, 12 sheets", "12"),
        ("number", "ja", "３万", "30000"),
        ("number", "en", "version 1.2.3", ""),
        ("number", "en", "one of them", ""),
        ("money", "en", "2 for $1,299.99", "1299.99 USD"),
        ("money", "de", "12,50 €", "12.5 EUR"),
        ("money", "de", "CHF 1’850.–", "1850 CHF"),
        ("money", "de", "Fr. 90", "90 CHF"),
        ("money", "en", "£5 to £8", "5 8 GBP"),
        ("money", "en", "$50-60k", "50000 60000 USD"),
        ("money", "en", "$5 CAD", "5 CAD"),
        ("money", "en", "-$5", "-5 USD"),
        ("money", "en", "EUR5", "5 EUR"),
        ("money", "en", "SEK 120", "120 SEK"),
        ("money", "pt", "R$ 1.200", "1200 BRL"),
        ("money", "zh", "¥88", "88 CNY"),
        ("money", "ja", "1,200円", "1200 JPY"),
        ("money", "en", "try 12.50", "12.5"),
        ("quantity", "en", "1½ cups flour", "1.5 cup"),
        ("quantity", "en", "1 1/2 Tbsp. oil", "1.5 tbsp"),
        ("quantity", "en", "1-1/2 tsp", "1.5 tsp"),
        ("quantity", "en", "1¹⁄₂ lbs", "1.5 lb"),
        ("quantity", "en", "⅓ cup", "0.3333 cup"),
        ("quantity", "en", "1/2-3/4 cup", "0.5 0.75 cup"),
        ("quantity", "en", "2–3 cloves garlic", "2 3 clove"),
        ("quantity", "en", "2 large eggs", "2"),
        ("quantity", "en", "a pinch of salt", "1 pinch"),
        ("quantity", "en", "1/0 cup", ""),
        ("quantity", "de", "0,5l Milch", "0.5 l"),
        ("quantity", "de", "2 EL Öl", "2 tbsp"),
        ("quantity", "fr", "2 cuillères à soupe d'huile", "2 tbsp"),
        ("quantity", "zh", "面粉250克", "250 g"),
        ("quantity", "en", "85 m²", "85 m2"),
        ("quantity", "en", "85 m^2", "85 m2"),
        ("quantity", "en", "salt", ""),
        ("duration", "en", "1 hour, 30 minutes", "90 min"),
        ("duration", "en", "1h30m", "90 min"),
        ("duration", "en", "1 hr and 5 mins", "65 min"),
        ("duration", "en", "1½ hours", "90 min"),
        ("duration", "en", "1-2 hours", "60 120 min"),
        ("duration", "en", "45 min to 1 hour", "45 60 min"),
        ("duration", "en", "half an hour", "30 min"),
        ("duration", "en", "90 seconds", "1.5 min"),
        ("duration", "en", "PT1H15M", "75 min"),
        ("duration", "en", "1:30:00", "90 min"),
        ("duration", "en", "Serves 4, takes 20 minutes", "20 min"),
        ("duration", "de", "1 Std. 10 Min.", "70 min"),
        ("duration", "de", "1:30 h", "90 min"),
        ("duration", "de", "2 Tage", "2880 min"),
        ("duration", "fr", "1 h 30", "90 min"),
        ("duration", "es", "10 a 15 minutos", "10 15 min"),
        ("duration", "en", "40 minuti", "40 min"),
        ("duration", "ja", "1時間30分", "90 min"),
        ("duration", "en", "1:30", ""),
        ("duration", "en", "45", ""),
    ],
)
def test_measure(type, code, text, expected):
    assert " ".join(measure(text, type, code).values()) == expected


def test_amounts_are_found_with_their_units():
    text = "Add 2 eggs and 250 g flour, bake 10-15 min for $3."
    found = {
        type: [text[a.start : a.end] for a in amounts(text, type)]
        for type in ("number", "quantity", "duration", "money")
    }
    assert found == {
        "number": ["2", "250", "10-15", "3"],
        "quantity": ["250 g"],
        "duration": ["10-15 min"],
        "money": ["$3"],
    }


def test_numbers_and_prices_as_babel_writes_them_are_read_back():
    chance = random.Random(0)
    for code in [*languages()] * 30:
        number = chance.randrange(10 ** chance.randint(1, 9)) / 100
        currency = chance.choice(["EUR", "USD", "GBP", "CHF", "BRL"])
        text = format_decimal(number, locale=code)
        assert float(measure(text, "number", code)["value"]) == number, text
        text = format_currency(number, currency, locale=code)
        price = measure(text, "money", code)
        assert (float(price["value"]), price["unit"]) == (number, currency), text


def test_any_text_is_read_without_error_into_ordered_spans():
    chance = random.Random(0)
    bits = "0 1 12 1999 2005 00 ½ ² / - – . , : ' ( ) + $ h min May de bis 年 月 十 PT e".split()
    for _ in range(1500):
        text = "".join(chance.choice(bits) + " " * chance.randint(0, 1) for _ in range(7))
        for type in ("date", "number", "money", "quantity", "duration"):
            attributes(text, type, chance.choice(["en", "de"]))
        edges = [edge for value in values(text) for edge in value[:2]]
        assert edges == sorted(edges), text


@pytest.mark.parametrize("code", languages())
def test_the_extract_of_cldr_agrees_with_babel(code):
    kept, fresh = cldr(code), from_babel(code)
    assert (kept.months, kept.decimal, kept.units.keys()) == (
        fresh.months,
        fresh.decimal,
        fresh.units.keys(),
    )
