"""The label paths of a whole corpus, counted into frames."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd
from msgspec import Struct

from ...config.errors import UnrenderError
from .paths import LabelPath, Profile

CHUNK = 100_000  # rows that are held before they are summed
SEQUENCES = 1000  # the commonest child sequences of a path stand for all of them


class Census(Struct):
    paths: pd.DataFrame
    """The sums of `LabelPath`, and `documents`, for each path and number of siblings."""
    sequences: pd.DataFrame
    """`path`, `children` and how many `elements` have them."""
    attributes: list[tuple[str, str]]


def count_paths(profiles: Iterable[Profile]) -> Census:
    """One pass, with whole numbers only, so that the order of documents cannot matter."""
    sums: list[pd.DataFrame] = []
    rows: list[LabelPath] = []
    sequences: Counter[tuple[str, str]] = Counter()
    attributes: set[tuple[str, str]] = set()
    for profile in profiles:
        if len(rows) > CHUNK:
            sums, rows = [_summed(sums, rows)], []
        rows += profile.paths
        sequences.update(profile.sequences)
        attributes.update(profile.attributes)
    if not rows:
        raise UnrenderError("no document is left to find a schema in")
    return Census(_summed(sums, rows), _commonest(sequences), sorted(attributes))


def _summed(sums: list[pd.DataFrame], rows: list[LabelPath]) -> pd.DataFrame:
    frame = pd.concat([*sums, pd.DataFrame(rows).assign(documents=1)])
    return frame.groupby(["path", "siblings"]).sum().reset_index()


def _commonest(sequences: Counter[tuple[str, str]]) -> pd.DataFrame:
    rows = sorted((*key, count) for key, count in sequences.items())
    frame = pd.DataFrame(rows, columns=["path", "children", "elements"])
    frame = frame.sort_values("elements", ascending=False, kind="stable")
    return frame.groupby("path").head(SEQUENCES).reset_index(drop=True)
