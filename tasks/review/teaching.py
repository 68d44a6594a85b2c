"""Which pages would teach the model most, if the user corrected them.

A correction teaches what the words on its page mean. So a page is worth the words that it holds in
doubtful places, by how many other pages hold them in doubtful places too, less those that corrected
pages have taught. benchmarks/teaching.py compares this with other choices.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from math import sqrt

from ..attributes import CONFIDENCE
from ..corrections.place import WORD
from ..tree import OTHER, SECTION, TEXT, Node

Doubts = dict[str, float]

_IN_HEADING = 5  # a word of a heading counts as so many others
_LEAST = 0.2  # doubt, as what the rules are sure of is often wrong for a new topic
_LEFT = 0.3  # of a word's worth, after each page that has taught it
_MOST_WORDS = 300  # of a page, so that length alone is no merit, and memory is bounded


def doubts(document: Node) -> Doubts:
    """The page's words, each with how unsure the rules are of the text in which it stands."""
    found: Doubts = {}
    for part in (child for child in document.children if child.tag != OTHER):
        sure = 0 if part.tag in (TEXT, SECTION) else float(part.attrs.get(CONFIDENCE, 1))
        for node in part.walk():
            heads = "level" in node.attrs or (node is part and bool(node.children))
            doubt = max(1 - sure, _LEAST) * (_IN_HEADING if heads else 1)
            for word in filter(str.isalpha, WORD.findall(node.val.casefold())):
                key = f"#{word}" if heads else word
                found[key] = max(doubt, found.get(key, 0))
    return {word: found[word] for word in heapq.nlargest(_MOST_WORDS, found, found.__getitem__)}


class Curriculum:
    def __init__(self, pages: Mapping[str, Doubts]) -> None:
        self._pages = pages
        self._totals: dict[str, float] = defaultdict(float)
        for own in pages.values():
            for word, doubt in own.items():
                self._totals[word] += doubt
        self._ranked = sorted((-self._worth(name, Counter()), name) for name in pages)

    def next(self, corrected: Collection[str], most: int) -> list[str]:
        """Greedily. A page's worth only falls, so few need weighing again."""
        taught = Counter(word for name in corrected for word in self._pages.get(name, ()))
        heap, chosen = [entry for entry in self._ranked if entry[1] not in corrected], list[str]()
        while heap and len(chosen) < most:
            _, name = heapq.heappop(heap)
            entry = -self._worth(name, taught), name
            if heap and entry > heap[0]:
                heapq.heappush(heap, entry)
            else:
                chosen.append(name)
                taught.update(self._pages[name].keys())
        return chosen

    def _worth(self, name: str, taught: Counter[str]) -> float:
        own = self._pages[name]
        return sum(sqrt(max(self._totals[w] - own[w], 0)) * _LEFT ** taught[w] for w in own)
