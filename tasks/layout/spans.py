"""Text within a line as Markdown. Whatever the page says stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from .model import Line

_MARKUP = re.compile(r"[\\`*\[\]<>|~#$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_ENTITY = re.compile(r"&#?\w+;")
# Brackets belong to a URL in pairs, and the punctuation after it does not.
_IN_A_URL = r"[^\s<>()\[\]\x00-\x1f\x7f]"
_ADDRESS = re.compile(
    rf"(?<![a-zA-Z])(?P<url>(?i:(?:https?|ftp)://(?=\w)|www\.)"
    rf"""(?:{_IN_A_URL}|\({_IN_A_URL}*+\)|\[{_IN_A_URL}*+\])+(?<![?!.,:;'"’”»]))"""
    r"|(?<![\w.+~#$-])(?a:[\w.+~#$-]{1,64}@(?:[a-zA-Z\d]++(?:-++[a-zA-Z\d]++)*+\.)+[a-zA-Z]++)"
)
# GitHub makes a link of this before it looks for markup, and other parsers find none in it.
_SAFE_URL = re.compile(
    r"(?:https?://|ftp://|www\.)[a-z\d][a-z\d.:-]*+(?:[/?#](?:[^\\`*\[\]|~_]|(?<=[^\W_])_(?=[^\W_])"
    r"|(?<=/)~(?=[^\W_]))*+)?"
)
# In angle brackets these are no link, or some parsers show them decoded or tidied.
_NO_AUTOLINK = re.compile(
    rf"^www\.|{_ENTITY.pattern}|%\w\w|xn--|^\w+://[^/]*(?:[@\[]|:(?!\d))", re.IGNORECASE
)
_FARTHEST_SPACE = 200
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=]|:-))")
_BACKTICKS = re.compile(r"`+")
_NOT_IN_A_TARGET = re.compile(r"[\x00-\x20\x7f<>\\|`]")
_RUNS_CODE = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)


class _Span(NamedTuple):
    text: str
    href: str
    struck: bool
    code: bool
    last: bool = False


def fence(code: str, language: str) -> str:
    ticks = "`" * max(3, _most_backticks(code) + 1)
    return f"{ticks}{language}\n{code.replace(chr(13), chr(10))}\n{ticks}"


def paragraph(text: str) -> str:
    """Text from `spans` that opens a block, where more signs have a meaning."""
    return _BLOCK_START.sub(r"\g<0>\\", text)


def spans(line: Line, start: int, end: int, *, links: bool = True, in_cell: bool = False) -> str:
    """The visible text from `start` to `end`, with its links, its code and what is struck out."""
    written, held = "", list(_spans(line, start, end, links))
    held[-1:] = [span._replace(last=True) for span in held[-1:]]
    for href, group in groupby(held, lambda span: span.href):
        text = _struck(list(group), in_cell)
        if href:
            written = _before_a_link(written)
            text = f"[{text}]({href})"
        written += text
    return written


def _spans(line: Line, start: int, end: int, links: bool) -> Iterator[_Span]:
    """A space belongs to a link or to code only if the text on both sides does."""
    before: _Span | None = None
    spaced, reached = False, start
    for run in line.runs_in(start, end):
        spaced, reached = spaced or run.start > reached, run.end
        text = " ".join(line.text[max(run.start, start) : min(run.end, end)].split())
        if text and not run.style.hidden:
            href = _target(run.href) if links else ""
            span = _Span(text, href, run.style.struck, run.is_code)
            if before and spaced:
                same = before.href == href
                struck, code = before.struck and span.struck, before.code and span.code
                yield _Span(" ", href if same else "", same and struck, same and code)
            yield span
            before, spaced = span, False


def _struck(held: list[_Span], in_cell: bool) -> str:
    parts = [(struck, _coded(list(g), in_cell)) for struck, g in groupby(held, lambda s: s.struck)]
    written = ""
    for index, (struck, text) in enumerate(parts):
        if struck:
            after = parts[index + 1][1][0] if parts[index + 1 :] else " "
            # Tildes count only between a word and what is no word.
            flanked = (text[0].isalnum() or not written[-1:].strip()) and (
                text[-1].isalnum() or after == " "
            )
            text = f"~~{text}~~" if flanked and written[-1:] != "~" else f"<del>{text}</del>"
        written += text
    return written


def _coded(held: list[_Span], in_cell: bool) -> str:
    written = ""
    for code, group in groupby(held, lambda span: span.code):
        *_, final = alike = list(group)
        text = "".join(span.text for span in alike)
        if code:
            ticks, pad = "`" * (_most_backticks(text) + 1), " " * ("`" in (text[0], text[-1]))
            text = text.replace("|", "\\|") if in_cell else text
            written += f"{ticks}{pad}{text}{pad}{ticks}"
        elif final.href:
            written += _escaped(text)
        else:
            written += _plain(text, in_cell, closed=final.last and not final.struck)
    return written


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _plain(text: str, in_cell: bool, closed: bool) -> str:
    """GitHub links a bare address, and takes any markup up to the next space for part of it.
    Unless the text is `closed`, markup may follow it.

    see https://a.org/~b and https://a.org/_c_    →    see https://a.org/~b and <https://a.org/_c_>
    """
    written, reached = "", 0
    for found in _ADDRESS.finditer(text):
        written += _escaped(text[reached : found.start()])
        reached = found.end()
        if _may_be_bare(found, closed):
            written += found[0]
        elif _NO_AUTOLINK.search(found[0]):
            written = _before_a_link(written) + _as_link(found[0], bool(found["url"]))
        else:
            written += f"<{found[0].replace('|', chr(92) + '|') if in_cell else found[0]}>"
    return written + _escaped(text[reached:])


def _may_be_bare(address: re.Match[str], closed: bool) -> bool:
    text, end = address[0], address.end()
    if not address["url"]:
        return not _MARKUP.search(text)
    after, space, _ = address.string[end : end + _FARTHEST_SPACE].partition(" ")
    if _MARKUP.search(after) or _ENTITY.search(text + after) or not (space or closed):
        return False
    return not _MARKUP.search(text) or bool(_SAFE_URL.fullmatch(text))


def _as_link(address: str, is_url: bool) -> str:
    """Entities stand for the signs in its text, where a backslash would seem part of it."""
    scheme = "" if "://" in address[:8] else "http://" if is_url else "mailto:"
    label = _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", address)
    return f"[{label}]({_target(scheme + address)})"


def _before_a_link(written: str) -> str:
    """After a plain exclamation mark, the link would be an image."""
    return written[:-1] + "\\!" if written.endswith("!") else written


def _most_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def _target(href: str) -> str:
    """As Markdown takes it. A link that would run code has no target."""
    href = re.sub(r"[\t\r\n]", "", href).strip()
    if not href or _RUNS_CODE.match(href):
        return ""
    href = _NOT_IN_A_TARGET.sub(lambda found: quote(found[0]), href)
    return re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", href)
