"""Mending tokens by the evidence in them: joining some, and splitting those with several fields."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ....config.language import DEFAULT, language
from ..document import Token
from ..mention import Mention

Cut = tuple[int, int]
"""Where one piece ends and the next begins."""

_MOST_WORDS = 24


class _Grammar(NamedTuple):
    """A language's small words, each with a space on both sides."""

    joining: re.Pattern[str]
    within: tuple[str, ...]
    of: tuple[str, ...]
    placing: tuple[str, ...]
    """Those after which a place is part of a name."""


@cache
def _grammar(code: str) -> _Grammar:
    own = language(code)
    longest_first = sorted([*own.joiners, *own.within, *own.at], key=len, reverse=True)
    joining = re.compile(f" (?:{'|'.join(map(re.escape, longest_first)) or '(?!)'}) ")
    lists = own.within, own.of, own.of + own.at
    return _Grammar(joining, *(tuple(f" {word} " for word in listed) for listed in lists))


def pieces(
    text: str,
    tokens: list[Token],
    hits: list[Mention],
    record: tuple[str, ...],
    code: str = DEFAULT,
) -> list[Token]:
    """Split tokens that hold several instances.

    "Editor at Elm Books Davis"  "CA"  →  "Editor"  "Elm Books"  "Davis, CA"

    The paper cuts just before each instance, which would give "Elm" and "Books".
    """
    if not hits:
        return tokens
    return [
        piece
        for token in _joined(text, tokens, hits)
        for piece in _split(
            text,
            token,
            [hit for hit in hits if hit.kind in ("instance", "pattern")],
            record,
            _grammar(code),
        )
    ]


def _joined(text: str, tokens: list[Token], hits: list[Mention]) -> list[Token]:
    """A hit may span a delimiter, though an instance does not span a comma."""
    spanning = [h for h in hits if h.kind != "instance" or "," not in text[h.start : h.end]]
    joined = tokens[:1]
    for token in tokens[1:]:
        before = joined[-1]
        spanned = any(hit.start < before.end < token.start < hit.end for hit in spanning)
        if spanned and not (token.type or before.type):
            joined[-1] = Token(before.start, token.end, None, token.label, before.joined)
        else:
            joined.append(token)
    return joined


def _split(
    text: str, token: Token, hits: list[Mention], record: tuple[str, ...], words: _Grammar
) -> Iterator[Token]:
    start, joined = token.start, token.joined
    inside = sorted(hit for hit in hits if token.start <= hit.start < token.end)
    if inside and not token.type and text.count(" ", token.start, token.end) < _MOST_WORDS:
        cuts = [
            *_at_joining_words(text, token, inside, record, words),
            *_between_fields(text, inside, record, words),
            *_before_patterns(text, token, inside, record, words),
        ]
        for end, resume in sorted(cuts):
            if start < end and resume < token.end:
                leads_in = resume > end + 1 and not any(start <= hit.start < end for hit in inside)
                yield Token(start, end, None, leads_in, joined)
                start, joined = resume, False
    yield Token(start, token.end, token.type, token.label, joined)


def _at_joining_words(
    text: str, token: Token, hits: list[Mention], record: tuple[str, ...], words: _Grammar
) -> Iterator[Cut]:
    """'Editor at Elm Books' is two fields. The first field of a record is a proper name, so
    'University of California at Davis' is one."""
    start = token.start
    for word in words.joining.finditer(text, token.start, token.end):
        left = {hit.concept for hit in hits if start <= hit.start < word.start()}
        right = any(hit.start >= word.end() for hit in hits)
        name_follows = right or (word[0] not in words.within and not text[word.end()].islower())
        if (left.difference(record[:1]) and name_follows) or (right and not left):
            yield word.span()
            start = word.end()


def _between_fields(
    text: str, hits: list[Mention], record: tuple[str, ...], words: _Grammar
) -> Iterator[Cut]:
    """'Editor Elm Books Ltd' and 'Bachelor of Arts University of Elm' have no delimiter at all."""
    for hit, later in pairwise(hits):
        between = text[hit.end : later.start]
        spaced = between[:1] == between[-1:] == " " and not words.joining.search(between)
        if spaced and (later.concept, hit.concept) == record[:2]:
            if text.startswith(words.of, later.end) and any(of in between for of in words.of):
                yield later.start - 1, later.start
            elif hit.kind != "pattern" and between.istitle():
                yield hit.end, hit.end + 1


def _before_patterns(
    text: str, token: Token, hits: list[Mention], record: tuple[str, ...], words: _Grammar
) -> Iterator[Cut]:
    """A lesser field may trail a name, as a town does."""
    for hit in hits:
        before = text[token.start : hit.start]
        trails = hit.kind == "pattern" and hit.concept not in record and before.endswith(" ")
        if trails and not before.endswith(words.placing):
            yield hit.start - 1, hit.start


def closed(text: str, start: int, end: int) -> int:
    """The end, past the bracket that closes one within: 'BA (Hons' takes its ')'."""
    is_open = text.count("(", start, end) > text.count(")", start, end)
    return end + (is_open and text.startswith(")", end))
