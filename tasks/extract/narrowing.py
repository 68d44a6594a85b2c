"""The instances that could show on a page. Handed only those, `identify` keeps its cached result
through any edit of the others."""

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Term
from ..text.words import lemmas

InstancePlace = tuple[int, int]
"""The number of a term, and that of an instance in it."""


class PageWords(Struct, array_like=True, gc=False):
    """What a lexicon could meet on a page, in sorted order. No topic is read."""

    words: list[str]
    language: str


def terms_on_the_page(page: PageWords, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The terms, less the instances that do not stand on the page.

    page says "Oak College":  institution: college, polytechnic  →  institution: college
    """
    by_word, said = _index(terms, page.language), set(page.words)
    kept = {
        place for word in said for phrase, place in by_word.get(word, ()) if said.issuperset(phrase)
    }
    instances: list[list[str]] = [[] for _ in terms]
    for term, number in sorted(kept):
        instances[term].append(terms[term].instances[number])
    return tuple(replace(t, instances=tuple(own)) for t, own in zip(terms, instances, strict=True))


@lru_cache(maxsize=16)
def _index(terms: tuple[Term, ...], code: str) -> dict[str, list[tuple[list[str], InstancePlace]]]:
    """The instances by their longest word, which is likely their rarest."""
    by_word = defaultdict(list)
    for at, term in enumerate(terms):
        for number, instance in enumerate(term.instances):
            phrase = lemmas(instance, code)
            by_word[max(phrase, key=len, default="")].append((phrase, (at, number)))
    return by_word
