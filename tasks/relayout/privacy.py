"""Telling whether a class, an id or an address gives away whose page a design came from."""

import re
from itertools import accumulate, pairwise

from .model import Article

_SHORTEST = 4


class Privacy:
    def __init__(self, read: Article) -> None:
        names = [read.title.text] if read.title and " " in read.title.text else []
        names += [node.attrs["content"] for node in read.head if node.attrs.get("name") == "author"]
        said = [node.attrs.get("content", node.text()) for node in read.head]
        self._name = {word for name in names for word in _words(name) if len(word) >= _SHORTEST}
        self._pairs = {pair for text in names + said if "/" not in text for pair in _pairs(text)}
        heads = [p for s in read.sections for p in s.paragraphs if p.fields or p.line == p.record]
        texts = [one.text for one in heads] + [field.text for one in heads for field in one.fields]
        self._starts = {start for text in texts for start in accumulate(_words(text)[:6])}

    def tells(self, text: str) -> bool:
        """It has two words of the title or a phrase of the metadata, as in `post-plum-cake`."""
        return bool(self._pairs & _pairs(text)) or sum(w in text.lower() for w in self._name) > 1

    def hints(self, text: str) -> bool:
        """It has a word of the author's name, or is how an employer's or a school's begins."""
        joined = "".join(_words(text))
        begins = len(joined) >= _SHORTEST and joined in self._starts
        return begins or self.tells(text) or any(word in text.lower() for word in self._name)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _pairs(text: str) -> set[str]:
    return {a + b for a, b in pairwise(_words(text)) if min(len(a), len(b)) > 2}
