"""Languages and types, from a page to its elements."""

import random

import pytest
import regex

from unrender.config.language import Locale
from unrender.config.load import load_topic
from unrender.config.parts import Structure, Term
from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.extract.bayes import Bayes
from unrender.tasks.extract.lexicon import Lexicon
from unrender.tasks.extract.roles import Roles
from unrender.tasks.extract.tokenize import tokenize
from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse
from unrender.tasks.tree import Node
from unrender.tasks.xml import from_xml

TYPED = ("start", "end", "months", "value", "max", "unit")


def fields(html, topic, *names):
    nodes = from_xml(api.convert(html.encode(), topic).encode()).walk()
    return [
        (node.tag, node.val, *(node.attrs[name] for name in TYPED if name in node.attrs))
        for node in nodes
        if node.tag in names
    ]


@pytest.mark.parametrize(
    ("code", "instance", "text", "found"),
    [
        ("de", "Zutat", "Alle ZUTATEN", ["ZUTATEN"]),
        ("de", "Kenntnis", "gute Kenntnisse", ["Kenntnisse"]),
        ("fr", "journal", "deux journaux", ["journaux"]),
        ("es", "educación", "EDUCACION", ["EDUCACION"]),
        ("it", "ingrediente", "Ingredienti", ["Ingredienti"]),
        ("nl", "opleiding", "Opleidingen", ["Opleidingen"]),
        ("pt", "instrução", "Instruções", ["Instruções"]),
        ("en", "university", "the universe", []),
        ("zh", "大学", "毕业于北京大学。", ["大学"]),
        ("ja", "エンジニア", "ソフトウェアエンジニアです", ["エンジニア"]),
        ("ja", "パス", "バス、パスタ、パスを", ["パス"]),
        ("th", "ข้าว", "กินข้าวผัด ขาว", ["ข้าว"]),
        ("hi", "कला", "कली कला", ["कला"]),
    ],
)
def test_instances_match_in_the_forms_of_their_language(code, instance, text, found):
    hits = Lexicon((Term("x", (instance,)),), code).instances(text)
    assert [text[hit.start : hit.end] for hit in hits] == found


def test_a_pattern_finds_in_many_lines_what_it_finds_in_each():
    chance = random.Random(0)
    atoms = (
        r"a b \s \W \w+ [^a] . ^ $ \A \Z \b (?!\s) (?<!\W) (?![^b]) (?!a) (?=b) \s*+ \s?".split()
    )
    for _ in range(1500):
        pattern = "".join(chance.choices(atoms, k=3))
        texts = ["".join(chance.choices("ab ", k=chance.randint(1, 4))) for _ in range(4)]
        found = Lexicon((Term("x", (), (pattern,)),)).in_lines(texts, Locale())
        expected = [[m.span() for m in regex.finditer(pattern, text) if m[0]] for text in texts]
        assert [[hit[:2] for hit in hits] for hits in found] == expected, (pattern, texts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Flags: --all, -v, -Wall", ["Flags", "--all", "-v", "-Wall"]),
        ("Øystein | @ann | /usr/bin/ | .NET", ["Øystein", "@ann", "/usr/bin/", ".NET"]),
        ("Low -5, mean 3,75", ["Low -5", "mean 3,75"]),
        ('std::map, open(), say "hi"', ["std::map", "open()", 'say "hi"']),
        ("2001-Editor - Elm, GmbH--Oak", ["2001", "Editor", "Elm, GmbH", "Oak"]),
        ("学历：本科；北京", ["学历", "本科", "北京"]),
    ],
)
def test_tokens_keep_the_signs_that_lean_on_their_words(text, expected):
    layout = lines(parse(Page(f"<p>{text}".encode())))
    assert [
        text[token.start : token.end] for token in tokenize(layout, [], Node("group")).tokens[0]
    ] == expected


def test_labelled_amounts_gain_a_value_and_a_unit():
    labelled = {"price": "money", "time": "duration", "weight": "quantity", "score": "number"}
    concepts = {name: {"kind": "field", "type": type} for name, type in labelled.items()}
    topic = Topic(name="t", language="de", concepts=concepts)
    html = "<p>Price: 1.200,50 €<p>Time: 1 Std., 30 Min.<p>Weight: 2 - 2,5 kg<p>Score: 1.500"
    assert fields(html, topic, *labelled) == [
        ("price", "1.200,50 €", "1200.5", "EUR"),
        ("time", "1 Std., 30 Min.", "90", "min"),
        ("weight", "2 - 2,5 kg", "2", "2.5", "kg"),
        ("score", "1.500", "1500"),
    ]


def test_a_concept_named_after_an_amount_stays_plain_text():
    assert [term.type for term in Topic(name="t", concepts=["duration", "date"]).terms] == [
        None,
        "date",
    ]


def test_a_recipe_has_amounts_and_minutes():
    html = (
        "<h1>Flan</h1><p>Total time: 1 hr 5 mins<h2>Ingredients</h2><ul><li>1½ cups milk<li>4 eggs"
    )
    assert fields(html, load_topic("recipe"), "times", "ingredient") == [
        ("times", "1 hr 5 mins", "65", "min"),
        ("ingredient", "1½ cups milk", "1.5", "cup"),
        ("ingredient", "4 eggs", "4"),
    ]


def test_a_classifier_of_format_1_keeps_its_own_words():
    likelihoods = {"東京大学": (0.0, -9.0), "søren": (-9.0, 0.0)}
    old = Bayes(("school", "name"), (0.0, 0.0), likelihoods, format=1)
    assert [old.classify(text) for text in ("東京大学", "Sørens")] == ["school", "name"]


def test_the_questions_asked_of_a_topic_grow_as_its_concepts_do(monkeypatch):
    asked, allows = [], Structure.allows_path
    monkeypatch.setattr(Structure, "allows_path", lambda *a: asked.append(a) or allows(*a))
    roles = Roles(Topic(name="t", concepts=[f"c{n}" for n in range(200)]).structure)
    assert len(roles.fields["c0"]) == 199
    assert len(asked) <= 3 * 200


def test_a_line_of_times_needs_a_duration_somewhere_in_it():
    line = "Prep time: 20 minutes, then leave it to stand overnight in a cold place"
    html = f"<h1>Flan</h1><p>{line}<p>Total time<h2>Ingredients</h2><ul><li>4 eggs"
    assert fields(html, load_topic("recipe"), "times") == [("times", "20 minutes", "20", "min")]
