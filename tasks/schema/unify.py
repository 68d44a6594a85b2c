"""One declaration for similarly structured components, and a name of its own for each homonym.

Chung et al. mention unification and leave it out; the method is ours.
"""

from collections import defaultdict
from itertools import count

import pandas as pd
from msgspec import Struct

from ..tree import ENTRY, TEXT, TEXT_NODE


class _Component(Struct, eq=False):
    """Paths that end in one concept and share a declaration."""

    concept: str
    height: int
    shares: dict[str, float]
    """How usual each child is under the first and commonest path."""
    children: dict[str, "_Component"]
    paths: list[str]

    def takes(self, other: "_Component", similarity: float) -> bool:
        """A child in common must itself be unified, since a content model can name only one."""
        shares = [
            (self.shares.get(name, 0), other.shares.get(name, 0))
            for name in sorted({*self.shares, *other.shares})
        ]
        return sum(map(min, shares)) >= similarity * sum(map(max, shares)) and all(
            self.children.get(name, child) is child for name, child in other.children.items()
        )


def unify(paths: pd.DataFrame, similarity: float) -> pd.DataFrame:
    """Give each frequent path the name of its `element`.

    education/entry  (degree, date)        education-entry
    experience/entry (position, date)  =>  experience-entry
    awards/entry     (date)                entry
    projects/entry   (date)                entry

    Likeness is the Jaccard index of two paths' children, weighted by their support ratios. Only
    paths of one height are unified, from the leaves up, so no element comes to contain itself.
    """
    frequent = paths[paths["frequent"] & (paths["concept"] != TEXT_NODE)]
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    heights = dict.fromkeys(frequent["path"], 0)
    for row in reversed(frequent.to_dict("records")):
        shares[row["parent"]][row["concept"]] = row["support_ratio"]
        heights[row["parent"]] = max(heights.get(row["parent"], 0), heights[row["path"]] + 1)
    commonest = frequent.sort_values("documents", ascending=False, kind="stable")["path"]
    homonyms: dict[str, list[_Component]] = defaultdict(list)
    of_path: dict[str, _Component] = {}
    for path in sorted(commonest, key=heights.__getitem__):
        children = {name: of_path[f"{path}/{name}"] for name in shares[path]}
        new = _Component(path.rpartition("/")[2], heights[path], shares[path], children, [path])
        of_path[path] = _absorb(new, homonyms[new.concept], similarity)
    homonyms.pop(TEXT, None)  # it makes two paths more alike, but is declared once for all
    names = _names(homonyms)
    return paths.assign(element=[names.get(path, "") for path in paths["path"]])


def _absorb(new: _Component, known: list[_Component], similarity: float) -> _Component:
    for component in known:
        if component.height == new.height and component.takes(new, similarity):
            component.paths += new.paths
            component.children |= new.children
            return component
    known.append(new)
    return new


def _names(homonyms: dict[str, list[_Component]]) -> dict[str, str]:
    """The root, or else the most widely used homonym, keeps the plain name.

    A record that only one section holds is named after it even so: `education-entry`.
    """
    names: dict[str, str] = {}
    taken = {*homonyms, TEXT}
    for concept, components in sorted(homonyms.items()):
        plain = max(components, key=lambda c: (concept in c.paths, len(c.paths)))
        one_of_a_kind = concept == ENTRY and len(components) > 1 and len(plain.paths) == 1
        for component in components:
            name = concept
            if component is not plain or (one_of_a_kind and concept not in component.paths):
                parents = sorted({path.split("/")[-2] for path in component.paths})
                base = "-".join([*parents[:2], concept])
                numbered = (f"{base}-{n}" if n > 1 else base for n in count(1))
                taken.add(name := next(name for name in numbered if name not in taken))
            names |= dict.fromkeys(component.paths, name)
    return names
