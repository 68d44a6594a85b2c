"""A damaged archive gives pages or named refusals, and the page beside it is still read."""

import gzip
import re
import zipfile
from tempfile import TemporaryDirectory

import zstandard
from hypothesis import given
from hypothesis import strategies as st
from noise import mangled, soup
from saved import crawled, read, tarred, write, zipped

FILES = {"a.html": "<link rel=stylesheet href=s.css><iframe src=b.html></iframe>A", "s.css": "p{}"}
FILES |= {"b.html": "B"}
HTML = {"Content-Type": "text/html; charset=utf-8"}
RESPONSES = [
    ("http://a/", "200 OK", HTML, FILES["a.html"].encode()),
    ("http://a/s.css", "200 OK", {"Content-Type": "text/css"}, b"@import 's.css';"),
    ("http://a/b.html", "206 x", HTML | {"Transfer-Encoding": "chunked"}, b"1\r\nB\r\n0\r\n\r\n"),
    ("http://a/c", "200 OK", HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"C", mtime=0)),
]
# Without the lines that differ from run to run.
WARC = re.sub(rb"WARC-(?:Date|Record-ID).*\n", b"", crawled(RESPONSES, compress=False))
ZIP = zipped({zipfile.ZipInfo(name): text for name, text in FILES.items()})
WACZ = zipped({zipfile.ZipInfo("a.warc"): WARC})
ARCHIVES = {
    "zip": ZIP,
    "tar": tarred(FILES)[:4096],
    "tar.gz": gzip.compress(tarred(FILES), mtime=0),
    "warc": WARC,
    "warc.zst": zstandard.compress(WARC),
    "wacz": zipped({zipfile.ZipInfo("a.wacz"): WACZ}),
}
MHTML = """MIME-Version: 1.0
Content-Type: multipart/related; boundary="b"

--b
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: quoted-printable
Content-Location: http://a/

<link rel=3Dstylesheet href=3Ds.css><iframe src=3Dcid:f></iframe>A=
--b
Content-Type: text/html
Content-Transfer-Encoding: base64
Content-ID: <f>

Qg==
--b
Content-Type: text/css
Content-Location: http://a/s.css

p{}
--b--
"""
HEADERS = [*"\r\n :;=\"'*%[/\0é", "--b\n", "=?utf-8?q?", "?=", "charset", "boundary", "*0*="]
HEADERS += ["9" * 5000]
HEADERS += ["Content-Type: ", "Content-Length: ", "Content-Encoding: ", "Content-Location: "]
HEADERS += "multipart/mixed message/rfc822 x-uuencode utf-16 idna rot13 br zstd -1 100 ..".split()
ADDRESSES = [*"/.:[]@?#%\\ é\0", "..", "http://", "//", "%00", "%2F", "a", "b.html", "s.css", "℀"]


def check(name, data):
    with TemporaryDirectory() as folder:
        write({name: data, "sound.html": "Sound"}, folder)
        pages = read(folder)
    assert pages.pop("sound") == "Sound"
    assert not any({"", ".", ".."} & set(name.split("/")) for name in pages)
    return pages


@given(st.sampled_from(list(ARCHIVES)), st.data())
def test_a_damaged_archive_costs_no_other_page(ending, data):
    insertions = st.binary(max_size=4) | soup(HEADERS, 3).map(str.encode)
    check(f"x.{ending}", data.draw(mangled([ARCHIVES[ending]], insertions)))


@given(mangled([MHTML], soup(HEADERS, 4)))
def test_damaged_mhtml_is_one_page_or_is_refused(text):
    assert list(check("x.mhtml", text)) == ["x"]


@given(soup(ADDRESSES, 6), soup(ADDRESSES, 6), soup(ADDRESSES, 6))
def test_no_address_costs_a_crawl_its_page(url, base, link):
    page = f'<base href="{base}"><link rel=stylesheet href="{link}"><iframe src="{link}"></iframe>A'
    url = "http://" + "".join(url.split())
    pages = check("x.warc", crawled([(url, "200 OK", HTML, page.encode())], compress=False))
    assert [text[-1] for text in pages.values()] in (["A"], []), pages


def test_a_content_type_past_the_limit_is_refused():
    pages = check("x.mhtml", MHTML.replace('"b"', '"b' + ";" * 500_000))
    assert pages == {"x": "refused: a Content-Type has more parameters than the limit of 1,000"}
