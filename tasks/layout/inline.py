"""Inline elements whose text, read as it stands, would corrupt a word or pollute a heading."""

import re
from functools import cache

from ...config.language import languages
from ..tree import Node
from .model import InlineContext, Style, Zone

_LIGATURE_FONT = re.compile(
    r"material[- ]?(?:icons|symbols)|google[- ]symbols|\bm(?:at|d)-icon\b", re.I
)
_ICON = re.compile(r"icon|symbol|glyph|awesome|\bfa[srlb]?\b", re.IGNORECASE)
_LIGATURE = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)*")
_GLYPH = re.compile("[\ue000-\uefff\uf100-\uf8ff]+")  # not those of Word's bullets
_CONTROL = re.compile(r"edit-?section|section-?edit|\b(?:headerlink|hash-link|anchorjs-link)\b")
_PERMALINK = re.compile(r"#|(?:(?![\x21-\x7e])\W){0,2}")
_MARK = re.compile(r"\[[^\[\]]{1,20}\]|\(?(?:\d{1,3}|[a-z]|[*†‡§]{1,3})(?:[,–-] ?\w{1,3})*\)?")
_LAST_WORD = re.compile(r"[^\W\d_]*$")
_SIMPLE = re.compile(r"[-+−–]?\w+(?:[.,] ?\w+|–\d+)*[-+−)]?|[-+−]")
_CENTS = re.compile(r"cents?\b|decimal|fraction|minor", re.IGNORECASE)
_DENOMINATOR = re.compile(r" ?[/⁄] ?(\d{1,3})(?!\d)")


def is_icon(node: Node, names: str, style: Style) -> bool:
    """An icon font draws a picture for its text, which is a name or a private character."""
    if len(node.children) != 1:
        return False
    text, said = node.children[0].val.strip(), f"{node.tag} {names} {style.family}"
    if not text.isascii():
        return bool(_GLYPH.fullmatch(text) and _ICON.search(said))
    if not _LIGATURE.fullmatch(text):
        return False
    unspoken = node.attrs.get("aria-hidden") == "true" and not text.isdigit()
    return bool(_LIGATURE_FONT.search(said) or (unspoken and _ICON.search(said)))


def is_cents(node: Node, context: InlineContext, outer: Style) -> bool:
    """Two digits that are set apart by their size or their class, where they follow a number."""
    text = node.children[0].val if len(node.children) == 1 else ""
    if len(text) != 2 or not text.isdecimal() or context.style.shift == "sub":
        return False
    return context.style.size < 0.9 * outer.size or bool(_CENTS.search(context.names))


def aside(node: Node, names: str, style: Style, before: str, in_heading: bool) -> Zone:
    """The zone of an element that is no part of the heading or the bold line around it.
    `before` is the end of the line so far."""
    if _CONTROL.search(names) and len(text_of(node)) < 40 and not _is_title(node, names):
        return "widget"
    if style.shift == "super" and before and _is_mark(node, text_of(node), before):
        return "note"
    if not in_heading:
        return ""
    text = text_of(node)
    if style.hidden or style.struck:
        return "note"
    acts = any(inner.tag == "button" or "href" in inner.attrs for inner in node.walk())
    words = text.strip("[]()↑^ ").lower()
    if acts and _PERMALINK.fullmatch(text):
        return "widget"
    return "widget" if acts and before and words in _phrases("heading_links") else ""


def _is_title(node: Node, names: str) -> bool:
    """Some generators wrap the heading's own text in the link to it."""
    return "edit" not in names and any(map(str.isalnum, text_of(node)))


def _is_mark(node: Node, text: str, before: str) -> bool:
    """A footnote mark, where it could be an exponent: that follows a number or a short unit."""
    if not _MARK.fullmatch(text):
        return False
    linked = any("href" in inner.attrs for inner in node.walk())
    return linked or not text[0].isalnum() or len(_last_word(before)) > 2


def shifted(text: str, shift: str, before: str, after: str) -> tuple[str, str]:
    """What to write around raised or lowered text, so that it does not run into its neighbours.

    10⁴ → 10^4     2ⁿ⁺¹ → 2^(n+1)     1¹/₂ → 1 1/2     Smith¹ → Smith^1     1ˢᵗ → 1st     H₂O → H2O
    """
    last, gap = before[-1:].strip(), " " * after[:1].isalnum()
    if shift == "sub":
        return ("_", gap) if last.isdigit() and text[:1].isdigit() else ("", "")
    if not any(map(str.isalnum, text)) or text[0] == "[":
        return "", ""
    below = _DENOMINATOR.match(after)
    if below and text.isdecimal() and len(text) < 4 and int(text) < int(below[1]):
        return " " * last.isalnum(), ""
    if last.isdigit() and text.lower().strip(".") in _phrases("ordinal_endings"):
        return "", ""
    word = _last_word(before)
    if text.isalpha() and text.islower() and word.istitle() and len(word) <= 2:
        return "", ""  # an abbreviation, such as Mme or No
    if not last:
        return "", gap
    whole = _SIMPLE.fullmatch(text) or (text[0] == "(" and text[-1] == ")")
    return ("^", gap) if whole else ("^(", ")")


def text_of(node: Node) -> str:
    return " ".join("".join(inner.val for inner in node.walk()).split())


def alternative(heading: Node) -> str:
    """The name of a heading that holds pictures and no text."""
    names = (n.attrs.get("alt") or n.attrs.get("aria-label", "") for n in heading.walk())
    found = list(dict.fromkeys(filter(None, map(str.strip, names))))
    return " ".join(name for name in found if not re.search(r"\.(?:gif|jpe?g|png|svg)\b", name))


def _last_word(text: str) -> str:
    return found[0] if (found := _LAST_WORD.search(text)) else ""


@cache
def _phrases(kind: str) -> frozenset[str]:
    """Of all languages, as the page's is found from its lines."""
    return frozenset(phrase for known in languages().values() for phrase in getattr(known, kind))
