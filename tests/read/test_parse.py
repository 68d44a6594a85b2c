import random

import msgspec
import pytest
from trees import shape

from unrender.config.errors import PageError
from unrender.tasks.read import forecast
from unrender.tasks.read.limits import MAX_BYTES
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse
from unrender.tasks.tree import Node

both_parsers = pytest.mark.parametrize("parser", ["lexbor", "html5lib"])

ZOE = "<h1>Zoë Müller</h1><p>Café manager – Köln</p>"
HEADER = "HTTP/1.1 200 OK\r\nServer: x\r\nContent-Type: text/html; charset={}\r\n\r\n"


def dom(html, parser="lexbor"):
    return parse(Page(html.encode()), parser)


def depth(node):
    return 1 + max(map(depth, node.children), default=0)


def texts(node, tag):
    return [found.text() for found in node.walk() if found.tag == tag and found.children]


@both_parsers
def test_the_tree_holds_elements_and_text_only(parser):
    html = (
        "<!doctype html><style>p{}</style><script>x</script>"
        "<body><template><p>y</p></template><P hidden ID=a>2<!-- --> eggs<br>"
    )
    root = dom(html, parser)
    head = ("head", "", ("style", "", ("#text", "p{}")), ("script", ""))
    body = ("body", "", ("template", ""), ("p", "", ("#text", "2 eggs"), ("br", "")))
    assert shape(root) == ("html", "", head, body)
    assert root.children[1].children[1].attrs == {"hidden": "", "id": "a"}


@pytest.mark.parametrize(
    "html",
    [
        "<table>stray<tr><td><b>a<td>b</table></b>c",
        "<b>1<p>2</b>3</p></html>after",
        "<ul><li><font>a<li>b</ul><o:p>&nbsp;&eacute&#150;</o:p>",
        '<svg viewBox="0 0 1 1"><clipPath/><use xlink:href="#a"/><foreignObject><p>a</svg>',
        "<html lang=en><noscript><p>a</p></noscript><pre>\n\nb\r\nc</pre><textarea><b></textarea>",
        "<frameset><frame src=a><noframes>none</noframes></frameset>",
    ],
)
def test_the_parsers_agree(html):
    assert dom(html) == dom(html, "html5lib")


def soup(seed, size):
    rng = random.Random(seed)
    tags = ["p", "div", "b", "font size=2", "a href=x", "ul", "li", "h2", "br", "span", "dl", "dd"]
    pieces = [f"<{tag}>" for tag in tags] * 2 + [f"</{tag.split()[0]}>" for tag in tags]
    pieces += ["<table><tr><td>", "<td>", "</td></tr></table>", "<!-- c -->", "&amp;"]
    return "".join(f"{rng.choice(pieces)}w{n} " for n in range(size))


@pytest.mark.parametrize("seed", range(40))
def test_the_parsers_agree_on_tag_soup(seed):
    assert dom(soup(seed, 25)) == dom(soup(seed, 25), "html5lib")


@pytest.mark.parametrize("seed", range(10))
def test_deep_soup_keeps_its_words_in_order(seed):
    rng = random.Random(seed)
    tags = ["<div>"] * 4 + ["<font>"] * 4 + ["</div>", "</font>", "<b>", "</b>", "<p>", "<br>"]
    root = dom("".join(f"{rng.choice(tags)}w{n} " for n in range(1500)))
    assert root.text().split() == [f"w{n}" for n in range(1500)]
    assert depth(root) < 100


@pytest.mark.parametrize(("parser", "count"), [("lexbor", 5000), ("html5lib", 300)])
def test_unclosed_fonts_convert_whole(parser, count):
    entries = (f"<font size={n % 7}><b>Day {n}</b><br>entry<p>note</p>" for n in range(count))
    root = dom(f"<h1>Log</h1>{''.join(entries)}<p>LAST LINE</p>", parser)
    assert texts(root, "b") == [f"Day {n}" for n in range(count)]
    assert texts(root, "p") == ["note"] * count + ["LAST LINE"]
    owners = [font for font in root.walk() if "b" in [child.tag for child in font.children]]
    assert [font.attrs["size"] for font in owners] == [str(n % 7) for n in range(count)]
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(root), type=Node) == root


def test_a_deep_block_still_breaks_the_line():
    root = dom("<span>" * 62 + "before<div>" + "<i>" * 40 + "in" + "</i>" * 40 + "</div>after")
    row = max((node.children for node in root.walk()), key=len)
    assert [(node.tag, node.text()) for node in row if node.text() or node.tag == "div"] == [
        ("#text", "before"),
        ("div", ""),
        ("i", "in"),
        ("div", ""),
        ("#text", "after"),
    ]


@pytest.mark.parametrize(
    "data",
    [
        ZOE.encode(),
        ZOE.encode("utf-8-sig"),
        ZOE.encode("utf-16"),
        ZOE.encode("cp1252"),
        f"<meta charset=windows-1252>{ZOE}".encode("cp1252"),
        f"<meta charset=utf-16>{ZOE}".encode(),
        ZOE.encode() + bytes(5000),
        ZOE.encode("utf-16") + bytes(5000),
        (HEADER.format("macintosh") + ZOE).encode("mac_roman"),
        (HEADER.format("utf-8") + ZOE).encode("utf-8-sig"),
        (HEADER.format("utf-8") + ZOE).encode("utf-16"),
        (HEADER.format("utf-8").replace("\n", "") + ZOE + "\n").encode(),
        ("HTTP/2 301\nlocation: /a\n\n" + HEADER.format("utf-8") + ZOE).encode(),
        f"Date: Mon, 11 Nov 1996\nContent-type: text/html\nX-Long: a\n b\n\n{ZOE}".encode(),
    ],
)
def test_however_a_page_is_saved_its_text_is_the_same(data):
    assert parse(Page(data)).text().strip() == "Zoë Müller Café manager – Köln"


@pytest.mark.parametrize("padding", [1, 2, 60_000])
def test_a_download_cut_within_a_character_keeps_the_text_before_it(padding):
    assert parse(Page("Zoë in Kö".encode()[:-1] + bytes(padding))).text() == "Zoë in K\ufffd"
    assert parse(Page("Zoë in K".encode("utf-16") + bytes(padding))).text() == "Zoë in K"


def test_a_crawlers_charset_outranks_the_pages():
    page = Page("<meta charset=utf-8>Привет".encode("koi8-r"), "text/html; charset=koi8-r")
    assert parse(page).text() == "Привет"


def test_labelled_lines_are_not_a_header():
    assert dom("Name: Ada\nDate: 1843\n\n<p>Notes").text() == "Name: Ada\nDate: 1843\n\n Notes"


FONTS = b"".join(b"<font size=%d>" % n for n in range(3000))
REFUSED = {
    "nothing": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf \r\n\0\0", "empty"),
    "header": (HEADER.format("utf-8").encode(), "empty"),
    "noise": (random.Random(0).randbytes(4000), "binary"),
    "pdf": (b"%PDF-1.4\n1 0 obj", "PDF"),
    "unmarked": (ZOE.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
    "large": (b"a" * (MAX_BYTES + 1), "limit of 32 MB"),
    "divs": (b"<div>" * 50_000, "nested deeper"),
    "fenced": (b"<span><div></span>" * 20_000, "nested deeper"),
    "searched": (b"<div>" * 9000 + b"<hr>" * 40_000, "summed over all tags"),
    "swelling": (b"".join(b"<p><font size=%d>" % n for n in range(3000)), "more nodes"),
    "fostered": (b"<table>" + FONTS + b"<tr>x" * 3000, "more nodes"),
    "past a cell": (b"<p>" + FONTS + b"</p><table><td></table>" + b"<p>x" * 3000, "more nodes"),
    "false comment": (b"<title><!--</title>" + b"<div>" * 50_000, "nested deeper"),
    "false style": (b"<svg><style>" + b"<div>" * 50_000, "nested deeper"),
    "heavy": (b"<p><a href='" + b"x" * 100_000 + b"'>" + b"<p>x" * 5000, "more nodes"),
    "attributes": (b"<p " + b" ".join(b"a%d=1" % n for n in range(2000)) + b">", "attributes"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_page_is_refused_before_it_is_parsed(case, monkeypatch):
    monkeypatch.delattr("unrender.tasks.read.parse.LexborHTMLParser")
    data, cause = REFUSED[case]
    with pytest.raises(PageError, match=cause):
        parse(Page(data))


@pytest.mark.parametrize(
    ("start", "row"),
    [
        ("<table>", "<tr><td><font size=2>a<td><b>b"),
        ("<ul>", "<li><a href=x>a"),
        ("<dl>", "<dt>a<dd><p>b"),
        ("", "<p><font size=2>a"),
        ("", "<b><div>a</b></div>"),
        ("", "<h2>a</h3>"),
        ("<svg>", "<path d='M 0 0'/>"),
        ("<script>", "'<div>'"),
    ],
)
def test_tags_that_end_by_themselves_are_not_nesting(start, row):
    assert depth(dom(start + row * 11_000)) < 12


def test_nodes_are_counted_after_parsing_too(monkeypatch):
    monkeypatch.setattr(forecast, "MAX_NODES", 100)
    with pytest.raises(PageError, match="more nodes"):
        dom("a<br>" * 60)
