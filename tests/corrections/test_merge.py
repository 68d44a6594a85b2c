"""Where a correction says nothing the rules decide, and saving it again loses no tag."""

import pytest

from unrender.config.topic import Topic
from unrender.flows.apply import apply
from unrender.flows.correction_files import file_for, read_corrections, save_correction
from unrender.flows.model import Model
from unrender.flows.rules import full_rules
from unrender.tasks.corrections.align import align, align_within
from unrender.tasks.corrections.merge import merge
from unrender.tasks.corrections.rewrite import rewrite
from unrender.tasks.xml import from_xml

SECTION, FIELD = {"kind": "section"}, {"kind": "field", "one": True}
PAGE = """<h1>Pottery</h1><p>Teacher: Ivo Tan<h2>Kit</h2><p>A wheel and some clay
<h2>Grading</h2><p>One bowl<h2>Schedule</h2><p>Every Monday"""
TYPED = """<t>Pottery Teacher: <teacher>Ivo Tan</teacher>
<about val="Kit">A wheel and some clay Grading One bowl</about>
<schedule val="Schedule">Every Monday</schedule></t>"""
FIRST = {"teacher": FIELD, "about": SECTION, "schedule": SECTION}


class Page:
    """As a topic's rules read it."""

    def __init__(self, file, concepts, html=PAGE):
        self.file, self.topic = file, Topic.model_validate({"name": "t", "concepts": concepts})
        found = apply(full_rules(self.topic, "lexbor", Model()), html.encode())
        self.layout, self.ruled, self.tree = found["style"], found["group"], found["consolidate"]
        self.parts = self.layout, found["headers"], self.topic.structure

    def merged(self):
        structure = self.topic.structure
        (own,) = read_corrections([self.file], structure)
        aligned = align_within(self.layout, own.tree, own.provenance.scope, structure)
        return merge(aligned, self.ruled, self.layout, structure, self.topic.signs)

    def save(self, tree=None):
        aligned = align(self.layout, tree, self.topic.structure) if tree else self.merged()
        save_correction(self.file, aligned.page, aligned, b"id", *self.parts)

    def tags(self):
        return tags(rewrite(self.merged(), *self.parts))


def tags(tree):
    nodes = (node for child in tree.children for node in child.walk())
    return [(node.tag, node.text()) for node in nodes if node.tag != "text"]


@pytest.fixture
def file(tmp_path):
    Page(tmp_path / "a.xml", FIRST).save(from_xml(TYPED.encode()))
    return tmp_path / "a.xml"


TEACHER, SCHEDULE = ("teacher", "Ivo Tan"), ("schedule", "Schedule Every Monday")
ABOUT = ("about", "Kit A wheel and some clay Grading One bowl")


def test_a_later_section_takes_its_lines_but_not_a_section_that_the_user_named(file):
    later = FIRST | {"grading": SECTION, "kit": SECTION}
    about, grading = ("about", "Kit A wheel and some clay"), ("grading", "Grading One bowl")
    assert Page(file, later).tags() == [TEACHER, about, grading, SCHEDULE]


def test_new_lines_join_their_section_or_open_one(file):
    html = PAGE.replace("<h2>Kit", "<h2>Schedule of fees</h2><p>By the term<h2>Kit")
    assert Page(file, FIRST, f"{html}<p>And Fridays").tags() == [
        TEACHER,
        ("schedule", "Schedule of fees By the term"),
        ABOUT,
        ("schedule", "Schedule Every Monday And Fridays"),
    ]


@pytest.mark.parametrize(
    ("meanwhile", "shown"),
    [
        ({"schedule": SECTION}, [SCHEDULE]),
        (
            {
                "about": SECTION,
                "tutor": FIELD | {"labels": ["teacher"]},
                "times": SECTION | {"instances": ["schedule"]},
            },
            [("tutor", "Ivo Tan"), ABOUT, ("times", "Schedule Every Monday")],
        ),
    ],
    ids=["deleted", "renamed"],
)
def test_the_tags_of_a_lost_concept_outlast_saving(file, meanwhile, shown):
    page = Page(file, meanwhile)
    for _ in range(2):
        page.save()
        assert page.tags() == shown
    assert Page(file, FIRST).tags() == [TEACHER, ABOUT, SCHEDULE]


def test_a_confirmed_page_keeps_its_parts_and_its_stated_values(tmp_path):
    size = FIELD | {"patterns": [r"(?P<width>\d+) by (?P<height>\d+)"]}
    html = """<script type="application/ld+json">{"@type": "Product", "sku": "K13-124"}</script>
    <h1>Tile</h1><p>Size: 20 by 30"""
    page = Page(tmp_path / "a.xml", {"size": size, "sku": FIELD}, html)
    page.save(page.tree)
    parts = [("size", "20 by 30"), ("width", "20"), ("height", "30")]
    assert page.tags() == [("sku", "K13-124"), *parts]


def test_a_page_is_not_saved_over_the_correction_of_another(file):
    files = [file_for(file.parent, "a", id).name for id in (b"id", b"other")]
    assert files == ["a.xml", "a-2.xml"]
