import pytest
from trees import shape

from unrender.config.errors import PageError
from unrender.tasks.tree import Node
from unrender.tasks.xml import from_xml, to_xml


def test_a_concept_tree_reads_back_as_it_was():
    tree = Node("r", "<a> &\n'b'", [Node("date", "1999", [], {"start": "1999"})])
    assert from_xml(to_xml(tree)) == tree


def test_character_data_stay_in_reading_order():
    tree = from_xml(b'<p xmlns="urn:x">One <!-- no -->or <b>two</b> <![CDATA[<3]]></p>')
    assert shape(tree) == (
        "p",
        "",
        ("#text", "One or "),
        ("b", "", ("#text", "two")),
        ("#text", " <3"),
    )
    assert from_xml(to_xml(tree)) == tree


def test_an_external_entity_is_not_read(tmp_path):
    (file := tmp_path / "private.txt").write_text("private")
    with pytest.raises(PageError, match="not well-formed XML"):
        from_xml(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{file}">]><r>&e;</r>'.encode())
