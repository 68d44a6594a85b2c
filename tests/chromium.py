"""Chromium as an oracle: what it shows of a page, 1280 px wide, with no scripts and no network."""

import json
import shutil
from collections import Counter
from contextlib import contextmanager

import regex
from playwright.sync_api import sync_playwright

from unrender.tasks.layout.lines import lines
from unrender.tasks.read.decode import decode
from unrender.tasks.read.parse import parse

CHROMIUM = shutil.which("chromium")
# We do not shrink monospace text, which browsers do to make it look as large as the rest.
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    "--blink-settings=defaultFixedFontSize=16,primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
]
HOME = "http://localhost/"  # never reached: every request is answered or refused in `Oracle`

# Each text that has a box and is visible, in shadow trees too, with its size and weight.
TEXTS = """() => {
    const found = [], range = document.createRange();
    const visit = node => {
        if (node.nodeType == Node.TEXT_NODE) {
            const parent = node.assignedSlot ?? node.parentElement ?? node.parentNode.host;
            const style = getComputedStyle(parent);
            range.selectNode(node);
            const drawn = style.visibility == "visible" && style.contentVisibility != "hidden";
            if (drawn && node.data.trim() && range.getClientRects().length)
                found.push([node.data, parseFloat(style.fontSize), style.fontWeight >= 600]);
        }
        [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].forEach(visit);
    };
    visit(document.documentElement);
    return JSON.stringify(found);  // Playwright is slow to pass many small values
}"""
# A click opens these, so we count their text as shown.
OPEN = "() => document.querySelectorAll('details').forEach(d => { d.name = ''; d.open = true })"
TEXT = "() => document.body?.checkVisibility() ? document.body.innerText : ''"

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
UNSEEN = regex.compile(r"[\p{Cf}\p{Co}]")


class Oracle:
    def __init__(self, tab):
        self._tab, self._files = tab, {}
        tab.route("**/*", self._answer)

    def open(self, html, files=None):
        """`files` are the texts beside the page, by their paths."""
        self._files = {**(files or {}), "page.html": html}
        self._tab.goto(HOME + "page.html")
        if "<details" in html.lower():
            self._tab.evaluate(OPEN)
        return self

    def open_page(self, page):
        sheets = {href: sheet.decode(errors="replace") for href, sheet in page.sheets.items()}
        return self.open(decode(page), sheets)

    def words(self):
        return words(self._tab.evaluate(TEXT))

    def looks(self):
        """Each word with its size and whether it is bold."""
        texts = (text for frame in self._tab.frames for text in json.loads(frame.evaluate(TEXTS)))
        return [(word, size, bold) for text, size, bold in texts for word in words(text)]

    def ask(self, script, argument=None):
        return self._tab.evaluate(script, argument)

    def _answer(self, route):
        path = route.request.url.removeprefix(HOME)
        if path in self._files:
            kind = "html" if path.endswith(".html") else "css"
            route.fulfill(body=self._files[path], content_type=f"text/{kind}; charset=utf-8")
        else:  # "no content", which unlike an error leaves the page in place after a refresh
            route.fulfill(status=204)


@contextmanager
def oracle():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        screen = {"width": 1280, "height": 720}
        yield Oracle(browser.new_page(viewport=screen, java_script_enabled=False, offline=True))
        browser.close()


def words(text):
    """Runs of letters and digits, and each sign alone. CSS may change their case."""
    return WORD.findall(UNSEEN.sub("", text).upper().casefold())


def our_view(page):
    """What `Oracle.words` and `Oracle.looks` should give."""
    shown, looks = [], []
    for line in lines(parse(page)).lines:
        texts = [(line.text[run.start : run.end], run.style) for run in line.runs]
        shown += words("".join(" " if style.hidden else text for text, style in texts))
        looks += [(w, s.size, s.bold) for text, s in texts if not s.hidden for w in words(text)]
    return shown, looks


def agreement(ours, theirs):
    """The share of the items that both have, in whichever list it is lower."""
    common = (Counter(ours) & Counter(theirs)).total()
    return common / max(len(ours), len(theirs)) if ours or theirs else 1


def look_agreement(ours, theirs):
    """Of the words that both show, the share with one weight and, to the pixel, one size."""
    shared = (Counter(word for word, *_ in ours) & Counter(word for word, *_ in theirs)).total()
    a, b = (Counter((w, round(round(s, 1)), b) for w, s, b in side) for side in (ours, theirs))
    return (a & b).total() / shared if shared else 1
