"""What two widespread scripts do to a page as it loads. No script is ever run."""

import re
from contextlib import suppress

from ..tree import TEXT_NODE, Node

COMMENT = "#comment"
"""React marks its boundaries with comments. They are in the tree only until this module is done."""

BOUNDARY = re.compile(r"<[!/](?:--)?\s*/?\$")
"""Markup that may give such a comment."""

SEGMENT = re.compile(r"S:[0-9a-f]")
"""The end of a segment's id."""

_BOUNDARY_DEPTH = {"$": 1, "$?": 1, "$!": 1, "$~": 1, "/$": -1}
_PLACEHOLDER = re.compile(r"(.*)[BP](:[0-9a-f]+)")
_CALL = re.compile(r"""\$R([CRS])\(\s*["']([^"']{1,99})["']\s*,\s*["']([^"']{1,99})["']""")
_PROTECTED_LINK = "/cdn-cgi/l/email-protection#"


def is_boundary(comment: str) -> bool:
    return comment in _BOUNDARY_DEPTH


def place_segments(root: Node, html: str) -> None:
    """Put what React streamed late, in hidden segments, where its script would.

    main                                main
    ├ <!--$?--> template id=B:0         └ h1 "Tides"
    ├ p "Loading" <!--/$-->        →    div hidden id=S:0
    div hidden id=S:0 ─ h1 "Tides"
    """
    by_id = {node.attrs["id"]: node for node in root.walk() if "id" in node.attrs}
    segments = {place: by_id[id] for place, id in _pairs(root, html).items() if id in by_id}
    passed: set[int] = set()
    for parent in root.walk():
        passed.add(id(parent))  # a segment follows its place, so none is moved into itself
        pending, parent.children = parent.children[::-1], []
        sound = True  # until a boundary has no end
        while pending:
            node = pending.pop()
            segment = segments.get(node.attrs.get("id", "")) if node.tag == "template" else None
            if segment is None or id(segment) in passed:
                parent.children.append(node)
                continue
            if sound and _opens_boundary(parent, node):
                sound = _drop_fallback(pending)
                parent.children.pop()
            pending.extend(reversed(segment.children))
            segment.children = []


def _pairs(root: Node, html: str) -> dict[str, str]:
    """The segment for each place: as the page says, or by number if its scripts were stripped."""
    templates = [node.attrs for node in root.walk() if node.tag == "template"]
    by_number = {
        place[0]: f"{place[1]}S{place[2]}"
        for attrs in templates
        if (place := _PLACEHOLDER.fullmatch(attrs.get("id", "")))
    }
    said = {}
    for attrs in templates:
        if "data-sid" in attrs:
            said[attrs["data-sid"]] = attrs.get("data-bid") or attrs.get("data-pid", "")
    for call, first, second in _CALL.findall(html):
        said |= {first: second} if call == "S" else {second: first}
    by_number = {place: segment for place, segment in by_number.items() if segment not in said}
    return by_number | {place: segment for segment, place in said.items()}


def _opens_boundary(parent: Node, template: Node) -> bool:
    before = parent.children[-1] if parent.children else template
    return before.tag == COMMENT and before.val in ("$?", "$~")


def _drop_fallback(pending: list[Node]) -> bool:
    """Up to the boundary's end. Without one, there is no telling the fallback from the page."""
    depth = 1
    for place in reversed(range(len(pending))):
        if pending[place].tag == COMMENT:
            depth += _BOUNDARY_DEPTH[pending[place].val]
            if not depth:
                del pending[place:]
                return True
    return False


def reveal_addresses(root: Node) -> None:
    """Undo Cloudflare's protection of e-mail addresses.

    a data-cfemail=2a43… "[email protected]"      →    "ivo@example.org"
    a href=/cdn-cgi/l/email-protection#2a43…      →    a href=mailto:ivo@example.org
    """
    for node in root.walk():
        if address := _revealed(node.attrs.get("data-cfemail", "")):
            node.tag, node.val, node.children, node.attrs = TEXT_NODE, address, [], {}
        elif address := _revealed(node.attrs.get("href", "").partition(_PROTECTED_LINK)[2]):
            node.attrs["href"] = f"mailto:{address}"


def _revealed(code: str) -> str:
    """The first byte is a key, with which each of the others is XORed."""
    with suppress(ValueError):
        data = bytes.fromhex(code)
        return bytes(byte ^ data[0] for byte in data[1:]).decode()
    return ""
