from pathlib import Path

import phonenumbers
import pytest

from unrender.config.cldr import conventions, currencies, names, read_conventions, read_names
from unrender.config.language import Locale, languages, locale_of
from unrender.tasks.text.amounts import amounts, first_amount, measure
from unrender.tasks.text.values import values

LINES = Path(__file__).with_name("amounts.txt").read_text("utf-8").splitlines()
AMOUNTS = [line.split(" | ") for line in LINES if line and not line.startswith("#")]


def phones(text, code="en"):
    return [
        text[start:end] for start, end, type in values(text, locale_of(code)) if type == "phone"
    ]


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
        ("en", "(607) 555-0109 ext. 212"),
        ("en", "607-555-0109x12"),
        ("en", "607-555-0109, extension 7"),
        ("en-NZ", "03 234 5678"),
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
    "address", ["o'hara@example.org", "a.b+c@example.org", "https://example.org/wiki/Kiln_(oven)"]
)
def test_an_address_is_found_whole(address):
    assert [span[:2] for span in values(f"('{address}), or")] == [(2, 2 + len(address))]


@pytest.mark.parametrize(("kind", "text", "expected"), AMOUNTS)
def test_an_amount_is_read_whole_or_not_at_all(kind, text, expected):
    type, locale = kind.split()[0], locale_of(kind.split()[1])

    def read(text):
        found = measure(text, type, locale).items()
        return " ".join(f"..{v}" if name == "max" else v for name, v in found) or "-"

    assert read(text) == expected
    if amount := first_amount(text, type, locale):  # a field keeps only this much of the text
        assert read(text[amount.start : amount.end]) == expected


def test_amounts_are_found_with_their_units():
    text = "Add 2 eggs and 250 g flour, bake 10-15 min for $3."
    found = {
        type: [text[a.start : a.end] for a in amounts(text, type, Locale())]
        for type in ("number", "quantity", "duration", "money")
    }
    assert found == {
        "number": ["2", "250", "10-15", "3"],
        "quantity": ["250 g"],
        "duration": ["10-15 min"],
        "money": ["$3"],
    }


@pytest.mark.parametrize("code", languages())
def test_the_extract_of_cldr_agrees_with_babel(code):
    kept, fresh = names(code), read_names([code], currencies())
    assert kept.units.keys() == fresh.units.keys()
    assert all(kept.months[n].startswith(spellings) for n, spellings in fresh.months.items())
    assert conventions(Locale(code)).decimal == read_conventions(Locale(code)).decimal
