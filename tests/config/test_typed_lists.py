"""A list as someone types it gives what they meant, or a message with its line."""

import re

import pytest

from unrender.config.errors import UsageError
from unrender.config.load import load_topic


@pytest.fixture
def load(tmp_path):
    """The keys of the concept `a`, which begin on line 4. Here `¶` starts a deeper line."""

    def load(keys):
        text = "name: t\nconcepts:\n  a:\n    " + keys.replace("¶", "\n      ")
        (path := tmp_path / "t.yaml").write_text(f"{text}\n  b:\n", "utf-8")
        return load_topic(path)

    return load


@pytest.mark.parametrize("key", ["instances", "labels"])
@pytest.mark.parametrize(
    "typed",
    [
        "[high school; college]",
        "[high school | college]",
        "[high school / college]",
        "[high school，college]",
        "[high school¶college]",
        "[“high school”, ‘college’]",
        "high school; college;",
        "¶- high school, college",
        "¶- high school,¶- college,",
        "¶- high school¶  - college",
        "¶-high school¶-college",
        "¶– high school¶– college",
        "¶• high school¶• college",
        "¶1. high school¶2. college",
        "¶high school¶college",
        "¶high school¶¶college  # two",
        "high school¶college",
        ">¶high school¶college",
        "|¶- high school¶- college",
    ],
)
def test_words(load, key, typed):
    assert getattr(load(f"{key}: {typed}").concepts["a"], key) == ("high school", "college")


def test_what_belongs_together_stays_together(load):
    full = "[" + "word, " * 12
    kept = ("Little, Brown", "I/O", "-5 degrees", "1. FC", "high school")
    typed = f"instances: {full}'Little, Brown', I/O, -5 degrees, 1. FC, high¶school]"
    assert load(typed).concepts["a"].instances[12:] == kept


def test_a_concept_may_be_only_its_words(load):
    assert load("-high school\n    -college").concepts["a"].instances == ("high school", "college")


@pytest.mark.parametrize(
    ("typed", "patterns"),
    [
        (r"\w+, \w+  # a name", [r"\w+, \w+"]),
        (r"['“(.+)”', '#\d']", ["“(.+)”", r"#\d"]),
        (r"|¶\d+¶x\d", [r"\d+", r"x\d"]),
        ("#none yet", []),
    ],
)
def test_patterns(load, typed, patterns):
    assert list(load(f"patterns: {typed}").concepts["a"].patterns) == patterns


def test_selectors(load):
    assert load("select: ¶.price¶td > b").concepts["a"].select == (".price", "td > b")
    assert load("select: '[data-sku]'").concepts["a"].select == ("[data-sku]",)


@pytest.mark.parametrize(
    ("typed", "line", "message"),
    [
        (r"patterns: [‘\d+’]", 4, "straight 'single quotes'"),
        (r"patterns: [“a, b”]", 4, "straight 'single quotes'"),
        (r"reject: ¶- 'a'¶- „\d+“", 6, "straight 'single quotes'"),
        (r"patterns: `\d+`", 4, "'quotes'"),
        (r"patterns: r'\d+'", 4, "without r'' or //"),
        (r"patterns: /\d+/i", 4, "without r'' or //"),
        (r"patterns: [0-9]", 4, "as '[0-9]'"),
        (r"patterns: [\d+,\d+]", 4, "at the comma"),
        (r"patterns: ¶\d+¶\w+", 5, "a line of its own"),
        (r"patterns: ¶-\d+", 5, "a line of its own"),
        (r"patterns: #\d+", 4, r"reads #\d+ as a comment"),
        (r"patterns: No #\d+", 4, r"reads #\d+ as a comment"),
        ("select: #price", 4, "reads #price as a comment"),
        ("select: ¶- .a¶- #price", 6, "reads #price as a comment"),
        ("select: td #price", 4, "reads #price as a comment"),
        ("select: [data-sku]", 4, "as '[data-sku]'"),
        ("select: ‘.price’", 4, "straight 'single quotes'"),
        ("select: //td", 4, "is not a CSS selector"),
        ("select: 'a::before'", 4, "pseudo-element"),
        ("reject: ['(']", 4, "is not a regular expression"),
        ("instances: ¶* college", 5, "begin the items of a list with '- '"),
        ("kind: section\n    one: true", 5, "'one' is for fields"),
        ("record: [first name]", 4, "not a legal XML name"),
        ("extent: all", 4, "'match'"),
    ],
)
def test_a_doubtful_value_is_refused_with_its_line(load, typed, line, message):
    with pytest.raises(UsageError, match=rf"line {line}: .*{re.escape(message)}"):
        load(typed)


@pytest.mark.parametrize(
    ("typed", "notice"),
    [
        ("kind: field\n  instances: [college]", "line 5: 'instances' is read as a concept"),
        ("instances: [univers*]", "line 4: the instance 'univers*' matches whole words only"),
    ],
)
def test_what_is_legal_but_unlikely_gets_a_notice(typed, notice, tmp_path, unrender):
    (path := tmp_path / "u.yaml").write_text(f"name: t\nconcepts:\n  a:\n    {typed}\n")
    (page := tmp_path / "p.html").write_text("<p>College</p>")
    assert notice in unrender("convert", page, "--topic", path).stderr


def test_the_keys_for_fields(tmp_path):
    (path := tmp_path / "t.yaml").write_text(r"""
name: offer
ignore: [.advert, nav]
concepts:
  options: {kind: section, record: [option, explanation]}
  price: {one: true, extent: match, reject: '^0'}
  source: {patterns: ['(?P<work>\w+) (?P<_gap>-)(?P<text>x)(?P<year>\d+)']}
""")
    topic = load_topic(path)
    role = topic.structure.role
    assert topic.ignore == (".advert", "nav")
    assert (role("price").kind, role("price").extent, topic.signs[1].reject) == (
        "field",
        "match",
        ("^0",),
    )
    assert role("source").parts == ("work", "year")
    assert [topic.structure.allows_path(p) for p in (["options", "option"], ["option"])] == [
        True,
        False,
    ]
