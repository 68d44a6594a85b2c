"""What the markup of a page says of its lines and boxes, as numbers that can be compared."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import cached_property, lru_cache
from itertools import accumulate

from ..layout.model import Layout

# What tells one member of a list from the next, and says nothing of its kind.
_VARYING = re.compile(r"\d+|(?<![a-z])(?:odd|even|alt|first|last|active)(?![a-z])", re.IGNORECASE)
_ASIDE = re.compile(
    r"comment(?!ary)|related|recommend|similar|sidebar|widget|banner|cart|basket|modal|popup|"
    r"newsletter|cookie|upsell|cross-?sell|carousel|slider|teaser|popular|recent|promo|filter",
    re.IGNORECASE,
)
_MOST_CLASSES = 4
_MOST_NAMED = 200


@lru_cache(maxsize=1 << 12)
def classes(names: str) -> tuple[str, ...]:
    """'post bg2 post-1043' gives post, bg and post-."""
    found = filter(None, _VARYING.sub("", names[:_MOST_NAMED]).split())
    return tuple(dict.fromkeys(found))[:_MOST_CLASSES]


class Markup:
    """Each list has an item for every box, or for every line."""

    def __init__(self, layout: Layout) -> None:
        self._lines, self._boxes = layout.lines, layout.boxes
        self._ids: dict[Hashable, int] = {}
        self.kinds = [self.id((box.tag, classes(box.names)[:1])) for box in self._boxes]
        """Of boxes: the tag and the first class."""
        counts = (0 if line.zone else line.text.count(" ") + 1 for line in self._lines)
        self.words = [0, *accumulate(counts)]
        """The number of words of content before each line."""

    def id(self, key: Hashable) -> int:
        return self._ids.setdefault(key, len(self._ids))

    @cached_property
    def paths(self) -> list[int]:
        """Of boxes: the tags from the root down."""
        paths: list[int] = []
        for box in self._boxes:
            paths.append(self.id((paths[box.parent] if paths else -1, box.tag)))
        return paths

    @cached_property
    def types(self) -> list[int]:
        """Of lines: the kinds of their box and of that around it, and how they begin."""
        kinds, boxes = self.kinds, self._boxes
        return [
            self.id((kinds[n.box], boxes[boxes[n.box].parent].tag, n.runs[0].tags, n.bullet))
            for n in self._lines
        ]

    @cached_property
    def asides(self) -> list[bool]:
        """Of boxes: its name or that of one around it sets it apart from the page's subject. A box
        that holds most of the page is no aside, whatever it is called."""
        apart = set(filter(_ASIDE.search, {box.names for box in self._boxes}))
        found: list[bool] = []
        for box in self._boxes:
            named = box.tag == "aside" or box.names in apart
            is_small = 2 * (self.words[box.last] - self.words[box.first]) < self.words[-1]
            found.append((named and is_small) or (box.parent >= 0 and found[box.parent]))
        return found

    @cached_property
    def repeats(self) -> list[int]:
        """Of boxes: the length of the longest list of like boxes, each of several lines, that it
        is in."""
        keys = [
            (box.parent, kind)
            if box.last - box.first > 2 and (box.names or box.tag != "div")
            else 0
            for box, kind in zip(self._boxes, self.kinds, strict=True)
        ]
        counts, found = Counter(filter(None, keys)), list[int]()
        for box, key in zip(self._boxes, keys, strict=True):
            is_small = 3 * (box.last - box.first) < len(self._lines)
            found.append(max(counts[key] * is_small, found[box.parent] if found else 0))
        return found

    def common_box(self, first: int, last: int) -> int:
        """The innermost box that holds both lines."""
        index = self._lines[first].box
        while self._boxes[index].parent >= 0 and not (
            self._boxes[index].first <= last < self._boxes[index].last
        ):
            index = self._boxes[index].parent
        return index
