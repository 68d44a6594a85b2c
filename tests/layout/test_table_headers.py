"""Each table is read back as its column headers, and its other cells under their headers."""

import pytest

from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

ALDER, BIRCH = "<tr><td>Alder<td>100<td>120", "<tr><td>Birch<td>150<td>180"
HEAD = "<tr><th>Model<th>Net<th>Gross"


def read(table):
    found = lines(parse(Page(f"<table>{table}</table>".encode()))).lines
    headers = " ".join(line.text for line in found if line.cell == "column header")
    return headers, {line.text: line.column for line in found if line.cell != "column header"}


def under(*headers):
    cells = ["Alder", "100", "120", "Birch", "150", "180"]
    return dict(zip(cells, headers * (6 // len(headers)), strict=True))


@pytest.mark.parametrize(
    ("head", "headers"),
    [
        ("<thead><tr><th><th>Net<th>Gross<tr><th>Model<th><th></thead>", "Net Gross Model"),
        ("<tr><th>Model<th><th><tr><th><th>Net<th>Gross", "Model Net Gross"),
        ("<thead><tr><td>Model<td>Net<td>Gross</thead>", "Model Net Gross"),
        (f"<thead>{HEAD}", "Model Net Gross"),  # never closed
    ],
)
def test_the_head_is_all_headers(head, headers):
    assert read(head + ALDER + BIRCH) == (headers, under("Model", "Net", "Gross"))


@pytest.mark.parametrize(
    "head",
    [
        "<tr><th rowspan=2>Model<th colspan=2>Price<tr><th>net<th>gross",
        "<tr><td><th colspan=2>Price<tr><th>Model<th>net<th>gross",
        "<thead><tr><td>Model<td colspan=2>Price<tr><td><td>net<td>gross</thead>",
        "<tr><td rowspan=2><b>Model</b><td colspan=2><b>Price</b>"
        "<tr><td><b>net</b><td><b>gross</b>",
    ],
)
def test_a_group_header_is_part_of_each_header_under_it(head):
    headers, cells = read(head + ALDER + BIRCH)
    assert sorted(headers.split()) == ["Model", "Price", "gross", "net"]
    assert cells == under("Model", "Price net", "Price gross")


@pytest.mark.parametrize("again", [HEAD, HEAD.replace("th", "td")])
def test_a_repeated_head_is_no_data(again):
    expected = "Model Net Gross Model Net Gross", under("Model", "Net", "Gross")
    assert read(HEAD + ALDER + again + BIRCH) == expected


def test_a_head_that_is_worded_anew_holds_for_the_rows_below():
    _, cells = read(HEAD + ALDER + HEAD.replace("Model", "Kit") + BIRCH)
    assert cells == under("Model", "Net", "Gross", "Kit", "Net", "Gross")


def test_titles_subheadings_and_totals_head_no_column():
    title, group = "<tr><th colspan=3>Chairs", "<tr><th>Oiled<td><td>"
    table = f"{title}{HEAD}{group}{ALDER}{BIRCH}<tr><td>Cedar<td><td><tr><th>Sum<th>250<th>300"
    rest = {
        "Chairs": "",
        "Oiled": "",
        "Cedar": "Model",
        "Sum": "Model",
        "250": "Net",
        "300": "Gross",
    }
    assert read(table) == ("Model Net Gross", under("Model", "Net", "Gross") | rest)
