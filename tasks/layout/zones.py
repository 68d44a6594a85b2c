"""Recognising what stands apart from a page's content: menus, footers and widgets."""

import re
from itertools import accumulate

from .model import Box, Layout, Line, Run, Zone

WIDGETS = frozenset(["select", "textarea", "svg", "noscript", "video", "audio"])

_MENU = re.compile(r"(?<![a-z])(?:nav(?:bar|igation)?|menu|breadcrumbs?|toc)(?![a-z])", re.I)
_FOOTER = re.compile(r"(?:^|\s)(?:(?:site|page|main)[-_]?)?(?:footer|contentinfo)(?:\s|$)", re.I)
_COLOPHON = re.compile(
    r"©|\bcopyright\b|all rights reserved|\blast (?:updated?|modified|revised|changed)\b"
    r"|\b(?:powered|generated|hosted) (?:by|on|with)\b",
    re.IGNORECASE,
)
_COLOPHON_LINES = 4


def mark_zones(layout: Layout) -> None:
    """Fill in `zone` on each line."""
    lines = layout.lines
    letters = [0, *accumulate(_letters(line.text) for line in lines)]
    linked = [0, *accumulate(sum(map(_letters, _links(line))) for line in lines)]
    for box in layout.boxes:
        held = letters[box.last] - letters[box.first]
        if 0 < held < letters[-1] / 2 and not lines[box.first].zone:
            share = (linked[box.last] - linked[box.first]) / held
            if zone := _zone(layout, box, share):
                for line in lines[box.first : box.last]:
                    line.zone = zone
    for line in lines[max(len(lines) - _COLOPHON_LINES, 1) :]:
        if len(line.text) < 160 and _COLOPHON.search(line.text):
            line.zone = "footer"


def _zone(layout: Layout, box: Box, linked: float) -> Zone:
    if box.tag in WIDGETS:
        return "widget"
    if (box.tag == "footer" or _FOOTER.search(box.names)) and not any(
        outer.tag in ("article", "section", "blockquote", "li")
        for outer in layout.around(box.parent)
    ):
        return "footer"
    if linked > 0.5 and (box.tag == "nav" or _MENU.search(box.names)):
        return "menu"
    return "menu" if linked > 0.9 and _is_bare_menu(layout, box) else ""


def _is_bare_menu(layout: Layout, box: Box) -> bool:
    """Short links that jump within the page, or that stand at its very top or bottom."""
    runs = [run for line in layout.lines[box.first : box.last] for run in line.runs if _leads(run)]
    targets = {run.href for run in runs}
    at_edge = box.first <= 1 or box.last >= len(layout.lines) - 1
    return (
        len(targets) >= 3
        and sum(run.end - run.start for run in runs) < 25 * len(targets)
        and (at_edge or all(target.startswith("#") for target in targets))
    )


def _leads(run: Run) -> bool:
    return bool(run.href) and not run.href.startswith(("mailto:", "tel:"))


def _links(line: Line) -> list[str]:
    return [line.text[run.start : run.end] for run in line.runs if _leads(run)]


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("|")
