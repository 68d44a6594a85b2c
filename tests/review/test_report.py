"""The report as a browser shows it from disk."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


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
    page.locator("#coverage tr", has_text="grading").get_by_text("3 without").click()
    assert sorted(page.locator("#list b").all_inner_texts()) == ["blank", "drawing", "logic"]


def test_the_sliders_prune_as_a_build_does(courses, show):
    courses.build()
    frequent = pd.read_parquet(courses.out / "paths.parquet")["frequent"].sum()
    page = show()
    expect(page.locator("#outcome")).to_contain_text(f"as built, keeps {frequent} of")
    page.locator("#support").fill("1")
    assert page.locator("#paths .row:not(.dropped) .chip").all_inner_texts() == [
        "course",
        "title",
        "text",
    ]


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
    page.locator("#search").fill("#1")
    page.locator("#list a").click()
    expect(page.locator("#text p").first).to_have_text(text)
    expect(page.locator("#text mark").last).to_have_text("Schedule")


def test_every_page_of_a_long_list_is_reached_by_scrolling(courses, show):
    for number in range(150):
        (courses.pages / f"{number}.html").write_text(f"<h2>Grading</h2><p>{number}")
    courses.build()
    page = show()
    expect(page.locator("#list a")).to_have_count(100)
    page.locator("#list a").last.scroll_into_view_if_needed()
    expect(page.locator("#list a")).to_have_count(160)
