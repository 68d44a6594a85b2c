"""Cutting a topic down to a page's instances changes the cache key, and never the result."""

import random

from unrender.config.parts import Term
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import layout_rules
from unrender.tasks.extract.identify import identify, wording
from unrender.tasks.extract.narrowing import terms_on_the_page
from unrender.tasks.extract.tokenize import tokenize

WORDS = "work history working course coursework oak college school days e mail activités".split()
WORDS += "Kurs Kursen 大学 学 パス パスタ".split()
MARKUP = [
    "<h2>{0} {1}</h2><p>some text",
    "<p><b>{0}:</b> {1}",
    "<p><b>{0}</b>{1} goes on",
    "<p>May 2001{0}: {1}",
    "<p>ann@example.org_{0}: {1}",
    "<p>{spaced}",
    "<p class='{0}{camel}'>some text",
    "<p>some <span id='{0}-{1}'>text</span>",
    "<table><tr><td>{0}<br>{1}<td>some text</table>",
    "<table><tr><th>{0}<th>{1}<tr><td>1<td>2<tr><td>3<td>4</table>",
]


def tokenized(html):
    found = apply(layout_rules("lexbor", Model(1)), html.encode())
    return tokenize(found["style"], found["headers"], found["partition"])


def test_instances_stay_if_the_page_has_their_words():
    page = tokenized("<h2>Teaching</h2><p>Oak Colleges")
    instances = ("college", "oak college", "elm college", "teach art", "polytechnic")
    assert terms_on_the_page(
        wording(page), (Term("x", instances, ("a+",), labels=("place",)),)
    ) == (Term("x", ("college", "oak college"), ("a+",), labels=("place",)),)


def test_the_instances_terms_on_the_page_identify_what_all_of_them_do():
    chance = random.Random(0)

    def phrases(count):
        return tuple(" ".join(chance.sample(WORDS, chance.randint(1, 2))) for _ in range(count))

    def block():
        one, two = chance.sample(WORDS, 2)
        spelt = {"spaced": " ".join(one.upper()), "camel": two.title()}
        return chance.choice(MARKUP).format(one, two, **spelt)

    for _ in range(400):
        terms = tuple(Term(name, phrases(3), labels=phrases(name == "z")) for name in "xyz")
        page = tokenized(
            html := f"<html lang={chance.choice(['en', 'de', 'ja'])}>" + block() + block()
        )
        assert identify(page, terms_on_the_page(wording(page), terms)) == identify(page, terms), (
            html
        )
