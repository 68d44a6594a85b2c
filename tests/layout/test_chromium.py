"""Our cascade beside Chromium's, on the samples and on seeded pages."""

import random
import re
from pathlib import Path

import pytest
from chromium import CHROMIUM, agreement, look_agreement, oracle, our_view, rejoined, words
from styled import generated, media_query, selector, supports_condition, tree

from unrender.tasks.layout.css.conditions import media_holds, supports
from unrender.tasks.layout.css.selectors import select
from unrender.tasks.read.load import load_file
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
DATA = Path(__file__).resolve().parents[2] / "data"
# Where we depart from a browser: see docs/layout.md.
SAME_SIZE_IN_TABLES = "<style>@layer ours {table {font-size: inherit}}</style>"
TYPED_RULE = re.compile(r"^\s*-{4,}\s*$", re.MULTILINE)


@pytest.fixture(scope="module")
def chromium():
    with oracle() as opened:
        yield opened


def differences(chromium, folder, html, files=None):
    """The words, each written once, that only one side shows or that the two show differently."""
    for name, text in {"page.html": html, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    sides = our_view(load_file(folder, "page.html"))[1], chromium.open(html, files).looks()
    ours, theirs = ({word: (size, bold) for word, size, bold in side} for side in sides)
    return {
        word: {"ours": a, "theirs": b}
        for word in ours.keys() | theirs.keys()
        for a, b in [(ours.get(word), theirs.get(word))]
        if not (a and b and abs(a[0] - b[0]) < 0.06 and a[1] == b[1])
    }


def test_the_samples_read_as_in_chromium(chromium):
    poor = {}
    for path in sorted(DATA.rglob("*.html")):
        page = load_file(path.parent, path.name)
        chromium.open_page(page, SAME_SIZE_IN_TABLES)
        (ours, looks), theirs = our_view(page), words(TYPED_RULE.sub("", chromium.text()))
        shares = agreement(rejoined(ours, theirs), theirs), look_agreement(looks, chromium.looks())
        if min(shares) < 1:
            poor[path.name] = shares
    assert poor == {}


@pytest.mark.parametrize("seed", range(20))
def test_generated_pages_show_the_same_words_in_the_same_size_and_weight(chromium, tmp_path, seed):
    assert differences(chromium, tmp_path, generated(random.Random(seed))) == {}


@pytest.mark.parametrize("seed", range(4))
def test_selectors_match_the_same_elements(chromium, seed):
    rng = random.Random(seed)
    html = "<!doctype html>" * (seed % 2) + tree(rng)
    selectors = [selector(rng) for _ in range(400)]
    script = "all => all.map(s => [...document.querySelectorAll(s)].map(e => e.id))"
    theirs, dom = chromium.open(html).ask(script, selectors), parse(Page(html.encode()))
    ours = [[node.attrs.get("id", "") for node in select(dom, text)] for text in selectors]
    assert dict(zip(selectors, ours, strict=True)) == dict(zip(selectors, theirs, strict=True))
    assert sum(map(bool, theirs)) > 100


@pytest.mark.parametrize(
    ("write", "ours", "theirs"),
    [
        (media_query, media_holds, "matchMedia(text).matches"),
        (supports_condition, supports, "CSS.supports(text)"),
    ],
)
def test_conditions_get_the_same_answers(chromium, write, ours, theirs):
    rng = random.Random(0)
    texts = [write(rng) for _ in range(600)]
    answers = chromium.open("").ask(f"all => all.map(text => {theirs})", texts)
    assert [t for t, answer in zip(texts, answers, strict=True) if ours(t) != answer] == []
    assert 100 < sum(answers) < 500


BODY = "<p class=a>one <b class=b>two</b></p><p class=c>three</p><p class=d>four</p>"
SHADOW = (
    "<template shadowrootmode=open><style>{}</style><p class=a>inner</p><slot></slot></template>"
)
PAGES = {
    "imports, with conditions and layers": (
        '<style>@import "css/a.css"; @import url(css/p.css) print; @import url("css/l.css") '
        "layer(x) supports(display: grid) (min-width: 40em); p {font-size: 11px}"
        '@import "css/p.css";</style>' + BODY,
        {
            "css/a.css": '@charset "utf-8"; @import"parts/b.css"; .a {font-size: 20px}',
            "css/parts/b.css": "@import '../a.css'; .a {font-size: 30px} .c {display: none",
            "css/p.css": "p {display: none}",
            "css/l.css": ".d {font-size: 40px; font-weight: bold}",
        },
    ),
    "a base": (
        "<base href=site/pages/><link rel=stylesheet href=../a.css>"
        "<style>@import 'b.css';</style>" + BODY,
        {"site/a.css": ".a {display: none}", "site/pages/b.css": ".c {font-size: 2rem}"},
    ),
    "sheets that are switched off": (
        "<link rel=stylesheet href=a.css><link rel=stylesheet href=a.css media=print>"
        "<link rel=stylesheet href=b.css disabled><style type=text/less>p{display:none}</style>"
        "<style title=one>.c{font-size:9px}</style><style title=two>.c{display:none}</style>"
        + BODY,
        {"a.css": ".a {font-size: 20px}", "b.css": "p {display: none}"},
    ),
    "errors spoil one rule or one declaration": (
        "<style>.a{font-size:20px};.a{display:none} .c, :nope{display:none} .c, ::-moz-x{"
        "display:none} .d, ::-webkit-x{font-weight:bold} .b{font-size:9px;font-size:huge;"
        r"display:none\9;*display:none;content:'};display:none'} @nope{p{display:none}}"
        "}.d{display:none} .c{background:url(data:a;b/*);font-size:7px}</style>" + BODY,
        {},
    ),
    "elements that browsers hide": (
        "<dialog>one</dialog><dialog open>two</dialog><p popover>three</p><p hidden>four</p>"
        "<p hidden style='display:block'>five</p><datalist>six</datalist><noembed>seven</noembed>"
        "<p style='content-visibility:hidden'>eight</p><button>nine</button>"
        "<video>ten <a href=a>eleven</a></video><svg><desc>twelve</desc></svg>",
        {},
    ),
    "scopes and registered properties": (
        "<style>@property --s {syntax:'<length>';inherits:true;initial-value:21px}"
        "@scope (body) to (.a > *) {.b, .c {font-size: var(--s)}}</style>" + BODY,
        {},
    ),
    "a shadow tree": (
        "<style>.a{font-size:30px} x-a{font-size:20px} x-a > i{font-size:9px; --w:bold}</style>"
        "<x-a class=k>"
        + SHADOW.format(
            "p{font-weight:bold} :host{font-size:10px} :host(.k) p{font-size:2em} i{display:none}"
            ":host(.z){display:none} ::slotted(i){font-size:7px;font-weight:var(--w)}"
        )
        + "<i>light</i></x-a>"
        + BODY,
        {},
    ),
    "a frame": (
        "<style>body{font-weight:bold} .a{display:none}</style><iframe src=f/f.html></iframe>"
        + BODY,
        {
            "f/f.html": "<style>@import 'a.css'; :root{font-size:10px}</style><p class=a>inner",
            "f/a.css": "p {font-size: 3rem}",
        },
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_written_pages(chromium, tmp_path, name):
    html, files = PAGES[name]
    assert differences(chromium, tmp_path, f"<!doctype html>{html}", files) == {}
