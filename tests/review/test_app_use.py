"""What a new user of the review tries, each in a browser."""

import json
import re
import shutil
from contextlib import ExitStack

import pandas as pd
import pytest
from app_driver import PAUSE, Tab, reviewing, saved
from playwright.sync_api import expect

POTTERY = """<!doctype html><h1>Pottery</h1><p><a href=more.html>Bowls and jugs</a> by Mara, 2031
<h2>Schedule</h2><ul style="line-height: 1"><li>Clay first<li>Glaze later<li>Fire last</ul>
<h3>Outings</h3><p>The pit"""
CONCEPTS = "  year: {kind: field}\n  task: {kind: field}\n  code: {kind: field, one: true}\n"
# The texts that cannot be seen, or that the name of a tag covers.
OBSCURED = """(body) => {
    const labels = [...document.querySelector("unrender-tags").shadowRoot.querySelectorAll("b")];
    return [...body.querySelectorAll("h1, h2, li")].filter(element => {
        const range = new Range();
        range.selectNodeContents(element);
        const box = range.getBoundingClientRect();
        const covers = ({top, bottom, left, right}) =>
            Math.min(bottom, box.bottom) - Math.max(top, box.top) > 2
            && Math.min(right, box.right) > Math.max(left, box.left);
        return !element.checkVisibility({opacityProperty: true, visibilityProperty: true})
            || document.elementFromPoint(box.left + 4, box.top + box.height / 2) !== element
            || labels.some(label => covers(label.getBoundingClientRect()));
    }).map(element => element.textContent);
}"""


class App:
    def __init__(self, courses, context, cache):
        self.courses, self.context, self.cache, self.stack = courses, context, cache, ExitStack()

    def open(self, name="pottery", **pages):
        """Starts the review, or starts it again, with these pages added."""
        self.close()
        for page, html in pages.items():
            (self.courses.pages / f"{page}.html").write_text(html)
        self.url = self.stack.enter_context(reviewing(self.courses, self.cache))
        return Tab(self.context, self.url, name)

    def saved(self, name="pottery"):
        return saved(self.courses.out, name)

    def close(self):
        for page in self.context.pages:
            page.close()
        self.stack.close()


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def app(browser, courses, shared_cache):
    (courses.pages / "pottery.html").write_text(POTTERY)
    courses.topic.write_text(courses.topic.read_text() + CONCEPTS)
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    yield (running := App(courses, context, shared_cache))
    running.close()
    context.close()
    assert faults == []


def top(tab, selector):
    return tab.page.locator(selector).evaluate("list => list.scrollTop")


def test_a_tag_respects_the_fields_and_lines_around_it(app):
    tab = app.open()
    tab.name("code", "Mara")
    tab.name("code", "Bowls", "2031")  # from the first letter of a link
    tab.name("year", "2031")
    expect(tab.notice).to_contain_text("is now “Bowls and jugs by Mara”")
    tab.name("task", "Clay", "last")
    tab.name("a record", "Outings", "pit")
    tab.pick("Outings", "entry")
    tab.press("/")
    assert [element for element in app.saved() if element[0] != "entry"] == [
        ("title", "Pottery"),
        ("code", "Bowls and jugs by Mara"),
        ("year", "2031"),
        ("schedule", "Schedule"),
        *(("task", task) for task in ("Clay first", "Glaze later", "Fire last")),
        ("schedule", "Outings"),
    ]
    expect(tab.frame.locator("unrender-tags b", has_text="task")).to_have_count(3)
    assert tab.frame.locator("body").evaluate(OBSCURED) == []
    tab.name("code", "The pit")
    expect(tab.notice).to_have_text("The code “Bowls and jugs by Mara” was removed.")
    assert [value for tag, value in app.saved() if tag == "code"] == ["The pit"]


def test_what_a_script_would_reveal_is_shown(app):
    content = "<h1>Pottery</h1><h2>Schedule</h2><ul><li>Clay first<li>Glaze later</ul>"
    pages = {
        "body": f"<body style='display: none'>{content}",
        "wrapper": f"<p>Loading<div hidden>{content}</div>",
        "invisible": f"<style>html {{visibility: hidden}}</style>{content}",
        "faded": f"<div style='opacity: 0'>{content}</div>",
        "folded": f"<div style='max-height: 30px; overflow: hidden'>{content}</div>",
        "banner": f"{content}<div style='position: fixed; inset: 0 0 50%'>We use cookies</div>",
        "curtain": f"{content}<div style='position: absolute; inset: 0; background: white'></div>",
    }
    tab = app.open(**pages)
    for name in pages:
        tab.page.goto(f"{app.url}#page={name}")
        tab.shows(name)
        assert (name, tab.frame.locator("body").evaluate(OBSCURED)) == (name, [])


def test_a_correction_is_undone_redone_and_discarded_after_a_restart(app):
    tab = app.open()
    tab.name("year", "2031")
    first = app.saved()
    tab.name("code", "Mara")
    both = app.saved()
    tab = app.open("logic")
    tab.press("Control+z")
    expect(tab.notice).to_have_text("There is nothing to undo here.")
    assert app.saved() == both
    tab.page.locator("#list").get_by_text("pottery").click()
    tab.shows("pottery")
    tab.press("Control+z")
    assert (app.saved(), tab.notice.inner_text()) == (first, "Undid tagging code.")
    tab.click("Undo")
    assert app.saved() is None
    tab.press("Control+Shift+z")
    tab.click("Redo")
    assert app.saved() == both
    tab.click("Discard")
    expect(tab.frame.locator("unrender-tags b", has_text="year")).to_have_count(0)
    assert app.saved() is None
    tab.press("Control+z")
    assert app.saved() == both

    file = app.courses.out / "corrections/pottery.xml"
    file.write_text(file.read_text().replace("<year", "<task"))
    expect(tab.frame.locator("unrender-tags b", has_text="task")).to_be_visible()
    tab.press("Control+z")
    expect(tab.notice).to_contain_text("was changed elsewhere")
    assert ("task", "2031") in app.saved()


def test_each_change_of_the_topic_is_made_once_and_can_be_undone(app):
    topic, tab = app.courses.topic, app.open()
    original = topic.read_text()
    tab.page.get_by_placeholder("New concept").fill("kiln")
    tab.page.keyboard.press("Enter")
    tab.press("Enter")
    expect(tab.page.locator("#palette")).to_contain_text("kiln")
    tab.press("Control+z")
    expect(tab.page.locator("#palette")).not_to_contain_text("kiln")
    assert (topic.read_text(), app.saved()) == (original, None)

    tab.view("Suggestions")
    instances = tab.page.locator("#offers td:nth-child(2)")
    offered = instances.all_inner_texts()
    for choice in ("Dismiss", "Accept"):
        tab.page.get_by_role("button", name=choice).first.dblclick(delay=60)
        tab.settle()
        changed = topic.read_text()
        assert f",{offered[0]}," not in (app.courses.out / "suggestions.csv").read_text()
        assert changed != original and offered[0] not in instances.all_inner_texts()
        tab.click("Undo")
        assert (topic.read_text(), instances.all_inner_texts()) == (original, offered)
    tab = app.open()
    tab.view("Suggestions")
    tab.click("Redo")
    assert topic.read_text() == changed


def test_enter_saves_only_the_page_that_the_user_is_in(app):
    tab = app.open("logic")
    tab.page.locator("#list").get_by_text("pottery").click()
    tab.shows("pottery")
    tab.press("Enter")
    assert app.saved() is None
    tab.frame.locator("h1").click()
    tab.page.wait_for_timeout(PAUSE)
    tab.page.keyboard.press("Enter")
    tab.press("Enter")
    tab.page.wait_for_function("() => opened.name !== 'pottery' && opened.elements")
    assert tab.page.evaluate("[opened.name === state.next[0], [...passed]]") == [True, ["pottery"]]
    assert [file.stem for file in (app.courses.out / "corrections").glob("*.xml")] == ["pottery"]
    expect(tab.page.locator("#styled iframe")).to_be_focused()


def test_results_show_old_and_new_text_and_outlast_a_restart(app):
    tab = app.open()
    tab.click("Train")
    tab.view("Results")
    expect(tab.page.locator("#changed")).to_contain_text("After training")
    tab.view("Pages")
    tab.page.get_by_placeholder("New concept").fill("materials")
    tab.page.get_by_label("Its kind").select_option("section")
    tab.click("Add")
    tab = app.open()
    tab.view("Results")
    row = tab.page.locator("#changed tr:has(td)").first
    expect(row).to_contain_text("gainedmaterialsdrawingMaterials")
    row.get_by_role("link").click()
    expect(tab.page.locator("#picked .crumbs")).to_have_text("materials")


def test_columns_follow_edits_and_their_links_pick_each_time(app):
    tab = app.open()
    tab.name("year", "2031")
    tab.view("Columns")
    link = tab.page.locator("#column-names a", has_text="year")
    expect(link).to_have_text("year1")
    link.press("Enter")
    expect(link).to_be_focused()
    expect(tab.page.locator("#lacking")).not_to_contain_text("pottery")
    for _ in range(2):
        tab.page.locator("#values").get_by_role("link", name="pottery").click()
        expect(tab.page.locator("#picked .crumbs")).to_have_text("year")
        tab.press("Escape")
        tab.page.go_back()


def test_long_lists_keep_their_place(app):
    steps = "".join(f"<li>Task: no. {number}" for number in range(6))
    pages = {f"z{n}": f"<h1>Z {n}</h1><h2>Schedule</h2><ul>{steps}</ul>" for n in range(110)}
    app.courses.topic.write_text(
        app.courses.topic.read_text().replace("section}\n  title", "section, items: task}\n  title")
    )
    tab = app.open(**pages)
    last = tab.page.evaluate("pages.at(-1).name")
    tab.page.goto(f"{app.url}#page={last}")
    tab.shows(last)
    current = tab.page.locator("#list .current")
    expect(current).to_be_in_viewport()
    place = top(tab, "#list")
    tab.page.get_by_placeholder("New concept").fill("kiln")
    tab.click("Add")
    assert top(tab, "#list") == place > 0

    tab.view("Columns")
    tab.page.locator("#column-names").get_by_text("task").click()
    tab.page.get_by_role("button", name="More").dblclick()
    rows = tab.page.locator("#values tr")
    expect(rows).to_have_count(400)
    rows.nth(300).scroll_into_view_if_needed()
    place = top(tab, "#value-list")
    rows.nth(300).get_by_role("link").click()
    tab.page.go_back()
    expect(rows.nth(300)).to_be_in_viewport()
    assert (top(tab, "#value-list"), rows.count()) == (place, 400)


def test_a_value_from_the_markup_stays_until_it_is_removed_or_replaced(app):
    stated = '<script type=application/ld+json>{"@type": "Course", "code": "X-17"}</script>'
    tab = app.open(pottery=POTTERY.replace("<h1>", f"{stated}<h1>"))
    tab.name("year", "2031")
    assert ("code", "X-17") in app.saved()
    tab.click("X-17")
    tab.press("Delete")
    assert "code" not in dict(app.saved())
    tab.press("Control+z")
    tab.name("code", "Mara")
    expect(tab.notice).to_have_text("The code “X-17” was removed.")
    assert [value for tag, value in app.saved() if tag == "code"] == ["Mara"]


def test_the_schema_preview_is_what_applying_it_builds(app):
    def built():
        paths = pd.read_parquet(app.courses.out / "paths.parquet").query("frequent")["path"]
        return sorted(path.rpartition("/")[2] for path in paths)

    parted = "main: true, patterns: ['(?P<craft>Pot)tery'],"
    app.courses.topic.write_text(app.courses.topic.read_text().replace("main: true,", parted))
    tab, before = app.open(), built()
    tab.view("Schema")
    tab.page.locator("#support").fill("0.9")
    shown = sorted(tab.page.locator("#paths .row:not(.dropped) .chip").all_inner_texts())
    tab.click("Apply")
    expect(tab.page.locator("#outcome")).to_contain_text("--support 0.9 --ratio 0.1, as built")
    assert "craft" in shown and shown == built() != before
    tab.click("Undo")
    assert built() == before


def test_a_listing_is_corrected_by_mending_one_record(app):
    def listing(*rows):
        card = "<div class=card><b>{}</b><p class=place>{}</p><p class=who>{}</p></div>"
        return "<h1>Pottery</h1><h2>Schedule</h2>" + "".join(card.format(*r.split()) for r in rows)

    listed = "section, record: [task, year]}\n  title"
    topic = app.courses.topic
    topic.write_text(
        topic.read_text().replace("section}\n  title", listed) + "  host: {kind: field}\n"
    )
    tab = app.open(
        pottery=listing("Clay Shed Mara", "Glaze Loft Ivo", "Fire Yard Una", "Sell Hall Per"),
        weaving=listing("Spin Barn Ada", "Dye Mill Bo", "Weave Attic Cy"),
    )
    tab.name("a record", "Clay", "Mara")
    tab.name("host", "Mara")
    tab.click("Add host to the topic's record, and train")
    assert "record: [task, year, host]" in topic.read_text()
    expect(tab.frame.locator("unrender-tags b", has_text="host")).to_have_count(4)
    tab.view("Columns")
    tab.page.locator("#column-names").get_by_text("host").click()
    hosts = tab.page.locator("#values tr", has_text=re.compile("pottery|weaving")).locator(
        "td:nth-child(2)"
    )
    expect(hosts).to_have_count(7)
    assert sorted(hosts.all_inner_texts()) == ["Ada", "Bo", "Cy", "Ivo", "Mara", "Per", "Una"]


def test_a_page_is_marked_as_off_topic_and_back(app):
    def off_topic():
        return json.loads((app.courses.out / "run.json").read_text())["off_topic"]

    marks, tab = app.courses.out / "corrections/on-topic.json", app.open()
    tab.press("0")
    expect(tab.page.locator("#remarks")).to_contain_text("off topic")
    tab.press("Control+z")
    assert not marks.exists()
    tab.click("Off topic")
    tab.press("Enter")
    expect(tab.page.locator("#name")).not_to_have_text("pottery")
    assert (json.loads(marks.read_text()), app.saved()) == ({"pottery.html": False}, None)
    tab.click("Train")
    assert off_topic() == ["pottery.html"]
    tab.page.get_by_label("Filter by concept").select_option("off topic")
    tab.page.locator("#list a").click()
    tab.shows("pottery")
    tab.click("On topic")
    expect(tab.page.locator("#remarks")).to_be_hidden()
    assert json.loads(marks.read_text()) == {"pottery.html": True}


def test_the_cache_may_be_deleted(app, tmp_path):
    app.cache = tmp_path / "cache"
    tab = app.open()
    shutil.rmtree(app.cache)
    tab.name("year", "2031")
    assert ("year", "2031") in app.saved()


def test_an_incomplete_page_shows_its_cause(app):
    tab = app.open("scan", scan="<img src=a.png>", cut="<h1>Pottery</h1><!-- <p>Lost")
    expect(tab.page.locator("#text")).to_contain_text("it holds only images or other media")
    tab.page.locator("#list a", has_text="incomplete: an unclosed").click()
    expect(tab.page.locator("#remarks")).to_contain_text("hides the rest of the page")
