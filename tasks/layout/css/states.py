"""What a selector can ask of an element's attributes, directly or through a pseudo-class."""

import re
from collections.abc import Callable

from ...tree import Node
from .elements import Elements, Selection

Matcher = Callable[[Elements, Selection], Selection]

UNTOUCHED = frozenset(
    "active autofill -webkit-autofill current focus focus-visible focus-within fullscreen "
    "-webkit-full-screen future hover in-range indeterminate invalid modal out-of-range past "
    "picture-in-picture popover-open target user-invalid user-valid visited".split()
)
"""The pseudo-classes that wait for a user or a script."""

_CONTROLS = ("button", "fieldset", "input", "optgroup", "option", "select", "textarea")
_FIELDS = ("input", "select", "textarea")
# HTML compares the values of these attributes in any case.
_CASELESS = frozenset(
    "align bgcolor checked clear color dir disabled face lang media method rel scope selected "
    "target type valign".split()
)
_OPERATORS: dict[str | None, Callable[[str, str], bool]] = {
    None: lambda held, asked: True,
    "=": str.__eq__,
    "~=": lambda held, asked: asked in re.findall(r"[^ \t\r\n\f]+", held),
    "|=": lambda held, asked: f"{held}-".startswith(f"{asked}-"),
    "^=": lambda held, asked: bool(asked) and held.startswith(asked),
    "$=": lambda held, asked: bool(asked) and held.endswith(asked),
    "*=": lambda held, asked: bool(asked) and asked in held,
}


def attribute(name: str, operator: str | None, value: str | None, exact: bool | None) -> Matcher:
    fold = str if exact or (exact is None and name not in _CASELESS) else str.lower
    test, asked = _OPERATORS[operator], fold(value or "")

    def match(scope: Elements, among: Selection) -> Selection:
        found = among & scope.having.get(name, set())
        scope.spend(len(found))
        return {n for n in found if test(fold(scope.nodes[n].attrs.get(name, "")), asked)}

    return match


def in_language(ranges: list[str]) -> Matcher:
    return _inherited("lang", lambda held: any(_OPERATORS["|="](held, r) for r in ranges))


def has_direction(words: list[str]) -> Matcher:
    return _inherited("dir", lambda held: ["rtl" if held == "rtl" else "ltr"] == words)


def _inherited(name: str, test: Callable[[str], bool]) -> Matcher:
    def held(scope: Elements, number: int) -> str:
        while number > 0 and name not in scope.nodes[number].attrs:
            number = scope.parents[number]
        return scope.nodes[number].attrs.get(name, "").lower()

    def match(scope: Elements, among: Selection) -> Selection:
        scope.spend(len(among))
        return {number for number in among if test(held(scope, number))}

    return match


def _where(test: Callable[[Node], object]) -> Matcher:
    def match(scope: Elements, among: Selection) -> Selection:
        scope.spend(len(among))
        return {number for number in among if test(scope.nodes[number])}

    return match


def _flag(tags: tuple[str, ...], name: str, present: bool = True) -> Matcher:
    return _where(lambda node: node.tag in tags and (name in node.attrs) == present)


def _is_checked(node: Node) -> bool:
    if node.tag == "input":
        return "checked" in node.attrs and node.attrs.get("type", "").lower() in _TICKED
    return node.tag == "option" and "selected" in node.attrs


def _is_writable(node: Node) -> bool:
    if node.tag in ("input", "textarea"):
        return {"readonly", "disabled"}.isdisjoint(node.attrs)
    return node.attrs.get("contenteditable", "false") != "false"


_TICKED = ("checkbox", "radio")
STATES: dict[str, Matcher] = {
    **dict.fromkeys(["link", "any-link", "-webkit-any-link"], _flag(("a", "area"), "href")),
    **dict.fromkeys(["root", "scope"], lambda scope, among: set() if scope.shadow else among & {0}),
    **dict.fromkeys(["checked", "default"], _where(_is_checked)),
    "empty": _where(lambda node: not node.children),
    "open": _flag(("details", "dialog"), "open"),
    "disabled": _flag(_CONTROLS, "disabled"),
    "enabled": _flag(_CONTROLS, "disabled", False),
    "required": _flag(_FIELDS, "required"),
    "optional": _flag(_FIELDS, "required", False),
    "valid": _where(lambda node: node.tag in _FIELDS),
    "read-write": _where(_is_writable),
    "read-only": _where(lambda node: not _is_writable(node)),
    "placeholder-shown": _where(lambda n: "placeholder" in n.attrs and not n.attrs.get("value")),
    # Pages hide their custom elements until a script defines them, and we want their text.
    "defined": lambda scope, among: among,
}
