"""XHTML, respelt so that an HTML parser builds the tree that an XML parser would.

An XML parser would give up at the first fault, and most pages that claim to be XHTML have some.
"""

import re
from html import escape, unescape

from .limits import check_size
from .markup import INSIDE, RAW_TEXT_END
from .open_elements import VOID

XHTML_TYPE = "application/xhtml+xml"

_NAMESPACE = r"""\s*=\s*["']http://www\.w3\.org/(?:1999/xhtml|1998/Math/MathML|2000/svg)["']"""
_PREFIX = re.compile(rf"xmlns:([\w.-]{{1,40}}){_NAMESPACE}")
_TOKEN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
    r"|(?P<doctype><!DOCTYPE[^<>\[]*+)\[(?P<subset>.*?)(?:\]\s*>|\Z)"
    rf"|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<inside>{INSIDE})>?",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')""")
_REFERENCE = re.compile(r"&([\w.-]+);")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_RAW_TEXT_TAG = re.compile(rf"<(/?)({'|'.join(RAW_TEXT_END)})(?=[\s/>]){INSIDE}>?", re.IGNORECASE)


def as_html(markup: str, content_type: str | None) -> str:
    """A page is XHTML by its type or by its XML declaration, which outlasts saving as .html.

    <title/><p>a <![CDATA[<b>]]></p>    →    <title></title><p>a &lt;b&gt;</p>
    """
    if XHTML_TYPE in (content_type or "").lower():
        return f"<!doctype html>{_respelt(markup)}"  # XML has no quirks mode
    if markup[:200].lstrip().startswith("<?xml"):
        return _respelt(markup)
    return _with_end_tags(markup)


def _with_end_tags(html: str) -> str:
    """End a `<script/>` or the like, unless its end tag is next.

    This departs from browsers, which take all that follows for the script.
    """
    pieces, place, ended_later = [], len(html), dict[str, bool]()
    for tag in reversed(list(_RAW_TEXT_TAG.finditer(html))):
        name = tag[2].lower()
        if not tag[1] and tag[0].endswith("/>") and not ended_later.get(name):
            pieces += [html[tag.end() : place], f"{tag[0][:-2]}></{name}>"]
            place = tag.start()
        ended_later[name] = bool(tag[1])
    return html[:place] + "".join(reversed(pieces))


def _respelt(markup: str) -> str:
    prefixes = set(_PREFIX.findall(markup))
    pieces, place, entities = [], 0, {}
    while token := _TOKEN.search(markup, place):
        pieces.append(markup[place : token.start()])
        place = token.end()
        if token["name"]:
            tag, place = _tag(token, prefixes)
            pieces.append(tag)
        elif token["doctype"]:
            entities = {name: a or b for name, a, b in _ENTITY.findall(token["subset"])}
            pieces.append(f"{token['doctype']}>")
        else:
            pieces.append(token[0] if token["cdata"] is None else escape(token["cdata"]))
    return _expanded("".join(pieces) + markup[place:], entities)


def _tag(token: re.Match[str], prefixes: set[str]) -> tuple[str, int]:
    """A tag as HTML, with the code of a script or style, and where the markup goes on."""
    markup, place, inside = token.string, token.end(), token["inside"]
    prefix, colon, local = token["name"].partition(":")
    name = local if colon and prefix in prefixes else token["name"]
    if token["slash"]:  # HTML takes </br> for a second <br>
        return "" if name.lower() in VOID else f"</{name}>", place
    if inside.endswith("/") and name.lower() not in VOID:
        return f"<{name}{inside[:-1]}></{name}>", place
    code = ""
    if name.lower() in ("script", "style"):
        end = re.compile(f"</{re.escape(token['name'])}", re.IGNORECASE).search(markup, place)
        code = markup[place : end.start() if end else None]
    parts = enumerate(_CDATA.split(code))
    text = "".join(part if n % 2 else unescape(part) for n, part in parts)
    return f"<{name}{inside}>" + text.replace("</", "<\\/"), place + len(code)


def _expanded(html: str, entities: dict[str, str]) -> str:
    """The page's own entities, one level deep. External ones are never read."""
    if not entities:
        return html
    check_size(len(html) + sum(len(entities.get(name, "")) for name in _REFERENCE.findall(html)))
    return _REFERENCE.sub(lambda reference: entities.get(reference[1], reference[0]), html)
