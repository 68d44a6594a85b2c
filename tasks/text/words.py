"""What a word is, in any script."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import chain

import regex
from Stemmer import Stemmer

from ...config.language import DEFAULT, language

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words, as the inside of a character class."""

SPACED = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
"""A letter or digit of any other script."""

_MARK = r"[\p{M}ﾞﾟ]"
_LETTERS = f"{SPACED}+"
_UNSEEN = "\u00ad\u200c\u200d\u2060"  # the soft hyphen and the joiners

WORD = regex.compile(
    rf"{_LETTERS}(?:{_MARK}+|[{_UNSEEN}]*{_LETTERS})*(?:(?:\+\+|#)(?!\w))?"  # C++ is not C
    rf"|[\p{{L}}\p{{N}}]{_MARK}*",
    regex.V1,
)
"""Letters and digits with their marks. Only a dictionary could tell where a word ends in a script
without spaces, so there each letter is a word, and a phrase is found wherever it stands."""

_UNSPACED_LETTER = regex.compile(rf"[[{UNSPACED}]&&\p{{L}}]", regex.V1)
# Writers leave these marks out. In other scripts a mark makes another word: バス, パス.
_ACCENT = regex.compile(
    rf"(?<=[\p{{Latin}}\p{{Greek}}\p{{Hebrew}}\p{{Arabic}}\d])\p{{M}}+|(?<=е)\u0308|[{_UNSEEN}]"
)
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def words(text: str) -> list[str]:
    """The words of a text, folded: 'Activités, C++' gives activites and c++."""
    return list(chain.from_iterable(map(_words_between_spaces, text.split())))


@lru_cache(maxsize=1 << 15)
def _words_between_spaces(text: str) -> list[str]:
    return list(map(fold, WORD.findall(text)))


def fold(text: str) -> str:
    """One spelling whatever the case, accents and width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def word_count(text: str) -> int:
    """The length of a text in words. Without spaces, two letters count as one."""
    count = len(words(text))
    return count if text.isascii() else count - len(_UNSPACED_LETTER.findall(text)) // 2


def lemmas(text: str, code: str = DEFAULT) -> list[str]:
    """The words in the form by which instances match, whatever their number or case ending."""
    return list(chain.from_iterable(map(_lemmatizer(code), text.split())))


@cache
def _lemmatizer(code: str) -> Callable[[str], list[str]]:
    """A cache for each language, as a key of one string is the quickest to look up."""
    return lru_cache(maxsize=1 << 15)(partial(_lemmas_between_spaces, code=code))


def _lemmas_between_spaces(text: str, code: str) -> list[str]:
    plural = _plural(code)
    if not plural:
        said = _words_between_spaces(text)  # a last vowel sign may be all that tells two apart
        return [w if unicodedata.category(w[-1:] or " ")[0] == "M" else stem(w, code) for w in said]
    # Twice, as courses, course and cours must meet, and statuses and status.
    return [plural.sub("", plural.sub("", word)) for word in _words_between_spaces(text)]


@cache
def _plural(code: str) -> re.Pattern[str] | None:
    """None where Snowball serves. The Latin words of a Chinese page are taken for English."""
    rule = language(code).plural or ("" if _stemmer(code) else language(DEFAULT).plural)
    return re.compile(rule) if rule else None


def stems(text: str, code: str) -> list[str]:
    """The Snowball stem of each word, folded. A language without a stemmer keeps its words."""
    return [stem(word, code) for word in WORD.findall(text)]


@lru_cache(maxsize=1 << 15)
def stem(word: str, code: str) -> str:
    stemmer = _stemmer(code)
    return fold(stemmer.stemWord(unicodedata.normalize("NFKC", word).lower()) if stemmer else word)


@cache
def _stemmer(code: str) -> Stemmer | None:
    try:
        return Stemmer("no" if code in ("nb", "nn") else code, 0)  # one for both Norwegians
    except KeyError:
        return None


@cache
def stop_words(code: str) -> frozenset[str]:
    """Articles, prepositions, pronouns and the like, as `words` gives them."""
    return frozenset(words(" ".join(language(code).stop_words))) | conjunctions(code)


@cache
def conjunctions(code: str) -> frozenset[str]:
    """The words that join the parts of a heading or a list, as `words` gives them."""
    return frozenset(words(" ".join(language(code).conjunctions)))
