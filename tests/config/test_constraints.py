import pytest

from unrender.config.constraints import Constraint, parse_constraint
from unrender.config.topic import Topic


def structure(*constraints, **settings):
    concepts = {name: {} for name in "abcx"} | {
        "part": {"kind": "section"},
        "field": {"kind": "field"},
        "title": {"kind": "field", "main": True},
    }
    return Topic(
        name="root", concepts=concepts, constraints=constraints, **settings
    ).paper_structure


@pytest.mark.parametrize(
    ("text", "constraint"),
    [
        ("parent(a, b)", Constraint("parent", ("a", "b"))),
        ("  NOT  Sibling ( a,b ) ", Constraint("sibling", ("a", "b"), negated=True)),
        ("¬parent('a'; \"b\")", Constraint("parent", ("a", "b"), negated=True)),
        ("depth(a)>1", Constraint("depth", ("a",), False, ">", 1)),
        ("depth(a) == 2", Constraint("depth", ("a",), False, "=", 2)),
        ("depth(a) >= 2", Constraint("depth", ("a",), True, "<", 2)),
        ("not depth(a) != 2", Constraint("depth", ("a",), False, "=", 2)),
    ],
)
def test_spellings(text, constraint):
    assert parse_constraint(text) == constraint


@pytest.mark.parametrize(
    "text", ["", "parent(a)", "parent(a, b, c)", "depth(a)", "depth(a, b) = 1", "parent(a, b) > 1"]
)
def test_nonsense_is_refused_with_the_right_forms(text):
    with pytest.raises(ValueError, match=r"write parent\(a, b\)"):
        parse_constraint(text)


@pytest.mark.parametrize(
    ("constraints", "allowed", "refused"),
    [
        ([], ["a", "a/b/c"], ["a/a", "a/b/a", "a/b/c/x"]),
        ([], ["part", "part/field", "title", "part/title"], ["a/part", "field"]),
        (["parent(a, x)"], ["a/x", "a/b/x", "b/a"], ["x", "b/x"]),
        (["parent(a, x)", "parent(b, x)"], ["a/x", "b/x"], ["c/x"]),
        (["parent(root, field)"], ["field", "a/field"], []),
        (["not parent(a, x)"], ["x", "b/x", "x/a"], ["a/x", "a/b/x"]),
        (["sibling(a, b)"], ["c/a", "c/b"], ["a/b", "b/c/a"]),
        (["depth(x) = 2"], ["a/x", "a/entry/x"], ["x", "a/b/x"]),
        (["depth(x) < 2"], ["x", "entry/x"], ["a/x"]),
        (["not depth(x) > 2"], ["x", "a/x"], ["a/b/x"]),
        ([], ["text", "other/text", "a/b/c/text", "a/entry/b/entry/c"], ["a/entry/a"]),
    ],
)
def test_paths(constraints, allowed, refused):
    allows = structure(*constraints).allows_path
    assert [path for path in allowed + refused if allows(path.split("/"))] == allowed


def test_the_general_constraints_can_be_lifted():
    assert structure(self_nesting=True).allows_path(["a", "a"])
    assert structure(max_depth=None, self_nesting=True).allows_path(["a"] * 40)
    assert not structure(max_depth=2).allows_path(["a", "b", "c"])


def test_siblings():
    allows = structure("not sibling(a, b)", "parent(c, x)").allows_siblings
    allowed = [("a", "c"), ("a", "a"), ("part", "title"), ("part", "text")]
    refused = [("a", "b"), ("b", "a"), ("c", "x"), ("x", "c"), ("part", "field")]
    assert [pair for pair in allowed + refused if allows(*pair)] == allowed


def test_nesting():
    allows = structure("not parent(a, b)", "parent(c, x)").allows_nesting
    allowed = [("b", "a"), ("a", "x"), ("part", "field"), ("field", "title")]
    refused = [("a", "b"), ("a", "a"), ("x", "c"), ("field", "part")]
    assert [pair for pair in allowed + refused if allows(*pair)] == allowed


def nested(*constraints, **settings):
    concepts = {name: {"kind": "section"} for name in "abcd"} | {"x": {"kind": "field"}}
    return Topic(name="root", concepts=concepts, constraints=constraints, **settings).structure


def test_sections_nest_only_where_a_constraint_asks():
    topic = nested("parent(a, b)", "parent(a, c)", "parent(root, c)")
    assert [topic.outers(name) for name in "abcd"] == [("",), ("a",), ("", "a"), ("",)]
    assert topic.inner == ("b", "c")
    allowed, refused = (
        ["a/b", "a/b/x", "c", "a/c", "a/entry/b"],
        ["b", "d/b", "d/c", "a/d", "a/b/c"],
    )
    assert [p for p in allowed + refused if topic.allows_path(p.split("/"))] == allowed


def test_the_default_depth_leaves_room_for_the_innermost_fields():
    chain = "parent(a, b)", "parent(b, c)"
    assert nested(*chain).allows_path("abcx")
    assert not nested(*chain, max_depth=3).allows_path("abcx")


def test_sections_in_a_circle_are_refused():
    with pytest.raises(ValueError, match="never reach the top level"):
        nested("parent(a, b)", "parent(b, a)")
