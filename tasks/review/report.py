"""The review's front end as one page, and the figures of a build that it shows.

report.html holds the figures within it. `unrender review` serves the same page with more scripts.
"""

import hashlib
from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd
from jinja2 import Environment

from ...config.parts import Structure
from ..schema.majority import highest_thresholds
from ..schema.model import Element, Schema
from ..suggest.suggestions import Suggestions
from .columns import ColumnValue
from .coverage import Coverage
from .page_stats import PageStats
from .sheet import CALL, inert

_ASSETS = Path(__file__).parent / "assets"
_VIEWS = ("dom", "places", "address", "page", "pages", "columns", "schema", "concepts")
_FROM_DISK = ("disk",)
_LIVE = ("styled", "uncover", "tags", "editor", "history", "results", "state", "live")
_MOST_PATHS = 5000
_USUAL = 0.5  # a page is expected to hold the concepts that this share of pages do


def overview(
    pages: Collection[tuple[str, PageStats]],
    files: list[str],
    coverage: Coverage,
    paths: pd.DataFrame,
    dtd: str,
    frozen: Schema | None,
    suggestions: Suggestions,
    structure: Structure,
    thresholds: tuple[float, float],
    refused: list[tuple[str, str]],
    incomplete: dict[str, str],
    corrected: dict[str, str],
    labelled: list[str],
    off_topic: list[str],
) -> str:
    """As JSON. `files` are the pages' origins. `incomplete` has a cause for some of those files,
    and `off_topic` lists some. `corrected` has the remarks on each corrected page, and `labelled`
    names those that a model labelled."""
    holders: Counter[str] = Counter()
    elements: Counter[str] = Counter()
    for _, stats in pages:
        holders.update(stats.elements.keys())
        elements.update(stats.elements)
    names = [role.concept for role in structure.roles]
    least = _USUAL * max(len(pages) - len(off_topic), 1)
    usual = {name: holders[name] for name in names if holders[name] >= least}
    rows = [
        (_strength(stats, usual), name, i, round(stats.placed, 2), _held(stats, names), files[i])
        for i, (name, stats) in enumerate(pages)
    ]
    return inert(
        {
            "topic": structure.name,
            "identified": f"{coverage.identified / (coverage.tokens or 1):.0%}",
            "concepts": [
                (r.concept, r.kind, holders[r.concept], elements[r.concept])
                for r in structure.roles
            ],
            "usual": list(usual),
            "pages": sorted(rows, key=lambda row: (row[0], row[-1] not in incomplete, row[1])),
            "paths": _paths(paths, structure, frozen),
            "thresholds": None if frozen else thresholds,
            "dtd": dtd,
            "suggestions": suggestions,
            "refused": refused,
            "incomplete": incomplete,
            "corrected": corrected,
            "labelled": labelled,
            "off_topic": off_topic,
        }
    )


def report(
    figures: str, sheets: Iterable[tuple[str, str]], values: dict[str, list[ColumnValue]] | None
) -> str:
    """`sheets` are those to embed, in the order of the pages. Others are loaded from report/."""
    blocks = {"data": figures, "column-data": inert(values)}
    blocks |= {f"sheet-{n}": sheet[len(CALL) : -1] for n, (_, sheet) in enumerate(sheets)}
    return _page(blocks, live=False)


def application() -> str:
    return _page({}, live=True)


def _page(blocks: dict[str, str], live: bool) -> str:
    names = _VIEWS + (_LIVE if live else _FROM_DISK)
    script = "".join((_ASSETS / f"{name}.js").read_text("utf-8") for name in names)
    template = Environment(autoescape=True, trim_blocks=True).from_string(
        (_ASSETS / "report.html").read_text("utf-8")
    )
    return template.render(
        live=live,
        blocks=blocks,
        style=(_ASSETS / "report.css").read_text("utf-8"),
        script=script,
        digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _strength(page: PageStats, usual: dict[str, int]) -> float:
    """From 0 to 1. Lacking what other pages hold weighs twice as much as loose text does."""
    held = sum(count for name, count in usual.items() if name in page.elements)
    complete = held / sum(usual.values()) if usual else page.placed
    return round((2 * complete + page.placed) / 3, 3)


def _held(page: PageStats, names: list[str]) -> str:
    return "".join("01"[name in page.elements] for name in names)


def _paths(paths: pd.DataFrame, structure: Structure, frozen: Schema | None) -> list[list[object]]:
    """Each with the highest thresholds that keep it: parents first, siblings by position."""
    built = paths["frequent"]
    if frozen:
        elements = frozen.by_name()
        built = paths["path"].map(lambda path: _declares(frozen.root, elements, path))
    paths = paths.assign(built=built).join(highest_thresholds(paths, structure).add_prefix("most_"))
    paths = paths.nlargest(_MOST_PATHS, "documents")
    paths = paths.assign(depth=paths["path"].str.count("/")).sort_values(
        ["depth", "mean_position", "path"]
    )
    columns = [
        "path",
        "support",
        "support_ratio",
        "elements",
        "most_support",
        "most_ratio",
        "built",
    ]
    return list(paths[columns].to_numpy(object).tolist())


def _declares(root: Element, elements: dict[str, Element], path: str) -> bool:
    reached = [root]
    for concept in path.split("/")[1:]:
        inner = (elements[name] for element in reached for name in element.content.names())
        reached = list({element for element in inner if element.concept == concept})
    return bool(reached)
