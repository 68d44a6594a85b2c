"""What a page states for machines of its subject, in JSON-LD, microdata and `meta` elements.

The names of types and properties here are those of schema.org.
"""

import re
from collections.abc import Iterator
from html import unescape

from ...config.language import Locale
from ...config.parts import ValueType
from ..text.values import attributes, machine_attributes
from ..text.words import words
from ..tree import Node
from .model import Statement
from .things import Literal, Thing, elements, linked_data, local_name, microdata

_LONGEST_VALUE = 2000
_MOST_STATEMENTS = 400
_MOST_SUBJECTS = 200
_DEEPEST = 4

_PAGES = re.compile(r".*Page")
_FURNITURE = re.compile(
    r"Breadcrumb(?:List)?|WebSite|SiteNavigationElement|WP\w+|ItemList|ListItem|ImageObject|"
    r"Comment|\w+Action|Question|Answer"
)
# A site states these of itself or of an author on all its pages.
_AGENTS = re.compile(r"\w*(?:Organi[sz]ation|Business|Store)|Corporation|Person|Brand|Blog")
_BY = frozenset("author creator publisher brand manufacturer seller provider isPartOf".split())
_ASIDES = frozenset(
    """review reviews comment itemListElement breadcrumb isPartOf potentialAction image video logo
    isRelatedTo isSimilarTo isAccessoryOrSparePartFor mainEntity mainEntityOfPage shippingDetails
    hasMerchantReturnPolicy addOn primaryImageOfPage citation mentions""".split()
)
_FORMER_PRICES = ("ListPrice", "StrikethroughPrice", "MSRP", "SRP")
_ENUMERATION = re.compile(r"https?://schema\.org/\w+")
_OPEN_GRAPH = re.compile(
    r"(?:og|article|product|book|profile|music|video):(?!image|video|audio)(.+)"
)


def statements(dom: Node, titles: list[str]) -> list[Statement]:
    """`titles` are what the page shows as its own name, the likeliest first.

    Product "Kettle"                     name "Kettle"
    ├ offers: price 12, in EUR      →    price "12", in EUR
    └ brand: @id #oak                    brand "Oak Works"
    Organization #oak "Oak Works"
    """
    page = list(elements(dom))
    found = [
        statement
        for things in (linked_data(page), microdata(dom, page))
        for depth, thing in _subjects(things, titles)
        for statement in _of(thing, depth, {thing})
    ]
    found += _meta(page)
    return sorted(found, key=lambda statement: statement.depth)[:_MOST_STATEMENTS]


def _subjects(things: list[Thing], titles: list[str]) -> Iterator[tuple[int, Thing]]:
    """What the page is about, and after that what describes the page itself.

    It is the page's main entity, else the thing whose name is most like the page's. A shop or a
    person must be named so, and so must one of several like things.
    """
    things = things[:_MOST_SUBJECTS]
    main = [
        one for t in things for n in ("mainEntity", "mainEntityOfPage") for one in _things(t, n)
    ]
    main = [thing for thing in main if thing.types]
    by = {one for thing in things for name in _BY for one in _things(thing, name)}
    candidates = [
        thing
        for thing in dict.fromkeys([*main[:_MOST_SUBJECTS], *things])
        if thing.properties and not _is(thing, _PAGES) and not _is(thing, _FURNITURE)
    ]
    likeness = {
        thing: _likeness(thing.text("headline", "name", "title"), titles) for thing in candidates
    }
    content = [thing for thing in candidates if not (_is(thing, _AGENTS) or thing in by)]

    def may_be(thing: Thing) -> bool:
        if thing in main or likeness[thing] >= 0.5:
            return thing in content or thing in main or not any(map(likeness.get, content))
        rivals = {one.text("headline", "name") for one in content if one.types == thing.types}
        return thing in content and len(rivals - {""}) < 2

    def rank(thing: Thing) -> tuple[object, ...]:
        is_main = thing in main or "mainEntityOfPage" in thing.properties
        return likeness[thing] >= 0.5, is_main, likeness[thing], len(thing.properties)

    if best := max(filter(may_be, candidates), key=rank, default=None):
        name = best.text("headline", "name")
        same = (
            t
            for t in candidates
            if t.types == best.types and t.text("headline", "name") in (name, "")
        )
        yield from ((1, thing) for thing in dict.fromkeys([best, *same]))
    yield from (
        (1 + bool(best), thing) for thing in things if _is(thing, _PAGES) and thing is not best
    )


def _is(thing: Thing, kinds: re.Pattern[str]) -> bool:
    return bool(thing.types) and all(map(kinds.fullmatch, thing.types))


def _things(thing: Thing, name: str) -> list[Thing]:
    return [value for value in thing.properties.get(name, ()) if isinstance(value, Thing)]


def _likeness(name: str, titles: list[str]) -> float:
    """The share of words that the name and the best title have in common."""
    own = set(words(unescape(name)))
    said = (set(words(title)) for title in titles)
    return max((len(own & one) / len(own | one) for one in said if one), default=0)


def _of(thing: Thing, depth: int, seen: set[Thing], unit: str = "") -> Iterator[Statement]:
    unit = thing.text("priceCurrency", "currency").strip().upper() or unit
    for name, values in thing.properties.items():
        for value in values if name not in _ASIDES else ():
            if isinstance(value, Literal):
                yield from _statement(thing.format, name, depth, value, unit)
            elif value not in seen and depth < _DEEPEST:
                yield from _nested(name, value, depth, seen, unit)


def _nested(
    name: str, thing: Thing, depth: int, seen: set[Thing], unit: str
) -> Iterator[Statement]:
    """Another thing gives its name. What only holds values, as an offer does, gives those too."""
    if _is(thing, _FURNITURE) or local_name(thing.text("priceType")) in _FORMER_PRICES:
        return
    own = thing.text("priceCurrency", "currency").strip().upper() or unit
    if literal := _own_value(thing):
        is_pair = name == "additionalProperty"
        yield from _statement(
            thing.format, thing.text("name") if is_pair else name, depth, literal, own
        )
    elif not thing.text("name") and (inner := _things(thing, "value")[:1]) and inner[0] not in seen:
        yield from _nested(name, inner[0], depth, {*seen, thing}, own)
    if not (_is(thing, _AGENTS) or name in _BY):
        seen.add(thing)
        described = _of(thing, depth + 1, seen, own)
        yield from (one for one in described if one.property not in ("name", "description", "url"))


def _own_value(thing: Thing) -> Literal | None:
    """Its name, or its amount with its unit."""

    def first(name: str) -> Literal | None:
        return next((v for v in thing.properties.get(name, ()) if isinstance(v, Literal)), None)

    amounts = [one for one in (first("value") or first("minValue"), first("maxValue")) if one]
    if not amounts:
        return first("name")
    text = " - ".join(one.text for one in amounts)
    return Literal(f"{text} {thing.text('unitText')}", amounts[0].source, amounts[0].shown)


def _statement(
    format: str, name: str, depth: int, value: Literal, unit: str
) -> Iterator[Statement]:
    text = " ".join(value.text.split())
    if name and 0 < len(text) <= _LONGEST_VALUE:
        text = local_name(text) if _ENUMERATION.fullmatch(text) else text
        yield Statement(format, name, depth, text, value.source, unit, value.shown)


def _meta(page: list[tuple[Node, str]]) -> Iterator[Statement]:
    """In Open Graph, `product:price:amount` is the price, and `product:price:currency` its unit.
    Other `meta` elements have a name such as `author` or `DC.date`."""
    tags = [
        (
            node.attrs.get("property") or node.attrs.get("name", ""),
            node.attrs.get("content", ""),
            path,
        )
        for node, path in page
        if node.tag == "meta"
    ]
    unit = next((text.strip().upper() for name, text, _ in tags if name.endswith(":currency")), "")
    for name, text, path in tags:
        if graph := _OPEN_GRAPH.fullmatch(name):
            names = graph[1].removesuffix(":amount").split(":")
            yield from _statement("Open Graph", names[-1], len(names), Literal(text, path), unit)
        elif ":" not in name:
            yield from _statement("meta", name, 2, Literal(text, path), unit)


def stated_attributes(
    statement: Statement, type: ValueType | None, locale: Locale
) -> dict[str, str]:
    """The typed value of a statement, as `attributes` gives that of a text."""
    read = attributes if statement.shown else machine_attributes
    return read(
        statement.text, type, locale._replace(currency=statement.currency or locale.currency)
    )
