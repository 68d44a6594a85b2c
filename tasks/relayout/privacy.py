"""Telling whether a class, an id or an address gives away whose page a design came from."""

import re
from itertools import accumulate, pairwise

from .model import Article

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST = 4


class Privacy:
    def __init__(self, read: Article) -> None:
        titles = [read.title.text] if read.title and " " in read.title.text else []
        authors = [n.attrs["content"] for n in read.head if n.attrs.get("name") == "author"]
        self._name = _words(*titles, *authors)
        self._title = self._name | _words(*(node.text() for node in read.head))
        said = [
            *titles,
            *(
                n.attrs.get("content", n.text())
                for n in read.head
                if "/" not in n.attrs.get("content", "")
            ),
        ]
        self._pairs = {pair for text in said for pair in _pairs(text)}
        records = [e for chapter in read.chapters for e in chapter.entries if e.record]
        names = [field.text for record in records for field in record.fields]
        names += [record.paragraphs[0].text for record in records]
        self._values = {
            start
            for name in names
            for start in accumulate(_WORD.findall(name.lower())[:6])
            if len(start) >= _SHORTEST
        }

    def tells(self, text: str) -> bool:
        """It has two words of the title or a phrase of the metadata, as in `post-plum-cake`."""
        phrase = not self._pairs.isdisjoint(_pairs(text))
        return phrase or sum(word in text.lower() for word in self._title) > 1

    def hints(self, text: str) -> bool:
        """It has a word of the author's name, or is how an employer's or a school's begins."""
        text = text.lower()
        named = any(word in text for word in self._name)
        return named or self.tells(text) or "".join(_WORD.findall(text)) in self._values


def _pairs(text: str) -> set[str]:
    return {a + b for a, b in pairwise(_WORD.findall(text.lower())) if min(len(a), len(b)) > 2}


def _words(*texts: str) -> set[str]:
    return {word for word in _WORD.findall(" ".join(texts).lower()) if len(word) >= _SHORTEST}
