import csv
import io
import random
import re
from pathlib import Path

import msgspec
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from trees import tree

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.tasks.extract.bayes import SMOOTHING, Bayes, features, fit
from unrender.tasks.train.examples import examples_from, read_labels
from unrender.tasks.xml import from_xml

LABELS = Path(__file__).parents[2] / "data" / "labels.csv"
CLEAN = 'text,concept\n"Café Elm, Inc.",organization\nswept up; locked up,unknown\n'
EXAMPLES = [("Café Elm, Inc.", "organization"), ("swept up; locked up", "unknown")]


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "labels.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_labels(path, ["organization"])

    return read


def test_a_stored_classifier_predicts_as_scikit_learn_does():
    examples = read_labels(LABELS, load_topic("resume").concepts)
    bayes = msgspec.json.decode(msgspec.json.encode(fit(examples)), type=Bayes)
    reference = make_pipeline(CountVectorizer(analyzer=features), MultinomialNB(alpha=SMOOTHING))
    reference.fit(*zip(*examples, strict=True))
    rng = random.Random(4)
    words = [word for text, _ in examples for word in text.split() if features(word)]
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(500)]
    assert [bayes.classify(text) or "unknown" for text in texts] == list(reference.predict(texts))


def test_classes():
    bayes = fit([*EXAMPLES, ("May 1999", "date")])
    texts = ["CAFES", "2024", "locked", "never seen", ""]
    assert list(map(bayes.classify, texts)) == ["organization", "date", None, None, None]


def test_the_order_of_examples_does_not_matter():
    assert fit(EXAMPLES) == fit(reversed(EXAMPLES))


def test_one_class_is_not_enough():
    with pytest.raises(UsageError, match="at least two classes"):
        fit([EXAMPLES[0], ("--", "unknown")])


def test_a_damaged_classifier_is_refused():
    with pytest.raises(msgspec.ValidationError, match="one number a class"):
        msgspec.json.decode('{"classes": ["a"], "priors": [], "likelihoods": {}}', type=Bayes)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My labels,\n,\n" + CLEAN + ",\n\n",
        'sep=;\nText;Concept\nCafé Elm, Inc.;Organization\n"swept up; locked up";UNKNOWN',
        "concept\ttext\norganization\tCafé Elm, Inc.\nunknown\tswept up; locked up".encode(
            "utf-16"
        ),
        'n, text, concept\n1, "Café Elm,\nInc.", organization \n2, swept up; locked up, unknown',
    ],
)
def test_labels_as_people_and_spreadsheets_save_them(read, text):
    assert read(text) == EXAMPLES


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "no header"),
        ("Elm,organization", 1, "no header"),
        ("text,concept\n", 1, "no labels"),
        (CLEAN + "Oak, Inc.,organization", 4, '"double quotes"'),
        (CLEAN + "Oak,organisation", 4, "did you mean 'organization'?"),
        (CLEAN + "Oak", 4, "'Oak' has no concept"),
        (CLEAN + ",unknown", 4, "no text"),
        (CLEAN + '"Oak,unknown\nAsh,unknown\n', 4, "check the quotes"),
        (b"PK\3\4\0\0", 1, "not text"),
    ],
)
def test_a_fault_is_reported_with_its_line(read, text, line, message):
    with pytest.raises(UsageError, match=rf"labels\.csv, line {line}: .*{re.escape(message)}"):
        read(text)


def test_a_meta_tag_in_a_label_does_not_decode_the_file(read):
    texts = ["<meta charset=koi8-r>", "Café"]
    rows = "".join(f"{text},unknown\n" for text in texts)
    assert [text for text, _ in read(f"text,concept\n{rows}")] == texts


def test_any_text_survives_any_separator(read):
    rng = random.Random(5)
    for _ in range(200):
        texts = ["é" + "".join(rng.choices("ab,;|\t\n\"' ", k=8)) for _ in range(3)]
        file = io.StringIO()
        rows = [("text", "concept"), *((text, "unknown") for text in texts)]
        csv.writer(file, delimiter=rng.choice(",;\t|")).writerows(rows)
        assert [text for text, _ in read(file.getvalue())] == [" ".join(t.split()) for t in texts]


def test_examples_from_a_corrected_tree():
    entry = ("entry", "", ("degree", "BA"), ("text", "rowed"))
    corrected = tree(("resume", "left over", ("education", "Studies", entry)))
    assert examples_from(corrected) == [
        ("Studies", "education"),
        ("BA", "degree"),
        ("rowed", "unknown"),
    ]


def test_examples_from_renamed_elements_and_character_data():
    xml = b'<resume><job-date concept="date" val="1999"/><degree> BA </degree></resume>'
    assert examples_from(from_xml(xml)) == [("1999", "date"), ("BA", "degree")]
