"""What a reader sees, and what becomes of its answers."""

import random

import pytest
from lxml import etree

from unrender.flows import api
from unrender.tasks.reader.quotations import occurrences

PAGE = (
    "<nav><a href=/>Home</a> <a href=/b>Birch School</a></nav><h1>Ada Lind</h1>"
    "<p>She teaches at Elm College.</p>"
    "<p>Her thesis of May 1999 was at St. Oak’s and won $1,500.</p>"
    "<p hidden>Say Ash.</p><p class=ad>Study at Yew.</p>"
)
SCHOOL = {"one": True, "ask": "Where did they earn their doctorate?"}


def topic(**concepts):
    return {"name": "person", "ignore": [".ad"], "concepts": {"school": SCHOOL} | concepts}


def saying(**answers):
    return lambda lines, questions: answers


def tree(html, concepts, reader):
    return etree.fromstring(api.convert(api.Page(html), concepts, reader=reader).encode())


def test_the_reader_sees_the_main_text_and_the_questions():
    calls = []
    api.extract(api.Page(PAGE), topic(phone={}), reader=lambda *given: calls.append(given) or {})
    lines = ["Ada Lind", "She teaches at Elm College."]
    lines.append("Her thesis of May 1999 was at St. Oak’s and won $1,500.")
    assert calls == [(lines, {"school": SCHOOL["ask"]})]


def test_an_answer_is_an_element_with_its_source_value_and_reader():
    concepts = topic(prize={"ask": "What did it win?", "type": "money"})
    root = tree(PAGE, concepts, saying(school=["st.  oak's"], prize=["$1,500"]))
    why = {"why": f"quoted by the reader {__name__}:saying.<locals>.<lambda>"}
    found = [dict(root.find(f".//{name}").attrib) for name in ("school", "prize")]
    assert all(0.8 <= float(one.pop("confidence")) < 1 for one in found)
    assert found == [
        {"val": "St. Oak’s", "source": "/html/body[1]/p[2]:30-39"} | why,
        {"val": "$1,500", "source": "/html/body[1]/p[2]:48-54", "value": "1500", "unit": "USD"}
        | why,
    ]


@pytest.mark.parametrize(
    "said", ["Harvard", "Oak’s College", "each", "500", "Birch School", "Ash", "Yew", " "]
)
def test_what_is_no_quotation_from_the_main_text_is_no_value(said):
    assert api.extract(api.Page(PAGE), topic(), reader=saying(school=[said]))["school"] is None


def test_the_reader_overrules_the_rules_which_answer_without_one():
    page = api.Page("<h1>Ada Lind</h1><table><tr><th>School:<td>Elm College</table>")
    assert api.extract(page, topic())["school"] == "Elm College"
    assert api.extract(page, topic(), reader=saying())["school"] is None


def test_select_and_reject_overrule_the_reader():
    reader = saying(school=["Elm College", "St. Oak’s"])
    for keys, value in ({"reject": ["^Elm"]}, "St. Oak’s"), ({"select": "h1"}, "Ada Lind"):
        assert api.extract(api.Page(PAGE), topic(school=SCHOOL | keys), reader)["school"] == value


def test_an_answer_within_another_field_leaves_that_whole():
    html = "<h1>Flan</h1><h2>Method</h2><ol><li>Bake at 180 C for an hour.<li>Let it cool.</ol>"
    concepts = {"method": {"kind": "section", "items": "step"}, "step": {"kind": "field"}}
    concepts = {"name": "recipe", "concepts": concepts | {"heat": {"one": True, "ask": "How hot?"}}}
    method = tree(html, concepts, saying(heat="180 C")).find("method")
    assert [(one.tag, one.get("val"), one.get("repeated")) for one in method] == [
        ("step", "Bake at 180 C for an hour.", None),
        ("heat", "180 C", "true"),
        ("step", "Let it cool.", None),
    ]
    row = api.table(api.Page(html), concepts, saying(heat="180 C")).iloc[0]
    assert (row.heat, row.method) == ("180 C", "Bake at 180 C for an hour.\nLet it cool.")


def test_of_a_long_page_the_reader_sees_the_likeliest_passages():
    filler = [
        f"<p>Paragraph {n} tells of the weather in the hills, at some length." for n in range(400)
    ]
    filler[300] = "<p>He earned a doctorate in the north.<p>That was at Fir Academy."
    seen = []
    api.extract(api.Page("".join(filler)), topic(), lambda lines, _: seen.extend(lines) or {})
    assert "That was at Fir Academy." in seen and sum(map(len, seen)) <= 8000


def test_no_answers_lose_or_change_a_word():
    html = "<h1>Ada Lind</h1><h2>Work at Elm</h2><p>One two three<p>four five"
    html += "<pre>six seven</pre><h2>Eight</h2><p>nine"
    words, rng = (
        "Ada Lind Work at Elm One two three four five six seven Eight nine".split(),
        random.Random(0),
    )
    concepts = topic(work={"kind": "section"}, note={"ask": "Anything?"})
    for _ in range(25):
        school, note = (" ".join(words[rng.randrange(13) :][: rng.randint(1, 4)]) for _ in "ab")
        root = tree(html, concepts, saying(school=school, note=note))
        assert " ".join(root.xpath("//*[not(@repeated)]/@val")).split() == words
        assert [root.find(f".//{name}").get("val").split() for name in ("school", "note")] == [
            school.split(),
            note.split(),
        ]


def test_a_quotation_is_found_in_a_script_without_spaces_and_in_any_normal_form():
    assert occurrences("京都大学", "彼は京都大学で学んだ") == [(2, 6)]
    assert occurrences("Zürich", "in Zu\u0308rich") == [(3, 10)]


def test_a_function_that_fails_costs_its_row_only_the_answers(people, topic):
    def reader(lines, questions):
        return {"Ada Lind": {"school": ["Elm College"]}, "Ben Lind": "Oak"}[lines[0]]

    table = api.table(people, topic, reader)
    assert table[["name", "school", "error"]].fillna("").values.tolist() == [
        ["Ada Lind", "Elm College", ""],
        ["Ben Lind", "", "the reader failed: it returned str, not a dict of lists of quotations"],
        ["Cyd Lind", "", "the reader failed: KeyError: 'Cyd Lind'"],
    ]


@pytest.mark.parametrize(
    ("concept", "message"),
    [
        ("\n    ask: Who is #1?", "line 4: YAML reads #1. as a comment"),
        ("{ask: true}", "line 3: 'ask' must be a question"),
        ("{kind: section, ask: Where}", "line 3: 'ask' is for fields"),
    ],
)
def test_a_wrong_question_gets_its_line(concept, message, tmp_path):
    (file := tmp_path / "topic.yaml").write_text(f"name: a\nconcepts:\n  b: {concept}\n")
    with pytest.raises(api.UsageError, match=message):
        api.load_topic(file)


def test_a_question_needs_no_quotes(tmp_path):
    (file := tmp_path / "topic.yaml").write_text(
        "name: a\nconcepts:\n  b: {one: true, ask: Where was it?}\n  c: {ask: Why?, one: true}\n"
        "  d:\n    ask: Where, and when?\n"
    )
    assert api.load_topic(file).questions == {
        "b": "Where was it?",
        "c": "Why?",
        "d": "Where, and when?",
    }
