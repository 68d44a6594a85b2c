import gzip
from email.message import EmailMessage
from html import escape
from pathlib import Path

import pytest
from saved import crawled, read, write, zipped

from unrender.tasks.layout.lines import lines
from unrender.tasks.read.gaps import gaps
from unrender.tasks.read.limits import MAX_FRAME_DEPTH, MAX_FRAMES
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse
from unrender.tasks.read.sources import read_page
from unrender.tasks.tree import SCOPE

SITE = {
    "cv.html": '<FRAMESET><frame src="cv_files/a%20b.html#top"><frame src="cv_files\\c.php?x=1">',
    "cv_files/a b.html": "<title>T</title><link rel=stylesheet href=s.css>A<embed src=d/ >",
    "cv_files/s.css": "a{}",
    "cv_files/d/index.html": gzip.compress("Dé".encode("utf-16")),
    "cv_files/c.php?x=1": "<html>C<iframe src=../cv.html></iframe>",
}


@pytest.mark.parametrize("source", ["site", "site/cv.html", "s.zip"])
def test_saved_frames_are_read_in_place_with_their_own_sheets(source):
    write(SITE, "site")
    write({"s.zip": zipped(SITE)})
    assert read(source) == {"cv": "a{} A Dé C"}


def test_frames_in_a_crawl():
    pages = {
        "http://a/x/": b"<base href=/y/>A<iframe src='b?p=1&amp;q'></iframe>",
        "http://a/y/b?p=1&q": b"B<object data=//c/>no</object>",
        "https://c/": b"C",
    }
    html = {"Content-Type": "text/html"}
    write({"c.warc": crawled([(url, "200 OK", html, body) for url, body in pages.items()])})
    assert read("c.warc")["a/x/index"] == "A B C"


def test_frames_in_mhtml():
    message = EmailMessage()
    html = "A<iframe src=cid:f@x></iframe><iframe src=c></iframe>"
    message.set_content(html, "html", headers=["Content-Location: http://a/b"])
    message.add_related("Б", "html", "koi8-r", cid="<f@x>")
    message.add_related("C", "html", headers=["Content-Location: http://a/c"])
    write({"a.mhtml": message.as_bytes()})
    assert read("a.mhtml")["a"].split() == ["A", "Б", "C"]


def srcdoc(html):
    return f'<iframe src=unused.html srcdoc="{escape(html)}">no</iframe>'


def test_a_frame_can_hold_its_document():
    html = srcdoc("<meta charset=koi8-r>é" + srcdoc("<p>&lt;b>"))
    root = parse(Page(f"{html}<iframe src='data:text/html;base64,PHA+Yw=='></iframe>".encode()))
    assert root.text() == "é <b> c"
    frames = [node for node in root.walk() if node.attrs.get(SCOPE) == "frame"]
    assert [(node.tag, node.children[0].tag) for node in frames] == [("frame", "html")] * 3


def test_only_pages_within_the_source_are_framed():
    sources = ["../out.html", "%2e%2e/out.html", "link.html", "notes.txt", "http://[", "%00", "."]
    write({"out.html": "O", "x/notes.txt": "N"})
    write({"x/a.html": "".join(f"<iframe src='{source}'></iframe>" for source in sources)})
    Path("x/link.html").symlink_to("../out.html")
    assert read_page("x/a.html").frames == {}


def test_a_frames_links_keep_their_targets():
    hrefs = ["c.html", "../d/", "#top", "https://a.test/", "mailto:a@a.test"]
    links = "".join(f"<a href='{href}'>x</a>" for href in hrefs)
    write({"a.html": "<iframe src=f/b.html></iframe>", "f/b.html": links})
    found = [node.attrs["href"] for node in parse(read_page("a.html")).walk() if node.tag == "a"]
    assert found == ["f/c.html", "d/", *hrefs[2:]]


def test_sheets_stay_within_their_frame_or_shadow_tree():
    hide = "<style>.{}{{display:none}}</style>".format
    inner = f"{hide('inner')}<p class=outer>shown</p><p class=inner>gone</p>"
    shadow = f"<template shadowrootmode=open>{inner}<slot></slot></template>"
    light = "<p class=inner>shown</p><p class=outer>gone</p>"
    html = f"{hide('outer')}<div>{shadow}{light}</div>{srcdoc(inner)}{light}"
    found = lines(parse(Page(html.encode()))).lines
    assert [(line.text, line.runs[0].style.hidden) for line in found] == [
        ("shown", False),
        ("gone", True),
    ] * 4


def told(files):
    write(files)
    page = read_page("a.html")
    return parse(page).text().split(), gaps(page, parse(page))


@pytest.mark.parametrize("copies", [1, 50])
def test_frames_are_limited_and_what_is_left_out_is_told(copies):
    files = {f"{n}.html": f"w{f'<iframe src={n + 1}.html></iframe>' * copies}" for n in range(20)}
    words, said = told(files | {"a.html": "<iframe src=0.html></iframe>"})
    assert MAX_FRAME_DEPTH <= len(words) <= (MAX_FRAMES if copies > 1 else MAX_FRAME_DEPTH)
    assert "a frame is left out: past the limit" in said[0]


def test_a_bad_frame_spares_the_page():
    files = {"a.html": "A<iframe src=b.html></iframe>", "b.html": "%PDF-1.4"}
    assert told(files) == (["A"], ["a frame is left out: a PDF file, not HTML"])


@pytest.mark.parametrize(
    ("html", "said"),
    [
        (
            "<frameset><frame src=b.html><noframes>Sorry",
            "no text: frames were not saved with it (b.",
        ),
        ("<title>T</title><iframe src=b.html>Sorry</iframe>", "no text: frames were not saved"),
        (
            "<frameset><frame src=c.html><frame src=b.html>",
            "frames were not saved with it (b.html)",
        ),
        (
            "<body><noscript>Enable it<iframe src=t></iframe></noscript><script src=s></script>",
            "no text: it is probably drawn by a script",
        ),
        ("<script></script><!-- old <h1>Tides</h1>", "no text: an unclosed comment"),
        ("<title>Tides<p>Ebb", "no text: an unclosed <title>"),
        ("<p>Ebb<!-- <p>Flow", "an unclosed comment hides the rest"),
        ("<p>Ebb<style><p>Flow", "an unclosed <style> hides the rest"),
        ("<meta http-equiv=Refresh content='0;url=b'>", "no text: it only redirects"),
        ("<img src=scan.png>&nbsp;", "no text: it holds only images"),
        ("<title>T</title>", "no text: its body is empty"),
        ("<p>Ebb<script>'<!--<p>'</script><iframe src=b.html></iframe><!-- <p> -->", None),
        ("<p>Ebb</p><!-- cut", None),
    ],
)
def test_what_a_page_lacks_is_told_with_its_cause(html, said):
    _, found = told({"a.html": html, "c.html": "C"})
    assert [gap[: len(said or "")] for gap in found] == ([said] if said else [])
