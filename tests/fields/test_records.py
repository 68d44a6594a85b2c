"""Listings, read back as the rows of their table."""

import random

import pytest

from unrender.flows import api


def listing(*record, **fields):
    fields = {name: {"kind": "field", **keys} for name, keys in fields.items()}
    return {
        "name": "t",
        "concepts": {"rows": {"kind": "section", "record": list(record)}, **fields},
    }


def rows(html, topic, *columns):
    found = api.extract(html.encode(), topic)["rows"]
    return [tuple(" | ".join(map(str, row[name])) for name in columns) for row in found]


SHOP = listing("name", "price", price={"type": "money"})
WARES = [("Ash Ladle", "$12"), ("Elm Bowl", "$30"), ("Fir Tray", "$18"), ("Oak Board", "$44")]
CARD = "<div class=card><h3><a href=/p>{}</a></h3><p>{}</p><button>Add to cart</button></div>"
MENU = (
    "<nav><ul><li><a href=/a>Spoons</a><li><a href=/b>Bowls</a><li><a href=/c>Trays</a></ul></nav>"
)


@pytest.mark.parametrize(
    ("around", "record"),
    [
        ("{}", CARD),
        ("<ul>{}</ul>", "<li><a href=/p>{}</a> <span class=cost>{}</span>"),
        ("<table>{}</table>", "<tr><td>{}<td>{}"),
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("{}", "<h3>{}</h3><p>{}</p>"),
    ],
)
def test_a_listing_needs_no_heading_and_is_not_the_menu(around, record):
    body = around.format("".join(record.format(*ware) for ware in WARES))
    assert rows(f"{MENU}<h1>Woodware</h1>{body}", SHOP, "name", "price") == WARES


def test_a_card_may_lack_a_field_or_have_a_badge_and_rows_may_part_the_cards():
    cards = [CARD.format(*ware) for ware in WARES]
    cards[1] = cards[1].replace("<p>$30</p>", "")
    cards[2] = cards[2].replace("<h3>", "<span class=badge>New</span><h3>")
    html = f"<h1>Woodware</h1><div class=row>{cards[0]}{cards[1]}</div><div class=row>"
    assert rows(html + cards[2] + cards[3], SHOP, "name", "price") == [
        WARES[0],
        ("Elm Bowl", ""),
        *WARES[2:],
    ]


def test_a_page_with_only_a_menu_has_no_records():
    assert rows(f"{MENU}<h1>About us</h1><p>We carve by hand, and always have.", SHOP, "name") == []


def test_a_cell_that_spans_rows_fills_each_record():
    html = (
        "<table><tr><th>Name<th>Price<tr><td>Ash Ladle<td rowspan=2>$12<tr><td>Ash Spoon"
        "<tr><td>Elm Bowl<td>$30</table>"
    )
    assert rows(html, SHOP, "name", "price") == [WARES[0], ("Ash Spoon", "$12"), WARES[1]]


def test_a_reply_is_a_record_of_its_own():
    post = "<div class=post><a href=/u>{}</a> <small>{} days ago</small><p>{}</p>".format
    said = [
        ("wren", 5, "Which oil do you use on a board that meets food?"),
        ("ivo", 4, "Walnut oil, as it hardens and does not go rancid."),
        ("mara", 3, "Mind that some people cannot have nuts at all."),
        ("noor", 2, "I use nothing, and scrub the board with salt."),
    ]
    a, b, c, d = (post(*one) for one in said)
    html = f"<h1>Oils</h1>{a}{b}{c}</div></div></div>{d}</div>"
    assert rows(html, listing("user", "date", "message", date={}), "user", "date", "message") == [
        (user, f"{days} days ago", text) for user, days, text in said
    ]


def test_a_table_in_one_record_does_not_replace_the_records():
    table = "<table><tr><th>Was<th>Is<tr><td>tint<td>hue<tr><td>dull<td>matt</table>"
    html = "<h1>History</h1>" + "".join(
        f"<h2>Release 2.{n} (2021-0{n}-01)</h2><ul><li>Reads kind {n}.<li>Writes kind {n}.</ul>"
        + table * (n == 3)
        for n in (3, 2, 1)
    )
    topic = listing("version", "date", "change", date={}, version={"patterns": [r"\d\.\d"]})
    assert rows(html, topic, "date") == [(f"2021-0{n}-01",) for n in (3, 2, 1)]


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_records_does_not_matter(seed):
    wares = random.Random(seed).sample(WARES, len(WARES))
    assert rows("".join(CARD.format(*ware) for ware in wares), SHOP, "name", "price") == wares


OPTIONS = {"name": "t", "concepts": {"rows": {"kind": "section", "record": ["flag", "meaning"]}}}
FLAGS = [
    ("-a", "Prints every line as it is read."),
    ("-f name", "Reads the commands from this file, and not from the terminal."),
    ("-q", "Prints nothing but the errors."),
    ("-w secs", "Waits so long for the server to answer."),
]
TERMS = "<dl>{}</dl>".format("".join(f"<dt>{flag}<dd><p>{text}" for flag, text in FLAGS))


def test_like_terms_under_a_peer_of_the_lists_heading_are_not_its_records():
    other = "<dl><dt>HOME<dd><p>Names the folder of settings.<dt>LANG<dd><p>Names a language.</dl>"
    html = f"<h1>tool</h1><h2>Rows</h2>{TERMS}<h2>Environment</h2>{other}"
    assert rows(html, OPTIONS, "flag", "meaning") == FLAGS


def test_a_time_ago_is_a_records_date():
    posts = [("Elm Bowl", "3 days ago"), ("Fir Tray", "2 weeks ago"), ("Oak Board", "1 year ago")]
    html = "<h1>News</h1>" + "".join(CARD.format(*post) for post in posts)
    assert rows(html, listing("name", "date", date={}), "name", "date") == posts
