import re
from pathlib import Path

import pytest

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.config.topic import Topic

CLEAN = """\
name: cv
concepts:
  education:
    kind: section
    instances: [études, schooling]
    record: [degree]
  degree:
    patterns: ['\\bB\\.A\\.']
constraints:
  - parent(education, degree)
  - depth(degree) > 1
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "topic.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_topic(path)

    return load


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


def with_constraints(text):
    return CLEAN.partition("constraints:")[0] + f"constraints: {text}\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        "---\n" + CLEAN,
        '# Old pages say <meta charset="koi8-r">\n' + CLEAN,
        CLEAN + "# <meta http-equiv=Content-Type content='text/html; charset=utf-16'>",
        ("# <meta charset=utf-8>\n" + CLEAN).encode("cp1252"),
        edited("kind: section", "<<: {kind: section}"),
        edited("kind: section", "Kind: Section"),
        edited("[études, schooling]", "études, schooling"),
        edited("[degree]", "Degree"),
        edited("['\\bB\\.A\\.']", "\\bB\\.A\\."),
        edited("parent(education, degree)", "Parent (Education,DEGREE)"),
        with_constraints("[parent(education, degree), depth(degree) > 1]"),
    ],
)
def test_a_file_as_people_save_and_type_it(load, text):
    topic, clean = load(text), load(CLEAN)
    assert (topic.terms, topic.structure) == (clean.terms, clean.structure)


@pytest.mark.parametrize("word", ["naïve", "œuvre", "£5", "5 µg", "Ø"])
def test_windows_1252_is_not_taken_for_another_code_page(load, word):
    topic = load(f"name: t\nconcepts:\n  a: [{word}]".encode("cp1252"))
    assert topic.concepts["a"].instances == (word,)


@pytest.mark.parametrize(
    ("merged", "plain"),
    [
        ("{<<: *a}", "{kind: field, one: true, labels: [cost]}"),
        ("{<<: *a, Labels: [fee]}", "{kind: field, one: true, labels: [fee]}"),
        ("{one: false, <<: *a}", "{kind: field, labels: [cost]}"),
        ("{<<: [*a, *b]}", "{kind: field, one: true, labels: [cost], type: money}"),
        ("{<<: *b}", "{kind: field, one: true, labels: [rate], type: money}"),
    ],
)
def test_keys_are_merged_as_yaml_says(load, merged, plain):
    bases = "a: &a {kind: field, one: true, labels: [cost]}\n  b: &b\n    <<: *a\n"
    start = f"name: t\nconcepts:\n  {bases}    labels: [rate]\n    type: money\n  c: "
    assert load(start + merged) == load(start + plain)


def test_merges_that_double_at_each_step_are_read_at_once(load):
    steps = "".join(f"  c{n + 1}: &c{n + 1} {{<<: [*c{n}, *c{n}]}}\n" for n in range(60))
    assert load(f"name: t\nconcepts:\n  c0: &c0 {{one: true}}\n{steps}").concepts["c60"].one


def test_short_forms(load):
    topic = load("name: t\nconcepts:\n  a:\n  b: [bee]\n  c:\n    instances:\nconstraints:\n")
    assert [term.instances for term in topic.terms] == [("a",), ("b", "bee"), ("c",)]
    assert list(load("name: t\nconcepts: [a, b]").concepts) == ["a", "b"]


def test_instances_stay_as_typed(load):
    topic = load("name: t\nconcepts:\n  a: [no, Yes, 3.10, 007, null, 2001-02-03]")
    assert topic.concepts["a"].instances == ("no", "Yes", "3.10", "007", "null", "2001-02-03")


def test_a_concept_named_after_a_type_has_it(load):
    topic = load("name: t\nconcepts:\n  date:\n  when: {type: date}\n  place:")
    assert [term.type for term in topic.terms] == ["date", "date", None]


def test_settings(load):
    settings = "delimiters: '|'\ngroup_tags: {H2: 2, hr: 1}\nlist_tags: UL\nmax_depth: null"
    topic = load(CLEAN + settings)
    assert topic.delimiters == ("|",)
    assert topic.weights == (("h2", 2), ("hr", 1))
    assert topic.list_tags == ("ul",)
    assert topic.structure.max_depth is None


def test_an_instance_changes_no_other_part(load):
    def others(topic):
        return {topic.structure, topic.delimiters, topic.weights, topic.list_tags}

    before, after = load(CLEAN), load(edited("schooling", "studies"))
    assert before.terms != after.terms
    assert others(before) == others(after)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "the file is empty"),
        ("# to do\n", 1, "the file is empty"),
        ("<html></html>", 1, "this is not a topic"),
        (edited("cv", ""), 1, "'name' is empty"),
        ("name: cv\n", 1, "'concepts' is missing"),
        ("name: cv\nconcepts:\n", 2, "'concepts' is empty"),
        (CLEAN[:70], 5, "close the bracket or quote"),
        (CLEAN + "\0" * 99, 12, "this is not text"),
        (CLEAN + "\x1a", 12, "control character U+001A"),
        (edited("schooling]", "schooling"), 5, "close the bracket or quote"),
        (edited("concepts:", "concepts:\u00a0"), 2, "U+00A0 only looks like a space"),
        (f"```yaml\n{CLEAN}```", 1, "remove the lines of ```"),
        (edited("    kind", "\tkind"), 4, "a tab here; use spaces"),
        (edited("    record", "   record"), 6, "check the indentation"),
        (edited("  degree:", "  Education:"), 7, "'Education' is also on line 3"),
        (edited("instances", "instance"), 5, "unknown key 'instance'; did you mean 'instances'?"),
        (edited("concepts", "things"), 2, "unknown key 'things'; use one of name, concepts"),
        (edited("section", "title"), 4, "'kind' is 'title', but should be 'section' or 'field'"),
        (edited("kind: section", "main: maybe"), 4, "'main' must be true or false"),
        (edited("schooling", "a: b"), 5, "an item of 'instances' must be text"),
        (edited("schooling", "€"), 5, "list it under patterns"),
        (edited("[degree]", "[degre]"), 6, "unknown concept 'degre'; did you mean 'degree'?"),
        (edited("record: [degree]", "items: step"), 6, "unknown concept 'step'"),
        (edited("depth(degree)", "depth(gpa)"), 11, "unknown concept 'gpa'"),
        (edited("depth(degree) > 1", "deep(degree)"), 11, "cannot read the constraint"),
        (edited("- parent", "- ! parent"), 10, "write 'not'"),
        (edited("depth(degree)", "depth(education)"), 3, "no depth is left for 'education'"),
        (edited("\\bB", "(B"), 8, "is not a regular expression (missing )"),
        (edited("'\\bB\\.A\\.'", '"\\bBA"'), 8, "'single quotes'"),
        (edited("'\\bB\\.A\\.'", '"B\\.A"'), 8, "'single quotes'"),
        (edited("cv", "my cv"), 1, "'my cv' is not a legal XML name"),
        (edited("  degree:", "  2nd:"), 7, "'2nd' is not a legal XML name"),
        (edited("  degree:", "  entry:"), 7, "'entry' is reserved"),
        (CLEAN + "max_depth: 0", 12, "greater than or equal to 1"),
        (CLEAN + "delimiters: ',;'", 12, "write a list"),
        (CLEAN + "group_tags: [h1]", 12, "'group_tags' must be lines of 'key: value'"),
        ("name: cv\nconcepts: &all [*all]", 2, "check the aliases"),
        ("name: cv\nconcepts: &all {<<: *all}", 2, "check the aliases"),
        (edited("kind: section", "<<: base"), 4, "write <<: *name"),
        (edited("kind: section", "<<: {}\n    <<: {}"), 5, "write <<: [*one, *other]"),
        (edited("kind: section", "<<:\n      kin: section"), 5, "unknown key 'kin'"),
    ],
)
def test_a_fault_is_reported_with_its_line(load, text, line, message):
    with pytest.raises(UsageError, match=rf"topic\.yaml, line {line}: .*{re.escape(message)}"):
        load(text)


def test_shipped_topics_are_found_by_name_even_beside_a_folder_of_it(tmp_path, monkeypatch):
    (tmp_path / "resume").mkdir()
    monkeypatch.chdir(tmp_path)
    assert load_topic("Resume").name == "resume"


@pytest.mark.parametrize("name", ["resumes", "gone/resume", Path("resume.yml")])
def test_an_unknown_topic_lists_the_shipped_ones(name):
    with pytest.raises(UsageError, match=r"no such topic file.*resume"):
        load_topic(name)


def test_a_folder_is_not_a_topic(tmp_path):
    with pytest.raises(UsageError, match="directory"):
        load_topic(tmp_path)


def test_a_topic_survives_being_dumped(load):
    topic = load(CLEAN)
    assert Topic.model_validate_json(topic.model_dump_json()) == topic


def test_init_copies_a_shipped_topic(tmp_path, unrender):
    assert unrender("init", "--from", "resume", "-o", copy := tmp_path / "cv.yaml").exit_code == 0
    assert load_topic(copy) == load_topic("resume")
    assert "exists" in unrender("init", "--from", "recipe", "-o", copy).stderr
    assert "\nname: dish\n" in unrender("init", "--from", "recipe", "--name", "dish").stdout
    assert unrender("init").exit_code == unrender("init", "--from", "cv").exit_code == 2
