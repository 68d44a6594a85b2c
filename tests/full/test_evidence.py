import pytest

from unrender.config.parts import Term
from unrender.tasks.extract.lexicon import Lexicon
from unrender.tasks.text.values import values


@pytest.mark.parametrize(
    ("instance", "text", "found"),
    [
        ("activity", "ACTIVITIES", ["ACTIVITIES"]),
        ("courses", "one course", ["course"]),
        ("class", "two classes", ["classes"]),
        ("résumé", "Resume\u0301s", ["Resume\u0301s"]),
        ("B.S.", "B. S. in Law", ["B. S"]),
        ("art", "a party", []),
        ("C++", "C, C# and C++", ["C++"]),
    ],
)
def test_instances_match_whole_words_whatever_the_case_accents_and_number(instance, text, found):
    hits = Lexicon((Term("x", (instance,)),)).instances(text)
    assert [text[hit.start : hit.end] for hit in hits] == found


def test_a_longer_instance_hides_one_inside_it():
    lexicon = Lexicon((Term("work", ("work",)), Term("aid", ("volunteer work",))))
    assert [hit.concept for hit in lexicon.instances("Volunteer Work and work")] == ["aid", "work"]


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("June 5, 1996", "date"),
        ("Oct/08-Present", "date"),
        ("Jan-Feb’14", "date"),
        ("06/2016 - till date", "date"),
        ("1998-99", "date"),
        ("2004 - 2006, 2011 - 2013", "date"),
        ("ivo.tan+cv@example.org", "email"),
        ("ivo [at] example [dot] org", "email"),
        ("(530) 555-0134", "phone"),
        ("+44 (0)1632 960352", "phone"),
        ("https://example.org/a,b?c=1", "url"),
    ],
)
def test_a_value_is_found_whole(value, kind):
    assert values(f"See ({value}), then") == [(5, 5 + len(value), kind)]


@pytest.mark.parametrize("text", ["GPA 3.8/4.0", "CA 95616", "$2000", "9/10", "2000+ users"])
def test_other_numbers_are_not_values(text):
    assert values(text) == []
