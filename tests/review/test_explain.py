import pytest

TOPIC = """\
name: boat
concepts:
  engine: {kind: section, instances: [motor]}
  rigging: {kind: section, instances: [sails]}
  hull: {kind: section}
  owner: {kind: field, one: true, labels: [skipper], reject: ['^Unknown$']}
  code: {kind: field, patterns: ['[A-Z]{2}-\\d{3}']}
  price: {kind: field, one: true}
"""
PAGE = """\
<nav><a href=/>Harbour home</a> <a href=/b>Boats</a> <a href=/c>Contact</a></nav>
<h1>The Puffin</h1><p>Owner: Unknown<p>Skipper: Ada Quill<p class=price>Ask the yard
<h2>Motor</h2><p>A diesel with two cylinders, serial KL-204.
<h3>Under sails</h3><p>It is switched off, and the shaft is locked.
<h2>Rigging</h2><p>One mast of spruce.
<h2>Hull</h2><p>Larch on oak.
<h2>Galley</h2><p>A stove with two rings.
"""


@pytest.fixture
def explain(unrender, tmp_path):
    (tmp_path / "boat.yaml").write_text(TOPIC)
    (tmp_path / "boat.html").write_text(PAGE)
    return lambda text: unrender(
        "explain", tmp_path / "boat.html", "--topic", tmp_path / "boat.yaml", text
    )


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("diesel  WITH", ["boat/engine 'Motor': heading, instance 'motor'", "engine: chance "]),
        ("Ada Quill", ["boat/owner 'Ada Quill': label 'Skipper'", "owner 'Ada Quill': taken"]),
        ("KL-204", ["boat/engine/code 'KL-204': pattern", "'KL-204' speaks for code: pattern"]),
        ("the yard", ["class or id 'price' speaks for price"]),
        ("Unknown", ["owner 'Unknown': not taken, rejected"]),
        (
            "Under sails",
            [
                "boat/engine/text 'Under sails'",
                "'sails' speaks for rigging: instance 'sails'",
                "rigging: chance 0.",
                "a heading element under one of another concept",
            ],
        ),
        ("Galley", ["boat/section 'Galley'", "no instance, label, pattern or class"]),
        ("Harbour", ["boat/other: set apart as menu"]),
    ],
)
def test_a_text_is_told_with_its_elements_and_its_evidence(explain, text, told):
    output = explain(text).stdout
    assert [part for part in told if part not in output] == []


def test_a_text_that_the_page_lacks_is_an_error(explain):
    result = explain("anchor")
    assert (result.exit_code, "'anchor' is not in the page's text" in result.stderr) == (1, True)
