"""The style sheets of the page that lends its design, without any of its content."""

import re
from collections.abc import Iterable
from typing import Any
from zlib import crc32

import tinycss2
from tinycss2.serializer import serialize_identifier, serialize_string_value

from ..tree import Node
from .privacy import Privacy
from .scan import html_nodes
from .urls import OTHER_FOLDER, address

_IMAGES = frozenset(["url", "src", "image", "image-set", "-webkit-image-set", "expression"])
_GROUPS = frozenset(["media", "supports", "layer", "container", "scope", "font-face", "page"])
_ACTIVE = frozenset(["behavior", "-moz-binding", "-ms-behavior"])
# Inline, these fit a box to the text that it held.
_FITTED = re.compile(r"(?:max-|min-)?height|top|bottom|left|right|position|overflow.*|mso-.*")
# A box with one of these is there for screen readers only.
_CLIPPING = re.compile(
    r"clip:rect.*|clip-path:inset\(\d+%\)|(?:max-)?width:[01](?:px)?|(?:left|top):-\d{4}.*"
)
_PERSONAL = re.compile(r"@|\d{3}")
# These pull a box over its neighbour, or take its text out of sight.
_PULLING = re.compile(
    r"margin(?:-top|-bottom|-block.*)?:-.*|text-indent:-\d{3}.*|(?:font-size|line-height):0[a-z]*"
)
_GENERATED = re.compile(r":(?:before|after)|::")
_MOST_DEPTH = 12


class Styles:
    """Saved sheets are copied in, so that they apply wherever the result is saved."""

    def __init__(self, dom: Node, privacy: Privacy) -> None:
        self._privacy = privacy
        nodes = [node for node in html_nodes(dom) if node.tag == "style" or _is_sheet(node)]
        self.complete = all(node.val or node.tag == "style" for node in nodes)
        """Every sheet is at hand, so a name that none of them uses has no effect."""
        self.sheets = [sheet for node in nodes if (sheet := self._sheet(node))]
        self.words = set(re.findall(r"[\w-]+", " ".join(sheet.text() for sheet in self.sheets)))

    def alias(self, name: str) -> str:
        """A class or an id, changed if it tells whose page this was. A sheet that is not at hand
        cannot be changed to match, so then it takes more than a hint."""
        telling = self._privacy.hints(name) if self.complete else self._privacy.tells(name)
        return f"n{crc32(name.encode()):x}" if telling else name

    def inline(self, style: str) -> str:
        items = tinycss2.parse_blocks_contents(style, True, True)
        if any(map(_clips, items)):
            return ""
        kept = [i for i in items if i.type == "declaration" and not _FITTED.fullmatch(i.lower_name)]
        return self._items(kept, "", 0)

    def _sheet(self, node: Node) -> Node | None:
        media = {"media": node.attrs["media"]} if "media" in node.attrs else {}
        href = self._address(node.attrs.get("href", ""), OTHER_FOLDER)
        if node.tag == "link" and not node.val:
            return (
                Node("link", "", [], {"rel": "stylesheet", "href": href, **media}) if href else None
            )
        rules = tinycss2.parse_stylesheet(node.text(), True, True)
        css = self._items(rules, href or OTHER_FOLDER, 0)
        return Node("style", css.replace("</", "<\\/"), [], media)

    def _address(self, url: str, base: str) -> str:
        telling = not url.startswith("data:") and self._privacy.tells(url)
        return "" if telling else address(url, base, embedded=True)

    def _items(self, items: Iterable[Any], base: str, depth: int, fonts: bool = False) -> str:
        written = []
        for item in items if depth < _MOST_DEPTH else ():
            if item.type == "declaration" and item.lower_name not in _ACTIVE:
                value = self._tokens(item.value, item.lower_name, base if fonts else "").strip()
                name = serialize_identifier(item.name)
                if not _PULLING.fullmatch(f"{item.lower_name}:{value}"):
                    written.append(f"{name}:{value}{'!important' * item.important};")
            elif item.type in ("qualified-rule", "at-rule"):
                written.append(self._rule(item, base, depth))
        return "".join(written)

    def _rule(self, rule: Any, base: str, depth: int) -> str:
        keyword = getattr(rule, "lower_at_keyword", "")
        if keyword == "import":
            prelude = self._tokens(rule.prelude, "@import", base)
            return "" if prelude.split()[:1] in ([], ["none"]) else f"@import {prelude};\n"
        if keyword and keyword not in _GROUPS and not keyword.endswith(("keyframes", "property")):
            return ""
        prelude = f"@{serialize_identifier(keyword)}" if keyword else ""
        prelude += self._tokens(rule.prelude, "", "")
        if rule.content is None:
            return f"{prelude};\n"
        items = tinycss2.parse_blocks_contents(rule.content, True, True)
        if not _GENERATED.search(prelude) and any(map(_clips, items)):
            return ""
        return f"{prelude}{{{self._items(items, base, depth + 1, keyword == 'font-face')}}}\n"

    def _tokens(self, tokens: list[Any], name: str, base: str, depth: int = 0) -> str:
        """A selector, or the value of the property `name`. With no `base`, URLs are dropped."""
        written, before = [], ""
        for token in tokens if depth < _MOST_DEPTH else ():
            if token.type == "url" or getattr(token, "lower_name", "") in _IMAGES:
                written.append(self._url(token, base))
            elif token.type == "string":
                is_url = name == "@import"
                written.append(self._url(token, base) if is_url else self._string(token, name))
            elif token.type == "function":
                inner = self._tokens(token.arguments, name, base, depth + 1)
                written.append(f"{serialize_identifier(token.name)}({inner})")
            elif token.type.endswith(" block"):
                inner = self._tokens(token.content, name, base, depth + 1)
                written.append(token.type[0] + inner + token.type[1])
            elif not name and (token.type == "hash" or (token.type == "ident" and before == ".")):
                written.append(
                    "#" * (token.type == "hash") + serialize_identifier(self.alias(token.value))
                )
            elif token.type not in ("comment", "error"):
                written.append(token.serialize())
            before = written[-1] if written else ""
        return "".join(written)

    def _url(self, token: Any, base: str) -> str:
        strings = (t for t in getattr(token, "arguments", [token]) if t.type in ("url", "string"))
        url = self._address(next((t.value for t in strings), ""), base) if base else ""
        return f'url("{serialize_string_value(url)}")' if url else "none"

    def _string(self, token: Any, name: str) -> str:
        """Generated text keeps its signs and icons, but no words."""
        value: str = token.value
        telling = self._privacy.hints(value) or bool(_PERSONAL.search(value))
        if name == "content":
            telling = any(map(str.isalnum, value))
        return f'"{serialize_string_value("" if telling and "font" not in name else value)}"'


def _clips(item: Any) -> bool:
    return item.type == "declaration" and bool(
        _CLIPPING.fullmatch(f"{item.lower_name}:{tinycss2.serialize(item.value).strip()}")
    )


def _is_sheet(node: Node) -> bool:
    rel = node.attrs.get("rel", "").lower().split()
    return node.tag == "link" and "stylesheet" in rel and "alternate" not in rel
