"""Which language a page is in."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from ...config.language import DEFAULT, code_of, languages
from ..tree import Node
from .words import stop_words, words

_WORDS_READ = 2000
# Names and abbreviations look like foreign stop words ('Los Angeles', 'MIT'): a few do not count.
_LEAST_DIFFERENT_WORDS = 3
_META_NAMES = ("content-language", "language", "dc.language", "og:locale")


def page_language(dom: Node, texts: Iterable[str], given: str | None = None) -> str:
    """The language that is given, else the one that the page declares, else that of its words."""
    return given or _declared(dom) or detect(texts)


def _declared(dom: Node) -> str | None:
    roots = [dom, *(child for child in dom.children if child.tag == "body")]
    tags = [root.attrs.get(name, "") for root in roots for name in ("lang", "xml:lang")]
    tags += (
        node.attrs.get("content", "")
        for head in dom.children
        if head.tag == "head"
        for node in head.children
        if any(
            node.attrs.get(a, "").lower() in _META_NAMES for a in ("http-equiv", "name", "property")
        )
    )
    return next(filter(None, map(code_of, tags)), None)


def detect(texts: Iterable[str]) -> str:
    """The language whose stop words the texts use most. English where they show none."""
    said: list[str] = []
    for text in texts:
        said += words(text[: 10 * _WORDS_READ])
        if len(said) >= _WORDS_READ:
            break
    users = _users()
    votes = Counter({DEFAULT: 0})
    different: Counter[str] = Counter()
    for word, count in Counter(filter(users.__contains__, said)).items():
        different.update(users[word])
        votes.update(dict.fromkeys(users[word], count))
    known = (c for c in votes if c == DEFAULT or different[c] >= _LEAST_DIFFERENT_WORDS)
    return max(known, key=votes.__getitem__)


@cache
def _users() -> dict[str, list[str]]:
    """The languages in which each word is a stop word. A lone Latin letter is often an initial."""
    users: dict[str, list[str]] = {}
    for code in languages():
        for word in stop_words(code):
            if len(word) > 1 or not word.isascii():
                users.setdefault(word, []).append(code)
    return users
