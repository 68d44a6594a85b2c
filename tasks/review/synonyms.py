"""Whether two sets of passages, as those under two headings, are of one concept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from math import hypot, log, sqrt

from .passages import Passage

PagePassage = tuple[int, Passage]
"""A passage with the number of its page."""

_READ = 150  # passages of a set


class _Centre:
    """The mean of some tf-idf vectors."""

    def __init__(self, bags: Sequence[list[str]], rarity: dict[str, float]) -> None:
        self.mean: dict[str, float] = defaultdict(float)
        squares, self.count = 0, len(bags)
        for bag in bags:
            known = [feature for feature in bag if feature in rarity]
            if length := hypot(*map(rarity.__getitem__, known)) * len(bags):
                squares += 1
                for feature in known:
                    self.mean[feature] += rarity[feature] / length
        pairs = (hypot(*self.mean.values()) * self.count) ** 2 - squares
        self.cohesion = max(pairs, 0) / max(self.count * (self.count - 1), 1)
        """The mean cosine of two of the vectors."""

    def likeness(self, other: "_Centre", floor: float, least: float = 0) -> float:
        """The mean cosine across the sets, as a share of that within them. So it is near 1 for two
        samples of one kind of text, however varied that is. Small sets borrow their cohesion."""
        few, many = sorted((self.mean, other.mean), key=len)
        across = sum(weight * many.get(feature, 0) for feature, weight in few.items())
        within = self._cohesion(other) * other._cohesion(self)
        return min(across / max(sqrt(within) + floor, least), 1.2)

    def _cohesion(self, other: "_Centre") -> float:
        own, lent = self.count - 1, min(other.count - 1, 1)
        return (own * self.cohesion + lent * other.cohesion + 0.05) / (own + lent + 0.25)


class Group:
    """The passages of one wording or one concept."""

    def __init__(self, uses: Sequence[PagePassage], corpus: "PassageCorpus") -> None:
        self.uses, self._corpus = uses, corpus
        self.pages = {page for page, _ in uses}
        self._named = {page for page, passage in uses if passage.heading}
        """A section with no heading is a guess, and leaves room for a synonym."""
        read = [passage for _, passage in uses[:_READ]]
        self._words = _Centre([passage.words for passage in read], corpus.words)
        self._form = _Centre([passage.form for passage in read], corpus.form)
        wordings = Counter(page for page, _ in {(page, passage.key) for page, passage in uses})
        self._repeats = (sum(n > 1 for n in wordings.values()) + 0.3) / (len(wordings) + 3)
        self.labels = sum(passage.label for _, passage in uses) / len(uses)
        """The share that are labels."""

    def words_like(self, other: "Group", doubt: float = 0) -> float:
        """A few passages that share no word with one another would seem like any text that has one
        of their words. The more `doubt`, the less it counts to be like so few."""
        return self._words.likeness(other._words, 0.01, doubt / other._words.count**2)

    def form_like(self, other: "Group") -> float:
        return self._form.likeness(other._form, 0.05)

    def stands_in_for(self, other: "Group") -> float:
        """Synonyms seldom share a page. These are the log-odds that this group meets the other
        only as often as the other's own wordings meet, and not as often as chance would have it."""
        both = len(self.pages & other._named)
        by_chance = max(len(other._named) / (self._corpus.pages + 1), other._repeats)
        as_synonym = other._repeats * by_chance**0.5
        odds = both * log(as_synonym / by_chance)
        odds += (len(self.pages) - both) * log((1 - as_synonym) / (1 - by_chance))
        return min(max(odds, -4), 4)


class PassageCorpus:
    """How telling each feature is. One that a single page has, such as a name, says nothing."""

    def __init__(self, pages: Sequence[list[Passage]]) -> None:
        self.pages = len(pages)
        self.words = _rarity([[passage.words for passage in page] for page in pages])
        self.form = _rarity([[passage.form for passage in page] for page in pages])


def _rarity(pages: Sequence[list[list[str]]]) -> dict[str, float]:
    bags = list(chain.from_iterable(pages))
    holders = Counter(chain.from_iterable(bags))
    spread = Counter(name for page in pages for name in set(chain.from_iterable(page)))
    return {name: log((len(bags) + 1) / n) for name, n in holders.items() if spread[name] > 1}


def spellings(uses: Iterable[PagePassage]) -> list[str]:
    """The commonest first."""
    return [text for text, _ in Counter(p.heading.lower() for _, p in uses).most_common()]
