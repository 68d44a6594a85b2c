"""The ordering rule and the repetition rule (Chung et al., section 3.3)."""

import pandas as pd

_COUNTS = ["documents", "position", "repetitive", "holders", "plurals", "frequent"]


def order(paths: pd.DataFrame) -> pd.DataFrame:
    """A row for each `child` concept of each `element`, by its mean position.

    a: education, skills
    b: education, skills   =>   resume (education, skills)
    c: skills, education

    Unified paths pool their counts. Ties go by name.
    """
    declared = paths[paths["element"] != ""]
    below = paths.rename(columns={"element": "name", "concept": "child"})
    below = below.merge(declared[["path", "element"]], left_on="parent", right_on="path")
    groups = below.groupby(["element", "child"])
    children = groups[_COUNTS].sum().join(groups["name"].max()).reset_index()
    parents = declared.groupby("element")["elements"].sum()[children["element"]].to_numpy()
    children = children.assign(
        frequent=children["frequent"] > 0,
        mean_position=children["position"] / children["documents"] / 1000,
        share=children["holders"] / parents,
    )
    return children.sort_values(["element", "mean_position", "child"], ignore_index=True)


def repeat(children: pd.DataFrame, multiplicity: float) -> pd.DataFrame:
    """Mark a child `repeated` if enough of the documents that hold it are repetitive.

    a: date, date, date
    b: date, date, date   =>   courses (date+)
    c: date
    """
    return children.assign(repeated=children["repetitive"] / children["documents"] > multiplicity)
