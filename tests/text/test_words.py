import pytest

from unrender.config.topic import Topic
from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse
from unrender.tasks.text.words import conjunctions, stems, stop_words, word_count, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Activités, C++ & C#", "activites c++ c#"),
        ("Cafe\u0301s STRAẞE Øystein", "cafes strasse oystein"),
        ("Aus\u00adbildung snake_case", "ausbildung snake case"),
        ("कला कली हिन्दी", "कला कली हिन्दी"),
        ("мой мои Ёлка", "мой мои елка"),
        ("バス ﾊﾟｽ", "バ ス パ ス"),
        ("東京大学でPython３年", "東 京 大 学 で python3 年"),
        ("ที่นี่", "ที่ นี่"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_two_letters_of_a_script_without_spaces_count_as_a_word():
    assert [word_count(text) for text in ("Work history", "工作经历", "学", "—")] == [2, 2, 1, 0]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [("en", "Teaching", "teaches"), ("de", "Häuser", "Haus"), ("sv", "hundarna", "hund")],
)
def test_forms_of_a_word_share_a_stem(code, one, other):
    assert stems(one, code) == stems(other, code)
    assert stems(one, "ja") == words(one)


def test_both_written_forms_of_norwegian_have_stems():
    assert stems("bilene", "nb") == stems("bilar", "nn") == ["bil"]


def test_stop_words_are_folded_and_include_conjunctions():
    assert {"fur", "und"} <= stop_words("de")
    assert conjunctions("fr") == {"et", "ou"}
    assert not stop_words("fi")


@pytest.mark.parametrize(
    ("html", "given", "expected"),
    [
        ('<html lang="pt-BR"><p>Tea', None, "pt"),
        ('<html lang="pt-BR"><p>Tea', "de", "de"),
        ('<meta http-equiv="Content-Language" content="nl"><p>Tea', None, "nl"),
        ('<html lang="{{ lang }}"><p>Der Teig wird mit der Hand geknetet und ruht.', None, "de"),
        ("<p>La pâte repose dans un bol pendant une heure.", None, "fr"),
        ("<p>La masa reposa en un bol con el aceite y los huevos.", None, "es"),
        ("<p>A massa descansa em uma tigela com os ovos.", None, "pt"),
        ("<p>Il pane riposa nella ciotola con gli aromi.", None, "it"),
        ("<p>Het deeg rust een uur op het aanrecht.", None, "nl"),
        ("<p>生地を一時間休ませてから焼きます。", None, "ja"),
        ("<p>我在北京的一个大学学习了四年。", None, "zh"),
        ("<p>MIT, Los Angeles, LA", None, "en"),
        ("<p>", None, "en"),
    ],
)
def test_the_language_of_a_page(html, given, expected):
    assert lines(parse(Page(html.encode()), "lexbor"), given).language == expected


def test_a_topic_names_its_language_by_code():
    assert Topic(name="t", concepts=["a"], language="DE-at").language == "de-AT"
    with pytest.raises(ValueError, match="two-letter code"):
        Topic(name="t", concepts=["a"], language="German")
