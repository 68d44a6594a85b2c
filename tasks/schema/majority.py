"""Frequent paths, which make up the majority schema (Chung et al., sections 3.2 and 4.2)."""

from math import nan

import pandas as pd

from ...config.parts import Structure
from ...config.thresholds import Thresholds
from ..tree import TEXT_NODE
from .census import Census

PUBLISHED = [
    "path",
    "documents",
    "support",
    "support_ratio",
    "mean_position",
    "multiplicity",
    "frequent",
]


def support(census: Census, repetition: int) -> pd.DataFrame:
    """A row for each label path, parents first.

    Support counts the documents that hold a path. The paper counts occurrences, with which it
    could exceed 1.
    """
    counts = census.paths
    counts = counts.assign(
        repetitive=counts["documents"].where(counts["siblings"] >= repetition, 0)
    )
    paths = counts.drop(columns="siblings").groupby("path").sum().reset_index()
    paths["parent"] = [path.rpartition("/")[0] for path in paths["path"]]
    paths["concept"] = [path.rpartition("/")[2] for path in paths["path"]]
    documents = paths["documents"]
    above = paths["parent"].map(paths.set_index("path")["documents"]).fillna(documents)
    return paths.assign(
        support=documents / documents[paths["parent"] == ""].sum(),
        support_ratio=documents / above,
        mean_position=paths["position"] / documents / 1000,
        multiplicity=paths["repetitive"] / documents,
    )


def bounds(
    thresholds: Thresholds, structure: Structure | None
) -> tuple[float, float, Structure | None]:
    """What `majority` prunes by. The Data Guide and the lower bound are its two extremes."""
    if thresholds.target == "majority":
        return thresholds.support, thresholds.ratio, structure
    return (0, 0, None) if thresholds.target == "dataguide" else (1, 1, None)


def majority(
    paths: pd.DataFrame, least_support: float, least_ratio: float, structure: Structure | None
) -> pd.DataFrame:
    """Mark the paths that are `explored`, and those of them that are `frequent`.

    The search starts at the commonest root. It extends only frequent paths, and only as the
    constraints allow.
    """
    most = highest_thresholds(paths, structure)
    frequent = (most["support"] >= least_support) & (most["ratio"] >= least_ratio)
    reached = paths["parent"].isin(paths["path"][frequent]) & most["support"].notna()
    return paths.assign(explored=frequent | reached, frequent=frequent)


def highest_thresholds(paths: pd.DataFrame, structure: Structure | None) -> pd.DataFrame:
    """For each path, the highest `support` and `ratio` that keep it; NaN if none does.

    A path goes when its parent goes. The parts of a field stay with it, however rare.
    """
    root = paths[paths["parent"] == ""].nlargest(1, "documents")["path"].iloc[0]
    most = {root: (1.0, 1.0)}
    rows = paths[["path", "parent", "support", "support_ratio"]].to_numpy(object)
    for path, parent, share, ratio in rows:
        if (above := most.get(parent)) and _allowed(path, structure):
            is_part = structure and structure.is_part(*path.split("/")[-2:])
            most[path] = above if is_part else (min(above[0], share), min(above[1], ratio))
    found = [most.get(path, (nan, nan)) for path in paths["path"]]
    return pd.DataFrame(found, paths.index, ["support", "ratio"])


def _allowed(path: str, structure: Structure | None) -> bool:
    return not structure or path.endswith(TEXT_NODE) or structure.allows_path(path.split("/")[1:])


def paths_file(paths: pd.DataFrame) -> bytes:
    return paths[PUBLISHED].to_parquet(index=False)


def search_summary(paths: pd.DataFrame) -> str:
    explored, frequent = paths["explored"].sum(), paths["frequent"].sum()
    return f"Label paths: {len(paths):,} seen, {explored:,} explored, {frequent:,} frequent"
