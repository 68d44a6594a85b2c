"""Whatever the design's style sheets say, Chromium draws the new text where it can be read."""

import pytest
from chromium import CHROMIUM, FAINT, oracle
from relayout.pages import relayout

PAGE = """<h1>Ivo Tan</h1><h2>Tools</h2><p>First <b>long</b> words<p>Second words
<h2>Steps</h2><ul><li>Third words<li>Fourth words</ul>"""
LIKE = """<style>{}</style><main class=card><h1>Mara Quill</h1>
<h2>Tools</h2><p>Pumps</p><h2>Steps</h2><p>Welding</p></main>"""
# Each line's text if it can be read, lies below the one before, and is on top at its middle.
READABLE = """() => {
    let reached = 0;
    return [...document.querySelectorAll("h1, h2, p, li")].filter(e => {
        const range = document.createRange();
        range.selectNodeContents(e);
        const box = range.getBoundingClientRect(), style = getComputedStyle(e), top = reached;
        reached = box.bottom;
        const hit = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
        const inked = style.color != "rgb(255, 255, 255)" && box.height > 8 && box.width > 30;
        return inked && box.top >= top - 2 && e.contains(hit);
    }).map(e => e.innerText);
}"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with oracle() as chromium:
        yield chromium


@pytest.mark.parametrize(
    "css",
    [
        ".card li {display: none !important}",
        ".card p + p, ul {visibility: hidden}",
        "li {display: inline}",
        "h1, h2 {position: absolute; top: 0; opacity: 0}",
        "main {height: 40px; overflow: hidden}",
        "h2 {height: 0; margin-bottom: -30px}",
        "h2 {position: absolute; clip: rect(0 0 0 0); width: 1px; overflow: hidden}",
        "h1 {text-indent: -9999px}",
        "ul {font-size: 0}",
        "main {color: white; background: url(dark.png)}",
        "p {display: flex}",
        "main, ul {display: flex; flex-direction: column-reverse} h1 {order: 2}",
    ],
)
def test_every_line_can_be_read(browser, css):
    assert browser.open(relayout(PAGE, LIKE.format(css))).ask(READABLE) == [
        *("Ivo Tan", "Tools", "First long words", "Second words"),
        *("Steps", "Third words", "Fourth words"),
    ]


@pytest.mark.parametrize(
    "css",
    [
        "p, li {color: #bbb} h2 {color: rgba(0, 0, 0, .2)}",
        "main {background: navy}",
        ":root {--back: hsl(0 0% 20%)} main {background: var(--back) no-repeat; color: #444}",
        "main {background: oklch(30% .1 200)} h2 {color: color-mix(in srgb, red, navy)}",
        "main {background-image: linear-gradient(#222, #114)}",
        "main {background: linear-gradient(black, white); color: grey}",
        "body {background: black} main {background: #fff2}",
        "h1 {background: linear-gradient(red, blue); background-clip: text; color: transparent}",
        "main {background: black; color: white} main > * {float: left; clear: left}",
        "h2 {-webkit-text-fill-color: white}",
    ],
)
def test_every_text_has_enough_contrast(browser, css):
    page = PAGE + "<p>See <a href=more.html>more</a>"
    assert browser.open(relayout(page, LIKE.format(css))).ask(FAINT) == []


def test_the_check_of_contrast_finds_faint_text(browser):
    page = (
        "<p style='color: #aaa'>Faint<p style='background: linear-gradient(#000, #fff)'>Dark<p>Ok"
    )
    assert browser.open(page).ask(FAINT) == ["Faint", "Dark"]


@pytest.mark.parametrize(
    "like",
    [
        """<style>p, h2, h1 a {font-family: Arial} h1 {font: 16px Times} h1 a {font-size: 32px}
        h1 + h2, p + h2 {font-size: 24px}</style><h1><a href=/>Mara Quill</a></h1>
        <h2>Tools</h2><p>Pumps<h2>Steps</h2><p>Welding""",
        """<font face=Arial size=6>Mara Quill</font><h2><font face=Arial>Tools</font></h2>
        <font face=Arial>Pumps</font><h2><font face=Arial>Steps</font></h2><font face=Arial>Arc""",
        "<style>p, h2 {font-family: Arial}</style><h2>Tools</h2><p>Pumps<h2>Steps</h2><p>Welding",
    ],
)
def test_every_text_has_the_look_of_its_role_or_of_the_body(browser, like):
    looks = """() => ["Ivo Tan", "Steps", "Second words", "Third words"].map(text => {
        const holder = [...document.body.querySelectorAll("*")].findLast(e => e.innerText == text);
        const style = getComputedStyle(holder);
        return `${style.fontSize} ${style.fontFamily.toLowerCase()}`;
    })"""
    expected = ["32px arial", "24px arial", "16px arial", "16px arial"]
    assert browser.open(relayout(PAGE, like)).ask(looks) == expected
