"""What an element's tag and attributes say of it, whatever its style."""

from ..tree import Node
from .model import LEVELS

# A browser never shows what is inside these. In frames it is markup that was not parsed.
NEVER_TEXT = frozenset(
    ["head", "script", "style", "template", "link", "meta", "iframe", "noframes"]
)
_NAMING_ATTRIBUTES = ("class", "id", "role", "itemprop")
_ROLES = {
    "list": "ul",
    "listitem": "li",
    "term": "dt",
    "definition": "dd",
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}


def names_of(node: Node) -> str:
    """Its classes, id and ARIA role."""
    return " ".join([node.attrs[name] for name in _NAMING_ATTRIBUTES if name in node.attrs])


def tag_of(node: Node) -> str:
    """The element that its ARIA role makes of it. The role 'heading' is of level 2 by default."""
    if "role" not in node.attrs and "aria-level" not in node.attrs:
        return node.tag
    role, level = node.attrs.get("role", "").strip().lower(), node.attrs.get("aria-level", "")
    if node.tag in LEVELS or (role == "heading" and node.tag not in ("td", "th", "summary")):
        stated = _count(level.strip()) if level.strip().isdecimal() else LEVELS.get(node.tag, 2)
        return f"h{min(stated, 6)}"
    return _ROLES.get(role, node.tag) if node.tag in ("div", "span") else node.tag


def span_of(cell: Node) -> tuple[int, int]:
    """The rows and columns that a table cell covers."""
    if cell.tag not in ("td", "th"):
        return 1, 1
    rows, columns = (cell.attrs.get(name, "").strip() for name in ("rowspan", "colspan"))
    return _count(rows), _count(columns)


def _count(text: str) -> int:
    return min(max(int(text), 1), 100) if text.isdecimal() and len(text) < 6 else 1
