"""ARIA tabs as sections. A reader sees every panel in turn, so all are kept."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from ..tree import TEXT_NODE, Node
from .frames import SOURCES

_SHOWN = ";display:block!important;visibility:inherit!important;opacity:1!important"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_LARGEST_LABEL = 60  # nodes
_HEADING = re.compile(r"h([1-6])")


def open_tabs(root: Node) -> None:
    """Show each panel, and move its tab's text to its top, as a heading.

        h1 "Ivo"                              h1 "Ivo"
        tablist ─ tab "Awards"           →    tablist
        tabpanel hidden ─ h2 "2001"           tabpanel ┬ heading, level 2 "Awards"
                                                       └ h2, level 3 "2001"

    The heading ranks below the one before the tabs, and above all in the panel.
    """
    labels = {}
    for panel, tab in list(_pairs(root)):
        panel.attrs.pop("hidden", None)
        panel.attrs.pop("aria-hidden", None)
        panel.attrs["style"] = (panel.attrs.get("style", "") + _SHOWN).lstrip(";")
        if tab and (label := _take_label(tab, panel)):
            labels[id(panel)] = label
    _rank(root, labels)


def _pairs(root: Node) -> Iterator[tuple[Node, Node | None]]:
    """Each panel with the tab that it names, that names it, or that is next in order.

    Pages repeat ids from one set of tabs to the next, so the nearest tab above counts.
    """
    nodes = [node for node in root.walk() if _role(node) in ("tablist", "tab", "tabpanel")]
    named = {key: tab for tab in reversed(nodes) if _role(tab) == "tab" for key in _keys(tab)}
    panels = {("for", node.attrs.get("id")) for node in nodes if _role(node) == "tabpanel"}
    rows: list[deque[Node]] = [deque()]
    used: set[int] = set()
    for node in nodes:
        if _role(node) == "tablist":
            rows.append(deque())
        elif _role(node) == "tab":
            for key in _keys(node):  # of tabs that share a panel, it shows the selected one's
                if id(named[key]) in used or named[key].attrs.get("aria-selected") != "true":
                    named[key] = node
            if panels.isdisjoint(_keys(node)):
                rows[-1].append(node)
        else:
            keys = [("id", name) for name in node.attrs.get("aria-labelledby", "").split()]
            keys.append(("for", node.attrs.get("id", "")))
            tab = next((named[key] for key in keys if key in named), None) or _next(rows, used)
            yield node, None if id(tab) in used else tab
            used.add(id(tab))


def _keys(tab: Node) -> list[tuple[str, str]]:
    targets = (tab.attrs.get(name, "").rpartition("#")[2] for name in _TARGETS)
    keys = [("for", name) for target in targets for name in target.split()]
    return keys + [("id", name) for name in tab.attrs.get("id", "").split()]


def _next(rows: list[deque[Node]], used: set[int]) -> Node | None:
    """The first unused tab of the innermost list that has one."""
    while rows[-1] or len(rows) > 1:
        if not rows[-1]:
            rows.pop()
        elif id(tab := rows[-1].popleft()) not in used:
            return tab
    return None


def _take_label(tab: Node, panel: Node) -> Node | None:
    """The panel's heading, unless it is empty or the tab is a carousel's numbered dot."""
    if not _is_label(tab):
        return None
    words = _words(tab)
    name = words or tab.attrs.get("aria-label", tab.attrs.get("title", "")).casefold().split()
    if not name or re.fullmatch(r"\W*\d?\d?\W*", "".join(name)):
        return None
    first = next(filter(_is_content, islice(panel.walk(), 1, None)), None)
    if first is None:
        return None
    if _level(first) and _is_label(first) and _words(first) == name:  # the panel says it already
        return first
    content = tab.children
    if not words:
        content = [Node(TEXT_NODE, tab.attrs.get("aria-label") or tab.attrs["title"])]
    heading, tab.children = Node("div", "", content), []
    for node in filter(_level, heading.walk()):
        node.tag, node.attrs = "span", {}
    heading.attrs = {"role": "heading"}
    panel.children.insert(0, heading)
    return heading


def _rank(root: Node, labels: dict[int, Node]) -> None:
    """Set the levels of the labels, and push the headings in each panel below its label."""
    # For the page and each open panel: the levels of its open headings, as written and as set.
    outlines: list[list[tuple[int, int]]] = [[(0, 0)]]
    heads = set(map(id, labels.values()))
    pending: list[Node | None] = [root]
    while pending:
        if (node := pending.pop()) is None:
            outlines.pop()
            continue
        if label := labels.get(id(node)):
            # With no heading above, level 1 is left to the page's title.
            outlines.append([(0, _set_level(label, max(outlines[-1][-1][1], 1) + 1))])
            pending.append(None)
        if _role(node) == "tab" and _is_label(node):
            continue  # an accordion's tabs are headings, but not those that its panels are under
        if (level := _level(node)) and id(node) not in heads and not _holds_tab(node):
            outline = outlines[-1]
            while outline[-1][0] >= level:
                outline.pop()
            inside = len(outlines) > 1
            outline.append((level, _set_level(node, outline[-1][1] + 1) if inside else level))
        pending.extend(reversed(node.children))


def _holds_tab(heading: Node) -> bool:
    return any(_role(node) == "tab" for node in islice(heading.walk(), _LARGEST_LABEL))


def _set_level(heading: Node, level: int) -> int:
    heading.attrs |= {"role": "heading", "aria-level": str(level)}
    return level


def _level(node: Node) -> int:
    """A heading's level, and 0 for any other node."""
    tag = _HEADING.fullmatch(node.tag)
    if not tag and _role(node) != "heading":
        return 0
    given = node.attrs.get("aria-level", "").strip()
    return int(given) if re.fullmatch("[1-9]", given) else int(tag[1]) if tag else 2


def _role(node: Node) -> str:
    return node.attrs.get("role", "").strip().lower().partition(" ")[0]


def _is_label(node: Node) -> bool:
    """An unclosed tab holds all that follows it."""
    inside = list(islice(node.walk(), _LARGEST_LABEL))
    return len(inside) < _LARGEST_LABEL and all(_role(n) != "tabpanel" for n in inside)


def _is_content(node: Node) -> bool:
    if node.tag == TEXT_NODE:
        return not node.val.isspace()
    return node.tag == "img" or node.tag in SOURCES or _role(node) == "tabpanel" or _level(node) > 0


def _words(node: Node) -> list[str]:
    return node.text().casefold().split()
