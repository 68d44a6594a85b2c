import gzip
import os
import random
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from saved import crawled, read, skipped, tarred, write, zipped

from unrender.config.errors import UsageError
from unrender.tasks.read import found, limits, members
from unrender.tasks.read.sources import Skipped, find_pages, read_page


def link(href):
    return f'<LINK REL="Stylesheet" href="{href}">'


SITE = {
    "a/b.html": link("../css/site.css?v=2") + "B",
    "C.HTM": link("/css/site.css") + "C",
    "d.xhtml": "D",
    "e.html.gz": gzip.compress(b"E"),
    "view.php?id=7": "<!-- top --><!DOCTYPE html>F",
    "Zoë CV.html": link("./Zo%C3%AB%20CV_files/css(1)") + "G",
    "Zoë CV_files/css(1)": "g{content:'é'}",
    "Zoë CV_files/frame.html": "an advert",
    "old_files/h.html": "H",
    "css/site.css": "p{}",
    "logo.png": b"\x89PNG",
    "LICENSE": "Do as you like",
    ".git/x.html": "hidden",
    "__MACOSX/a/._b.html": b"\0\5",
}


@pytest.mark.parametrize("source", ["site", "s.zip", "s.tar", "s.TGZ", "s.tar.bz2", "s.tar.xz"])
def test_a_site_reads_the_same_however_it_is_packed(source):
    write(SITE, "site")
    write({"s.zip": zipped(SITE), "s.tar": tarred(SITE), "s.TGZ": tarred(SITE, "gz")})
    write({"s.tar.bz2": tarred(SITE, "bz2"), "s.tar.xz": tarred(SITE, "xz")})
    assert read(source) == {
        "a/b": "p{} B",
        "C": "p{} C",
        "d": "D",
        "e": "E",
        "view.php_id=7": "F",
        "Zoë CV": "g{content:'é'} G",
        "old_files/h": "H",
    }
    assert {path.removeprefix(f"{source}/"): why for path, why in skipped(source).items()} == {
        ".git": "hidden",
        "LICENSE": "not a page",
        "Zoë CV_files": "parts of a saved page",
        "__MACOSX": "macOS metadata",
        "css/site.css": "not a page",
        "logo.png": "not a page",
    }


@pytest.mark.parametrize("name", ["a.php", "a.PHP5", "a.aspx", "a.jsp", "a.pl", "a.php@f=b.pdf"])
def test_what_a_script_sent_is_a_page_whatever_type_python_gives_its_ending(name, monkeypatch):
    monkeypatch.setitem(found._KNOWN_TYPES.types_map[True], ".php", "application/x-httpd-php")
    write({f"x/{name}": "<html>A", "x/source.php": "<?php echo 1;", "x/logo.php": b"\x89PNG"})
    assert read("x") == {name: "A"}


def test_namesakes_are_told_apart_in_any_order():
    write({"x/a.html": "1", "x/a.htm": "2", "x/a~2.html": "3", "x/B.html": "4", "y/b.html": "5"})
    write({"x/c.html": "6", "x/c.xml/d.html": "7"})
    expected = {"a": "1", "a~3": "2", "a~2": "3", "x/B": "4", "y/b": "5", "c": "6", "c_xml/d": "7"}
    assert read("x", "y") == read("y", "x") == read("y", "x/a.html", "x", "./x/") == expected


def test_an_archive_in_a_folder_is_a_folder():
    write({"x/old.zip": zipped({"a.html": "A", "more.zip": b""})})
    page, skip = find_pages(["x"])
    assert (page.name, page.origin) == ("old/a", "old.zip/a.html")
    assert skip == Skipped("old.zip/more.zip", "an archive within an archive")


def test_member_names_stay_below_the_output_folder():
    names = ["../../a.html", "/etc/b.html", "C:\\..\\c.html", "nul.html", "d\n\udcff.html"]
    write({"s.tar": tarred(dict.fromkeys([*names, "é" * 300 + ".html"], "x"))})
    *short, long = sorted(read("s.tar"))
    assert short == ["C_/c", "_nul", "a", "d__", "etc/b"]
    assert len(long.encode()) <= 180


def test_globs():
    write({"x/a.html": "A", "x/a_files/f.html": "F", "x/y/b.html": "B", "x/y/c.htm": "C"})
    write({"[1].html": "D"})
    assert read("x/*.html") == read("x/**.html") == {"a": "A"}
    assert read("x/**/*.html") == {"a": "A", "y/b": "B"}
    assert read("*/y") == {"x/y/b": "B", "x/y/c": "C"}
    assert read("[1].html") == {"[1]": "D"}


@pytest.mark.parametrize(
    ("source", "message"),
    [("no", "no such file"), ("*.no", "nothing matches"), ("https://a.test/?b", "fetches nothing")],
)
def test_a_missing_source_is_a_wrong_call(source, message):
    with pytest.raises(UsageError, match=message):
        read(source)


def test_the_output_folder_is_left_out():
    write({"a.html": "A", "out/report.html": "R"})
    assert read(".", exclude=["out"]) == read("**/*.html", exclude=["out"]) == {"a": "A"}


def test_links_and_pipes():
    write({"x/a.html": "A", "y/b.html": "B"})
    for name, target in {"x/up": "..", "x/y": "../y", "y/x": "../x", "x/c.html": "c.html"}.items():
        Path(name).symlink_to(target)
    os.mkfifo("x/pipe.html")
    pages = read("x")
    assert pages.pop("c").startswith("refused: cannot be read")
    assert pages == {"a": "A", "y/b": "B"}
    assert list(skipped("x")) == ["pipe.html", "up", "y/x"]


def test_only_sheets_within_the_source_are_read():
    hrefs = ["../out.css", "%2e%2e/out.css", "link.css", "notes.txt", "//in.css", "http://[", "\1"]
    write({"out.css": "o{}", "x/notes.txt": "n", "x/in.css": "i{}"})
    write({"x/a.html": "".join(map(link, [*hrefs, "in.css"]))})
    Path("x/link.css").symlink_to("../out.css")
    assert read_page("x/a.html").sheets == {"in.css": b"i{}"}


@pytest.mark.parametrize(
    ("name", "newline"), [("a.mhtml", b"\r\n"), ("a.MHT", b"\r"), ("a.html", b"\n")]
)
def test_mhtml(name, newline):
    message = EmailMessage()
    html = link("s.css") + link("cid:inline@x") + "Привет"
    message.set_content(
        html, "html", "koi8-r", "quoted-printable", headers=["Content-Location: http://a/b"]
    )
    message.add_related("s{}", "css", headers=["Content-Location: http://a/s.css"])
    message.add_related("i{}", "css", cid="<inline@x>")
    message.add_related("a frame that the page does not show", "html")
    write({name: message.as_bytes().replace(b"\n", newline)})
    assert read(name)["a"].split() == ["s{}", "i{}", "Привет"]


@pytest.mark.parametrize("packing", ["plain", "by record", "whole"])
def test_warc(packing):
    html = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    body = gzip.compress((link("//cdn.test/s?v=1") + "Привет").encode("koi8-r"))
    responses = [
        ("https://a.test/cv/", "200 OK", html, body),
        ("https://a.test/gone", "404 Not Found", html, body),
        ("https://cdn.test/s?v=1", "200 OK", {"Content-Type": "text/css"}, b"s{}"),
    ]
    data = crawled(responses, packing == "by record")
    write({"c.warc.gz": gzip.compress(data) if packing == "whole" else data})
    assert read("c.warc.gz") == {"a.test/cv/index": "s{} Привет"}
    assert next(find_pages(["c.warc.gz"])).load().url == "https://a.test/cv/"
    assert skipped("c.warc.gz")["c.warc.gz/a.test/gone"] == "HTTP status 404"


PAGES = {f"{n}.html": random.Random(n).randbytes(700).hex() for n in range(8)}
RESPONSES = [(f"http://{name}", "200 OK", {}, text.encode()) for name, text in PAGES.items()]
ARCHIVES = {
    "s.zip": zipped(PAGES),
    "s.tar": tarred(PAGES).rstrip(b"\0"),
    "s.tar.gz": tarred(PAGES, "gz"),
    "s.warc": crawled(RESPONSES, compress=False),
    "s.warc.gz": crawled(RESPONSES),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_cut_short_is_refused_by_name_and_gives_no_half_page(name):
    for size in random.Random(0).sample(range(len(ARCHIVES[name]) - 5), 60):
        if ARCHIVES[name][size:].lstrip().startswith((b"\x1f\x8b", b"WARC/")):
            continue  # a WARC file cut between two records is a whole one
        write({name: ARCHIVES[name][:size]})
        pages = read(name)
        assert pages.pop(name).startswith("refused: archive given up")
        assert all(text == PAGES[f"{page}.html"] for page, text in pages.items())


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_empty_archive_is_refused(name):
    write({name: b""})
    assert read(name) == {name: "refused: archive given up after 0 pages: it is empty"}


def test_a_bad_member_spares_the_others(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MB)
    large = "x" * 2 * limits.MB
    data = zipped({"a.html": "AAAA", "b.html": large, "c.html": "C"}, zipfile.ZIP_STORED)
    write({"x/s.zip": data.replace(b"AAAA", b"AAAB"), "x/d.html.gz": gzip.compress(b"D" * 99)[:-6]})
    write({"x/e.html.gz": gzip.compress(large.encode())})
    pages = read("x")
    assert pages["s/a"].startswith("refused: damaged in its archive")
    assert pages["d"].startswith("refused: damaged gzip")
    assert pages["s/b"] == pages["e"] == "refused: larger than the limit of 1 MB"
    assert pages["s/c"] == "C"


@pytest.mark.parametrize("name", ["s.zip", "s.tar.gz"])
def test_expansion_is_limited(name, monkeypatch):
    monkeypatch.setattr(members, "FREE_EXPANSION", limits.MAX_BYTES)
    files = {"a.html": "A"} | {f"{n}.bin2": bytes(4 * limits.MB) for n in range(12)}
    write({name: zipped(files) if name == "s.zip" else tarred(files, "gz")})
    pages = read(name)
    assert "unpacks to more than the limit" in pages.pop(name)
    assert pages == {"a": "A"}
