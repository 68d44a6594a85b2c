import shutil

import pytest
from trees import tree

from unrender.tasks.review.evaluate import score

STUDY, WORK = ("education", "Education"), ("experience", "Work")
BA, ELM, YEAR = ("degree", "BA Law"), ("institution", "Elm College"), ("date", "1999")
RIGHT = ("resume", "", (*STUDY, BA, ELM, YEAR), WORK)


@pytest.mark.parametrize(
    ("children", "errors", "right"),
    [
        ([(*STUDY, BA, ELM, YEAR), WORK], 0, 5),
        ([(*STUDY, BA, ("text", "also"), ELM, YEAR), WORK], 0, 5),
        ([STUDY, (*WORK, BA, ELM, YEAR)], 1, 2),  # siblings move together
        ([(*STUDY, (*BA, ELM)), (*WORK, YEAR)], 2, 3),
        ([(*STUDY, BA, ("position", "Elm College"), YEAR), WORK], 1, 4),
        ([(*STUDY, BA, ("text", "Elm College"), YEAR), WORK], 1, 4),
        ([(*STUDY, BA, ELM, YEAR), (*WORK, ("date", "2001"))], 1, 5),
        ([], 5, 0),
    ],
)
def test_logical_errors(children, errors, right):
    result = score(tree(("resume", "", *children)), tree(RIGHT))
    assert (result.errors, result.right.total()) == (errors, right)


def test_equal_texts_pair_off_by_their_parents():
    extracted = ("resume", "", STUDY, (*WORK, YEAR))
    assert score(tree(extracted), tree(("resume", "", (*STUDY, YEAR), (*WORK, YEAR)))).errors == 1


SAW, OAR = ("text", "saw, awl and lathe"), ("text", "Golden Oar")


def test_text_under_the_wrong_section_is_an_error():
    corrected = ("resume", "", ("skills", "Skills", SAW), ("awards", "Awards", OAR))
    extracted = ("resume", "", ("skills", "Skills"), ("awards", "Awards", SAW, OAR))
    result = score(tree(extracted), tree(corrected))
    assert (result.errors, result.right.total()) == (1, 0)
    assert list(result.text.rows()) == [
        ("awards", 6, 2, "0.33", "1.00", "0.50"),
        ("skills", 0, 4, "-", "0.00", "0.00"),
        ("(all)", 6, 6, "0.33", "0.33", "0.33"),
    ]


def test_text_counts_for_its_innermost_section_however_it_is_cut():
    halves = ("text", "saw, awl"), ("text", "and lathe")
    corrected = ("resume", "", (*WORK, OAR, ("teaching", "Teaching", SAW)))
    recut = ("resume", "", (*WORK, OAR, ("teaching", "Teaching", *halves)))
    result = score(tree(recut), tree(corrected))
    assert (result.errors, result.text.right) == (0, {"experience": 2, "teaching": 4})
    outside = ("resume", "", (*WORK, OAR, ("teaching", "Teaching"), SAW))
    assert score(tree(outside), tree(corrected)).text.right == {"experience": 2}


def test_a_build_is_scored_on_the_corrected_pages_alone(courses, unrender, tmp_path):
    courses.build()
    (corrected := tmp_path / "corrected").mkdir()
    assert unrender("evaluate", courses.out, corrected).exit_code == 2

    shutil.copy(courses.out / "xml/algebra.xml", corrected)
    botany = (courses.out / "xml/botany.xml").read_text("utf-8")
    (corrected / "botany.xml").write_text(botany.replace("grading", "schedule"), "utf-8")
    output = unrender("evaluate", courses.out, corrected).stdout
    assert "grading 2 1 0.50 1.00 0.67" in " ".join(output.split())
    assert "1 logical error in 2 pages: 0.5 a page" in output
    assert output.endswith("Most errors: botany (1)\n")

    (corrected / "botany.xml").write_text("<course>")
    result = unrender("evaluate", courses.out, corrected)
    assert (result.exit_code, "botany.xml: not well-formed" in result.stderr) == (2, True)
