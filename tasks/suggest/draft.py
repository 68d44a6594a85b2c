"""A first topic file, from the headings that recur in a corpus and the slots of its listings."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

import numpy as np

from ...config.errors import UnrenderError
from ...config.parts import RESERVED
from ..extract.columns import Array
from ..text.words import lemmas
from ..tree import SECTION
from .accept import quoted
from .classify import HEADINGS, by_text
from .listing import Listing, Slot
from .passages import Passage, Passages, excerpt

SAMPLE = 500
LISTING_SAMPLE = 40
_LISTED = 0.5  # the share of the pages that must be listings
_USUAL_SLOT = 0.3  # the share of those that must have a slot
_MOST_SLOTS = 8
_LIST = "items"
_LEAST_SHARE = 0.06  # of the pages, for a heading to recur
_MOST_CONCEPTS = 25
_FOLDS = 5
_CLEARLY = 1.3  # the odds of a synonym on a heading's text, to those of the heading itself
_NAME_PART = re.compile(r"[^\W\d_]+")

PagePassage = tuple[int, Passage]
"""A passage with the number of its page."""


@dataclass
class _Draft:
    """A concept in the making."""

    instances: list[str]
    uses: list[PagePassage]

    @property
    def pages(self) -> set[int]:
        return {page for page, _ in self.uses}

    @property
    def is_field(self) -> bool:
        """A label with a few words after it, as in 'Room: B12'."""
        return 2 * sum(passage.is_label for _, passage in self.uses) >= len(self.uses)


def draft(corpus: Iterable[Passages], sample: Collection[Listing | None], name: str) -> str:
    """In a corpus of listings, what recurs within the records is no section."""
    listings, root = [*filter(None, sample)], element_name(name)
    record = _record(listings, root) if len(listings) >= _LISTED * len(sample) else {}
    pages = [page.passages for page in ([one.around for one in listings] if record else corpus)]
    least = max(2, round(_LEAST_SHARE * len(pages)))
    drafts = _merged(list(islice(_recurring(pages, least), _MOST_CONCEPTS)), pages)
    if not (drafts or record):
        raise UnrenderError(
            f"no heading recurs on {least} of these pages; give more pages, or copy a shipped topic"
        )
    return "\n".join(_lines(root, drafts, record, len(pages))) + "\n"


def _record(listings: list[Listing], root: str) -> dict[str, Slot]:
    """The usual slots, by the names of their fields."""
    found: dict[str, list[Slot]] = {}
    for one in listings:
        for name, slot in {_field_name(slot, root): slot for slot in reversed(one.slots)}.items():
            found.setdefault(name, []).append(slot)
    usual = [name for name in reversed(found) if len(found[name]) >= _USUAL_SLOT * len(listings)]
    usual.sort(key=lambda name: -len(found[name]))
    return {name: found[name][0] for name in usual[:_MOST_SLOTS]}


def _field_name(slot: Slot, root: str) -> str:
    name = element_name(slot.name)
    return f"{name}-item" if name in (root, _LIST) else name


def element_name(text: str) -> str:
    name = "-".join(_NAME_PART.findall(normalize("NFKC", text).lower().replace("'", ""))) or "page"
    return f"{name}-item" if name in (*RESERVED, SECTION) else name


def _headings(pages: list[list[Passage]], least: int) -> dict[str, list[PagePassage]]:
    """By wording, the labels, and the headings that stand under no recurring one."""
    spread = Counter(key for page in pages for key in {passage.key for passage in page})
    found: dict[str, list[PagePassage]] = {}
    for number, page in enumerate(pages):
        above: list[Passage] = []
        for passage in page:
            above = [one for one in above if one.depth < passage.depth]
            inner = any(p.could_be_instance and spread[p.key] >= least for p in above)
            above.append(passage)
            if passage.could_be_instance and (passage.is_label or not inner):
                found.setdefault(passage.key, []).append((number, passage))
    return found


def _recurring(pages: list[list[Passage]], least: int) -> Iterator[_Draft]:
    """Each heading takes the longer ones that hold it: 'Grading' takes 'Grading policy'."""
    left = _headings(pages, least)
    common = sorted(left, key=lambda key: (-len(left[key]), len(key), key))[: 20 * _MOST_CONCEPTS]
    holders = {key: [other for other in left if key in other] for key in common}
    while options := [
        _Draft([_spellings(left[key])[0]], uses)
        for key, keys in holders.items()
        if len({page for page, _ in left.get(key, ())}) > 1
        # A word that seldom stands alone, such as 'total', is no heading of its own.
        if len(uses := [use for k in keys for use in left.get(k, ())]) <= 4 * len(left[key])
    ]:
        best = max(options, key=lambda one: len(one.pages))
        if len(best.pages) < least:
            break
        for _, passage in best.uses:
            left.pop(passage.key, None)
        yield best


def _merged(drafts: list[_Draft], pages: list[list[Passage]]) -> list[_Draft]:
    """Synonyms avoid each other's pages. The classifier takes the rarer one's text for the other's,
    and confuses the other with no third heading as much. A wrong merge is harder to notice than a
    missed one, so a doubtful pair stays apart."""
    if len(drafts) < 2:
        return drafts
    confusion = _confusion(drafts, pages)
    mistaken_for = (confusion - np.eye(len(drafts))).argmax(1)
    kept: dict[int, _Draft] = {}
    for number, one in enumerate(drafts):
        other = kept.get(likeliest := int(confusion[number].argmax()))
        if (
            other
            and confusion[number, likeliest] >= _CLEARLY * confusion[number, number]
            and mistaken_for[likeliest] == number
            and one.is_field == other.is_field
            and _avoid_each_other(one, other, len(pages))
        ):
            other.instances += one.instances
            other.uses += one.uses
        else:
            kept[number] = one
    return list(kept.values())


def _confusion(drafts: list[_Draft], pages: list[list[Passage]]) -> Array:
    """For each draft's passages, the mean probability of each draft."""
    used: list[list[Passage]] = [[] for _ in pages]
    classes: list[list[int]] = [[] for _ in pages]
    for number, one in enumerate(drafts):
        for page, passage in one.uses:
            used[page].append(passage)
            classes[page].append(number)
    labels = [np.eye(len(drafts))[own] for own in classes if own]
    guessed, true = (
        np.vstack(by_text([*filter(None, used)], labels, HEADINGS, _FOLDS)),
        np.vstack(labels),
    )
    return np.asarray(true.T @ guessed[:, :-1] / true.sum(0)[:, None])


def _avoid_each_other(one: _Draft, other: _Draft, pages: int) -> bool:
    """They seldom share a page, though they are common enough to do so by accident."""
    expected = len(one.pages) * len(other.pages) / pages
    shared = len(one.pages & other.pages)
    return 10 * shared < len(one.pages) and expected >= 1 + 2 * shared


def _spellings(uses: Iterable[PagePassage]) -> list[str]:
    """The commonest first."""
    return [text for text, _ in Counter(p.heading.lower() for _, p in uses).most_common()]


def _lines(name: str, drafts: list[_Draft], record: dict[str, Slot], pages: int) -> Iterator[str]:
    named = {element_name(one.instances[0]): one for one in reversed(drafts)}
    named = {f"{n}-item" if n == name else n: one for n, one in reversed(named.items())}
    named = {n: one for n, one in named.items() if not (record and n in (_LIST, *record))}
    yield f"# Drafted from the headings of {pages:,} pages. Rename, merge or delete concepts."
    yield "# A concept's own name always counts as an instance, so list the old name if you rename."
    yield f"name: {quoted(name)}\n\nconcepts:"
    yield "  # The line that stands out most."
    yield f"  {'main-' * ('title' in (name, *named, *record))}title:"
    yield "    kind: field\n    main: true\n    extent: line"
    yield from _record_lines(record, _LIST + "-list" * (name == _LIST))
    for concept, one in sorted(named.items(), key=lambda item: item[1].is_field):
        seen = f"On {len(one.pages)} pages, as: {', '.join(_spellings(one.uses))}"
        example = f"Such as: {one.uses[0][1].example}"
        instances = [quoted(text) for text in one.instances if lemmas(text) != lemmas(concept)]
        yield f"\n  # {excerpt(seen)}\n  # {excerpt(example)}\n  {concept}:"
        yield "    kind: field\n    extent: phrase" if one.is_field else "    kind: section"
        yield f"    instances: [{', '.join(instances)}]"
    if fields := [concept for concept, one in named.items() if one.is_field]:
        yield "\n# These fields may also stand outside any section.\nconstraints:"
        yield from (f"  - parent({name}, {field})" for field in fields)


def _record_lines(record: dict[str, Slot], section: str) -> Iterator[str]:
    if record:
        yield f"\n  # The list of like things, and the fields that each has.\n  {section}:"
        yield f"    kind: section\n    record: [{', '.join(map(quoted, record))}]"
    for name, slot in record.items():
        yield f"\n  # {excerpt(f'Such as: {slot.example}')}\n  {quoted(name)}:\n    kind: field"
        yield from [f"    type: {slot.type}"] * bool(slot.type)
        yield from [f"    labels: [{quoted(slot.name)}]"] * (lemmas(slot.name) != lemmas(name))
