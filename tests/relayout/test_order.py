"""No line leaves its section or passes another, whatever the page and the design."""

import random
import re
from itertools import count
from pathlib import Path

import pytest
from relayout.pages import NEW, OLD, body, relayout, soup
from selectolax.lexbor import LexborHTMLParser

from unrender.flows import api

DESIGNS = sorted((Path(__file__).parents[2] / "data" / "resumes").glob("*.html"))
NAMES = ["Education", "Experience", "Skills", "Awards", "Projects", "References", "Sundries"]
HEADINGS = ["<h2>{}</h2>", "<h3>{}</h3>", "<p><b><big>{}</big></b></p>", "<p><b>{}:</b></p>"]
LETTERS = str.maketrans("01234567", "abcdefgh")
# Each `*` becomes a word of its own. Those of one line are never in two fields.
BLOCKS = [
    "<p>*</p>",
    "<p>© 2004 *</p>",
    "<p>*<br>*</p>",
    "<ul><li>*<ul><li>*</ul><li>*</ul>",
    "<ol><li>*<p>*<li>*</ol>",
    "<dl><dt>*<dd>*</dl>",
    "<pre>*\n*</pre>",
    "<h4>* Ltd</h4><p>Editor</p><p>2001 - 2004</p><ul><li>*</ul>",
    "<p>2004 - 2006</p><p><b>* Inc</b>, Writer</p><p>*</p>",
    "<p><b>* College</b>, Bachelor of Arts, 1998</p><p>*</p>",
    "<table><tr><th>*<th>*<tr><td rowspan=2>*<td>*<tr><td>*</table>",
    "<div><footer>*</footer></div><p>*</p>",
]


def resume(chance):
    """A page, and the words of its title block and of each of its sections."""
    numbers, parts = count(), []

    def part(html):
        html = re.sub(r"\*", lambda _: "Zq" + f"{next(numbers):o}".translate(LETTERS), html)
        parts.append(marks(html))
        return html

    heading = chance.choice(HEADINGS)
    page = part(
        chance.choice(["", "<p>*</p>"]) + "<h1>Ivo *</h1>" + "<p>*</p>" * chance.randrange(3)
    )
    for name in chance.sample(NAMES, chance.randrange(1, 6)):
        own = heading if chance.random() < 0.9 else chance.choice(HEADINGS)
        page += part(own.format(name) + "".join(chance.choices(BLOCKS, k=chance.randrange(1, 4))))
    return page, parts


def marks(text):
    return re.findall(r"Zq[a-h]+", text)


@pytest.mark.parametrize("topic", [None, "resume"])
def test_each_section_stays_whole_and_in_order(topic):
    topic, moved = topic and api.load_topic(topic), 0
    for seed in range(60):
        chance = random.Random(seed)
        page, parts = resume(chance)
        designs = [NEW, soup(chance, "Lent"), chance.choice(DESIGNS).read_text("latin-1")]
        found = marks(
            LexborHTMLParser(relayout(page, designs[seed % 3], topic)).body.text(separator=" ")
        )
        whole = sorted(parts, key=lambda words: found.index(words[0]))
        assert found == [word for words in whole for word in words], seed
        moved += whole != parts
    assert moved > 3


def order(page, topic="resume"):
    return re.findall("Education|Experience|Hobbies", body(relayout(page, topic=topic)))


@pytest.mark.parametrize("topic", [None, "resume"])
def test_sections_move_only_if_their_headings_are_alike(topic):
    assert order(OLD, topic) == ["Experience", "Hobbies", "Education"]
    odd = OLD.replace("<h2>Education</h2>", "<p><b>Education</b>")
    assert order(odd, topic) == ["Education", "Experience", "Hobbies"]


@pytest.mark.parametrize("topic", [None, "resume"])
def test_an_employer_with_a_sections_heading_stays_in_its_section(topic):
    page = OLD.replace("<p><b>Bolt Inc</b>, ", "<h2>Bolt Inc</h2><p>")
    found = re.findall("Acme|Bolt|Wrote|Crane|Education", body(relayout(page, topic=topic)))
    assert " ".join(found).replace("Education", "").strip() == "Acme Bolt Wrote Crane"


def test_contact_details_stay_by_the_title():
    page = OLD.replace("<p><a", "<h2>Skills and contact</h2><p><a")
    assert re.findall(">(ivo@|Experience)", relayout(page)) == ["ivo@", "Experience"]


def test_the_pages_last_words_stay_last():
    page = OLD[: OLD.index("<h2>Hobbies")] + "<p>© 2009 Ivo Tan"
    assert order(page) == ["Education", "Experience"]


def test_only_marked_up_menus_and_footers_are_small_print():
    menu = "<nav><a href=/>Home</a> <a href=/blog>Blog</a></nav>"
    cart = "".join(f"<div>Currency {name}</div>" for name in "ABCDEFG")
    page = OLD.replace("<h1>", menu + cart + "<h1>") + "<p>© Prize 2003<footer>Imprint</footer>"
    tree = LexborHTMLParser(relayout(page, topic="resume"))
    assert [node.text().split() for node in tree.css("footer")] == [["Home", "Blog", "Imprint"]]
    assert tree.body.text().split()[:2] == ["Currency", "A"]


def test_a_menu_under_the_title_stays_there():
    page = OLD.replace("<p><a", "<nav><a href=/code>Code</a></nav><p><a")
    assert LexborHTMLParser(relayout(page)).css_first("header").text().split()[2] == "Code"


def test_nothing_is_shown_that_the_page_did_not_show():
    unseen = """<select><option>Euro<option>Yen</select><p hidden>Draft</p><a href=/count></a>
    <img hidden src=/ad.png><noscript><iframe src=/track width=0></iframe></noscript>"""
    tree = LexborHTMLParser(relayout(OLD + unseen, topic="resume"))
    assert [node.text() for node in tree.css("[hidden]")] == ["Euro", "Yen", "Draft"]
    assert not re.findall("/count|/ad.png|/track", tree.body.html)
