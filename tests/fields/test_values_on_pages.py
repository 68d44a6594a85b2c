"""Typed values as a user gets them: from labels, markup and what a page states for machines."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender.flows import api

TITLE = {"main": True, "one": True, "extent": "line"}


def extract(body, type=None, name="price", lang="en", head="", **keys):
    """The field's text and typed values, without the name before each."""
    concept = {"one": True, "kind": "field", **keys} | ({"type": type} if type else {})
    topic = api.Topic(name="page", concepts={"title": TITLE, name: concept})
    page = f'<html lang="{lang}"><head>{head}</head><body><h1>Copper Kettle</h1>{body}'
    found = api.extract(page.encode(), topic)
    own = ("", "_value", "_max", "_unit", "_start", "_end")
    return tuple(found[name + key] for key in own if found.get(name + key) is not None)


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product(name="Copper Kettle", **properties):
    return {"@type": "Product", "name": name} | properties


@pytest.mark.parametrize(
    ("type", "text", "expected"),
    [
        ("money", "$1.2M", ("$1.2M", 1200000, "USD")),
        ("money", "$1.2Q at most", ("$1.2Q at most",)),
        ("money", "$9/mo + VAT", ("$9", 9, "USD")),
        ("money", "$24<sup>95</sup>", ("$24^95", 24.95, "USD")),
        ("money", "$24<small>95</small>", ("$24^95", 24.95, "USD")),
        ("money", '$<b>24</b><b class="price-cents">95</b>', ("$24^95", 24.95, "USD")),
        ("money", "$<b>24</b><b>95</b>", ("$2495", 2495, "USD")),
        ("money", '<data value="1299">$1.299</data>', ("$1.299", 1299, "USD")),
        ("quantity", "2 x 400 g tins", ("2 x 400 g tins",)),
        ("quantity", "5 furlongs", ("5 furlongs", 5)),
        ("quantity", "250 cm<sup>3</sup>", ("250 cm^3", 250, "cm3")),
        ("number", "&gt;= 18", (">= 18", 18)),
        ("number", "three", ("three", 3)),
        ("duration", '<time datetime="PT45M">a good while</time>', ("a good while", 45, "min")),
        (
            "date",
            '<time datetime="2024-05-02T23:00Z">today</time>',
            ("today", "2024-05-02", "2024-05-02"),
        ),
        (
            "date",
            '<time datetime="2024-04-03">03/04/2024</time>',
            ("03/04/2024", "2024-04-03", "2024-04-03"),
        ),
        (
            "date",
            '<time datetime="2024-05-03T01:00Z">2 May 2024</time>',
            ("2 May 2024", "2024-05-02", "2024-05-02"),
        ),
        (None, "B-", ("B-",)),
        (None, "AB+", ("AB+",)),
        (None, "&gt; 18", ("> 18",)),
        (None, "-5 to +5", ("-5 to +5",)),
        (None, "=&gt; Elm -", ("Elm",)),
    ],
)
def test_a_labelled_value(type, text, expected):
    assert extract(f"<p>Size: {text}</p>", type, "size") == expected


@pytest.mark.parametrize(
    ("page", "unit"),
    [
        ({}, "USD"),
        ({"lang": "en-AU"}, "AUD"),
        ({"head": '<meta property="og:locale" content="en_NZ">'}, "NZD"),
        (
            {
                "lang": "en-AU",
                "head": script(product(offers={"price": 34, "priceCurrency": "CAD"})),
            },
            "CAD",
        ),
        ({"head": '<meta property="product:price:currency" content="SGD">'}, "SGD"),
        ({"head": script(product(offers={"price": 31, "priceCurrency": "EUR"}))}, "USD"),
    ],
)
def test_the_currency_of_a_dollar_sign(page, unit):
    assert extract("<p>Price: $34</p>", "money", **page) == ("$34", 34, unit)


def test_a_note_names_the_currency():
    body = "<p>Price: $34</p><p>All prices are in Canadian dollars.</p>"
    assert extract(body, "money") == ("$34", 34, "CAD")


SHOP = {"@type": "Organization", "@id": "#oak", "name": "Oak Works", "description": "Since 1950."}
OFFER = {"@type": "Offer", "price": 1.299, "priceCurrency": "EUR"}
FORMER = {"price": 49, "priceType": "https://schema.org/StrikethroughPrice"}


@pytest.mark.parametrize(
    ("data", "name", "type", "expected"),
    [
        (product(offers=OFFER), "price", "money", ("1.299", 1.299, "EUR")),
        (product(offers={"price": "1.299,00"}), "price", "money", ("1.299,00", 1299)),
        (
            product(offers={"priceSpecification": [FORMER, {"price": 34}]}),
            "price",
            "money",
            ("34", 34),
        ),
        ([product("Tea Tin", sku="T1"), product(sku="K7")], "sku", None, ("K7",)),
        ([product("Tea Tin", sku="T1"), product("Tea Tray", sku="T2")], "sku", None, ()),
        (SHOP, "description", None, ()),
        ([SHOP, product(description="It whistles.")], "description", None, ("It whistles.",)),
        (product(brand=SHOP), "description", None, ()),
        ({"@graph": [product(brand={"@id": "#oak"}), SHOP]}, "brand", None, ("Oak Works",)),
        ({"@type": "WebPage", "mainEntity": product("Kettle 2", sku="K7")}, "sku", None, ("K7",)),
        (product(sku="A&copy=1"), "sku", None, ("A&copy=1",)),
        (product(sku={"@value": 1200}), "sku", None, ("1200",)),
        (
            product(weight={"value": 1.25, "unitText": "kg"}),
            "weight",
            "quantity",
            ("1.25 kg", 1.25, "kg"),
        ),
        (product(additionalProperty={"name": "Lid", "value": "glass"}), "lid", None, ("glass",)),
        (
            product(offers={"availability": "https://schema.org/InStock"}),
            "availability",
            None,
            ("InStock",),
        ),
    ],
)
def test_json_ld(data, name, type, expected):
    assert extract("<p>Gut im Winter.</p>", type, name, "de", script(data)) == expected


@pytest.mark.parametrize(
    ("inner", "name", "expected"),
    [
        (
            '<link itemprop="availability" href="https://schema.org/SoldOut">',
            "availability",
            "SoldOut",
        ),
        ('<meta itemprop="mpn sku" content="K7">', "sku", "K7"),
        ('<meter itemprop="rating" value="4.5"></meter>', "rating", "4.5"),
        ('<p itemprop="brand" itemscope><meta itemprop="name" content="Oak">', "brand", "Oak"),
        ('</div><meta id="far" itemprop="sku" content="K7">', "sku", "K7"),
    ],
)
def test_microdata(inner, name, expected):
    shop = 'itemscope itemtype="https://schema.org/Organization"'
    other = f'<div {shop}><meta itemprop="sku" content="X"></div>'
    item = f'<div itemscope itemtype="https://schema.org/Product" itemref="far">{inner}</div>'
    assert extract(other + item, name=name) == (expected,)


KEYS = st.sampled_from(
    "@id @type @graph @value name value price priceCurrency offers mainEntity author".split()
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["#a", "Product"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(JSON)
def test_any_json_ld_leaves_a_labelled_value_alone(data):
    head = script(data).replace("<", "\\u003c").replace("\\u003cscript", "<script", 1)
    head = head.removesuffix("\\u003c/script>") + "</script>"
    assert extract("<p>Price: 34 EUR</p>", "money", head=head) == ("34 EUR", 34, "EUR")


def test_a_line_of_thousands_of_amounts_is_tagged_up_to_the_limit_and_kept_whole():
    topic = {"name": "page", "concepts": {"price": {"kind": "field", "type": "money"}}}
    prices = [f"${number}" for number in range(1, 3001)]
    xml = api.convert(f"<p>{' | '.join(f'Price: {one}' for one in prices)}".encode(), topic)
    assert re.findall(r'<price val="([^"]*)"', xml) == prices[:300]
    assert re.findall(r"\$\d+", " ".join(re.findall(r' val="([^"]*)"', xml))) == prices
