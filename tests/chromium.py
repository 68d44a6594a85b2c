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
    "--blink-settings=defaultFixedFontSize=16,imagesEnabled=false,primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
]
HOME = "http://localhost/"  # never reached: every request is answered or refused in `Oracle`
POLICY = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
    "frame-src 'self'"
}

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
# A click or a scroll shows these, so we count their text as shown.
OPEN = """() => document.querySelectorAll("*").forEach(e => {
    if (e.localName == "details") Object.assign(e, {name: "", open: true});
    if (getComputedStyle(e).contentVisibility == "auto")
        e.style.setProperty("content-visibility", "visible", "important");
})"""
TEXT = """() => [document.body, ...document.querySelectorAll("textarea")]
    .filter(e => e?.checkVisibility())
    .map(e => e.value ?? e.innerText).join(" ")"""
# Each drawn text whose contrast is under 3:1, on any colour of the boxes that it lies within.
FAINT = """() => {
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const lightness = layers => {
        for (pen.fillStyle of ["white", ...layers]) pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(c => c / 255)
            .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const found = [], range = document.createRange();
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        range.selectNode(node);
        const box = range.getClientRects()[0];
        if (!box || !node.data.trim()) continue;
        const x = box.left + box.width / 2, y = box.top + box.height / 2;
        let stacks = [[]];
        for (let e = node.parentElement; e; e = e.parentElement) {
            const style = getComputedStyle(e), frame = e.getBoundingClientRect();
            const outside = x < frame.left || x > frame.right || y < frame.top || y > frame.bottom;
            if (outside && !e.contains(document.body)) continue;
            const stops = style.backgroundImage.match(/(rgba?|color|\\w*(lab|lch))\\(.*?\\)/g);
            stacks = (stops ?? ["transparent"])
                .flatMap(stop => stacks.map(stack => [style.backgroundColor, stop, ...stack]));
        }
        const color = getComputedStyle(node.parentElement).webkitTextFillColor;
        const ratios = stacks.map(stack => lightness([...stack, color]) / lightness(stack));
        if (ratios.some(ratio => ratio > 1 / 3 && ratio < 3)) found.push(node.data.slice(0, 30));
    }
    return found;
}"""

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
UNSEEN = regex.compile(r"[\p{Cf}\p{Co}]")


class Oracle:
    def __init__(self, tab):
        self._tab, self._files = tab, {"page.html": ""}
        tab.set_default_timeout(180_000)  # a large page on a busy machine
        tab.route("**/*", self._answer)
        tab.goto(HOME + "page.html")

    def open(self, html, files=None):
        """`files` are the texts beside the page, by their paths."""
        if "content-security-policy" in self._files["page.html"].lower():
            self._files = {"page.html": ""}
            self._tab.reload()  # or the last page's policy would stay
        self._files = {**(files or {}), "page.html": html}
        self._tab.set_content(html)  # several times as quick as going to it
        if regex.search("(?i)<details|content-visibility", "".join(self._files.values())):
            self._tab.evaluate(OPEN)
        return self

    def open_page(self, page, appended=""):
        sheets = {href: sheet.decode(errors="replace") for href, sheet in page.sheets.items()}
        return self.open(decode(page) + appended, sheets)

    def text(self):
        return self._tab.evaluate(TEXT)

    def looks(self):
        """Each word with its size and whether it is bold."""
        frames = [f for f in self._tab.frames if f.url.removeprefix(HOME) in self._files]
        texts = (text for frame in frames for text in json.loads(frame.evaluate(TEXTS)))
        return [(word, size, bold) for text, size, bold in texts for word in words(text)]

    def ask(self, script, argument=None):
        return self._tab.evaluate(script, argument)

    def screenshot(self, file, height=2400):
        """The top of the page."""
        clip = {"x": 0, "y": 0, "width": 1280, "height": height}
        self._tab.screenshot(path=file, full_page=True, clip=clip)

    def _answer(self, route):
        path = route.request.url.removeprefix(HOME)
        if path in self._files:
            kind = "html" if path.endswith(".html") else "css"
            headers = {"Content-Type": f"text/{kind}; charset=utf-8", **POLICY}
            route.fulfill(body=self._files[path], headers=headers)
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
    """The words of `Oracle.text`, and `Oracle.looks`, as we have them."""
    shown, looks = [], []
    for line in lines(parse(page)).lines:
        starts = [0, *(run.end for run in line.runs)]  # the spaces between runs are in none
        texts = [(line.text[a : r.end], r.style) for a, r in zip(starts, line.runs, strict=False)]
        shown += words(
            "".join(" " * (text[:1] == " ") if style.hidden else text for text, style in texts)
        )
        looks += [(w, s.size, s.bold) for text, s in texts if not s.hidden for w in words(text)]
    return shown, looks


def rejoined(ours, theirs):
    """Our words, less the spaces that we put between elements that Chromium runs together."""
    missing, joined, at = Counter(theirs) - Counter(ours), [], 0
    starts = {word[:end] for word in missing for end in range(1, min(len(word), 500) + 1)}
    while at < len(ours):
        word, longest, end = ours[at], (ours[at], at + 1), at + 1
        while end < len(ours) and (word := word + ours[end]) in starts:
            end += 1
            longest = (word, end) if missing[word] > 0 else longest
        missing[longest[0]] -= longest[1] > at + 1
        joined.append(longest[0])
        at = longest[1]
    return joined


def agreement(ours, theirs):
    """The share of the items that both have, in whichever list it is lower."""
    common = (Counter(ours) & Counter(theirs)).total()
    return common / max(len(ours), len(theirs)) if ours or theirs else 1


def look_agreement(ours, theirs):
    """Of the words that both show, the share with one weight and, to the pixel, one size."""
    shared = (Counter(word for word, *_ in ours) & Counter(word for word, *_ in theirs)).total()
    a, b = (Counter((w, round(round(s, 1)), b) for w, s, b in side) for side in (ours, theirs))
    return (a & b).total() / shared if shared else 1
