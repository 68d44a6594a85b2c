"""Pattern discovery for FindPartition: where a sequence of types repeats."""

from collections import Counter
from itertools import groupby, pairwise

from rapidfuzz.distance import Indel

Type = tuple[int, ...]
"""A leaf's type is one number, and a partition's is the sequence of its leaves' types."""

LONGEST_PATTERN = 12
_LEAST_COVERAGE = 0.5
_LEAST_SIMILARITY = 0.6


def sequence(types: list[Type]) -> Type:
    """The type of a partition. Three bullets or four make no difference to it."""
    leaves = (leaf for type_ in types[: 4 * LONGEST_PATTERN] for leaf in type_)
    return tuple([leaf for leaf, _ in groupby(leaves)][:LONGEST_PATTERN])


def similar(a: Type, b: Type) -> bool:
    """Equal, or with the same first leaf and a small edit distance."""
    if a == b or a[0] != b[0]:
        return a == b
    distinct = list(dict.fromkeys(a)), list(dict.fromkeys(b))
    return Indel.normalized_similarity(*distinct) >= _LEAST_SIMILARITY


def maximal_repeat(symbols: list[int]) -> Type:
    """The substring of two or more symbols whose disjoint occurrences cover the most, and among
    those the one that occurs most. Empty where none occurs twice."""
    best: Type = ()
    most = (0, 0)
    for length in range(2, min(LONGEST_PATTERN, len(symbols) // 2) + 1):
        counts: Counter[Type] = Counter()
        free_from: dict[Type, int] = {}
        for start in range(len(symbols) - length + 1):
            pattern = tuple(symbols[start : start + length])
            if free_from.get(pattern, 0) <= start:
                counts[pattern] += 1
                free_from[pattern] = start + length
        pattern, count = counts.most_common(1)[0]
        if count < 2:
            break
        if (count * length, count) > most and not _is_periodic(pattern):
            best, most = pattern, (count * length, count)
    return best


def occurrences(symbols: list[int]) -> list[int]:
    """Where each occurrence of the maximal repeat starts, counting those that miss a symbol.

    x a b c a c a b c    →    x | a b c | a c | a b c
    """
    pattern = maximal_repeat(symbols)
    once = {symbol for symbol, count in Counter(pattern).items() if count == 1}
    # A pattern can be found in any rotation. Records begin as the first one does.
    opener = next((symbol for symbol in symbols if symbol in once), None)
    starts = [i for i, symbol in enumerate(symbols) if symbol == opener]
    covered = sum(
        len(set(pattern).intersection(symbols[a:b])) for a, b in pairwise([*starts, None])
    )
    return starts if starts and covered >= _LEAST_COVERAGE * (len(symbols) - starts[0]) else []


def _is_periodic(pattern: Type) -> bool:
    return any(pattern[step:] == pattern[:-step] for step in range(1, len(pattern) // 2 + 1))
