"""A listing is corrected by mending one record. The others follow after training."""

import random
import re
from contextlib import suppress

import pytest
from lxml import etree

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.flows.app.corrector import Corrector
from unrender.flows.app.project import Project
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import GROUPED, full_rules
from unrender.tasks.corrections.align import Scope, align, align_within
from unrender.tasks.corrections.edit import UserEdit, edited
from unrender.tasks.corrections.mends import Mends
from unrender.tasks.corrections.merge import merge
from unrender.tasks.corrections.rewrite import rewrite
from unrender.tasks.extract.fields.templates import Sites
from unrender.tasks.train import sites as learn
from unrender.tasks.xml import from_xml

TOPIC = """\
name: fleet
concepts:
  boats: {kind: section, record: [boat, skipper, berth]}
  boat: {kind: field}
  skipper: {kind: field}
  berth: {kind: field}
"""
FLEETS = {
    "east": [
        ("Grey Heron", "North Quay", "Ivo Tan"),
        ("Puffin", "Old Basin", "Mara Lind"),
        ("Second Wind", "Mill Steps", "Tove Dahl"),
        ("Marigold", "Salt Pier", "Omar Reyes"),
    ],
    "west": [
        ("Tern", "Coal Wharf", "Ada Quill"),
        ("Fair Isle", "Long Slip", "Jun Sato"),
        ("Osprey", "Net Loft", "Lev Amari"),
    ],
}
RIGHT = {
    name: [[("boat", boat), ("berth", berth), ("skipper", who)] for boat, berth, who in rows]
    for name, rows in FLEETS.items()
}
CARD = "<div class=card><h3>{}</h3><p class=at>{}</p><p class=who>{}</p></div>"
SHAPES = {
    "cards": ("{}", CARD),
    "table": ("<table><tr><th>A<th>B<th>C{}</table>", "<tr><td>{}<td>{}<td>{}"),
    "terms": ("<dl>{}</dl>", "<dt>{}<dd>{}<dd>{}"),
    "one line": ("<ul>{}</ul>", "<li><b>{}</b>, {}, {}"),
    "line breaks": ("<p>{}</p>", "{}<br>{}<br>{}<br>"),
}


def page(name, shape="cards"):
    outer, record = SHAPES[shape]
    listing = outer.format("".join(record.format(*row) for row in FLEETS[name]))
    top = f"<div class=top>Harbour office</div><h1 class=zone>The {name} side</h1>"
    return f"{top}<div class=main>{listing}</div><div class=end>Call us on channel nine</div>"


def records(tree):
    entries = (node for node in tree.walk() if node.tag == "entry")
    return [[(n.tag, n.text()) for n in one.children if n.tag != "text"] for one in entries]


@pytest.mark.parametrize("shape", SHAPES)
def test_one_typed_record_gives_the_others_of_its_page_and_site(shape, tmp_path):
    (file := tmp_path / "topic.yaml").write_text(TOPIC)
    topic = load_topic(file)
    parts = topic.structure, topic.signs
    found = apply(full_rules(topic, "lexbor", Model()), page("east", shape).encode())
    typed = "".join(f"<{tag}>{text}</{tag}>" for tag, text in RIGHT["east"][1])
    xml = f"<fleet><boats><entry>{typed}</entry></boats></fleet>".encode()
    aligned = align(layout := found["style"], from_xml(xml), topic.structure)
    lesson = learn.compare(*(found[step] for step in GROUPED), aligned, *parts, Sites())
    steps = full_rules(topic, "lexbor", Model(sites=learn.learn([lesson], Sites())))

    assert records(apply(steps, page("west", shape).encode())["consolidate"]) == RIGHT["west"]
    aligned.mends = lesson.mends.placed(layout)
    merged = merge(aligned, apply(steps, page("east", shape).encode())["group"], layout, *parts)
    assert records(rewrite(merged, layout, found["headers"], topic.structure)) == RIGHT["east"]


def test_the_lines_that_a_mend_leaves_over_are_no_records(tmp_path):
    (file := tmp_path / "topic.yaml").write_text(TOPIC)
    topic, share = load_topic(file), "<div class=share><p>Print<p>Send<p>Save<p>Share</div></div>"
    east, west = (page(n).replace("</p></div>", f"</p>{share}").encode() for n in FLEETS)
    found = apply(full_rules(topic, "lexbor", Model()), east)
    typed = "".join(f"<{tag}>{text}</{tag}>" for tag, text in RIGHT["east"][0])
    xml = (
        f"<fleet><boats><entry>{typed}</entry><entry>Print Send Save Share</entry></boats></fleet>"
    )
    aligned = align(found["style"], from_xml(xml.encode()), topic.structure)
    aligned.mends = Mends(edges=frozenset(one.first for one in aligned.page.sections[0].entries))
    given = (*(found[step] for step in GROUPED), aligned, topic.structure, topic.signs)
    sites = learn.learn([learn.compare(*given, Sites())], Sites())
    tree = apply(full_rules(topic, "lexbor", Model(sites=sites)), west)["consolidate"]
    assert [one.text() for one in tree.walk() if one.tag == "entry"] == [
        " ".join([*row, "Print Send Save Share"]) for row in FLEETS["west"]
    ]


@pytest.mark.parametrize("seed", range(15))
def test_any_edits_and_a_changed_page_keep_all_its_text(seed, tmp_path):
    (file := tmp_path / "topic.yaml").write_text(TOPIC)
    draw, topic = random.Random(seed), load_topic(file)
    parts, html = (topic.structure, topic.signs), page("east", draw.choice([*SHAPES]))
    found = apply(full_rules(topic, "lexbor", Model()), html.encode())
    layout, headings = found["style"], found["headers"]
    aligned = align(layout, found["consolidate"], topic.structure)
    for _ in range(6):
        start, concept = draw.randrange(190), draw.choice([*topic.concepts, "entry"])
        change = UserEdit("name", start, start + draw.randrange(1, 40), concept=concept)
        with suppress(UsageError):
            aligned = edited(aligned, change, layout, headings, topic.structure)
    xml = rewrite(aligned, layout, headings, topic.structure)

    html = html.replace(draw.choice(draw.choice(FLEETS["east"])), "Kittiwake")
    found = apply(full_rules(topic, "lexbor", Model()), html.encode())
    aligned = align_within(layout := found["style"], xml, Scope(omitted=[]), topic.structure)
    lesson = learn.compare(*(found[step] for step in GROUPED), aligned, *parts, Sites())
    aligned.mends, sites = lesson.mends.placed(layout), learn.learn([lesson], Sites())
    ruled = apply(full_rules(topic, "lexbor", Model(sites=sites)), html.encode())["group"]
    tree = rewrite(merge(aligned, ruled, layout, *parts), layout, found["headers"], topic.structure)
    letters = (filter(str.isalnum, text) for text in (tree.text(), re.sub("<.*?>", "", html)))
    assert sorted(next(letters)) == sorted(next(letters))


@pytest.fixture
def harbour(shop):
    shop.topic.write_text(TOPIC)
    for file in shop.pages.iterdir():
        file.unlink()
    for name in FLEETS:
        (shop.pages / f"{name}.html").write_text(page(name))
    return shop


def built(harbour):
    harbour.build()
    return {n: records(from_xml((harbour.out / f"xml/{n}.xml").read_bytes())) for n in FLEETS}


def editor(harbour):
    """Edits the east page as the review does."""
    project = Project([harbour.pages], harbour.topic, harbour.out, harbour.corrections, workers=1)
    corrector = Corrector(project, project.build().built, load_topic(harbour.topic).structure)
    text = "\n".join(line.text for line in corrector.result("style", "east").load().lines)

    def edit(action, words, concept=""):
        change = UserEdit(action, *re.search(words, text, re.DOTALL).span(), concept=concept)
        corrector.edit("east", corrector.view("east").version, change)

    return edit


def test_a_record_mended_in_the_review_spreads_and_an_exception_stays(harbour):
    edit = editor(harbour)
    edit("name", "Puffin.*Mara Lind", "entry")
    edit("clear", "Puffin.*Mara Lind")
    for concept, text in RIGHT["east"][1]:
        edit("name", text, concept)
    edit("confirm", "Puffin")
    assert built(harbour)["east"] != RIGHT["east"]
    harbour.train()
    assert built(harbour) == RIGHT

    editor(harbour)("clear", "Omar Reyes")
    assert built(harbour)["east"] == [*RIGHT["east"][:3], RIGHT["east"][3][:2]]


def test_a_record_mended_in_a_copy_of_the_xml_spreads(harbour):
    tree = etree.parse(file := harbour.confirm("east"))
    for element, (concept, _) in zip(tree.findall(".//entry")[1], RIGHT["east"][1], strict=True):
        element.tag = concept
    tree.write(file)
    assert built(harbour)["west"] != RIGHT["west"]
    harbour.train()
    assert built(harbour) == RIGHT
