import copy

import pytest
from schemas import brief, declared, doc, is_valid, mined, validators, words

from unrender.tasks.mapping import conform as module
from unrender.tasks.mapping.conform import conform
from unrender.tasks.mapping.costs import mapping_costs
from unrender.tasks.mapping.edits import Mapped
from unrender.tasks.schema.frozen import parse_dtd
from unrender.tasks.tree import Node
from unrender.tasks.xml import to_xml

RESUME = declared(
    r="(contact, education?, skills?, text*)",
    contact="(name, email?, text*)",
    education="(entry | text)*",
    entry="(degree?, date?, text*)",
    skills="(text*)",
)
HEAD = "contact(name=Ivo)"


@pytest.mark.parametrize(
    ("before", "after", "edits"),
    [
        (f"r({HEAD} skills(text=a))", f"r({HEAD} skills(text=a))", ""),
        (f"r(skills education {HEAD})", f"r({HEAD} education skills)", "move move"),
        ("r(skills)", "r(+contact(+name) skills)", "insert insert"),
        ("r(contact(text=a))", "r(contact(+name text=a))", "insert"),
        (
            "r(contact(text=a email=b text=c name=d))",
            "r(contact(name=d email=b text=a text=c))",
            "move move",
        ),
        (
            f"r(awards=Prizes(entry(date=1999 text=Cup)) {HEAD})",
            f"r({HEAD} text=Prizes@r/awards text=1999@r/awards/entry/date"
            " text=Cup@r/awards/entry/text)",
            "delete delete delete",
        ),
        (
            "r(contact(name=a name=b))",
            "r(contact(name=a text=b@r/contact/name))",
            "delete",
        ),
        (
            f"r({HEAD} skills=A(text=a) skills=B(text=b))",
            f"r({HEAD} skills=A(text=a text=B@r/skills text=b))",
            "merge",
        ),
        (
            f"r({HEAD} education(text=a degree=BA date=1 text=b degree=MA))",
            f"r({HEAD} education(text=a +entry(degree=BA date=1 text=b) +entry(degree=MA)))",
            "insert insert",
        ),
        (
            f"r({HEAD} education(entry(date=1(degree=BA))))",
            f"r({HEAD} education(entry(degree=BA date=1)))",
            "move move",
        ),
        (
            "r(contact(name=a(name=b)))",
            "r(contact(name=a text=b@r/contact/name/name))",
            "delete",
        ),
        ("cv=x(contact(name=Ivo))", f"+r({HEAD} text=x@r/cv)", "insert delete"),
    ],
)
def test_mends(before, after, edits):
    mapped = conform(tree := doc(before), RESUME)
    assert brief(mapped.tree) == after
    assert [edit.kind for edit in mapped.edits] == edits.split()
    assert is_valid(mapped.tree, validators(RESUME))
    assert tree == doc(before)


def test_edits_name_the_original_paths_and_add_up_to_the_cost():
    mapped = conform(doc("r(skills contact(phone=1))"), RESUME)
    assert mapped.edits == [
        ("move", "r/skills"),
        ("delete", "r/contact/phone"),
        ("insert", "r/contact/name"),
    ]
    assert mapped.cost == 12


def test_a_repeating_group_is_completed_and_not_sorted():
    schema = declared(r="((degree, date)+, text*)")
    mapped = conform(doc("r(degree=a date=1 date=2 degree=c)"), schema)
    assert brief(mapped.tree) == "r(degree=a date=1 +degree date=2 degree=c +date)"


def test_records_are_never_merged():
    schema = declared(r="(entry, text*)", entry="(position?, date?)")
    mapped = conform(doc("r(entry(position=Cook) entry(date=1999))"), schema)
    assert brief(mapped.tree) == "r(entry(position=Cook) text=1999@r/entry/date)"


def test_a_field_with_two_possible_homes_gets_neither():
    schema = declared(r="(a?, b?, text*)", a="(date)", b="(date)")
    assert brief(conform(doc("r(date=1)"), schema).tree) == "r(text=1@r/date)"


def test_homonyms_are_renamed_and_keep_their_concept():
    tree = doc("r(education(entry(degree=a)) experience(entry(position=b)))")
    entry = conform(tree, mined([tree])).tree.children[0].children[0]
    assert (entry.tag, entry.attrs) == ("education-entry", {"concept": "entry"})


def test_text_keeps_the_attributes_of_what_it_was():
    odd = Node("r", "", [Node("url", "Home", [], {"href": "https://example.org/"})])
    (text,) = conform(odd, mined(["r"])).tree.children
    assert text == Node("text", "Home", [], {"was": "r/url", "href": "https://example.org/"})


def test_a_dtd_without_text_elements_gets_only_what_it_declares():
    dtd = b"<!ELEMENT r (name)> <!ATTLIST r val CDATA #IMPLIED> <!ELEMENT name (#PCDATA)>"
    xml = to_xml(conform(doc("r(text=Hello name=Ivo(text=Tan) url=x)"), parse_dtd(dtd)).tree)
    assert xml.split(b"\n", 1)[1] == b'<r val="Hello x">\n  <name>Ivo Tan</name>\n</r>\n'


def test_work_on_a_large_document_is_linear(monkeypatch):
    searched = []
    search = module.search
    monkeypatch.setattr(
        module, "search", lambda nodes, *rest: searched.extend(nodes) or search(nodes, *rest)
    )
    entry = doc("entry(date=1 text=a date=2 degree=b)")
    entries = [copy.deepcopy(entry) for _ in range(1000)]
    tree = Node("r", "", [Node("education", "", entries)])
    mapped = conform(tree, RESUME)
    assert words(mapped.tree) == words(tree)
    assert is_valid(mapped.tree, validators(RESUME))
    assert len(searched) <= 2 * 5002


def test_outliers_go_by_cost_for_each_element():
    usual = [(f"p{n}", Mapped(Node("r"), [], n, 20)) for n in range(10)]
    long, odd = Mapped(Node("r"), [], 500, 5000), Mapped(Node("r"), [], 90, 10)
    costs = mapping_costs([*usual, ("long", long), ("odd", odd)])
    assert (costs.documents, costs.valid, costs.outliers) == (12, 1, ["odd"])
