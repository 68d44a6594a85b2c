"""The report as a browser shows it from disk."""

import re

import pandas as pd
import pytest
from lxml import etree
from playwright.sync_api import expect


@pytest.fixture
def show(browser, courses):
    """Opens the report, and fails the test on any error or any request outside the output."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(courses.out.as_uri()) or faults.append(r.url))

    def opened(name=""):
        page.goto(f"{(courses.out / 'report.html').as_uri()}#page={name}")
        return page

    yield opened
    page.close()
    assert faults == []


@pytest.mark.parametrize("rules", ["full", "paper"])
def test_text_is_marked_by_concept_beside_its_reason(courses, show, rules):
    courses.build(rules)
    page = show("compilers")
    mark = page.locator("#text mark", has_text="Assessment")
    assert mark.get_attribute("title").endswith("instance 'assessment'")
    mark.hover()
    expect(page.locator("#tree .lit")).to_contain_text("gradingAssessment")
    expect(page.locator("#text")).to_contain_text("Week 4: Code generation")


def test_the_weakest_page_is_first_and_coverage_leads_to_the_pages_that_lack_a_concept(
    courses, show
):
    (courses.pages / "blank.html").write_text("<p>Nothing is planned yet, so do come back later.")
    courses.build()
    page = show()
    expect(page.locator("#name")).to_have_text("blank")
    page.locator("#search").fill("alg")
    page.get_by_role("link", name="Concepts").click()
    page.locator("#coverage tr", has_text="grading").get_by_text("3 without").click()
    assert sorted(page.locator("#list b").all_inner_texts()) == ["blank", "drawing", "logic"]


def test_the_sliders_prune_as_a_build_does(courses, show):
    courses.build()
    frequent = pd.read_parquet(courses.out / "paths.parquet")["frequent"].sum()
    roots = [etree.parse(file).getroot() for file in (courses.out / "xml").glob("*.xml")]
    on_every_page = set.intersection(*({node.tag for node in root.iter()} for root in roots))
    page = show()
    page.get_by_role("link", name="Schema").click()
    expect(page.locator("#outcome")).to_contain_text(f"as built, keeps {frequent} of")
    page.locator("#support").fill("1")
    page.reload()
    kept = set(page.locator("#paths .row:not(.dropped) .chip").all_inner_texts())
    assert {"course", "title"} <= kept <= on_every_page
    page.go_back()
    expect(page.locator("#outcome")).to_contain_text("as built")
    expect(page.locator("#support")).not_to_have_value("1")


@pytest.mark.parametrize("embedded", [True, False])
def test_page_text_and_names_stay_text(courses, show, monkeypatch, embedded):
    monkeypatch.setattr("unrender.flows.review.EMBEDDED", 10**9 * embedded)
    text = "😀 </script><!--<script><img src=missing.png> {{ 1 }}"
    (courses.pages / "a b").mkdir()
    (courses.pages / "a b" / "#1 &é%.html").write_text(
        f"<meta charset=utf-8><script>console.log('ran')</script><img src=missing.png>"
        f"<p>{text.replace('<', '&lt;')}<h2>Grading</h2><p>Exam<h2>Schedule</h2><p>Soon",
        "utf-8",
    )
    courses.build()
    assert (courses.out / "report").exists() != embedded
    page = show()
    page.locator("#search").fill("#1 &é%.html")
    page.locator("#list a").click()
    expect(page.locator("#text p").first).to_have_text(text)
    expect(page.locator("#text mark").last).to_have_text("Schedule")


def test_every_page_of_a_long_list_is_reached_by_scrolling(courses, show):
    for number in range(100):
        (courses.pages / f"{number}.html").write_text(f"<h2>Grading</h2><p>{number}")
    courses.build()
    page = show()
    expect(page.locator("#list a")).to_have_count(100)
    page.locator("#list a").last.scroll_into_view_if_needed()
    expect(page.locator("#list a")).to_have_count(110)


def test_the_address_holds_the_view_and_search_puts_exact_names_first(courses, show):
    for name, text in {
        "7": "<h2>Grading</h2><p>Exam",
        "497": "<h1>Later</h1>",
        "empty": "<p>",
    }.items():
        (courses.pages / f"{name}.html").write_text(text)
    (courses.pages / "7th?.html").write_bytes(b"%PDF-1.4\0\1\2")
    summary = courses.build().summary
    page, name = show(), "#name"
    expect(page.locator("#text")).to_contain_text("This page has no text")
    expect(page.locator("#totals")).to_contain_text(re.search(r"\d+%", summary[0])[0])
    page.locator("#search").fill("7")
    assert page.locator("#list b").all_inner_texts() == ["7", "7th?.html", "497"]
    expect(page.locator("#matches")).to_have_text("3 matches")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Concepts").click()
    page.reload()
    page.go_back()
    expect(page.locator(name)).to_have_text("7")
    expect(page.locator("#search")).to_have_value("7")
    page.locator("#list").press("ArrowDown")
    expect(page.locator("#text")).to_contain_text("This page was refused")
    page.keyboard.press("Tab")
    assert not page.evaluate("document.activeElement.closest('#list')")
    page.go_back()
    expect(page.locator(name)).to_have_text("empty")
    expect(show("99").locator("#text")).to_have_text("No page is named “99”.")


def test_a_given_schema_shows_only_its_own_paths(courses, show, tmp_path):
    dtd = tmp_path / "given.dtd"
    dtd.write_text("<!ELEMENT course (title?, grading*)><!ELEMENT title EMPTY>"
                   "<!ELEMENT grading EMPTY><!ATTLIST title val CDATA #IMPLIED>"
                   "<!ATTLIST course val CDATA #IMPLIED>"
                   "<!ATTLIST grading val CDATA #IMPLIED>")  # fmt: skip
    courses.build(schema_file=dtd)
    page = show()
    page.get_by_role("link", name="Schema").click()
    kept = page.locator("#paths .row:not(.dropped) .chip").all_inner_texts()
    assert kept == ["course", "title", "grading"]
    page.get_by_role("link", name="Columns").click()
    page.locator("#values tr", has_text="Linear Algebra").get_by_role("link").click()
    expect(page.locator("#text mark.lit")).to_have_text("Linear Algebra")
