"""`unrender review` as a user meets it: a real process, and a browser."""

import re
import shlex
import subprocess

import httpx
import pytest
from app_driver import PAUSE, Tab, saved
from playwright.sync_api import expect

PAGE = """<!doctype html><meta charset=utf-8><title>Pottery</title>
<style>h2 {color: rgb(1, 2, 3); background: url(/probe)} @import "/probe";</style>
<meta http-equiv=refresh content="0; url=/probe"><script>fetch("/probe")</script>
<body onload="fetch('/probe')"><img src=/probe onerror="fetch('/probe')">
<h1>Pottery</h1><p>😀 Taught by   <i>Mara</i> Ilves, &lt;b&gt;daily&lt;/b&gt;
<a href=/probe>more</a>
<h2>How you are judged</h2><p>One bowl<p>One jug
<h2>Schedule</h2><p>Clay first<p>Glaze later"""


class Review:
    def __init__(self, courses):
        self.courses, self.process = courses, None

    def start(self):
        c = self.courses
        command = ["unrender", "review", c.pages, "--topic", c.topic, "--out", c.out, "--no-open"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = next(line.strip() for line in self.process.stdout if line.startswith("http"))
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\S+", self.url)

    def crash(self):
        self.process.kill()
        self.process.communicate()

    def saved(self, name="pottery"):
        return saved(self.courses.out, name)


@pytest.fixture
def review(courses):
    (courses.pages / "pottery.html").write_text(PAGE, "utf-8")
    (running := Review(courses)).start()
    yield running
    running.crash()


def test_the_whole_loop(review, browser, courses):
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("response", lambda r: "probe" in r.url and faults.append(r.url))
    tab = Tab(context, review.url, "pottery")
    expect(tab.frame.locator("h2").first).to_have_css("color", "rgb(1, 2, 3)")
    expect(tab.frame.locator("p").first).to_contain_text("<b>daily</b>")
    tab.frame.get_by_text("more").click()

    correct_a_page(tab, review)
    file = courses.out / "corrections/pottery.xml"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    file.chmod(0o600)
    a_second_tab_loses_nothing(tab, Tab(context, review.url, "pottery"), review)
    assert b"\n" not in file.read_bytes().replace(b"\r\n", b"")
    assert file.stat().st_mode & 0o777 == 0o600
    wanted = review.saved()
    train(tab, review)
    take_suggestions(tab.page, courses)
    keep_strangers_out(review.url)

    review.crash()
    tab.page.get_by_role("link", name="Pages").click()
    tab.page.locator("#confirm").click()
    expect(tab.page.locator("#notice")).to_contain_text("nothing more is saved")
    (courses.pages / "pottery.html").write_text(PAGE.replace("Ilves", "Saar"), "utf-8")
    review.start()
    page = Tab(context, review.url, "pottery").page
    expect(page.locator("#remarks")).to_contain_text("<teacher> 'Mara Ilves' is not on the page")
    expect(page.locator("#tree")).to_contain_text("gradingHow you are judged")
    page.get_by_role("link", name="Results").click()
    expect(page.locator("#estimate")).to_contain_text("From 2 corrected pages")
    command = shlex.split(page.locator("#command").inner_text().splitlines()[-1])
    assert command[:3] == ["unrender", "build", str(courses.pages)]
    assert command[-2:] == ["--model", str(courses.out / "model.json")]
    assert (review.saved(), faults) == (wanted, [])
    context.close()


def correct_a_page(tab, review):
    title, schedule = ("title", "Pottery"), ("schedule", "Schedule")
    tab.name("grading", "How you are judged")
    graded = [title, ("grading", "How you are judged"), schedule]
    assert review.saved() == graded
    expect(tab.frame.locator("unrender-tags b", has_text="grading")).to_be_visible()

    tab.name("a record", "Clay", "later")
    tab.pick("Glaze later", "entry")
    tab.press("/")
    assert review.saved() == [*graded, ("entry", None), ("entry", None)]
    tab.pick("Glaze later", "entry")
    tab.press("+")
    assert review.saved() == [*graded, ("entry", None)]
    tab.pick("Clay first", "entry")
    tab.press("Delete")
    tab.pick("Clay first", "schedule")
    tab.press("d")
    assert review.saved()[-1] == ("description", "Schedule")
    tab.page.reload()
    expect(tab.page.locator("#saved")).to_have_text("saved")
    tab.press("Control+z")
    assert review.saved() == graded

    tab.page.get_by_placeholder("New concept").fill("Teacher")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#notice")).to_contain_text("Rebuilt")
    tab.name("teacher", "Mara", "Ilves")
    assert review.saved() == [title, ("teacher", "Mara Ilves"), *graded[1:]]


def a_second_tab_loses_nothing(first, second, review):
    first.name("textbook", "One bowl")
    expect(second.frame.locator("unrender-tags b", has_text="textbook")).to_be_visible()
    second.name("prerequisites", "One jug")
    assert {("textbook", None), ("prerequisites", None)} <= set(review.saved())
    expect(first.frame.locator("unrender-tags b", has_text="prerequisites")).to_be_visible()
    second.page.close()


def train(tab, review):
    page, out = tab.page, review.courses.out
    tab.press("Enter")
    expect(page.locator("#name")).not_to_have_text("pottery")
    page.wait_for_function("() => opened.elements")
    name = page.locator("#name").inner_text()
    page.wait_for_timeout(PAUSE)
    tab.press("Enter")
    assert review.saved(name)
    expect(page.locator("#totals")).to_contain_text("2 corrected")
    page.get_by_role("button", name="Train and rebuild").click()
    page.get_by_role("link", name="Results").click()
    expect(page.locator("#estimate")).to_contain_text("From 2 corrected pages in 2 folds")
    assert (out / "xml/pottery.xml").read_text() == (out / "corrections/pottery.xml").read_text()
    page.get_by_role("link", name="Columns").click()
    page.locator("#column-names").get_by_text("teacher").click()
    expect(page.locator("#values")).to_contain_text("Mara Ilves")
    expect(page.locator("#lacking")).to_contain_text("algebra")


def take_suggestions(page, courses):
    page.get_by_role("link", name="Suggestions").click()
    for choice in ("Dismiss", "Accept|Add"):
        row = page.locator("#offers tr").first
        instance = row.locator("td").nth(1).inner_text()
        row.get_by_role("button", name=re.compile(choice)).click()
        expect(
            page.locator("#offers td:nth-child(2)").get_by_text(instance, exact=True)
        ).to_have_count(0)
        assert instance in courses.topic.read_text().replace("-", " ")
    assert "kind: section  # one book or several" in courses.topic.read_text()


def keep_strangers_out(url):
    base, _, query = url.partition("?")
    with httpx.Client(trust_env=False) as client:
        statuses = [
            client.get(url).status_code,
            client.get(base).status_code,
            client.get(f"{base}state?token=é").status_code,
            client.get(url, headers={"Host": "example.org"}).status_code,
            client.post(f"{base}train?{query}", headers={"Origin": "null"}, json={}).status_code,
            client.get(f"{base}page?{query}&page=../course").status_code,
            client.post(f"{base}edit?{query}&page=pottery", json={"action": "?"}).status_code,
        ]
    assert statuses == [200, 403, 403, 403, 403, 400, 400]
