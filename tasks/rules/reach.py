"""The instances that could show on a page. Handed only those, `identify` keeps its cached result
through any edit of the others."""

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Term
from .lexicon import analysed

Place = tuple[int, int]
"""The number of a term, and that of an instance in it."""


class Wording(Struct, array_like=True, gc=False):
    """What a lexicon could meet on a page, in sorted order. No topic is read."""

    words: list[str]
    hints: list[str]
    """The stems by which its headings could resemble an instance."""
    language: str


def within_reach(page: Wording, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The terms, less the instances that neither stand on the page nor resemble a heading.

    page says "Oak College":  institution: college, polytechnic  →  institution: college
    """
    by_word, by_stem = _index(terms, page.language)
    said = set(page.words)
    kept = {place for hint in page.hints for place in by_stem.get(hint, ())}
    kept.update(
        place for word in said for phrase, place in by_word.get(word, ()) if said.issuperset(phrase)
    )
    instances: list[list[str]] = [[] for _ in terms]
    for term, number in sorted(kept):
        instances[term].append(terms[term].instances[number])
    return tuple(replace(t, instances=tuple(own)) for t, own in zip(terms, instances, strict=True))


@lru_cache(maxsize=16)
def _index(
    terms: tuple[Term, ...], code: str
) -> tuple[dict[str, list[tuple[tuple[str, ...], Place]]], dict[str, list[Place]]]:
    """The instances by their longest word, which is likely their rarest, and by their stems."""
    by_word, by_stem = defaultdict(list), defaultdict(list)
    for at, term in enumerate(terms):
        for number, instance in enumerate(term.instances):
            phrase, stems = analysed(instance, code)
            by_word[max(phrase, key=len, default="")].append((phrase, (at, number)))
            for stem in stems:
                by_stem[stem].append((at, number))
    return by_word, by_stem
