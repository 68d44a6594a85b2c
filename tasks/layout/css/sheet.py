"""A style sheet's text, cut into the rules that hold on our screen.

Sites inline whole frameworks, and to tokenise one takes longer than all the rest of a conversion.
So only braces, semicolons and commas are found here. A selector is parsed once the page has all
the names in it, and a declaration once its rule has matched.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .conditions import media_holds, supports
from .syntax import DEEPEST, STRING, split, tokens, until, without_comments

Layer = tuple[object, ...]
"""The names of a cascade layer and of those around it, from the outside in."""

_STEP = re.compile(rf"({until('{};')})(?:\{{({until('{}')})\}}|([{{}};])|\Z)", re.DOTALL)
_AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.DOTALL)
_HTML_COMMENT = re.compile(r"^(?:\s*(?:<!--|-->))+\s*")
_AMPERSAND = re.compile(rf"{STRING}|\\.|&")
_CONTAINER_NAME = re.compile(r"^(?!not\b)[\w-]+\s+", re.IGNORECASE)
_SCOPE = re.compile(r"\((.*?)\)(?:\s*to\s*\((.*)\))?", re.DOTALL)
_INITIAL_VALUE = re.compile(r"initial-value\s*:([^;]*)")
_LONGEST_SELECTOR = 20_000  # each level of `& &` doubles it
_FREE_GROWTH, _MOST_GROWTH = 100_000, 8  # characters of selectors, and for each of the sheet's
_TOO_DEEP = ":is(" * DEEPEST
_LONGEST_CACHED = 1 << 20
_DEEPEST_LAYER = 32


class Rule(NamedTuple):
    """With no selectors, it only gives its layer a place in the order."""

    selectors: str
    body: str
    layer: Layer


class Import(NamedTuple):
    href: str
    layer: Layer


class _Enclosure(NamedTuple):
    """What the open braces mean for the rules and declarations within them."""

    selectors: str = ""
    layer: Layer = ()
    scope: str = ""
    """The root of the `@scope` around it."""
    limit: str = ""
    """What a selector must end in to stay above that scope's lower edge."""


def rules(sheet: str) -> list[Rule | Import]:
    """In order, with nesting undone. The pages of a site share their sheets, so these are kept.

    @media screen { nav { & a { color: red } } }   →   :is(nav) a { color: red }
    """
    return _remembered(sheet) if len(sheet) < _LONGEST_CACHED else _unnested(sheet)


@lru_cache(maxsize=64)
def _remembered(sheet: str) -> list[Rule | Import]:
    return _unnested(sheet)


def _unnested(sheet: str) -> list[Rule | Import]:
    """A nested rule repeats the selectors around it, so a short sheet can stand for a vast one."""
    found, room = [], _FREE_GROWTH + _MOST_GROWTH * len(sheet)
    for item in _scan(sheet):
        if isinstance(item, Rule) and (room := room - len(item.selectors)) < 0:
            break
        found.append(item)
    return found


def _scan(sheet: str) -> Iterator[Rule | Import]:
    top = _Enclosure()
    blocks: list[_Enclosure | None] = [top]  # None where nothing applies
    begun = spoilt = False
    for text, body, sign in _STEP.findall(without_comments(sheet) + "}"):
        block, text = blocks[-1], text.strip()
        if block is top and text.startswith(("<!--", "-->")):
            text = _HTML_COMMENT.sub("", text)
        if sign in (";", "}"):
            if block and not spoilt:
                yield from _statement(text, block, may_import=block is top and not begun)
            # Between rules, a stray sign becomes part of the next selector.
            stray = block is top if sign == "}" else spoilt or not text.startswith("@")
            spoilt = stray and not (block and block.selectors)
            if sign == "}" and len(blocks) > 1:
                blocks.pop()
            continue
        if block is top and not spoilt and not sign and text[:1] != "@" and "&" not in text:
            yield Rule(text, body, ())  # nine in ten
        else:
            inner = _enter(text, block) if block and not spoilt else None
            yield from _opening(text, body, inner) if inner else ()
            if sign:
                blocks.append(inner)
        begun, spoilt = True, False


def _opening(prelude: str, body: str, block: _Enclosure) -> Iterator[Rule]:
    if prelude.startswith("@property"):
        if initial := _INITIAL_VALUE.search(body):
            yield Rule(":where(:root)", f"{prelude.split()[-1]}:{initial[1]}", block.layer)
    else:
        yield Rule(block.selectors, body, block.layer)


def _statement(text: str, block: _Enclosure, may_import: bool) -> Iterator[Rule | Import]:
    """What a semicolon or a closing brace ends."""
    if not (rule := _AT_RULE.match(text)):
        if text and block.selectors:
            yield Rule(block.selectors, text, block.layer)
    elif rule[1].lower() == "layer":
        yield from (Rule("", "", _layer(block.layer, name)) for name in rule[2].split(","))
    elif rule[1].lower() == "import" and may_import:
        yield from _import(rule[2])


def _enter(prelude: str, block: _Enclosure) -> _Enclosure | None:
    if not (rule := _AT_RULE.match(prelude)):
        selectors = _nested(prelude, block)
        return block._replace(selectors=selectors) if selectors else None
    match rule[1].lower():
        case "media" if media_holds(rule[2]):
            return block._replace()
        case "container" if media_holds(_CONTAINER_NAME.sub("", rule[2])):
            return block._replace()  # nothing is laid out, so it is as wide as the screen
        case "supports" if supports(rule[2]):
            return block._replace()
        case "layer" | "property":
            return block._replace(layer=_layer(block.layer, rule[2]))
        case "scope" if edges := _SCOPE.fullmatch(rule[2]):
            root, edge = f":where({_nested(edges[1], block)})", f":is({edges[2]})"
            limit = f":where(:not({root} {edge}, {root} {edge} *))" if edges[2] else ""
            return _Enclosure("", block.layer, root, limit)
    return None


def _nested(selectors: str, block: _Enclosure) -> str:
    """The selectors as they would be written at the top level; none if too long or too deep."""
    outer = f":is({block.selectors})" if block.selectors else block.scope
    if not outer and "&" not in selectors:
        return selectors
    if outer.startswith(_TOO_DEEP):
        return ""
    if len(outer) * (1 + selectors.count("&") + selectors.count(",")) > _LONGEST_SELECTOR:
        return ""
    written = []
    for selector in split(selectors.replace(":scope", "&") if block.scope else selectors, ","):
        whole = _AMPERSAND.sub(lambda m: (outer or ":root") if m[0] == "&" else m[0], selector)
        relative = whole == selector or selector.startswith((">", "+", "~"))
        written.append((f"{outer} {whole}" if relative else whole) + block.limit)
    return ",".join(written)


def _layer(outer: Layer, name: str) -> Layer:
    names = name.strip().split(".") if name.strip() else [object()]
    return (*outer, *names)[:_DEEPEST_LAYER]


def _import(prelude: str) -> Iterator[Import]:
    """@import URL [layer | layer(NAME)] [supports(CONDITION)] [MEDIA]"""
    words = split(re.sub(rf"^(?:{STRING}|url\([^)]*\))", r"\g<0> ", prelude), " ")
    if len(found := tokens(words.pop(0) if words else "")) != 1:
        return
    target = next(iter(getattr(found[0], "arguments", None) or found))
    layer: Layer = ()
    if words and words[0].lower().partition("(")[0] == "layer":
        layer = _layer((), words.pop(0)[6:-1])
    if words and words[0].lower().startswith("supports(") and not supports(words.pop(0)[8:]):
        return
    if target.type in ("url", "string") and media_holds(" ".join(words)):
        yield Import(target.value, layer)
