"""The cascade: which declarations of a page's style sheets apply to an element."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...read.sheets import IMPORTED, is_style, resolve
from ...tree import Node
from .conditions import media_holds
from .elements import Elements, Selection, scopes
from .properties import Declarations, declared
from .selectors import PSEUDO_CLASSES, compiled, is_valid
from .sheet import Import, Layer, Rule, rules
from .syntax import STRING, split, unescape

_NAME = re.compile(r"(?:[.#]|::?)?(?:[\w\x80-\U0010ffff-]++|\\(?:[0-9a-f]{1,6}\s?|.))++")
_BRACKETED = re.compile(rf"""(\\.)|[(\[](?:[^()\[\]"'\\]++|\\.|{STRING})*+[)\]]""")
_SLOTTED = re.compile(r".*::slotted\((.*)\)", re.DOTALL)
_VARIABLE = re.compile(r"--[^\s,()]+")
_CAN_MATCH = frozenset(["::slotted", *(f":{name}" for name in PSEUDO_CLASSES)])
_MOST_IMPORTS = 4  # of one sheet into one scope, which also ends a cycle
_DEEPEST_IMPORT = 16


class _Match(NamedTuple):
    depth: int
    """Of the scope that the rule stands in."""
    layer: tuple[float, ...]
    specificity: tuple[int, ...]
    normal: Declarations
    important: Declarations
    scope: Elements
    elements: Selection


class Cascade:
    """A page's rules, matched all at once."""

    def __init__(self, dom: Node) -> None:
        every = scopes(dom)
        links = [[n for n in scope.nodes if n.tag in ("style", "link")] for scope in every]
        # A saved sheet is stored once, however many links it has.
        saved = {n.attrs.get("href"): n.val for nodes in links for n in nodes if n.val}
        matches = [
            match
            for scope, nodes in zip(every, links, strict=True)
            if nodes
            for match in _matches(scope, _Sheets(scope, saved).rules(nodes))
        ]
        unused = _unused_variables(matches, every)
        # The sorts are stable, so of two equals the later one wins.
        matches.sort(key=lambda m: (-m.depth, m.layer, m.specificity))
        self._normal = _by_element([(m, m.normal) for m in matches], unused)
        matches = [match for match in matches if match.important]
        matches.sort(key=lambda m: (m.depth, [-place for place in m.layer], m.specificity))
        self._important = _by_element([(m, m.important) for m in matches], unused)

    def declarations(self, element: Node) -> Declarations:
        """Weakest first, so that the last valid one for a property wins."""
        normal, important = self._normal.get(id(element), ()), self._important.get(id(element), ())
        if "style" not in element.attrs:
            return (*normal, *important)
        inline = declared(element.attrs["style"])
        return (*normal, *inline[0], *important, *inline[1])


class _Sheets:
    """The sheets of one scope, with those that they import."""

    def __init__(self, scope: Elements, saved: dict[Any, str]) -> None:
        self._scope, self._saved = scope, saved
        self._imports: Counter[str] = Counter()

    def rules(self, nodes: list[Node]) -> Iterator[Rule]:
        nodes = [node for node in nodes if _is_on(node)]
        # Sheets with a title are alternatives, of which the first is chosen.
        chosen = next(filter(None, (node.attrs.get("title") for node in nodes)), "")
        for node in nodes:
            if node.attrs.get("title", "") not in ("", chosen):
                continue
            if node.tag == "style":
                yield from self._unfold(node.text(), [""], ())
            else:
                href = node.attrs.get("href", "")
                yield from self._unfold(node.val or self._saved.get(href, ""), [href], ())

    def _unfold(self, sheet: str, hrefs: list[str], layer: Layer) -> Iterator[Rule]:
        items = rules(sheet)
        self._scope.spend(len(items))
        for item in items:
            if not isinstance(item, Import):
                yield item._replace(layer=layer + item.layer) if layer else item
                continue
            href = resolve(hrefs[-1], item.href)
            self._imports[href] += 1
            yield Rule("", "", layer + item.layer)
            within = self._imports[href] <= _MOST_IMPORTS and len(hrefs) <= _DEEPEST_IMPORT
            if within and href not in hrefs:
                yield from self._unfold(self._imported(href), [*hrefs, href], layer + item.layer)

    def _imported(self, href: str) -> str:
        document = self._scope
        while document.shadow and document.outer:
            document = document.outer
        return document.nodes[0].attrs.get(IMPORTED + href, "")


def _is_on(sheet: Node) -> bool:
    attrs = sheet.attrs
    if sheet.tag == "link" and (not is_style(attrs) or "disabled" in attrs):
        return False
    kind = attrs.get("type", "").lower().partition(";")[0].strip()
    return kind in ("", "text/css") and media_holds(attrs.get("media", ""))


def _matches(scope: Elements, sheets: Iterator[Rule]) -> Iterator[_Match]:
    places: dict[Layer, int] = {}
    layers: dict[Layer, tuple[float, ...]] = {}
    names: frozenset[str] = frozenset()
    for selectors, body, layer in sheets:
        if layer not in layers:  # a layer's own rules outrank those of the layers in it
            path = (places.setdefault(layer[: n + 1], len(places)) for n in range(len(layer)))
            layers[layer] = (*path, math.inf)
        names = names or _CAN_MATCH.union(map(str.lower, scope.named))
        possible = [s for s in split(selectors, ",") if names.issuperset(_names(s.lower()))]
        if not (possible and any(declarations := declared(body))):
            continue
        found = [match for text in possible if (match := _match(text, scope))]
        # One invalid selector makes the whole list so.
        if found and ("," not in selectors or is_valid(selectors)):
            for specificity, home, elements in found:
                yield _Match(scope.depth, layers[layer], specificity, *declarations, home, elements)


def _names(selector: str) -> list[str]:
    """What a page must have for the selector to match: ['nav', '.open', ':hover']."""
    if "(" in selector or "[" in selector:
        for _ in range(min(selector.count("(") + 1, 32)):
            selector = _BRACKETED.sub(lambda found: found[1] or " ", selector)
    names = _NAME.findall(selector)
    return [unescape(name).lower() for name in names] if "\\" in selector else names


def _match(text: str, scope: Elements) -> tuple[tuple[int, ...], Elements, Selection] | None:
    among = scope.all
    if scope.outer and "::slotted" in text and (slotted := _SLOTTED.fullmatch(text)):
        text, among, scope = slotted[1], scope.slotted, scope.outer
    if not (selector := compiled(text)):
        return None
    found = selector.match(scope, among)
    if scope.shadow and ":host" not in text:
        found = found - {0}
    return (selector.specificity, scope, found) if found else None


def _unused_variables(matches: list[_Match], every: list[Elements]) -> set[str]:
    """Themes define hundreds, and each one kept would be copied into every element's look."""
    values: dict[str, list[str]] = defaultdict(list)
    for match in matches:
        for name, value in match.normal + match.important:
            values[name if name.startswith("--") else ""].append(value)
    if not values.keys() - {""}:
        return set()
    pending = values.pop("", []) + [n.attrs.get("style", "") for s in every for n in s.nodes]
    while pending:
        used = _VARIABLE.findall(" ".join(pending))
        pending = [value for name in used for value in values.pop(name, ())]
    return set(values)


def _by_element(
    matches: list[tuple[_Match, Declarations]], unused: set[str]
) -> dict[int, list[tuple[str, str]]]:
    found: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for match, declarations in matches:
        if kept := [pair for pair in declarations if pair[0] not in unused]:
            match.scope.spend(len(match.elements) * len(kept))
            nodes = match.scope.nodes
            for number in match.elements:
                found[id(nodes[number])] += kept
    return found
