"""Instances for fields, from the words of tokens that no instance identifies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..rules.lexicon import words
from .offer import Offer
from .survey import Survey

_LEAST_PAGES = 3
_PURE = 0.75
_WORTH = 0.02  # of one field, where a whole page is 1


def token_offers(surveys: Sequence[Survey]) -> Iterator[Offer]:
    """The words that nearly always stand in one field, and that also stand in open tokens.

    If 'Foundry' is in four organizations and in little else, it should identify a fifth.
    """
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    wanted: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for page in surveys:
        said = [(word, token) for token in page.tokens for word in words(token.text)]
        for word, concept in {(word, token.concept) for word, token in said}:
            uses[word][concept] += 1
        unidentified = {word: token.text for word, token in said if token.open}
        wanted.update(unidentified.keys())
        examples |= unidentified
    for word, pages in wanted.items():
        concept = max(sorted(uses[word]), key=uses[word].__getitem__)
        count = uses[word][concept]
        purity = count / uses[word].total()
        if concept and pages > 1 and count >= _LEAST_PAGES and purity >= _PURE:
            written = (w.strip(".,;:()") for w in examples[word].split() if words(w) == [word])
            if len(instance := next(written, "")) > 2 and instance.isalpha():
                yield Offer(_WORTH * pages * purity, concept, instance.lower(), examples[word])
