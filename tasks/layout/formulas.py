"""A formula as one piece of text, however many times the page holds it."""

import re

from ..tree import TEXT_NODE, Node

# These hold a formula as MathML, and again as a picture or as positioned letters.
_TWICE = frozenset(["katex", "mwe-math-element", "MathJax", "MathJax_CHTML", "MathJax_SVG"])
_UNSEEN = frozenset(["annotation", "annotation-xml", "mphantom"])
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")
_ATOM = re.compile(r"[\w.]+|\([^()]*\)|.?")
_FORMS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "mover": "{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_BETWEEN = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}


def formula(node: Node, names: str) -> str | None:
    """The text of a `math` element or of a typesetter's wrapper around one. None for any other.

    math ─ mfrac ─ mrow(a + b), mn(2)    →    (a+b)/2
    """
    if node.tag not in ("math", "mjx-container") and _TWICE.isdisjoint(names.split()):
        return None
    math = next((inner for inner in node.walk() if inner.tag == "math"), None)
    return _INVISIBLE_OPERATORS.sub("", _linear(math)).strip() if math else None


def _linear(node: Node) -> str:
    if node.tag == TEXT_NODE:
        return node.val if "\xa0" in node.val else node.val.strip()
    if node.tag in _UNSEEN:
        return ""
    parts = [
        _linear(child) for child in node.children if child.tag != TEXT_NODE or child.val.strip()
    ]
    if (form := _FORMS.get(node.tag)) and form.count("{}") == len(parts):
        return form.format(*map(_grouped, parts))
    text = _BETWEEN.get(node.tag, "").join(parts)
    if node.tag == "mfenced":
        return node.attrs.get("open", "(") + text + node.attrs.get("close", ")")
    if node.tag == "msqrt":
        return f"√{_grouped(text)}"
    return f" {text} " if node.tag in ("mtext", "mspace") else text


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
