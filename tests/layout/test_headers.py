import copy
import random

import pytest
from lxml import etree

from unrender.flows import api
from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

PROSE = "The group meets once a week to read a paper aloud, and then argues about it over tea."


def read(html):
    return lines(parse(Page(html.encode())))


def outline(html):
    """The headings as in Markdown, with a # for each level."""
    layout = read(html)
    return [
        f"{'#' * h.depth} {layout.lines[h.line].text[h.start : h.end]}" for h in headers(layout)
    ]


def owned(html):
    layout = read(html)
    return {
        layout.lines[h.line].text: [line.text for line in layout.lines[h.line + 1 : h.until]]
        for h in headers(layout)
    }


def test_bold_lines_are_sibling_headings_that_own_their_sentences():
    html = (
        "<div><strong>Grading</strong><br>Two exams count equally.<br><br>"
        "<strong>Textbook</strong><br>None is required.</div>"
    )
    assert outline(html) == ["# Grading", "# Textbook"]
    assert owned(html) == {
        "Grading": ["Two exams count equally."],
        "Textbook": ["None is required."],
    }


def test_a_heading_in_a_wrapper_of_its_own_owns_what_follows_the_wrapper():
    html = (
        "<h1>Soup</h1><div><h2>Stock</h2></div><div><p>Simmer the bones.</p></div>"
        "<h2>Serving</h2><p>Ladle it out.</p>"
    )
    assert outline(html) == ["# Soup", "## Stock", "## Serving"]
    assert owned(html)["Stock"] == ["Simmer the bones."]


def test_an_item_heads_the_list_in_it_or_after_it():
    html = (
        "<ul><li>Dough<div><ul><li>flour</li><li>water</li></ul></div></li>"
        "<li>Filling</li><ul><li>plums</li></ul></ul><p>Bake it.</p>"
    )
    assert outline(html) == ["# Dough", "# Filling"]
    assert owned(html) == {"Dough": ["flour", "water"], "Filling": ["plums"]}


def test_a_summary_owns_its_details_and_no_more():
    html = (
        "<h1>Algebra</h1><details><summary>Late work</summary><p>Ten percent off per day.</p>"
        "</details><p>Bring a pencil.</p>"
    )
    assert outline(html) == ["# Algebra", "## Late work"]
    assert owned(html)["Late work"] == ["Ten percent off per day."]


def test_unclosed_tags_lose_no_line():
    html = "<h1>Log</h1>" + "<font size=2>entry<br>" * 300 + "<p>LAST LINE</p>"
    assert owned(html) == {"Log": ["entry"] * 300 + ["LAST LINE"]}


CASES = {
    "broken scripts cost nothing": (
        '<script type="application/ld+json">{"@type":"WebSite",,}</script>'
        '<script type="application/ld+json">{"@type":"Recipe","name":"Flan"}</script><h1>Flan</h1>',
        ["# Flan"],
    ),
    "run-in labels": (
        "<h2>Staff</h2><b>Tutor:</b> Ada Finch<br><b>Office</b>: Room 12<br><b>Hours: 9 to 5</b>",
        ["# Staff", "## Tutor:", "## Office:", "## Hours:"],
    ),
    "plain labels": (
        "Room: 12<br>Phone: 555-0100<br>We meet at 10:30 in the hall.",
        ["# Room:", "# Phone:"],
    ),
    "run-in headings with a full stop": (
        f"<p><b>Cookies.</b> {PROSE}<p><b>Server logs.</b> {PROSE}",
        ["# Cookies.", "# Server logs."],
    ),
    "numbers outside the emphasis": (
        f"<p>1.1 <b>How We Use It</b>. {PROSE}<p>1.2 <b>Fees</b>. {PROSE}",
        ["# 1.1 How We Use It.", "# 1.2 Fees."],
    ),
    "run-in capitals": (
        f"<p>1. LICENCE. {PROSE}<p>2. LIMITS OF USE. {PROSE}",
        ["# 1. LICENCE.", "# 2. LIMITS OF USE."],
    ),
    "typed underlines": (
        "<pre>Aims\n----\nTo read.\n\nMeans\n-----\nBy lamp.</pre>",
        ["# Aims", "# Means"],
    ),
    "years": (
        "<p><b>2002</b><ul><li>On bees</ul><p><b>2001</b><ul><li>On wasps</ul>",
        ["# 2002", "# 2001"],
    ),
    "a title with a colon in it": (
        f"<h1>Logic 101: Proofs</h1><p>{PROSE}<p><b>Part 2: Sets</b><p>{PROSE}",
        ["# Logic 101: Proofs", "## Part 2: Sets"],
    ),
    "capitals above bold": (
        "<p>WORK HISTORY<p><b>Elm Press</b><p>Set type by hand.<p><b>Oak Bank</b><p>Kept the books."
        "<p>SCHOOLING<p><b>Ash College</b><p>Read history.",
        ["# WORK HISTORY", "## Elm Press", "## Oak Bank", "# SCHOOLING", "## Ash College"],
    ),
    "sizes from a style sheet": (
        "<style>.a{font-size:28px}.b{font-size:20px}</style><div class=a>Bees</div>"
        f"<div class=b>Hives</div><div>{PROSE}</div><div class=b>Honey</div><div>{PROSE}</div>",
        ["# Bees", "## Hives", "## Honey"],
    ),
    "plain lines between paragraphs": (
        f"<p>{PROSE}<p>Joining the Group<p>{PROSE}<p>Leaving the Group<p>{PROSE}",
        ["# Joining the Group", "# Leaving the Group"],
    ),
    "typed numbers": (
        "".join(f"<p><b>{n}</b><p>{PROSE}" for n in ["1. Use", "1.1 Fees", "1.2 Tax", "2. Law"]),
        ["# 1. Use", "## 1.1 Fees", "## 1.2 Tax", "# 2. Law"],
    ),
    "questions": (
        f"<p>Can I bring a friend?<p>{PROSE}<p>Is there a fee?<p>{PROSE}",
        ["# Can I bring a friend?", "# Is there a fee?"],
    ),
    "terms": ("<dl><dt>warp<dd>threads that run along<dt>weft<dd>and across", ["# warp", "# weft"]),
    "row labels": (
        "<table><tr><td>Room<td>Old Library, 2nd floor<tr><td>Time<td>Mondays at noon</table>",
        ["# Room", "# Time"],
    ),
    "the head's title names a title that looks like the rest": (
        f"<title>Ada Finch</title><h2>Ada Finch</h2><p>{PROSE}<h2>Papers</h2><p>{PROSE}",
        ["# Ada Finch", "## Papers"],
    ),
    "a subtitle heads nothing": (
        f"<h1>Logic</h1><h2>Spring 2001</h2><h3>Aims</h3><p>{PROSE}",
        ["# Logic", "## Aims"],
    ),
    "a heading's second line": (
        f"<h1>Logic for<br>Beginners</h1><p>{PROSE}",
        ["# Logic for Beginners"],
    ),
    "a smaller second line": (f"<h1>Logic<br><small>A primer</small></h1><p>{PROSE}", ["# Logic"]),
    "ARIA headings": (
        f"<h1>Bees</h1><span role=heading>Hives</span><p>{PROSE}<h2 aria-level=3>Roofs</h2>"
        f"<p>{PROSE}<div role=heading aria-level=2>Honey</div><p>{PROSE}",
        ["# Bees", "## Hives", "### Roofs", "## Honey"],
    ),
    "nested details": (
        f"<h1>Help</h1><details><summary>Fees</summary><details><summary>Cards</summary>{PROSE}"
        f"</details><h2>Cash</h2>{PROSE}</details><details><summary>Hours</summary>{PROSE}",
        ["# Help", "## Fees", "### Cards", "### Cash", "## Hours"],
    ),
    "headings in summaries": (
        f"<h1>Help</h1><details><summary><h3>Fees</h3></summary><details><summary><h3>Cards</h3>"
        f"</summary>{PROSE}</details></details><details><summary>Void</summary></details>"
        f"<h2>Hours</h2>{PROSE}",
        ["# Help", "## Fees", "### Cards", "## Hours"],
    ),
    "headings without a word": (
        f"<h1>C++</h1><h2>1.2.0</h2><p>{PROSE}<h2><div>Plans for</div><div>2031</div></h2>{PROSE}",
        ["# C++", "## 1.2.0", "## Plans for 2031"],
    ),
    "pictures as headings": (
        f"<h1><a href=/><img alt=Bees></a></h1><h2><img alt=Pic>Hives</h2><p>{PROSE}"
        f"<h2><svg aria-label=Honey></svg></h2><p>{PROSE}",
        ["# Bees", "## Hives", "## Honey"],
    ),
    "page turns": (
        "<h1>Report</h1>"
        + "".join(
            f"<p><b>Part {n}</b><p>{PROSE}<p align=center>- {n} -<hr><h5><a href=#c>Index</a></h5>"
            for n in (1, 2)
        )
        + f"<p>{PROSE}",
        ["# Report", "## Part 1", "## Part 2"],
    ),
    "code": (
        f"<h1>Loops</h1><p>{PROSE}<pre><code><b>Usage:</b>\n  loop N</code></pre>",
        ["# Loops"],
    ),
    "a heading above labels of its own look": (
        "<h1>Logic</h1><p>Welcome.<p><b>Basics</b><p><b>Room:</b> 12<p><b>Time:</b> Noon",
        ["# Logic", "## Basics", "### Room:", "### Time:"],
    ),
    "a date above each record": (
        "<p>WORK HISTORY<p>2001 - 2004<p><b>Elm Press</b><p>Set type by hand.",
        ["# WORK HISTORY", "## Elm Press"],
    ),
}


@pytest.mark.parametrize(("html", "expected"), CASES.values(), ids=CASES)
def test_outline(html, expected):
    assert outline(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<img src=a.png>",
        '<p>Add <span style="font-size:10pt">45 g</span> of <b>brown sugar</b> to the pan.</p>',
        "<p><b>Sugar</b> burns quickly in a thin pan.<p>Stir it.",
        "<table><tr><th>Week</th><th>Topics</th></tr>"
        "<tr><td>1</td><td><div>Sets</div><div>Logic</div></td></tr></table>",
        "<ul><li><b>Typing<li><b>Filing<li><b>Shorthand</ul>",
        "<p>You will need the following things:<ul><li>a pan<li>a spoon</ul>",
        f"<nav><b><a href=a>Home</a></b><br><a href=b>News</a></nav><p>{PROSE}",
        f"<p><b>ada@example.org</b><p>{PROSE}",
        "<pre>while (more) {\n    read_line();\n}</pre>",
    ],
)
def test_no_heading(html):
    assert outline(html) == []


@pytest.mark.parametrize("seed", range(40))
def test_any_page_gives_a_well_nested_tree_and_is_left_unchanged(seed):
    tags = "h1 h3 /h3 b /b p br hr ul li /ul dt dd table tr td /table i details /details big pre"
    pieces = [f"<{tag}>" for tag in tags.split()]
    pieces += ["Note:", "Aims", "WORK", "why?", "1.2", "•", ":", "text,", PROSE]
    layout = read(" ".join(random.Random(seed).choices(pieces, k=200)))
    before = copy.deepcopy(layout)
    above = []
    for heading in headers(layout):
        above = [outer for outer in above if outer.until > heading.line]
        assert heading.depth == len(above) + 1
        assert heading.line < heading.until <= min([len(layout.lines), *(h.until for h in above)])
        assert 0 <= heading.start < heading.end <= len(layout.lines[heading.line].text)
        above.append(heading)
    assert layout == before


@pytest.mark.parametrize(
    "row",
    [
        "<table><tr><td><b>{}</b><td><b>{}</b></table>",
        "<table><tr><td>&nbsp;<td><p><b>{}</b><td width=9><td><p><b>{}</b></table>",
        "<table><tr><th>{}<th>{}</table>",
        "<table><tr><td><h2>{}</h2><td><h2>{}</h2></table>",
        "<div style='display:flex;font-weight:bold'><div>{}</div><div>{}</div></div>",
        "<div style='font-size:150%'><div style='float:left'>{}</div><div>{}</div></div>",
    ],
)
@pytest.mark.parametrize("number", ["Item 1A.", "2.1", "PART IV", "§ 12", "Note 3 —", "(b)"])
def test_a_heading_in_two_cells_is_one_heading(row, number):
    html = "".join(f"{row.format(number, title)}<p>{PROSE}</p>" for title in ("Tea", "Our Cups"))
    assert owned(html) == {f"{number} Tea": [PROSE], f"{number} Our Cups": [PROSE]}


def test_a_heading_in_two_cells_names_its_section():
    topic = api.Topic.model_validate({"name": "t", "concepts": {"tea": {"kind": "section"}}})
    row = "<table><tr><td><b>Item {}.</b><td><b>{}</b></table><p>" + PROSE + "</p>"
    html = f"<h1>Report</h1>{row.format(1, 'Tea')}{row.format(2, 'Cups')}"
    root = etree.XML(api.convert(html.encode(), topic).encode())
    assert root.xpath("tea/descendant-or-self::*/@val") == ["Item 1. Tea", PROSE]


def test_split_headings_may_be_rows_of_the_table_that_arranges_the_page():
    rows = "<tr><td><b>Item {}.</b><td><b>{}</b><tr><td><td>" + PROSE
    html = f"<table>{rows.format(1, 'Tea')}{rows.format(2, 'Cups')}</table>"
    assert outline(html) == ["# Item 1. Tea", "# Item 2. Cups"]


@pytest.mark.parametrize(
    "rows",
    [
        [["<b>Week 1</b>", "<b>Logic</b>"], ["<b>Week 2</b>", "<b>Sets</b>"]],
        [["<b>Item 1.</b>", "<b>Business</b>", "3"]],
        [["<b>Plan A</b>", "<b>Plan B</b>"]],
        [["<b>May 2001</b>", "<b>Editor</b>"]],
        [["<b>Step 1</b>", "Sift the flour"]],
        [["<b>8g</b>", "<b>Fat</b>"]],
        [["<big>4</big>", "<b>Servings</b>"]],
    ],
)
def test_other_cells_stay_apart(rows):
    html = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    assert len(read(f"<table>{html}</table>").lines) == sum(map(len, rows))
