"""Whatever the design's style sheets say, Chromium draws the new text where it can be read."""

import pytest
from chromium import CHROMIUM, oracle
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
    ],
)
def test_every_line_can_be_read(browser, css):
    assert browser.open(relayout(PAGE, LIKE.format(css))).ask(READABLE) == [
        *("Ivo Tan", "Tools", "First long words", "Second words"),
        *("Steps", "Third words", "Fourth words"),
    ]
