"""Random trees on random schemas."""

import re
from functools import cache, reduce
from itertools import combinations, product
from random import Random

import pytest
from schemas import declared, is_valid, mined, random_tree, validators, words

from unrender.config.errors import UsageError
from unrender.tasks.mapping.conform import conform
from unrender.tasks.mapping.edits import DELETE
from unrender.tasks.schema.frozen import parse_dtd
from unrender.tasks.schema.write import to_dtd


def random_model(random, names, depth=0):
    if depth and (depth == 2 or random.random() < 0.7):
        body = random.choice(names)
    else:
        parts = [
            random_model(random, names, depth + 1) for _ in range(random.randint(1, 3 - depth))
        ]
        body = f"({random.choice(',,|').join(parts)})"
    return body + random.choice(["", "", "?", "*", "+"])


def random_schema(random, text):
    """Each name holds only later ones, so that none is recursive."""
    while True:
        contents = {"r": "abcd", "a": "bcd", "b": "cd"}
        extra = ["text"] if text == "anywhere" else []
        contents = {n: random_model(random, [*held, *extra]) for n, held in contents.items()}
        if text == "last":
            contents = {name: f"({model}, text*)" for name, model in contents.items()}
        try:
            return declared(**contents)
        except UsageError as error:
            assert "not deterministic" in str(error)


def check(tree, schema, checkers):
    mapped = conform(tree, schema)
    assert is_valid(mapped.tree, checkers)
    assert words(mapped.tree) == words(tree)
    for node in mapped.tree.walk():
        concept = node.attrs.get("concept", node.tag)
        if node.val and concept not in ("text", "#text", "r") and "inserted" not in node.attrs:
            assert node.val.startswith(f"{concept}:")
    return mapped


@pytest.mark.parametrize("text", ["last", "anywhere", "nowhere"])
def test_any_tree_becomes_valid_on_any_dtd_and_keeps_its_text(text):
    random = Random(text)
    for _ in range(60):
        schema = random_schema(random, text)
        checkers = validators(schema)
        for size in (2, 5, 9, 40):
            tree = random_tree(random, [*"abcdx", "text"], size)
            mapped = check(tree, schema, checkers)
            assert (mapped.cost == 0) == is_valid(tree, checkers)
            assert conform(mapped.tree, schema).edits == []


@pytest.mark.parametrize("seed", range(10))
def test_a_discovered_schema_takes_every_document_whatever_their_order(seed):
    random = Random(seed)
    names = ["a", "b", "c", "entry", "text", *["#text"] * (seed % 2)]
    trees = [random_tree(random, names, random.randint(0, 40)) for _ in range(12)]
    settings = {
        "support": random.choice([0, 0.2, 0.6]),
        "form": random.choice(["rich", "rich", "paper"]),
        "similarity": random.random(),
    }
    schema = mined(trees, **settings)
    assert mined(random.sample(trees, len(trees)), **settings) == schema
    assert to_dtd(parse_dtd(to_dtd(schema).encode())).count("<!ELEMENT") == len(schema.elements)
    checkers = validators(schema)
    for tree in [*trees, random_tree(random, [*names, "new"], 30)]:
        for node in check(tree, schema, checkers).tree.walk():
            assert len(node.val.split()) <= ("inserted" not in node.attrs)


def sentences(particle, length):
    """Every sequence of names that a content model allows, up to a length."""

    def joined(heads, tails):
        return {head + tail for head, tail in product(heads, tails) if len(head + tail) <= length}

    parts = [sentences(item, length) for item in particle.items if item.name != "text"]
    once = set().union(*parts) if particle.choice else reduce(joined, parts, {particle.name})
    found, new = set(), once
    while new:
        found |= new
        new = joined(new, once) - found if particle.repeated else set()
    return found | {""} if particle.optional else found


def brute_force(tree, schema):
    """Try every set of deletions, then every valid sequence that holds what is left."""
    elements = schema.by_name()
    allowed = cache(lambda name: sentences(elements[name].content, 7))

    @cache
    def inserting(name, children):
        def size(names):
            return sum(1 + inserting(child, "") for child in names)

        holding = filter(re.compile(".*".join(children)).search, allowed(name))
        return min((size(names) - size(children) for names in holding), default=float("inf"))

    def cost(node, deleted):
        def kept(parent):
            return [k for c in parent.children for k in (kept(c) if id(c) in deleted else [c])]

        children = kept(node)
        if not {child.tag for child in children} <= set(elements[node.tag].content.names()):
            return float("inf")
        below = sum(cost(child, deleted) for child in children)
        return below + inserting(node.tag, "".join(child.tag for child in children))

    ids = [id(node) for node in tree.walk()][1:]
    least = float("inf")
    for deleted in (chosen for n in range(len(ids) + 1) for chosen in combinations(ids, n)):
        if DELETE * len(deleted) < least:
            least = min(least, DELETE * len(deleted) + cost(tree, deleted))
    return least


@pytest.mark.parametrize("text", ["last", "nowhere"])
def test_no_deletions_and_insertions_are_cheaper(text):
    random, exact, cheaper = Random(text), 0, 0
    for _ in range(150):
        schema = random_schema(random, text)
        tree = random_tree(random, [*"abcdx"], random.randint(1, 4))
        mapped, least = conform(tree, schema), brute_force(tree, schema)
        wraps = any("inserted" in n.attrs and n.text() for n in mapped.tree.walk())
        if wraps or {edit.kind for edit in mapped.edits} - {"insert", "delete"}:
            assert mapped.cost <= least
            cheaper += mapped.cost < least
        else:
            assert mapped.cost == least
            exact += 1
    assert exact > 50
    assert cheaper > 10
