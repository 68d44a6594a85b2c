"""A page's own structure reaches the XML as attributes."""

import pytest
from lxml import etree

from unrender.flows import api

PAGE = "<h1>Ivo Tan</h1><h2>Education</h2><p>BA, Elm College, 1999</p><h2>Skills</h2>{}"


def written(html):
    root = etree.fromstring(api.convert(PAGE.format(html).encode(), "resume").encode())
    left_out = ("val", "source", "why", "confidence")
    return [
        (e.get("val"), " ".join(f"{k}={v}" for k, v in e.items() if k not in left_out))
        for e in root.findall("skills//*[@val]")
    ]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<pre><code class=language-sh>  mail ivo@example.org\n\n\t- 2001</code></pre>",
            [("  mail ivo@example.org\n\n\t- 2001", "block=code syntax=sh")],
        ),
        (
            "<ol start=4><li>typing<ul><li>fast</ul><li value=9>filing</ol>",
            [
                ("typing", "block=item depth=1 number=4"),
                ("fast", "block=item depth=2"),
                ("filing", "block=item depth=1 number=9"),
            ],
        ),
        (
            "<dl><dt>Looms<dd>warping</dl>",
            [("Looms", "level=3 block=term"), ("warping", "block=description term=Looms")],
        ),
        (
            "<table><tr><th>Key<th>Use<tr><td><td><code>/</code></table>",
            [
                ("Key", "block=header table=1 row=1 column=1"),
                ("Use", "block=header table=1 row=1 column=2"),
                ("/", "table=1 row=2 column=2 header=Use"),
            ],
        ),
        (
            "<h3>Crafts</h3><p><a href=a>wool</a> or <a href='b c'>flax</a> <s>silk</s>",
            [
                ("Crafts", "level=3 block=heading"),
                ("wool or flax", "href=a links=a b%20c"),
                ("silk", "struck=true"),
            ],
        ),
    ],
)
def test_attributes(html, expected):
    assert written(html) == expected
