import pytest

from unrender.config.load import load_topic
from unrender.flows import api
from unrender.tasks.xml import from_xml


def test_recurring_headings_become_sections_and_labels_become_fields(courses, unrender, tmp_path):
    assert unrender("init", courses.pages, "--out", tmp_path / "syllabus.yaml").exit_code == 0
    topic = load_topic(tmp_path / "syllabus.yaml")
    assert topic.name == "syllabus"
    assert {name: (c.kind, *c.instances) for name, c in topic.concepts.items()} == {
        "title": ("field",),
        "description": ("section",),
        "prerequisites": ("section",),
        "textbook": ("section",),
        "grading": ("section", "assessment"),
        "schedule": ("section",),
        "instructor": ("field", "lecturer"),
        "email": ("field",),
        "room": ("field",),
        "credits": ("field",),
    }


def test_any_heading_gives_a_legal_topic(unrender, tmp_path):
    headings = ["Text", "Title", "Page", "Q & A", "What's new?", "Größe", "m²", "No", "課題"]
    for number in range(3):
        body = "".join(f"<h2>{text}</h2><p>Some words on {number}</p>" for text in headings)
        (tmp_path / f"{number}.html").write_text(f"<meta charset=utf-8>{body}", "utf-8")
    (tmp_path / "t.yaml").write_text(unrender("init", tmp_path).stdout, "utf-8")
    assert len(load_topic(tmp_path / "t.yaml").concepts) == len(headings) + 1


def test_an_existing_file_is_kept(courses, unrender):
    before = courses.topic.read_text()
    assert unrender("init", courses.pages, "--out", courses.topic).exit_code == 2
    assert courses.topic.read_text() == before


def test_pages_that_are_all_refused_are_named(unrender, tmp_path):
    (tmp_path / "blank.html").touch()
    result = unrender("init", tmp_path, "--out", tmp_path / "t.yaml")
    assert (result.exit_code, "Refused blank.html" in result.stderr) == (3, True)
    assert not (tmp_path / "t.yaml").exists()


def test_one_page_is_too_few(courses, unrender):
    result = unrender("init", courses.pages / "logic.html")
    assert (result.exit_code, "no heading recurs" in result.stderr) == (1, True)


CHAIRS = [
    ("Alder Chair", "$120", "oiled"),
    ("Birch Stool", "$45", "waxed"),
    ("Cedar Desk", "$300", "painted"),
    ("Elm Bench", "$210", "bare"),
]
CARD = "<div class=card><h3><a href=/x>{}</a></h3><p>{}<p>Finish: {}<p>Add to cart</div>"
ROW = "<tr><td><a href=/x>{}</a><td>{}<td>{}"


@pytest.mark.parametrize(
    ("around", "record"),
    [("{}", CARD), ("<table><tr><th>Name<th>Price<th>Finish{}</table>", ROW)],
    ids=["cards", "table"],
)
def test_a_listing_gives_a_record_that_finds_its_values(unrender, tmp_path, around, record):
    page, topic = tmp_path / "shop.html", tmp_path / "shop.yaml"
    page.write_text("<h1>Seats</h1>" + around.format("".join(record.format(*c) for c in CHAIRS)))
    assert unrender("init", page, "--out", topic).exit_code == 0
    concepts = load_topic(topic).concepts
    assert list(concepts) == ["title", "items", "name", "price", "finish"]
    assert (concepts["items"].record, concepts["price"].type) == (
        ("name", "price", "finish"),
        "money",
    )
    entries = from_xml(api.convert(page, topic).encode()).walk()
    values = (
        [n for n in entry.children if n.tag != "text"] for entry in entries if entry.tag == "entry"
    )
    assert [tuple(node.val for node in nodes) for nodes in values] == CHAIRS
