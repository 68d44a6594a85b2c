"""A record's own link, and the address that makes it absolute."""

import pytest
from schemas import mined

from unrender.config.topic import Topic
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import conversion
from unrender.tasks.mapping.conform import conform
from unrender.tasks.publish.plan import plan_tables
from unrender.tasks.publish.records import as_records
from unrender.tasks.publish.rows import rows
from unrender.tasks.read.page import Page
from unrender.tasks.xml import from_xml

CONCEPTS = {"products": {"kind": "section", "record": ["date", "name"]}, "date": {"kind": "field"}}
SHOP = Topic(name="r", concepts=CONCEPTS)
CART = '<text val="Add to cart" href="/cart"/>'
CANONICAL = '<link rel="canonical" href="https://canonical.example/shop/">'
OPEN_GRAPH = '<meta property="og:url" content="https://graph.example/shop/">'
SAVED = "<!-- saved from url=(0027)https://saved.example/shop/ -->"
SINGLE_FILE = "<!--\n Page saved with SingleFile \n url: https://single.example/shop/ \n-->"


def first_row(page, structure):
    schema = mined([page], structure)
    plan = plan_tables(schema, structure)
    row = rows(page, conform(page, schema, structure), plan).sections["products"][0]
    return {name: row[key] for key, name in plan.sections["products"].columns.items() if key in row}


@pytest.mark.parametrize(
    ("held", "link"),
    [
        (f'<text val="Sale" href="/sale"/><name val="Alder" href="alder"/>{CART}', "alder"),
        ('<date val="2020" href="/2020"/><name val="Alder" href="alder"/>', "alder"),
        ('<text val="No. 1" block="heading" href="1"/><name val="Alder"/>', "1"),
        (f'<name val="Alder"/>{CART}', None),
        ('<name val="Alder"/><text val="Maker: Ivo" block="heading" href="/ivo"/>', None),
        ('<name val="Alder or Ash" href="alder" links="alder ash"/>', None),
        ('<name val="Alder" href="javascript:show(1)"/>', None),
    ],
)
def test_a_row_has_the_link_that_stands_for_its_record(held, link):
    xml = f'<r base="https://oak.example/shop/"><products><entry>{held}</entry></products></r>'
    page, expected = from_xml(xml.encode()), link and f"https://oak.example/shop/{link}"
    assert first_row(page, SHOP.structure).get("link") == expected
    assert as_records(page, SHOP.structure)["products"][0].get("link") == expected


def test_a_concept_called_link_keeps_its_name():
    topic = Topic(name="r", concepts={"products": {"kind": "section", "record": ["link"]}})
    page = from_xml(b'<r><products><entry><link val="Alder" href="a"/></entry></products></r>')
    row = {"link": "Alder", "links": "a", "link_": "a"}
    assert first_row(page, topic.structure) == row


@pytest.mark.parametrize(
    ("head", "url", "link"),
    [
        ("", None, "alder"),
        (OPEN_GRAPH, None, "https://graph.example/shop/alder"),
        (OPEN_GRAPH + CANONICAL, None, "https://canonical.example/shop/alder"),
        (SAVED + CANONICAL, None, "https://saved.example/shop/alder"),
        (SINGLE_FILE, None, "https://single.example/shop/alder"),
        (SAVED, "https://crawled.example/shop/2", "https://crawled.example/shop/alder"),
        ('<base href="/p/">', "https://crawled.example/shop/", "https://crawled.example/p/alder"),
        ('<base href="https://base.example/">', None, "https://base.example/alder"),
        ('<link rel="canonical" href="http://[broken">', "file:///shop.html", "alder"),
    ],
)
def test_a_link_is_absolute_where_the_address_is_known(head, url, link):
    topic = Topic(name="r", concepts={"chairs": {"kind": "section"}})
    html = f'{head}<h1>Oak Works</h1><h2><a href="alder">Chairs</a></h2><p>All made by hand.</p>'
    stages = apply(conversion(topic, "full", "lexbor", Model()), Page(html.encode(), url=url))
    assert as_records(stages["consolidate"], topic.structure)["chairs"][0]["link"] == link
