"""Finding CSS's punctuation without tokenising: outside strings, escapes and brackets."""

import re
from typing import Any

import tinycss2

STRING = r""""(?:[^"\\\n]++|\\\r?[\s\S])*+"?|'(?:[^'\\\n]++|\\\r?[\s\S])*+'?"""

_COMMENT = re.compile(rf"""({STRING}|\\.|url\([^()"']*+\))|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_PUNCTUATION = re.compile(rf"{STRING}|\\(?:[0-9a-fA-F]{{1,6}}\s?|.)|[()\[\],/]|\s", re.DOTALL)
_NESTING = re.compile(r"""[(\["'\\]""")
DEEPEST = 32


def until(signs: str) -> str:
    """A pattern for the text up to the first of these signs that is not quoted or in a URL."""
    return rf"""(?:[^{signs}"'\\(]++|{STRING}|\\.?|\((?:[^(){{}}"']*+\))?)*+"""


def without_comments(css: str) -> str:
    return _COMMENT.sub(r"\1", css) if "/*" in css else css


def split(text: str, separator: str) -> list[str]:
    """At each comma, slash or white space that stands outside all brackets.

    ':is(a, b), c'   →   [':is(a, b)', 'c']
    """
    if not _NESTING.search(text):
        return text.split() if separator == " " else [p.strip() for p in text.split(separator)]
    parts, start, depth = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        if mark[0] in "([":
            depth += 1
        elif mark[0] in ")]":
            depth = max(depth - 1, 0)
        elif not depth and (mark[0].strip() or " ") == separator:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    parts.append(text[start:].strip())
    return list(filter(None, parts)) if separator == " " else parts


def tokens(text: str) -> list[Any]:
    """tinycss2's component values. There are none if they nest too deeply to recurse into, or
    hold a number with more digits than Python reads."""
    try:
        found = level = tinycss2.parse_component_value_list(text, skip_comments=True)
    except ValueError:
        return []
    for _ in range(DEEPEST):
        if not (level := [inner for token in level for inner in inside(token)]):
            return list(found)
    return []


def inside(token: Any) -> list[Any]:
    """What a function or a block holds."""
    return getattr(token, "arguments", None) or getattr(token, "content", None) or []


def solid(items: list[Any]) -> list[Any]:
    return [token for token in items if token.type != "whitespace"]


def unescape(text: str) -> str:
    """'md\\:block' → 'md:block'"""
    return re.sub(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", _character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[2]:
        return escape[2]
    code = int(escape[1], 16)
    return chr(code) if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"
