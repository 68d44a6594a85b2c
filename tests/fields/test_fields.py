"""Small pages with topics as users write them, read back as their table would show them."""

import json

import pytest

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import full_rules
from unrender.tasks.extract.fields.group import Grouping
from unrender.tasks.xml import from_xml


def topic(ignore=(), constraints=(), **concepts):
    given = {"name": "t", "concepts": concepts, "ignore": ignore, "constraints": constraints}
    return Topic.model_validate(given)


def one(**keys):
    return {"one": True, **keys}


def convert(html, chosen):
    return from_xml(api.convert(html.encode(), chosen).encode())


def fields(html, chosen):
    found = (node for node in convert(html, chosen).walk() if node.tag in chosen.concepts)
    return [(node.tag, node.val) for node in found if not node.children]


BOOK = topic(
    title=one(main=True, extent="line"),
    author=one(labels=["by"]),
    publisher=one(labels=["published by"], instances=["press"]),
    isbn=one(patterns=[r"97[89][\d-]{10,14}"]),
    phone=one(),
    fax=one(type="phone"),
)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Publisher: {}</p>",
        "<p><b>Publisher</b> {}</p>",
        "<p>Published by {}</p>",
        "<p>Pages: 212 Publisher: {} | <a href=/m>More</a></p>",
        "<p>Publisher - {}</p>",
        "<table><tr><td>Pages<td>212<tr><td>Publisher<td>{}</table>",
        "<table><tr><td>Publisher<td>:<td>{}</table>",
        "<table><tr><th>Pages<th>Publisher<tr><td>212<td>{}</table>",
        "<dl><dt>Publisher<dd>{}</dl>",
        "<h4>Publisher</h4><p>{}</p>",
        "<div><div>{}</div><div>Publisher</div></div>",
        "<div class=bookPublisher>{}</div>",
    ],
)
def test_a_label_names_the_whole_value_and_is_never_the_value(markup):
    html = f"<h1>Tides</h1><p><a href=/p>View Publisher Profile</a></p>{markup}<p>In stock</p>"
    assert fields(html.format("Reed, Marsh Books"), BOOK) == [
        ("title", "Tides"),
        ("publisher", "Reed, Marsh Books"),
    ]


def test_labels_and_patterns_beat_the_recognisers():
    html = "<h1>Tides</h1><p>by Ivo Tan<p>978-0-306-40615-7<p>Fax: 530-555-0199 Phone: 530/555-0134"
    assert fields(html, BOOK)[1:] == [
        ("author", "Ivo Tan"),
        ("isbn", "978-0-306-40615-7"),
        ("fax", "530-555-0199"),
        ("phone", "530/555-0134"),
    ]


def test_the_title_is_never_in_a_menu():
    menu = "<nav><h1><a href=/a>Shop</a></h1><a href=/b>Cart</a></nav>"
    html = f"<title>Shop</title>{menu}<h2>Tides</h2><p>A book about the sea and all its moods."
    assert fields(html, BOOK) == [("title", "Tides")]


PERSON = topic(
    name=one(main=True),
    position=one(instances=["professor", "lecturer", "student", "researcher"]),
    department=one(instances=["department of", "school of"]),
    affiliation=one(instances=["university", "institute", "college"]),
    office=one(labels=["room"]),
    email=one(),
    phone=one(labels=["tel"]),
)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<h1>Mara Lind</h1><p>I am an Associate Professor in the Department of Arts and Crafts"
            " at Elm University. Before that I was a student at Oak College.",
            ["Mara Lind", "Associate Professor", "Department of Arts and Crafts", "Elm University"],
        ),
        (
            "<title>Ivo Tan's Home Page</title><center><font size=6>Welcome to Ivo Tan's Home Page"
            "</font></center>Senior Lecturer<br>School of Music<br>University of Elm, Davis<br>"
            "Office: 214 Oak Hall<br>Tel. (530) 555-0134<br>E-mail: ivo at elm dot edu",
            [
                *("Ivo Tan", "Senior Lecturer", "School of Music", "University of Elm"),
                *("214 Oak Hall", "(530) 555-0134", "ivo at elm dot edu"),
            ],
        ),
        (
            "<title>About - Noor Haddad</title><h1>About</h1><h2>Noor Haddad</h2><p>Hello! I'm a"
            " postdoctoral researcher at the <a href=/i>Elm Institute for Tides</a>, where I work"
            " with Professor Ann Oak. Write to me at noor@example.org.",
            [
                "Noor Haddad",
                "postdoctoral researcher",
                "Elm Institute for Tides",
                "noor@example.org",
            ],
        ),
        (
            "<h2>Home Page of Li Wei</h2><p>PhD Student, Oak Institute of Technology<p>My office is"
            " in Elm Hall 12, and my door is open.<h3>Education</h3><p>BSc, Ash University",
            ["Li Wei", "PhD Student", "Oak Institute of Technology", "Elm Hall 12"],
        ),
    ],
)
def test_home_pages(html, expected):
    assert [value for _, value in fields(html, PERSON)] == expected


def test_extent_match_takes_only_what_matched():
    chosen = topic(tool={"kind": "field", "instances": ["lathe", "saw"], "extent": "match"})
    html = "<p>We own an old lathe and are looking for a saw that still cuts."
    assert fields(html, chosen) == [("tool", "lathe"), ("tool", "saw")]


def test_select_reject_and_ignore_overrule_the_evidence():
    chosen = topic(
        ignore=[".advert"],
        code={"kind": "field", "select": "[data-sku]"},
        maker=one(reject=["^Unknown$"]),
        notes={"kind": "section", "select": "#small"},
    )
    page = convert(
        "<p>Code: none, see <i data-sku>K-7</i> <span class=advert>Maker: Ash</span>there"
        "<p>Maker: Unknown<div class=advert>Maker: Oak</div><p>Maker: Elm"
        "<div id=small><p>Keep dry<p>Oil yearly</div>",
        chosen,
    )
    assert [(node.tag, node.text()) for node in page.children] == [
        ("text", "Code: none, see"),
        ("code", "K-7"),
        ("text", "there"),
        ("text", "Maker: Unknown"),
        ("text", "Maker:"),
        ("maker", "Elm"),
        ("notes", "Keep dry Oil yearly"),
        ("other", "Maker: Ash Maker: Oak"),
    ]


def test_statements_choose_among_texts_and_fill_what_the_text_lacks():
    data = {"@type": "Book", "author": {"name": "Ivo Tan"}, "publisher": "Reed & Marsh"}
    html = f"<script type=application/ld+json>{json.dumps(data)}</script><h1>Tides</h1><p>Ivo Tan"
    assert [(n.tag, n.val, n.attrs["why"]) for n in convert(html, BOOK).children] == [
        ("publisher", "Reed & Marsh", "JSON-LD 'publisher', not in the text"),
        ("title", "Tides", "main title"),
        ("author", "Ivo Tan", "JSON-LD 'author'"),
    ]


def test_named_groups_are_parts_with_their_own_source():
    chosen = topic(cite={"kind": "field", "patterns": [r"“(?P<work>.+?)” \((?P<year>\d{4})\)"]})
    (cite,) = convert("<p>“Kilns” (1998)", chosen).children
    assert [(n.tag, n.val, n.attrs["source"].rpartition(":")[2]) for n in cite.children] == [
        ("text", "“", "0-1"),
        ("work", "Kilns", "1-6"),
        ("text", "” (", "6-9"),
        ("year", "1998", "9-13"),
        ("text", ")", "13-14"),
    ]


@pytest.mark.parametrize(
    ("markup", "first"),
    [
        (
            "<dl><dt>-a<dt>--all<dd><p>Shows all,<p>and more.<dt>-q<dd>Is quiet.</dl>",
            ["-a", "--all"],
        ),
        ("<table><tr><td>-a<td>Shows all, and more.<tr><td>-q<td>Is quiet.</table>", ["-a"]),
        (
            "<table><tr><th>Explanation<th>Flag<tr><td>Shows all, and more.<td>-a"
            "<tr><td>Is quiet.<td>-q</table>",
            ["-a"],
        ),
    ],
)
def test_lists_and_tables_fill_a_record_by_position_or_header(markup, first):
    chosen = topic(options={"kind": "section", "record": ["option", "explanation"]})
    rows = api.extract(f"<h1>ls</h1><h2>Options</h2>{markup}".encode(), chosen)["options"]
    assert [(row["option"], row["explanation"]) for row in rows] == [
        (first, ["Shows all, and more."]),
        (["-q"], ["Is quiet."]),
    ]


@pytest.mark.parametrize(
    "row",
    [
        "<div><h3>{}</h3><p>{}<p>{}@example.org<p>Office: Elm Hall, East Wing</div>",
        "<tr><td><b>{}</b><br>{}<td>{}@example.org<br>Office: Elm Hall, East Wing",
    ],
)
def test_a_directory(row):
    chosen = topic(
        faculty={"kind": "section", "record": ["person", "rank", "email", "office"]},
        rank={"kind": "field", "instances": ["professor", "lecturer"]},
    )
    people = [("Mara Lind", "Professor", "mara"), ("Ivo Tan", "Lecturer", "ivo")]
    body = "".join(row.format(*person) for person in people)
    html = "<h1>Music</h1><h2>Faculty</h2>" + (f"<table>{body}</table>" if "<tr>" in row else body)
    rows = api.extract(html.encode(), chosen)["faculty"]
    assert [(r["person"], r["rank"], r["email"], r["office"]) for r in rows] == [
        ([name], [rank], [f"{box}@example.org"], ["Elm Hall, East Wing"])
        for name, rank, box in people
    ]


def test_posts_under_one_employer_each_have_it():
    html = (
        "<h2>Work</h2><h3>Acme Ltd</h3><p><i>Editor</i>, 2004-2008<ul><li>Read the proofs.</ul>"
        "<p><i>Clerk</i>, 2001-2004<ul><li>Sorted the post.</ul>"
        "<h3>Oak Bank</h3><p><i>Teller</i>, 1999-2001"
    )
    rows = api.extract(html.encode(), "resume")["experience"]
    assert [(row["organization"], row["position"]) for row in rows] == [
        (["Acme Ltd"], ["Editor"]),
        (["Acme Ltd"], ["Clerk"]),
        (["Oak Bank"], ["Teller"]),
    ]


@pytest.mark.parametrize("gap", [" ", "<br>"])
def test_from_and_to_make_one_range(gap):
    html = f"<h2>Work</h2><p>Editor, Acme Ltd<br>FROM: May 2001{gap}TO: June 2004"
    (row,) = api.extract(html.encode(), "resume")["experience"]
    assert (row["date_start"], row["date_end"], row["date_months"]) == (
        ["2001-05"],
        ["2004-06"],
        [38],
    )


def test_from_and_to_make_one_range_across_other_fields():
    rows = "<tr><td>FROM: May 2001<td>Acme Ltd<tr><td>TO: June 2004<td>Editor"
    (row,) = api.extract(f"<h2>Work</h2><table>{rows}</table>".encode(), "resume")["experience"]
    assert row["date"] == ["May 2001", "June 2004"]
    assert (row["date_start"][0], row["date_end"][0]) == ("2001-05", "2004-06")


def test_a_sentence_is_not_guessed_to_be_a_degree():
    html = "<h2>Education</h2><p>Elm College, 1999<p>Weather in Palo Alto."
    assert [row["degree"] for row in api.extract(html.encode(), "resume")["education"]] == [[]]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Prep: 10 mins Cook: 1 hr 5 mins",
        "<p>Prep time 10 minutes | Cook time 65 minutes",
        "<table><tr><td>Prep Time:<td>10 min<tr><td>Cook Time:<td>1 h 5 min</table>",
        "<table><tr><td>Prep<td>Cook<tr><td>10 min<td>65 min</table>",
        "<div><p>Prep Time<p>10 minutes mins</div>"
        "<div><p>Cook Time<p>1 hour hr 5 minutes mins</div>",
    ],
)
def test_each_time_of_a_recipe_is_in_minutes(markup):
    html = f"<h1>Flan</h1><p>3 min</p>{markup}<h2>Ingredients</h2><ul><li>2 eggs<li>1 cup milk</ul>"
    assert api.extract(html.encode(), "recipe")["times_value"] == [10, 65]


def test_every_candidate_says_why_it_lost():
    steps = full_rules(
        topic(maker=one(reject=["Unknown"], instances=["works"])), "lexbor", Model(1)
    )
    found, step = apply(steps, b"<p>Maker: Unknown<p>Maker: Elm<p>Oak Works"), steps["group"]
    run = Grouping(*(found[name] for name in step.inputs), *step.parts)
    run.page()
    assert [(one.text, one.lost) for one in run.scorer.candidates] == [
        ("Unknown", "rejected"),
        ("Elm", ""),
        ("Oak Works", "beaten by 'Elm'"),
    ]
