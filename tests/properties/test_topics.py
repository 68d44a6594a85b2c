"""A file that people write is read, or gets a message with its line. It never raises otherwise."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from noise import mangled, soup

from unrender.config.constraints import parse_constraint
from unrender.flows import api
from unrender.tasks.train.examples import read_labels

TOPIC = r"""name: cv
language: en
concepts:
  education: &part
    kind: section
    instances: [études, schooling]
    record: [degree, date]
  skills: {<<: *part, instances: tools; crafts, items: skill}
  skill:
    - lathe
  degree:
    patterns: ['\b(?P<level>B)\.A\.']
    reject: |
      none
  fee: {one: true, type: money, labels: cost, select: [.fee], extent: line}
constraints:
  - parent(education, degree)
  - depth(degree) > 1
ignore: nav
max_depth: 3
delimiters: [',', ';']
group_tags: {h2: 2}
"""
PAGE = b"<h1>Ada</h1><p class=fee>Cost: $5<h2>Schooling</h2><p>B.A., 1999<h2>Tools</h2><li>Lathe"
CONSTRAINTS = [*"(),;<>=!¬ '\"9٣İſ", "not ", "parent(", "sibling(", "depth(", "a", "cv", "skills"]
PATTERNS = [*"\\()[]{}?*+|^$.a", "(?P<", "(?<=", "(?i)", "(?x)", "\\p{", "{9,", "\\K", "(?r)"]
SELECTORS = [*"#.:[]()*>, p", ":not(", ":is(", ":has(", ":nth-child(", "::", "|"]
YAML = [*"[]{}:,-&*!|>'\"#%?\\ \t\n~é", ": ", "- ", "\n  ", "\n    ", "<<: ", "*part", "&part "]
YAML += ["---"]
YAML += ["null", "section", "concepts", "main: true", '"\\ud800"', '"\\0"', "%YAML 1.1\n", "\x85"]


def opened(text, read=api.load_topic):
    """What the file holds, or None if it is refused as it should be."""
    with TemporaryDirectory() as folder:
        (file := Path(folder, "file")).write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
        try:
            return read(file)
        except api.UsageError as error:
            assert re.search(r"file, line \d+: \S", str(error))
            return None


def check_topic(text):
    if topic := opened(text):
        for rules in "full", "paper":
            assert "Ada" in "".join(
                etree.XML(api.convert(PAGE, topic, rules=rules).encode()).xpath("//@val")
            )


@given(mangled([TOPIC], soup(YAML + CONSTRAINTS, 3)))
def test_a_mangled_topic_converts_or_gets_a_line(text):
    check_topic(text)


@given(
    st.sampled_from(["patterns", "reject", "select", "instances", "labels", "record", "items"]),
    st.sampled_from(["{}", "[{}]", "'{}'", "\n      - {}", "|\n      {}"]),
    soup(PATTERNS, 8) | soup(SELECTORS, 8) | soup(YAML, 8),
)
def test_any_typed_list_converts_or_gets_a_line(key, form, text):
    check_topic(f"name: cv\nconcepts:\n  a:\n    {key}: {form.format(text)}\n")


WORD = st.from_regex(r"[a-zé]{2,6}( [a-z]{2,6})?", fullmatch=True).filter("null".__ne__)
FORMS = [("[", ", ", "]"), ("[", "; ", "]"), ("", ", ", ""), ("", " | ", ""), ("", " / ", "")]
FORMS += [(f"\n      {sign}", f"\n      {sign}", "") for sign in ("", "- ", "-", "• ", "1. ")]


@given(st.lists(WORD, min_size=2, max_size=4), st.sampled_from(FORMS))
def test_words_come_back_however_they_are_listed(words, form):
    start, between, end = form
    topic = opened(f"name: cv\nconcepts:\n  a:\n    instances: {start}{between.join(words)}{end}")
    assert topic.concepts["a"].instances == tuple(words)


@given(mangled(["not parent(ab, cd)", "sibling(a,b)", "not depth(ab) <= 12"], soup(CONSTRAINTS, 2)))
def test_a_constraint_is_refused_or_survives_a_round_trip(text):
    try:
        constraint = parse_constraint(text)
    except ValueError as error:
        assert "cannot read the constraint" in str(error)
    else:
        assert parse_constraint(str(constraint)) == constraint


NAME = st.sampled_from(["cv", "a", "b", "c", "d"])
RULE = st.builds("{}({}, {})".format, st.sampled_from(["parent", "sibling"]), NAME, NAME)
RULE |= st.builds("depth({}) {} {}".format, NAME, st.sampled_from("<=>"), st.integers(0, 4))


@given(st.lists(st.tuples(st.sampled_from(["", "not "]), RULE).map("".join), max_size=5))
def test_any_constraints_convert_or_get_a_line(rules):
    concepts = "a: {kind: section, instances: schooling}, b: {kind: section, instances: tools}"
    concepts += ", c: [lathe], d: {type: date}"
    check_topic(f"name: cv\nconcepts: {{{concepts}}}\nconstraints: {rules}")


LABEL_BYTES = soup([*'",;\t\r\n\0 a'], 3).map(str.encode) | st.binary(max_size=3)


@given(mangled([b'text,concept\n"Elm, Ltd",firm\nrowed,unknown\n'], LABEL_BYTES))
def test_mangled_labels_are_read_or_get_a_line(data):
    assert all(text and concept for text, concept in opened(data, read_labels) or ())
