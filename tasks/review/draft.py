"""A first topic file, from the headings that recur in a corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median
from unicodedata import normalize

from ...config.errors import UnrenderError
from ...config.parts import RESERVED
from ..rules.lexicon import words
from ..tree import SECTION
from .accept import quoted
from .passages import Passage, sections
from .resemblance import Vocabulary, cosine
from .suggest import SAMPLE, excerpt

_LEAST_SHARE = 0.06  # of the pages, for a heading to recur
_MOST_CONCEPTS = 25
_FIELD_WORDS = 8
_ALIKE = 0.3
_NAME_PART = re.compile(r"[^\W\d_]+")


@dataclass
class _Draft:
    """A concept in the making."""

    instances: list[str]
    uses: list[tuple[int, Passage]]
    """Each passage with the number of its page."""

    @property
    def pages(self) -> set[int]:
        return {page for page, _ in self.uses}

    @property
    def is_field(self) -> bool:
        """A label with a few words after it, as in 'Room: B12'."""
        labels = sum(passage.run_in for _, passage in self.uses)
        size = median(passage.sketch.size for _, passage in self.uses)
        return 2 * labels >= len(self.uses) and size <= _FIELD_WORDS


def draft(corpus: Collection[list[Passage]], name: str) -> str:
    pages = list(islice(corpus, SAMPLE))
    least = max(2, round(_LEAST_SHARE * len(pages)))
    drafts = _merged(list(islice(_recurring(pages, least), _MOST_CONCEPTS)))
    if not drafts:
        raise UnrenderError(
            f"no heading recurs on {least} of these pages; give more pages, or copy a shipped topic"
        )
    return "\n".join(_lines(element_name(name), drafts, len(pages))) + "\n"


def element_name(text: str) -> str:
    name = "-".join(_NAME_PART.findall(normalize("NFKC", text).lower().replace("'", ""))) or "page"
    return f"{name}-item" if name in (*RESERVED, SECTION) else name


def _key(heading: str) -> str:
    return f" {' '.join(words(heading))} "


def _recurring(pages: list[list[Passage]], least: int) -> Iterator[_Draft]:
    """Each heading takes the longer ones that hold it: 'Grading' takes 'Grading policy'."""
    spread = Counter(key for page in pages for key in {_key(p.heading) for p in page})
    left: dict[str, list[tuple[int, Passage]]] = defaultdict(list)
    for number, page in enumerate(pages):
        main = sections(page, lambda heading: heading if spread[_key(heading)] > 1 else "")
        for passage in page:
            label = passage.run_in and passage.sketch.size <= _FIELD_WORDS
            if (label or passage in main) and not re.search(r"[\d,]", passage.heading):
                left[_key(passage.heading)].append((number, passage))
    common = sorted(left, key=lambda key: (-len(left[key]), len(key), key))[: 20 * _MOST_CONCEPTS]
    holders = {key: [other for other in left if key in other] for key in common}
    while offers := [
        _Draft([_spellings(left[key])[0]], uses)
        for key, keys in holders.items()
        if key in left
        # A word that seldom stands alone, such as 'total', is no heading of its own.
        if len(uses := [use for k in keys for use in left.get(k, ())]) <= 6 * len(left[key])
    ]:
        best = max(offers, key=lambda offer: len(offer.pages))
        if len(best.pages) < least:
            break
        for _, passage in best.uses:
            left.pop(_key(passage.heading), None)
        yield best


def _spellings(uses: list[tuple[int, Passage]]) -> list[str]:
    return [text for text, _ in Counter(p.heading.lower() for _, p in uses).most_common()]


def _merged(drafts: list[_Draft]) -> list[_Draft]:
    """Headings are synonyms if like text stands under them and no page has both."""
    vocabulary = Vocabulary([p.sketch.text for one in drafts for _, p in one.uses])
    centres = {id(d): vocabulary.centre(p.sketch.text for _, p in d.uses) for d in drafts}
    kept: list[_Draft] = []
    for one in drafts:
        likeness = [
            cosine(centres[id(one)], centres[id(other)])
            * (one.is_field == other.is_field and 5 * len(one.pages & other.pages) < len(one.pages))
            for other in kept
        ]
        if max(likeness, default=0) >= _ALIKE:
            other = kept[likeness.index(max(likeness))]
            other.instances += one.instances
            other.uses += one.uses
        else:
            kept.append(one)
    return kept


def _lines(name: str, drafts: list[_Draft], pages: int) -> Iterator[str]:
    named = {element_name(one.instances[0]): one for one in reversed(drafts)}
    named = {f"{n}-item" if n == name else n: one for n, one in reversed(named.items())}
    yield f"# Drafted from the headings of {pages:,} pages. Rename, merge or delete concepts."
    yield "# A concept's own name always counts as an instance, so list the old name if you rename."
    yield f"name: {quoted(name)}\n\nconcepts:"
    yield "  # The line that stands out most."
    yield f"  {'main-' * ('title' in (name, *named))}title:"
    yield "    kind: field\n    main: true\n    extent: line"
    for concept, one in sorted(named.items(), key=lambda item: item[1].is_field):
        seen = f"On {len(one.pages)} pages, as: {', '.join(_spellings(one.uses))}"
        example = f"Such as: {one.uses[0][1].sketch.text}"
        instances = [quoted(text) for text in one.instances if words(text) != words(concept)]
        yield f"\n  # {excerpt(seen)}\n  # {excerpt(example)}\n  {concept}:"
        yield "    kind: field\n    extent: phrase" if one.is_field else "    kind: section"
        yield f"    instances: [{', '.join(instances)}]"
    if fields := [concept for concept, one in named.items() if one.is_field]:
        yield "\n# These fields may also stand outside any section.\nconstraints:"
        yield from (f"  - parent({name}, {field})" for field in fields)
