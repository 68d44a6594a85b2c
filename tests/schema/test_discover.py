from itertools import permutations, product

import pytest
from schemas import census, doc, is_valid, mined, models, validators

from unrender.config.constraints import parse_constraint
from unrender.config.parts import Role, Structure
from unrender.tasks.schema import census as census_module
from unrender.tasks.schema.majority import PUBLISHED, majority, support
from unrender.tasks.tree import Node


def test_support_counts_documents_and_not_occurrences():
    paths = support(census(["r(a(c) a a b)", "r(b a)", "r(b)", "r(b)"]), repetition=3)
    assert majority(paths, 0.3, 0, None)[PUBLISHED].to_numpy().tolist() == [
        ["r", 4, 1, 1, 1, 0, True],
        ["r/a", 2, 0.5, 0.5, 2, 0.5, True],
        ["r/a/c", 1, 0.25, 0.5, 1, 0, False],
        ["r/b", 4, 1, 1, 1.75, 0, True],
    ]


def test_counting_in_chunks_changes_nothing(monkeypatch):
    documents = ["r(a(c) a a b)", "r(b a)", "r(b)", "r(b)"]
    whole = census(documents).paths
    monkeypatch.setattr(census_module, "CHUNK", 2)
    assert census(documents).paths.equals(whole)


def test_constraints_cut_the_search_to_1871_nodes():
    """Section 4.2: 11 title names and 13 content names, on four levels that count the root."""
    roles = [Role(f"title{n}", "section") for n in range(11)]
    roles += [Role(f"content{n}", "field") for n in range(13)]

    def complete(levels):
        return [Node(role.concept, "", complete(levels - 1)) for role in roles] if levels else []

    paths = support(census([Node("resume", "", complete(3))]), 3)
    assert majority(paths, 0, 0, None)["explored"].sum() == 14_425
    assert majority(paths, 0, 0, Structure("resume", tuple(roles)))["explored"].sum() == 1_871


def test_only_frequent_paths_are_extended():
    paths = majority(support(census(["r(a(b(c)))", "r", "r"]), 3), 0.5, 0, None)
    assert paths["explored"].tolist() == [True, True, False, False]


def test_the_support_ratio_prunes_what_its_parent_seldom_holds():
    documents = ["r(a(b) c(d))", "r(a)", "r(a)", "r(a)"]
    assert models(mined(documents, support=0, ratio=0.5, form="paper")) == {"r": "(a, text*)"}


def test_constraints_look_through_entry():
    structure = Structure("r", (), (parse_constraint("parent(education, degree)"),))
    schema = mined(["r(education(entry(degree)) skills(entry(degree date)))"], structure)
    assert models(schema)["education-entry"] == "(degree, text*)"
    assert models(schema)["skills-entry"] == "(date, text*)"


def test_the_majority_decides_the_order_whatever_the_order_of_files():
    documents = ["r(education skills)", "r(education skills)", "r(skills education)"]
    for form, shuffled in product(["rich", "paper"], set(permutations(documents))):
        assert models(mined(shuffled, form=form)) == {"r": "(education, skills, text*)"}


def test_the_papers_form_repeats_at_three_siblings_in_over_half_of_the_documents():
    documents = ["r(a a a b b c c c d)", "r(a a a b b c)", "r(a b b c)"]
    assert models(mined(documents, form="paper")) == {"r": "(a+, b, c, d, text*)"}
    assert models(mined(documents, form="paper", repetition=2, multiplicity=0.3)) == {
        "r": "(a+, b+, c+, d, text*)"
    }


@pytest.mark.parametrize(
    ("children", "model"),
    [
        (["a b c", "a c"], "a, b?, c"),
        (["a b b", "a"], "a, b*"),
        (["a b d", "a c d"], "a, (b | c), d"),
        (["degree date", "degree date degree date"], "(degree, date)+"),
        (["n a b c a b", "n a b a b c z", "n"], "n, (a, b, c?)*, z?"),
        (["a b a c b c a", "c a c b a b", "b c b a"], "(a | b | c)+"),
        (["a b b a b", "a b a b"], "(a, b+)+"),
        (["a a b a b b", "a b b a a b"], "(a | b)+"),
        (["a b c"] * 29 + ["c b a x c a"], "a, b, c"),
        (["a a a a a a rare z", "a z", "a z"], "a+, rare?, z"),
    ],
)
def test_rich_content_models(children, model):
    schema = mined([f"r(s({names}))" for names in children])
    assert models(schema)["s"] == f"({model}, text*)"


def test_text_goes_last_in_a_record_and_stays_put_in_a_list():
    contact, job = "contact(text name text email)", "entry(text position text date)"
    schema = mined([f"r(text {contact} work(text {job} text {job}) awards(date text) notes(text))"])
    assert models(schema) == {
        "r": "(contact, work, awards, notes, text*)",
        "contact": "(name, email, text*)",
        "work": "(entry | text)*",
        "awards": "(date | text)*",
        "notes": "(text*)",
        "entry": "(position, date, text*)",
    }


def test_sections_that_come_in_any_order_still_get_one():
    documents = ["r(a(x) b(x) c(x) a(x) c(x) b(x))", "r(a(x) c(x) a(x) b(x) a(x))"]
    assert "|" not in models(mined(documents))["r"]


def test_like_components_are_unified_and_homonyms_kept_apart():
    sections = "school(entry(degree date)) work(entry(position date))"
    schema = mined([f"r({sections} awards(entry(date url)) talks(entry(date url)))"])
    assert {name: model for name, model in models(schema).items() if name != "r"} == {
        "school": "(school-entry, text*)",
        "work": "(work-entry, text*)",
        "awards": "(entry, text*)",
        "talks": "(entry, text*)",
        "school-entry": "(degree, date, text*)",
        "work-entry": "(position, date, text*)",
        "entry": "(date, url, text*)",
    }


def test_records_that_are_mostly_text_share_a_declaration():
    schema = mined(["r(a(entry(text)) b(entry(text date)))", "r(a(entry(text)) b(entry(text)))"])
    assert models(schema)["entry"] == "(date?, text*)"


def test_an_opening_section_comes_once():
    structure = Structure("r", (Role("contact", opening=True),))
    schema = mined(["r(contact(name) contact(email) skills skills)"], structure)
    assert models(schema)["r"] == "(contact, skills+, text*)"


def test_the_papers_two_kinds_of_date():
    schema = mined(["r(education(date(degree)) courses(date) awards(date))"])
    assert models(schema)["education"] == "(education-date, text*)"
    assert models(schema)["courses"] == "(date, text*)"


def test_a_new_name_avoids_one_that_is_taken():
    names = [e.name for e in mined(["r(a(b(c)) b d(b) a-b)"]).elements]
    assert "a-b-2" in names
    assert len(set(names)) == len(names)


def test_the_three_targets():
    documents = ["r(a b)"] * 10 + ["r(a)"] * 10 + ["r(a a x)"]
    found = {t: models(mined(documents, target=t))["r"] for t in ("dataguide", "lower-bound")}
    assert models(mined(documents))["r"] == "(a, b?, text*)"
    assert found == {"dataguide": "(a+, b?, x?, text*)", "lower-bound": "(a, text*)"}


def test_the_commonest_root_wins():
    assert models(mined(["cv(x)", "r(a)", "r(a)"])) == {"r": "(a, text*)"}


def test_character_data_are_declared_so_that_foreign_documents_are_valid():
    tree = doc("r(title(#text=A) p(#text=B em(#text=C) #text=D))")
    schema = mined([tree])
    assert models(schema) == {
        "r": "(title, p, text*)",
        "title": "(#PCDATA)",
        "p": "(#PCDATA | em | text)*",
        "em": "(#PCDATA)",
    }
    assert is_valid(tree, validators(schema))
