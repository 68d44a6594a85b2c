"""Recognising what stands apart from a page's content: menus, footers and widgets."""

import re
from collections import Counter
from itertools import accumulate, pairwise

from .features import says
from .model import Box, Layout, Line, TextRun, Zone

WIDGETS = frozenset(["select", "textarea", "svg", "noscript", "video", "audio"])

_MENU = re.compile(r"(?<![a-z])(?:nav(?:bar|igation)?|menu|breadcrumbs?|toc)(?![a-z])", re.I)
_PAGER = re.compile(r"\bnav(?:header|footer)\b")  # DocBook's, which also name the pages
_FOOTER = re.compile(r"(?:^|\s)(?:(?:site|page|main)[-_]?)?(?:footer|contentinfo)(?:\s|$)", re.I)
_COPYRIGHT = re.compile(
    r"©|\bcopyright\b(?:\W*(?:\(c\)|\d)|.*\b(?:19|20)\d\d\b)|\(c\) ?\d{4}", re.I
)
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:\w{1,6} |[A-Z]-)?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:/|\w\w\w?) ?\d{1,3})?[-–— ]*"
)
_COLOPHON_LINES = 4
_SKIP_LINKS = 2
"""So many lines may open a page with a link past its menus."""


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
                    line.zone = line.zone or zone
    _mark_page_turns(lines)
    for line in lines[:_SKIP_LINKS]:
        if (
            len(lines) > _SKIP_LINKS
            and not line.level
            and _jumps(line)
            and line.runs[0].href != "#"
        ):
            line.zone = line.zone or "menu"
    for line in lines[max(len(lines) - _COLOPHON_LINES, 1) :]:
        if len(line.text) < 160 and _is_colophon(line, layout.language):
            line.zone = "ignored" if line.zone == "ignored" else "footer"


def is_marked_up(layout: Layout, box: Box) -> bool:
    """Whether the box stands apart, and its own tag, class or role calls it a menu or a footer."""
    named = box.tag in ("nav", "footer") or _MENU.search(box.names) or _FOOTER.search(box.names)
    return bool(named) and all(line.zone for line in layout.lines[box.first : box.last])


def _is_colophon(line: Line, language: str) -> bool:
    """An item, a cell or a sentence may speak of copyright, or of what powers a thing."""
    if line.code or line.level or line.position:
        return False
    if _COPYRIGHT.search(line.text):
        return "©" in line.text or not line.depth
    opening = " ".join(line.text.split()[:6]) if line.prose else line.text
    return not line.depth and says(opening, "colophon", language)


def _mark_page_turns(lines: list[Line]) -> None:
    """A printed document has a page number above each rule, and a link to its contents below."""
    turns = [(above, below) for above, below in pairwise(lines) if below.ruled]
    numbers = [above for above, _ in turns if _PAGE_NUMBER.fullmatch(above.text)]
    for line in numbers if len(numbers) > 1 else ():
        if line.style.align and not (line.position or line.depth or line.level):
            line.zone = line.zone or "footer"
    jumps = [n for n in lines if _jumps(n)]
    counts = Counter((line.text, line.runs[0].href) for line in jumps if line.ruled or line.level)
    for line in jumps:
        if counts[line.text, line.runs[0].href] > 1 and line.runs[0].href != "#":
            line.zone = line.zone or "menu"


def _jumps(line: Line) -> bool:
    return not line.code and all(run.href[:1] == "#" for run in line.runs)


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
    if linked > 0.1 and box.last - box.first < 10 and _PAGER.search(box.names):
        return "menu"
    if linked > 0.5 and box.tag == "table" and _is_contents(layout.lines[box.first : box.last]):
        return "menu"
    return "menu" if linked > 0.9 and _is_bare_menu(layout, box) else ""


def _is_contents(lines: list[Line]) -> bool:
    """Rows of links into the page, each with its page number."""
    jumps = sum(line.runs[0].href[:1] == "#" for line in lines)
    numbers = sum(line.text.isdecimal() for line in lines)
    return numbers > 1 and jumps >= numbers and jumps + numbers > 0.6 * len(lines)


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


def _leads(run: TextRun) -> bool:
    return bool(run.href) and not run.href.startswith(("mailto:", "tel:"))


def _links(line: Line) -> list[str]:
    return [line.text[run.start : run.end] for run in line.runs if _leads(run)]


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("|")
