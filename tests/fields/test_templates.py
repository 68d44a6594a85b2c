"""What the pages of one site teach one another, and what one corrected page teaches them all."""

from unrender.config.topic import Topic
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import GROUPED, full_rules
from unrender.tasks.corrections.align import align
from unrender.tasks.train import sites as learn
from unrender.tasks.xml import from_xml

CONCEPTS = {"title": {"one": True, "main": True}, "maker": {"one": True, "instances": ["works"]}}
TOPIC = Topic.model_validate({"name": "t", "concepts": CONCEPTS})
PARTS = TOPIC.structure, TOPIC.signs


def page(title, maker, note="Sold by the piece"):
    return (
        f"<div class=top>Free delivery</div><div class=item><h1>{title}</h1>"
        f"<p class=a>{note}, {len(title)}</p><p class=b>{maker}</p></div><p class=end>Call again"
    ).encode()


def read(html, sites=None, topic=TOPIC):
    return apply(full_rules(topic, "lexbor", Model(2, sites=sites)), html)


def trained(pages, corrected=None):
    stages = [[found[name] for name in GROUPED] for found in map(read, pages)]
    sites = learn.find_templates(learn.outline(one[0].layout) for one in stages)
    sites = learn.agree([learn.vote(*one, *PARTS, sites) for one in stages], sites)
    if corrected:
        aligned = align(stages[0][0].layout, from_xml(corrected.encode()), TOPIC.structure)
        sites = learn.learn([learn.compare(*stages[0], aligned, *PARTS, sites)], sites)
    return sites


def elements(html, sites, topic=TOPIC):
    tree = read(html, sites, topic)["consolidate"]
    return [(node.tag, node.text()) for node in tree.children if node.tag != "text"]


def test_pages_agree_on_slots_and_boilerplate_goes_to_other():
    sites = trained([page(t, "Elm Works") for t in ("Iron Saw", "Oak Plane", "Brass Level")])
    assert elements(page("Steel Rule", "Tan and Sons"), sites) == [
        ("title", "Steel Rule"),
        ("maker", "Tan and Sons"),
        ("other", "Free delivery Call again"),
    ]


CORRECTED = """<t><title val="Iron Saw"/><text val="Works on wet wood, 8"/>
<text val="Made for us by"/><maker val="Ivo Tan"/><text val="(Leeds)"/></t>"""
FIRST = page("Iron Saw", "Made for us by Ivo Tan (Leeds)", "Works on wet wood")


def test_one_corrected_page_mends_its_site_and_no_other():
    sites = trained([FIRST], CORRECTED)
    later = page("Oak Plane", "Made for us by Mara K. Lind (York)", "Works on pine")
    assert elements(later, sites) == [("title", "Oak Plane"), ("maker", "Mara K. Lind")]
    stranger = b"<h1>Oak Plane</h1><p>Ash Works<p>Made for us by hand"
    assert elements(stranger, sites) == [("title", "Oak Plane"), ("maker", "Ash Works")]


def test_a_model_outlasts_the_loss_of_a_concept():
    fewer = Topic.model_validate({"name": "t", "concepts": {"title": CONCEPTS["title"]}})
    assert elements(FIRST, trained([FIRST], CORRECTED), fewer) == [("title", "Iron Saw")]


def test_a_shortened_value_is_shortened_on_its_site():
    xml = '<t><title val="Iron Saw"/><maker val="Ivo Tan"/><text val="and Suzy Tan"/></t>'
    sites = trained([page("Iron Saw", "Ivo Tan and Suzy Tan")], xml)
    for makers in "Mara Lind", "Mara Lind and Jun Sato", "Mara Lind, Jun Sato & Lev Amari":
        assert ("maker", "Mara Lind") in elements(page("Oak Plane", makers), sites)


def test_an_element_with_a_class_is_found_among_more_lines_than_the_corrected_page_had():
    xml = '<t><title val="Iron Saw"/><maker val="Ivo Tan"/></t>'
    sites = trained([page("Iron Saw", "<span class=by>Ivo Tan</span>")], xml)
    later = page("Oak Plane", "New this year<br><span class=by>Mara Lind</span>")
    assert ("maker", "Mara Lind") in elements(later, sites)


def test_the_line_before_a_value_is_no_label_if_it_differs_from_page_to_page():
    def listed(title, town, maker):
        return page(title, f"</p><div class=by><p>{town}</p><p>{maker}</p></div><p>")

    makers = ("Iron Saw", "Leeds", "Ivo Tan"), ("Plane", "York", "Jo Li"), ("Rasp", "Hull", "Al Fo")
    xml = '<t><title val="Iron Saw"/><text val="Leeds"/><maker val="Ivo Tan"/></t>'
    sites = trained([listed(*one) for one in makers], xml)
    assert ("maker", "Mara Lind") in elements(listed("Level", "Bath", "Mara Lind"), sites)


def test_a_form_is_usual_once_three_sites_have_it():
    def forms(*makers):
        sites = trained([f"<h1>Saw</h1><p>Maker: {maker}".encode() for maker in makers])
        return [form for concept, form, _ in sites.forms if concept == "maker"]

    assert forms("Elm Works", "Oak Works") == []
    assert forms("Elm Works", "Oak Works", "Ash Works") == ["N N"]
