"""What a build found, in the words of the user's topic."""

from collections import Counter
from collections.abc import Iterable

from ...config.parts import Structure
from ..schema.model import Schema
from ..schema.paths import Profile

LISTED = 40  # concepts that a summary names


def pages_by_concept(profiles: Iterable[tuple[str, Profile]]) -> tuple[int, dict[str, int]]:
    """How many pages there are, and how many hold each element below the root."""
    pages, holders = 0, Counter[str]()
    for _, profile in profiles:
        pages += 1
        holders.update({p.path.rpartition("/")[2] for p in profile.paths if "/" in p.path})
    return pages, dict(sorted(holders.items()))


def findings(counts: tuple[int, dict[str, int]], schema: Schema, structure: Structure) -> list[str]:
    """
    email: 268 of 300 pages
    fax: 2 of 300 pages
    Dropped from the schema, but still in the tables: fax
    """
    pages, holders = counts
    names = [role.concept for role in structure.roles]
    whole = f"{pages:,} page{'s' * (pages != 1)}"
    lines = [f"{name}: {holders.get(name, 0):,} of {whole}" for name in names[:LISTED]]
    if len(names) > LISTED:
        lines.append(f"... and {len(names) - LISTED:,} more concepts, which the report lists")
    declared = {element.concept for element in schema.elements}
    missing = [name for name in names if name not in declared]
    if dropped := [name for name in missing if name in holders]:
        lines.append(f"Dropped from the schema, but still in the tables: {_some(dropped)}")
    if unseen := [name for name in missing if name not in holders]:
        lines.append(
            f"On no page, so dropped from the schema and empty in the tables: {_some(unseen)}"
        )
    return lines


def _some(names: list[str]) -> str:
    more = f" and {len(names) - LISTED:,} more" * (len(names) > LISTED)
    return ", ".join(names[:LISTED]) + more
