import gzip
import random
import zlib

import brotli
import pytest
import zstandard as zstd
from saved import crawled, read, skipped, write, zipped

from unrender.tasks.read.limits import MAX_BYTES
from unrender.tasks.read.sources import find_pages

TEXT = " ".join(random.Random(0).choices(["tide", "moon", "Küste", "ebb"], k=60_000))
BODY = f"<p>{TEXT}".encode()
HTML = {"Content-Type": "text/html; charset=utf-8"}


def chunked(data, end=b"0\r\n\r\n"):
    pieces = [data[at : at + 999] for at in range(0, len(data), 999)]
    return b"".join(b"%X;x=1\r\n%s\r\n" % (len(piece), piece) for piece in pieces) + end


CODERS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "X-GZIP": lambda data: gzip.compress(data, 1),
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": lambda data: zstd.compress(data[:9]) + zstd.compress(data[9:]),
    "identity": bytes,
}


def captured(body, headers=(), status="200 OK", fields=()):
    """The text of one response, and the warnings about it."""
    write({"c.warc": crawled([("http://a/b", status, HTML | dict(headers), body, fields)], False)})
    text = read("c.warc")["a/b"]
    return text, () if text.startswith("refused") else next(find_pages(["c.warc"])).load().warnings


@pytest.mark.parametrize("chunks", [False, True])
@pytest.mark.parametrize("codings", [*CODERS, "gzip, br", "br,zstd", "zstd, identity, gzip"])
def test_codings_are_undone(codings, chunks):
    body = BODY
    for coding in codings.split(","):
        body = CODERS[coding.strip()](body)
    headers = {"Content-Encoding": codings} | ({"transfer-encoding": "Chunked"} if chunks else {})
    body = chunked(body, b"0\r\nExpires: never\r\n\r\n") if chunks else body
    assert captured(body, headers) == (TEXT, ())


@pytest.mark.parametrize("start", ["<p>", "\n<!DOCTYPE html>", "  <html>", "\ufeff<p>"])
@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd", "utf-8"])
def test_a_body_that_the_crawler_decoded_is_taken_as_it_is(coding, start):
    headers = {"Content-Encoding": coding, "Transfer-Encoding": "chunked", "Content-Length": "99"}
    assert captured(f"{start}Tides".encode(), headers) == ("Tides", ())


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
def test_a_coded_body_is_held_to_the_limit_and_its_faults_are_told(coding):
    headers, body = {"Content-Encoding": coding}, CODERS[coding](BODY)
    bomb = CODERS[coding](b"a" * (MAX_BYTES + 1))
    assert captured(bomb, headers)[0] == "refused: larger than the limit of 32 MB"
    assert "damaged" in captured(b"\xff\xff\1" + body, headers)[0]
    text, warnings = captured(body[:-200], headers)
    assert len(text) > 1000 and TEXT.startswith(text[:-1])
    assert warnings == ("truncated: the response breaks off before its end",)


def test_codings_are_limited():
    assert "more codings" in captured(b"x", {"Content-Encoding": "br," * 5})[0]


@pytest.mark.parametrize(
    ("body", "given", "said"),
    [
        (b"Tides", {"fields": {"WARC-Truncated": "length"}}, "truncated by the crawler"),
        (b"Tides", {"fields": {"WARC-Segment-Number": "1"}}, "a segmented record"),
        (b"Tides", {"status": "206 Partial Content"}, "partial content"),
        (b"Tides", {"status": "206 x", "headers": {"Content-Range": "bytes 0-4/9"}}, "partial"),
        (b"Tides", {"status": "206 x", "headers": {"Content-Range": "bytes 0-4/5"}}, None),
        (b"Tides", {"headers": {"Content-Length": "9"}}, "truncated"),
        (b"Tides", {"headers": {"Content-Length": "5"}}, None),
        (b"9\r\nTides", {"headers": {"Transfer-Encoding": "chunked"}}, "truncated"),
    ],
)
def test_an_incomplete_record_is_read_and_said_to_be_so(body, given, said):
    text, warnings = captured(body, **given)
    assert text == "Tides"
    assert [warning[: len(said)] for warning in warnings] == ([said] if said else [])


def one(name):
    return crawled([(f"http://a/{name}", "200 OK", HTML, name.encode())], compress=False)


@pytest.mark.parametrize("dictionary", [None, bytes, zstd.compress])
def test_a_warc_file_under_zstandard(dictionary):
    trained = dictionary and zstd.train_dictionary(2000, [one(str(n)) for n in range(60)])
    kept = dictionary(trained.as_bytes()) if dictionary else b""
    head = b"\x5d\x2a\x4d\x18" + len(kept).to_bytes(4, "little") + kept if kept else b""
    data = head + b"".join(
        zstd.ZstdCompressor(dict_data=trained).compress(one(name)) for name in "bc"
    )
    write({"c.warc.zst": data, "cut.warc.zst": data[:-9]})
    assert read("c.warc.zst") == {"a/b": "b", "a/c": "c"}
    assert read("cut.warc.zst")["cut.warc.zst"].endswith("after 1 pages: it is cut short")


def test_wacz():
    index = {"datapackage.json": "{}", "pages/pages.jsonl": "{}"}
    warcs = {"archive/1.warc.gz": gzip.compress(one("b")), "archive/2.warc": one("c")}
    write({"x/c.wacz": zipped(index | warcs), "none.wacz": zipped(index)})
    assert read("x") == {"c/a/b": "b", "c/a/c": "c"}
    assert not skipped("x")
    assert read("none.wacz")["none.wacz"].endswith("it holds no WARC file")


def test_a_wacz_of_wacz_files():
    def wacz(name):
        return zipped({"datapackage.json": "{}", "archive/data.warc.gz": gzip.compress(one(name))})

    crawls = {"1.wacz": wacz("b"), "2.wacz": b"PK", "3.WACZ": zipped({"x/4.wacz": wacz("c")})}
    deep = wacz("e")
    for _ in range(4):
        deep = zipped({"more.wacz": deep})
    write({"all.wacz": zipped(crawls | {"d.warc": one("d"), "._1.wacz": "x"}), "deep.wacz": deep})
    assert read("all.wacz") == {
        **{f"a/{name}": name for name in "bcd"},
        "2.wacz": "refused: a damaged WACZ file: File is not a zip file",
    }
    assert read("deep.wacz")["deep.wacz"].endswith("nest deeper than the limit of 4")


@pytest.mark.parametrize(
    ("status", "headers", "body", "reason"),
    [
        ("204 No Content", {}, b"", "HTTP status 204"),
        ("205 Reset Content", {}, b"\r\n", "HTTP status 205"),
        ("304 Not Modified", {}, b"", "HTTP status 304"),
        ("100 Continue", {}, b"", "HTTP status 100"),
        ("202 Accepted", {"Content-Length": "0"}, b"", "a response with no body"),
        ("200 OK", {"Content-Length": "512"}, b"", "a response with no body"),
        ("200 OK", {"Transfer-Encoding": "chunked"}, b"0\r\n\r\n", "a response with no body"),
    ],
)
def test_a_response_without_a_body_is_skipped(status, headers, body, reason):
    empty = [(f"http://a/{n}", status, HTML | headers, body) for n in range(12)]
    write({"c.warc": crawled([*empty, ("http://a/b", "200 OK", HTML, b"b")], compress=False)})
    assert read("c.warc") == {"a/b": "b"}
    assert skipped("c.warc") == {f"c.warc/a/{n}": reason for n in range(12)}


def test_a_response_that_the_crawler_cut_to_nothing_is_refused():
    assert captured(b"", fields={"WARC-Truncated": "time"})[0] == "refused: empty: it holds no text"


@pytest.mark.parametrize("status", ["100 Continue", "103 Early Hints"])
def test_the_page_after_an_interim_response_is_read(status):
    final = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\nTides"
    assert captured(final, status=status) == ("Tides", ())


def test_captures_of_one_address_are_told_apart():
    urls = ["http://a/b.html", "https://a/b.html", "http://a/b.html"]
    write({"c.warc": crawled([(url, "200 OK", HTML, b"%d" % n) for n, url in enumerate(urls)])})
    assert [(page.name, page.origin, page.load().data) for page in find_pages(["c.warc"])] == [
        ("a/b", "c.warc/a/b.html", b"0"),
        ("a/b~2", "c.warc/a/b.html~2", b"1"),
        ("a/b~3", "c.warc/a/b.html~3", b"2"),
    ]
