"""report.html: a fixed page and script, and the build's figures as JSON within it."""

import hashlib
from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd
from jinja2 import Environment

from ...config.parts import Structure
from ..schema.majority import majority
from .sheet import CALL, inert
from .suggest import Suggestions
from .vitals import Vitals

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("dom.js", "page.js", "pages.js", "schema.js", "concepts.js")
_MOST_PATHS = 5000
_USUAL = 0.5  # a page is expected to hold the concepts that this share of pages do


def report(
    pages: Collection[tuple[str, Vitals]],
    sheets: Iterable[tuple[str, str]],
    paths: pd.DataFrame,
    dtd: str,
    suggestions: Suggestions,
    structure: Structure,
    bounds: tuple[float, float, Structure | None],
    refused: list[tuple[str, str]],
) -> str:
    """`sheets` are those to embed, in the order of `pages`. Others are loaded from report/."""
    holders: Counter[str] = Counter()
    elements: Counter[str] = Counter()
    identified = tokens = 0
    for _, vitals in pages:
        holders.update(vitals.elements.keys())
        elements.update(vitals.elements)
        identified, tokens = (
            identified + vitals.coverage.identified,
            tokens + vitals.coverage.tokens,
        )
    names = [role.concept for role in structure.roles]
    usual = {name: holders[name] for name in names if holders[name] >= _USUAL * len(pages)}
    data = {
        "concepts": [
            (r.concept, r.kind, holders[r.concept], elements[r.concept]) for r in structure.roles
        ],
        "usual": list(usual),
        "pages": sorted(
            (_strength(v, usual), name, i, round(v.placed, 2), _held(v, names))
            for i, (name, v) in enumerate(pages)
        ),
        "paths": _paths(paths, bounds[2]),
        "thresholds": bounds[:2],
    }
    script = "".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    template = Environment(autoescape=True, trim_blocks=True).from_string(
        (_ASSETS / "report.html").read_text("utf-8")
    )
    return template.render(
        topic=structure.name,
        pages=len(pages),
        identified=identified / (tokens or 1),
        frequent=paths["frequent"].sum(),
        dtd=dtd,
        suggestions=suggestions,
        refused=refused,
        data=inert(data),
        sheets=(sheet[len(CALL) : -1] for _, sheet in sheets),
        style=(_ASSETS / "report.css").read_text("utf-8"),
        script=script,
        digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _strength(page: Vitals, usual: dict[str, int]) -> float:
    """From 0 to 1. Lacking what other pages hold weighs twice as much as loose text does."""
    held = sum(count for name, count in usual.items() if name in page.elements)
    complete = held / sum(usual.values()) if usual else page.placed
    return round((2 * complete + page.placed) / 3, 3)


def _held(page: Vitals, names: list[str]) -> str:
    return "".join("01"[name in page.elements] for name in names)


def _paths(paths: pd.DataFrame, structure: Structure | None) -> list[list[object]]:
    """Enough for the script to prune by any thresholds: parents first, siblings by position."""
    paths = majority(paths, 0, 0, structure)
    paths = paths.nlargest(_MOST_PATHS, "documents")
    paths = paths.assign(depth=paths["path"].str.count("/")).sort_values(
        ["depth", "mean_position", "path"]
    )
    columns = ["path", "support", "support_ratio", "elements", "frequent"]
    return list(paths[columns].to_numpy(object).tolist())
