"""Which locale a page is in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from ...config.language import DEFAULT, Locale, languages, locale_of
from ..tree import Node
from .units import signs
from .vocabulary import phrases, plain
from .words import stop_words, words

_WORDS_READ = 2000
# Names and abbreviations look like foreign stop words ('Los Angeles', 'MIT'): a few do not count.
_LEAST_DIFFERENT_WORDS = 3
_META_NAMES = ("content-language", "language", "dc.language", "og:locale")


def page_locale(dom: Node, texts: Iterable[str], given: str | None = None) -> Locale:
    """The language that is given, else the one that the page declares, else that of its words.
    The region may come from any tag of that language."""
    tags = [locale for tag in (given or "", *_declared(dom)) if (locale := locale_of(tag))]
    code = tags[0].language if tags else detect(texts)
    return next(
        (tag for tag in tags if tag.language == code and tag.region),
        tags[0] if tags else Locale(code),
    )


def _declared(dom: Node) -> list[str]:
    roots = [dom, *(child for child in dom.children if child.tag == "body")]
    tags = [root.attrs.get(name, "") for root in roots for name in ("lang", "xml:lang")]
    return tags + [
        node.attrs.get("content", "")
        for head in dom.children
        if head.tag == "head"
        for node in head.children
        if any(
            node.attrs.get(a, "").lower() in _META_NAMES for a in ("http-equiv", "name", "property")
        )
    ]


def named_currency(texts: Iterable[str], locale: Locale) -> str:
    """The one that a note such as 'All prices are in CAD' names, if the page names only one."""
    found = set()
    for text in texts:
        if note := _price_note(locale.language).search(folded := plain(text)):
            end, sign = signs(locale).starting(folded, note.end()) or (0, None)
            if sign and len(sign.currencies) == 1 and sign.fits(text[note.end() : end]):
                found.add(sign.usual)
    return found.pop() if len(found) == 1 else ""


@cache
def _price_note(code: str) -> re.Pattern[str]:
    return re.compile(rf"{phrases('priced_in', code).pattern}:? ")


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
