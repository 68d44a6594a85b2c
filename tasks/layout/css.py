"""The cascade: which declarations of a page's style sheets apply to an element."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect
import tinycss2
from cssselect.parser import Class, CombinedSelector, Element, Hash

from ..tree import Node

Declarations = tuple[tuple[str, str], ...]
Keys = frozenset[str]
"""What a selector can ask of an element: {'p', '.note', '#first'}."""

_PROPERTIES = (
    "font(?:-size|-weight|-style|-family|-variant)?|text-(?:decoration(?:-line)?|transform|align)"
    "|color|background(?:-color)?|display|visibility|float|white-space|vertical-align|list-style-type"
    "|(?:margin|padding)-left|border(?:-top|-bottom)?"
)
_PROPERTY = re.compile(_PROPERTIES)
_DECLARATION = re.compile(
    rf"""(?<![\w-])(?:{_PROPERTIES})\s*:(?:[^;("']|\([^)]*+\)|"[^"]*+"|'[^']*+')*""", re.IGNORECASE
)
_SELECTORS = r"(?:[^{};\[\]]++|\[[^{}\[\]]*+\])*+"
_INNERMOST_RULE = re.compile(rf"(?<![^{{}};])(?!\s*@)({_SELECTORS})\{{([^{{}}]*+)\}}")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_EMPTY_GROUP = re.compile(r"@(?:(?:font-face|page)[^{};@]*+\{[^{}]*+|(?!import)[^{};@]*+\{\s*)\}")
_NAME = re.compile(r"[.#]?[\w-]+|[:\[+~]")  # with the signs of what is not matched here
_OTHER_MEDIA = re.compile(r"max-width|dark|^(?!.*(?:screen|all)).*print", re.IGNORECASE)


class Rule(NamedTuple):
    rank: tuple[int, ...]
    subject: Keys
    ancestors: tuple[tuple[str, Keys], ...]
    """Each combinator with the compound selector to its left, from right to left."""
    declarations: Declarations


def keys_of(element: Node) -> Keys:
    return _keys(element.tag, element.attrs.get("class", ""), element.attrs.get("id", ""))


@lru_cache(maxsize=4096)
def _keys(tag: str, classes: str, id: str) -> Keys:
    return frozenset([tag, "#" + id.lower(), *("." + name for name in classes.lower().split())])


class Cascade:
    """A page's rules, as they apply on a wide screen with nothing hovered or checked."""

    def __init__(self, dom: Node) -> None:
        self._rules: dict[str, dict[str, list[Rule]]] = defaultdict(dict)
        self._matched: dict[tuple[Keys, ...], Declarations] = {}
        elements = [node for node in dom.walk() if node.children or node.tag == "link"]
        sheets = [n.text() for n in elements if n.tag in ("style", "link") and _is_shown(n)]
        used = set().union(*map(keys_of, elements)) if sheets else set()
        rules = (rule for sheet in sheets for rule in _parse(sheet, used))
        for order, rule in enumerate(rules):
            # Filed by an id, or else a class or a tag, of its subject and of an ancestor.
            outer = min((key for _, keys in rule.ancestors for key in keys), default="*")
            ranked = rule._replace(rank=(*rule.rank, order))
            self._rules[min(rule.subject, default="*")].setdefault(outer, []).append(ranked)

    def declarations(self, element: Node, keys: Keys, above: Sequence[Keys]) -> Declarations:
        """Weakest first, so that the last one for a property wins."""
        found: Declarations = ()
        if self._rules:
            if (place := (*above, keys)) not in self._matched:
                self._matched[place] = self._match(keys, above)
            found = self._matched[place]
        return found + _inline(element.attrs["style"]) if "style" in element.attrs else found

    def _match(self, keys: Keys, above: Sequence[Keys]) -> Declarations:
        found: Declarations = ()
        if filed := [self._rules[key] for key in ("*", *keys) if key in self._rules]:
            around = {"*"}.union(*above)
            rules = (rule for file in filed for key in file.keys() & around for rule in file[key])
            for rule in sorted(rules):
                if rule.subject <= keys and _within(rule, above):
                    found += rule.declarations
        return found


def _is_shown(sheet: Node) -> bool:
    return not _OTHER_MEDIA.search(sheet.attrs.get("media", ""))


def _parse(sheet: str, used: set[str]) -> Iterator[Rule]:
    """Sites inline whole frameworks, and parsing them would take longer than all the rest of a
    conversion. So the rules that cannot matter are cut, and the others stand as their numbers
    while the at-rules around them are parsed."""
    kept: dict[str, tuple[list[str], Declarations]] = {}

    def narrow(rule: re.Match[str]) -> str:
        selectors = [s for s in rule[1].lower().split(",") if used.issuperset(_NAME.findall(s))]
        if not (selectors and (declarations := _inline(rule[2]))):
            return ""
        kept[number := str(len(kept))] = selectors, declarations
        return number + "{}"

    frame = _EMPTY_GROUP.sub("", _INNERMOST_RULE.sub(narrow, _COMMENT.sub("", sheet)))
    for number in _preludes(tinycss2.parse_stylesheet(frame, True, True)):
        selectors, declarations = kept.get(number, ([], ()))
        for selector in selectors:
            yield from (rule._replace(declarations=declarations) for rule in _selectors(selector))


def _preludes(parsed: Iterable[Any], depth: int = 0) -> Iterator[str]:
    """What stands before the braces of each rule that applies."""
    for rule in parsed:
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude)
        elif depth < 4 and _applies(rule):
            yield from _preludes(tinycss2.parse_rule_list(rule.content, True, True), depth + 1)


def _applies(rule: Any) -> bool:
    return (
        rule.type == "at-rule"
        and rule.lower_at_keyword in ("media", "layer", "supports")
        and rule.content is not None
        and not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude))
    )


@lru_cache(maxsize=4096)
def _selectors(text: str) -> list[Rule]:
    """Those made of tags, classes and ids, joined by a space or by '>'."""
    try:
        selectors = cssselect.parse(text.lower())
    except cssselect.SelectorError:
        return []
    return [
        Rule(selector.specificity(), chain[0][1], tuple(chain[1:]), ())
        for selector in selectors
        if (chain := _chain(selector.parsed_tree))
    ]


def _chain(tree: object) -> list[tuple[str, Keys]] | None:
    chain: list[tuple[str, Keys]] = []
    combinator = " "
    while True:
        keys = _compound(tree.subselector if isinstance(tree, CombinedSelector) else tree)
        if keys is None or combinator not in " >":
            return None
        chain.append((combinator, keys))
        if not isinstance(tree, CombinedSelector):
            return chain
        combinator, tree = tree.combinator, tree.selector


def _compound(tree: object) -> Keys | None:
    keys = []
    while isinstance(tree, Class | Hash):
        keys.append("." + tree.class_name if isinstance(tree, Class) else "#" + tree.id)
        tree = tree.selector
    if not isinstance(tree, Element):
        return None
    return frozenset([*keys, tree.element] if tree.element else keys)


def _within(rule: Rule, above: Sequence[Keys]) -> bool:
    places = [len(above)]
    for combinator, keys in rule.ancestors:
        reach = [p - 1 for p in places if p] if combinator == ">" else range(max(places))
        places = [place for place in reach if keys <= above[place]]
        if not places:
            return False
    return True


@lru_cache(maxsize=4096)
def _inline(style: str) -> Declarations:
    return tuple(pair for text in _DECLARATION.findall(style) for pair in _declaration(text))


@lru_cache(maxsize=4096)
def _declaration(text: str) -> Declarations:
    """One at a time, since `font-weight: bold` and its like recur on every page."""
    return tuple(
        (item.lower_name, tinycss2.serialize(item.value).strip().lower())
        for item in tinycss2.parse_blocks_contents(text, True, True)
        if item.type == "declaration" and _PROPERTY.fullmatch(item.lower_name)
    )
