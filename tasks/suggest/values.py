"""Instances from the values of fields."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...config.parts import Term
from ..extract.lexicon import lexicon
from .passages import excerpt, telling_words
from .proposal import Proposal
from .survey import Survey, Value

_LEAST_VALUES = 3
_PURE = 0.75  # the share of a word's uses that must be in one field
_VARIED = 0.8  # the share of those that must be different values
_VALUE_WEIGHT = 0.02  # beside that of a section


def value_proposals(pages: Sequence[Survey], terms: tuple[Term, ...]) -> Iterator[Proposal]:
    """The words that nearly always stand in one field, and also in values that nothing names.

    If 'Foundry' is in four organizations and in little else, it should identify a fifth. A firm's
    own name is no such word: it has the same neighbours each time.
    """
    uses: dict[str, list[tuple[int, Value]]] = defaultdict(list)
    written: dict[str, str] = {}
    if any(value.concept for page in pages for value in page.values):
        for number, page in enumerate(pages):
            for value in page.values:
                for word, text in telling_words(value.text, page.language).items():
                    uses[word].append((number, value))
                    written.setdefault(word, text)
    for word, own in uses.items():
        concept, purity = _field_of(own) if len(own) > _LEAST_VALUES else ("", 0)
        if concept and purity >= _PURE:
            wanted = {n: v.text for n, v in own if is_unnamed(v, terms, pages[n].language)}
            if len(wanted) > 1:
                score, example = _VALUE_WEIGHT * len(wanted) * purity, next(iter(wanted.values()))
                yield Proposal(score, concept, written[word], excerpt(example), in_values=True)


def is_unnamed(value: Value, terms: tuple[Term, ...], language: str) -> bool:
    return value.is_open and not lexicon(terms, language).instances(value.text)


def _field_of(uses: list[tuple[int, Value]]) -> tuple[str, float]:
    """The field that has a word in varied values, and its share of the pages that use the word."""
    concepts = Counter(concept for _, concept in sorted({(n, v.concept) for n, v in uses}))
    concept, count = concepts.most_common(1)[0]
    texts = {v.text.lower() for _, v in uses if v.concept == concept and " " in v.text}
    is_varied = count >= _LEAST_VALUES and len(texts) >= max(_LEAST_VALUES, _VARIED * count)
    return concept * is_varied, count / concepts.total()
