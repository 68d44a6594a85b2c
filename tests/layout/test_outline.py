import pytest

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.markdown import markdown
from unrender.tasks.layout.outline import outline, partition_text
from unrender.tasks.layout.partition import partition
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse


def read(html):
    layout = lines(parse(Page(html.encode())))
    return layout, headers(layout)


def test_the_outline_holds_headings_and_metadata():
    layout = read("<title>Bees</title><meta name=author content=Ada><h1>Hives</h1><b>Size:</b> 3")
    assert outline(*layout) == {
        "format": 1,
        "metadata": {"title": "Bees", "author": "Ada"},
        "outline": [[1, "Hives"], [2, "Size:"]],
    }


def test_markdown_puts_text_under_its_heading():
    layout = read("<h1>Hives</h1><b>Size:</b> Three boxes<ul><li>cedar</ul><p>• pine")
    assert markdown(*layout) == "# Hives\n\n## Size:\n\nThree boxes\n\n- cedar\n\n- pine\n"


def test_hidden_text_is_left_out():
    layout = read(
        "<style>.off{display:none}</style><h2>Notes</h2><p>Serve <i hidden>SECRET0</i> warm.</p>"
        '<p hidden>SECRET1</p><p style="display:none">SECRET2</p><p class="off">SECRET3</p>'
    )
    assert markdown(*layout) == "# Notes\n\nServe warm.\n"


def test_a_hidden_heading_leaves_no_gap_in_the_depths():
    layout = read("<h1>Soup</h1><h2 hidden>Main</h2><h3>Stock</h3><p>Simmer it.")
    assert outline(*layout)["outline"] == [[1, "Soup"], [2, "Stock"]]


SOUP = "<h1>Soup</h1><p>Simmer the <b>leeks</b> and the barley for an hour.</p>"


@pytest.mark.parametrize(
    "page",
    [
        "<style>html{display:none}</style>…",
        "<style>:root{visibility:hidden;opacity:0}</style><body style='display:none !important'>…",
        "<html hidden>…",
        "<body style='opacity:0'>…",
        "<body style='content-visibility:hidden'>…",
        "<style>[v-cloak]{display:none}</style><div v-cloak>…</div>",
        "<app-root style='visibility:hidden'><div hidden>…</div></app-root>",
        "<p>Loading</p><noscript>Turn scripts on</noscript><div style='display:none'>…</div>",
        "<body style='visibility:hidden'><p style='visibility:visible'>Loading</p>…",
        "<frameset><frame src='data:text/html,<body hidden>…'></frameset>",
    ],
)
def test_a_page_that_waits_for_a_script_is_shown_less_its_own_hidden_parts(page):
    layout, _ = read(page.replace("…", f"{SOUP}<p hidden>Draft</p>"))
    assert [(line.text, line.hidden) for line in layout.lines[-3:]] == [
        ("Soup", False),
        ("Simmer the leeks and the barley for an hour.", False),
        ("Draft", True),
    ]


@pytest.mark.parametrize("rule", ["body > *{display:none}", "*{visibility:hidden}"])
def test_a_page_whose_every_part_is_hidden_is_shown(rule):
    shown = "# Soup\n\nSimmer the leeks and the barley for an hour.\n"
    assert markdown(*read(f"<style>{rule}</style>{SOUP}")) == shown


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        (f"<h1>Tea</h1><div hidden>{SOUP}</div>", ["Tea"]),
        ("<p>Tea<p hidden>A note that is far longer than all the rest of the page", ["Tea"]),
        ("<p>Green tea<div hidden><p>First note<p>Second note</div>", ["Green tea"]),
        (
            "<div hidden><h1>Tea</h1>Steep it for a minute</div><div hidden><h2>Log in</h2></div>",
            ["Tea", "Steep it for a minute"],
        ),
    ],
)
def test_what_is_hidden_beside_the_content_stays_hidden(page, shown):
    assert [line.text for line in read(page)[0].lines if not line.hidden] == shown


def test_cells_are_not_glued():
    layout = read(
        "<table><tr><th>Week</th><th>Topics</th></tr>"
        "<tr><td>1</td><td><div>Sets</div><div>Logic</div></td></tr></table>"
    )
    assert markdown(*layout) == "| Week | Topics |\n| --- | --- |\n| 1 | Sets <br> Logic |\n"


@pytest.mark.parametrize(
    ("html", "escaped"),
    [
        ("# not a heading", r"\# not a heading"),
        ("&lt;script&gt;", r"\<script\>"),
        ("![a](b) *c* `d`", r"!\[a\](b) \*c\* \`d\`"),
        ("1984. A year", r"1984\. A year"),
        ("&amp;lt; R&amp;D", r"\&lt; R&D"),
        ("---", r"\---"),
    ],
)
def test_page_text_stays_text(html, escaped):
    assert markdown(*read(html)) == escaped + "\n"


def test_the_partition_tree_is_indented():
    layout, headings = read("<p>editor<br>elm<p>clerk<br>oak")
    assert partition_text(layout, partition(layout, headings)).splitlines() == [
        "[group]",
        "  [record] editor",
        "    editor",
        "    elm",
        "  [record] clerk",
        "    clerk",
        "    oak",
    ]
