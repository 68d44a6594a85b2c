"""Selectors, on a page that nobody has touched: nothing is hovered, focused or visited.

cssselect2 parses them. Each becomes a function that narrows a set of elements, so its cost is
linear in the page however it is written.
"""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from cssselect2 import SelectorError, parser
from tinycss2.nth import parse_nth

from ...tree import Node
from .elements import Elements, Selection, scopes
from .states import STATES, UNTOUCHED, Matcher, attribute, has_direction, in_language
from .syntax import solid, split, tokens

_NTH = re.compile(r"(?:nth-|(?=first|last))(?:first-|(last-))?(?:child|(of-type))")
_ONLY = ("only-child", "only-of-type")
PSEUDO_CLASSES = frozenset(
    [*STATES, *_ONLY, "is", "where", "not", "has", "lang", "dir", "host", "host-context"]
    + [a + b for a in ("first", "last", "nth", "nth-last") for b in ("-child", "-of-type")]
)
"""Those that can match."""

_PSEUDO_ELEMENT = re.compile(
    r":(?<!\\:)(?::(?!-(?!webkit))[\w-]+(?:\([^()]*\))?(?:::?[\w-]+){0,3}|before|after)$"
)
_COUNTED = (parser.MatchesAnySelector, parser.NegationSelector, parser.RelationalSelector)
_NAME = r"[a-zA-Z_][\w-]*+"
_COMPOUND = rf"(?:[.#]?{_NAME})++"
_COMBINATOR = re.compile(r"\s*+([>+~])\s*+|\s++")
_PLAIN = re.compile(rf"{_COMPOUND}(?:(?:\s*+[>+~]\s*+|\s++){_COMPOUND}){{0,40}}", re.ASCII)
_SIMPLE = re.compile(rf"[.#]?{_NAME}")
_MOST_TOKENS = 400  # the parser's tree is as deep as a selector is long


class Selector(NamedTuple):
    match: Matcher
    specificity: tuple[int, ...]


def select(dom: Node, selectors: str) -> list[Node]:
    """The elements that match a list such as 'h2, .ad > p': those of the page in document order,
    then those of each shadow tree and frame. Raises ValueError if it is no such list."""
    if not is_valid(selectors):
        raise ValueError(f"{selectors!r} is not a CSS selector")
    match = _any(found.match for text in split(selectors, ",") if (found := compiled(text)))
    return [
        scope.nodes[number]
        for scope in scopes(dom)
        for number in sorted(match(scope, scope.all))
        if number or not scope.shadow
    ]


def is_valid(selectors: str) -> bool:
    return all(_PLAIN.fullmatch(text) or compiled(text) for text in split(selectors, ","))


@lru_cache(maxsize=8192)
def compiled(text: str) -> Selector | None:
    """One selector of a list. None if it is invalid."""
    if _PLAIN.fullmatch(text):
        return _plain(text)
    if _PSEUDO_ELEMENT.search(text):
        return Selector(_nothing, (0, 0, 0))
    try:
        if len(items := tokens(text)) > _MOST_TOKENS:
            return None
        (selector,) = parser.parse(items)
        match = _compile(selector.parsed_tree)
        specificity = _specificity(selector.parsed_tree)
    except (ValueError, AttributeError, RuntimeError, StopIteration):  # the parsers raise each
        return None
    return Selector(_nothing if selector.pseudo_element else match, specificity)


def _plain(text: str) -> Selector:
    """Most selectors hold only tags, classes and ids, and parsing them would double the time."""
    parts = _COMBINATOR.split(text)
    compounds = [
        _all([partial(_named, n if n[0] in ".#" else n.lower()) for n in _SIMPLE.findall(part)])
        for part in parts[::2]
    ]
    match = compounds[0]
    for combinator, right in zip(parts[1::2], compounds[1:], strict=True):
        match = partial(_combined, match, combinator or " ", right)
    tags = sum(part[0] not in ".#" for part in parts[::2])
    return Selector(match, (text.count("#"), text.count("."), tags))


def _specificity(tree: Any) -> tuple[int, ...]:
    """cssselect2 leaves out the selectors in `:nth-child(2 of .a)` and `:host(.a)`."""
    if isinstance(tree, parser.CombinedSelector):
        parts = [_specificity(tree.left), _specificity(tree.right)]
    elif isinstance(tree, parser.CompoundSelector):
        parts = [(0, 0, 0), *map(_specificity, tree.simple_selectors)]
    elif isinstance(tree, parser.FunctionalPseudoClassSelector):
        inner = tree.arguments if tree.name.startswith("host") else _around_of(tree.arguments)[1]
        parts = [(0, 1, 0), max(s.specificity for s in parser.parse(inner or "*"))]
    elif isinstance(tree, _COUNTED):
        inner = (getattr(each, "selector", each).parsed_tree for each in tree.selector_list)
        return max(map(_specificity, inner), default=(0, 0, 0))
    else:
        return tuple(tree.specificity)
    return tuple(map(sum, zip(*parts, strict=True)))


def _compile(tree: Any) -> Matcher:
    match tree:
        case parser.CombinedSelector():
            return partial(_combined, _compile(tree.left), tree.combinator, _compile(tree.right))
        case parser.CompoundSelector():
            return _all([_compile(simple) for simple in tree.simple_selectors])
        case parser.LocalNameSelector():
            return partial(_named, tree.lower_local_name)
        case parser.ClassSelector():
            return partial(_named, "." + tree.class_name)
        case parser.IDSelector():
            return partial(_named, "#" + tree.ident)
        case parser.AttributeSelector():
            return attribute(tree.lower_name, tree.operator, tree.value, tree.case_sensitive)
        case parser.PseudoClassSelector():
            return _pseudo_class(tree.name)
        case parser.FunctionalPseudoClassSelector():
            return _function(tree.name, tree.arguments)
    return _logical(tree)


def _logical(tree: Any) -> Matcher:
    match tree:
        case parser.NegationSelector():
            inner = _any(_compile(selector.parsed_tree) for selector in tree.selector_list)
            return lambda scope, among: among - inner(scope, among)
        case parser.RelationalSelector():
            return _any(_has(s.combinator, s.selector.parsed_tree) for s in tree.selector_list)
        case parser.MatchesAnySelector() | parser.SpecificityAdjustmentSelector():
            return _any(_forgiven(selector.parsed_tree) for selector in tree.selector_list)
    return _nothing  # `|p`, an element in no namespace


def _forgiven(tree: Any) -> Matcher:
    try:
        return _compile(tree)
    except SelectorError:
        return _nothing


def _pseudo_class(name: str) -> Matcher:
    if name in STATES:
        return STATES[name]
    if name in UNTOUCHED:
        return _nothing
    if name in _ONLY:
        return _all([_pseudo_class(name.replace("only", end)) for end in ("first", "last")])
    if name == "host":
        return partial(_host, _all([]))
    if name.startswith("nth") or not (kind := _NTH.fullmatch(name)):
        raise SelectorError(name)
    return partial(_nth, bool(kind[2]), bool(kind[1]), 0, 1, None)


def _function(name: str, arguments: list[Any]) -> Matcher:
    words = [str(getattr(token, "value", "")).lower() for token in solid(arguments)]
    match name:
        case "lang" | "dir":
            return in_language(words[::2]) if name == "lang" else has_direction(words)
        case "host":
            return partial(_host, _listed(arguments))
        case "host-context":
            context = _listed(arguments)
            return partial(_host, _any([context, partial(_combined, context, " ", _all([]))]))
        case "state" | "active-view-transition-type":
            return _nothing
    formula, of = _around_of(arguments)
    kind = _NTH.fullmatch(name)
    if not (kind and name.startswith("nth") and solid(formula) and (nth := parse_nth(formula))):
        raise SelectorError(name)
    return partial(_nth, bool(kind[2]), bool(kind[1]), nth[0], nth[1], _listed(of) if of else None)


def _around_of(arguments: list[Any]) -> tuple[list[Any], list[Any]]:
    for at, token in enumerate(arguments):
        if token.type == "ident" and token.lower_value == "of":
            return arguments[:at], arguments[at + 1 :]
    return arguments, []


def _listed(arguments: list[Any]) -> Matcher:
    return _any(_compile(selector.parsed_tree) for selector in parser.parse(arguments))


def _nothing(scope: Elements, among: Selection) -> Selection:
    return set()


def _all(matches: list[Matcher]) -> Matcher:
    def match(scope: Elements, among: Selection) -> Selection:
        for each in matches:
            among = among and each(scope, among)
        return among

    return matches[0] if len(matches) == 1 else match


def _any(matches: Iterable[Matcher]) -> Matcher:
    listed = list(matches)

    def match(scope: Elements, among: Selection) -> Selection:
        scope.spend(len(among))
        return set().union(*(each(scope, among) for each in listed))

    return match


def _named(name: str, scope: Elements, among: Selection) -> Selection:
    found = scope.named.get(name.lower() if scope.quirks else name, set())
    return found if among is scope.all else found & among


def _combined(
    left: Matcher, combinator: str, right: Matcher, scope: Elements, among: Selection
) -> Selection:
    found = right(scope, among)
    anchors = found and left(scope, scope.all)
    return anchors and scope.after(anchors, combinator, found)


def _has(combinator: str, tree: Any) -> Matcher:
    """From the right end of the relative selector back to the elements that it starts at."""
    steps = []
    while isinstance(tree, parser.CombinedSelector):
        steps.append((_compile(tree.right), tree.combinator))
        tree = tree.left
    steps.append((_compile(tree), combinator))

    def match(scope: Elements, among: Selection) -> Selection:
        found = scope.all
        for compound, sign in steps:
            found = scope.before(compound(scope, found), sign)
        return found & among

    return match


def _nth(
    of_type: bool,
    from_end: bool,
    a: int,
    b: int,
    of: Matcher | None,
    scope: Elements,
    among: Selection,
) -> Selection:
    """Those whose place is a·n + b for some n ≥ 0."""
    places = scope.places(of_type, from_end, of(scope, scope.all) if of else None)
    wanted = range(b, len(scope.nodes) + 1 if a > 0 else 0, a) if a else [b]
    scope.spend(len(among))
    return {number for number in among if number in places and places[number] in wanted}


def _host(outside: Matcher, scope: Elements, among: Selection) -> Selection:
    matches = scope.shadow and scope.outer and outside(scope.outer, {scope.host})
    return among & {0} if matches else set()
