import random

import pytest

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.partition import partition, span
from unrender.tasks.layout.patterns import maximal_repeat, occurrences, similar
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse


def read(html):
    layout = lines(parse(Page(html.encode())))
    return layout, partition(layout, headers(layout))


def partitions(html):
    """The tree as `(tag, label, *children)`, with each leaf as its text."""
    layout, tree = read(html)

    def shape(node):
        if node.tag == "line":
            return layout.lines[span(node).start].text
        return (node.tag, node.val, *map(shape, node.children))

    return shape(tree)


def test_similar_elements_are_records_although_one_misses_a_field():
    html = (
        "<div><p>editor</p><address>elm</address><pre>2001</pre></div>"
        "<div><p>clerk</p><pre>2002</pre></div>"
    )
    assert partitions(html) == (
        "group",
        "",
        ("record", "editor", "editor", "elm", "2001"),
        ("record", "clerk", "clerk", "2002"),
    )


def test_a_pattern_is_found_across_the_edges_of_elements():
    job = "<div><p>{}</p><address>{}</address></div><ul>{}</ul>"
    html = job.format("editor", "elm", "<li>read<li>cut") + job.format("clerk", "oak", "<li>filed")
    assert partitions(html) == (
        "group",
        "",
        ("record", "editor", "editor", "elm", ("group", "", "read", "cut")),
        ("record", "clerk", "clerk", "oak", "filed"),
    )


def test_records_stay_within_their_section():
    html = "<h2>Work</h2><p>editor<br>elm<p>clerk<br>oak<h2>School</h2><p>history<br>ash"
    assert partitions(html) == (
        "group",
        "",
        (
            "record",
            "Work",
            "Work",
            (
                "group",
                "",
                ("record", "editor", "editor", "elm"),
                ("record", "clerk", "clerk", "oak"),
            ),
        ),
        ("record", "School", "School", "history", "ash"),
    )


def test_a_date_above_each_header_belongs_to_it():
    html = "<p>2001<h3>Editor</h3><div>read</div><p>2002<h3>Clerk</h3><div>filed</div>"
    assert partitions(html) == (
        "group",
        "",
        ("record", "Editor", "2001", "Editor", "read"),
        ("record", "Clerk", "2002", "Clerk", "filed"),
    )


def test_the_rows_of_a_table_are_records():
    assert partitions("<table><tr><td>1<td>sets<tr><td>2<td>logic</table>") == (
        "group",
        "",
        ("record", "", "1", "sets"),
        ("record", "", "2", "logic"),
    )


def test_pages_with_one_line_or_none():
    assert partitions("<img src=a.png>") == ("group", "")
    assert partitions("hello") == ("group", "", "hello")


def test_the_maximal_repeat_covers_the_most():
    assert maximal_repeat([9, 1, 2, 3, 1, 2, 3, 1, 2]) == (1, 2)
    assert maximal_repeat([9, 1, 2, 3, 1, 2, 3]) == (1, 2, 3)
    assert maximal_repeat([1, 2, 3, 4]) == ()


def test_an_occurrence_may_miss_a_symbol():
    assert occurrences([9, 1, 2, 3, 1, 3, 1, 2, 3]) == [1, 4, 6]
    assert occurrences([1, 2, 1, 2, 3, 4, 5, 6, 7, 8]) == []


def test_similar_types_open_alike():
    assert similar((1, 2, 3), (1, 3))
    assert not similar((1, 2, 3), (2, 3))
    assert not similar((1, 2, 3), (1, 4, 5))


@pytest.mark.parametrize("seed", range(40))
def test_children_cover_their_parent_in_order(seed):
    pieces = ["<div>", "</div>", "<p>x", "<h2>Aims</h2>", "<h3>Means</h3>", "<br>y", "<li>z"]
    pieces += ["<ul>", "</ul>", "<p><b>Bold</b>", "<table><tr><td>", "<td>w", "</table>"]
    layout, tree = read("".join(random.Random(seed).choices(pieces, k=150)))
    assert span(tree) == range(len(layout.lines))
    for node in tree.walk():
        covered = [line for child in node.children for line in span(child)]
        assert covered == list(span(node)) or (node.tag, len(span(node))) == ("line", 1)
