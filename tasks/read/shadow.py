"""Declarative shadow roots, put where a browser draws them (the flat tree of CSS Scoping)."""

from collections import defaultdict

from ..tree import SCOPE, SLOTTED, TEXT_NODE, Node

# The standard's attribute, its first draft's, and the one in Chromium's MHTML files.
_MODES = ("shadowrootmode", "shadowroot", "shadowmode")
_HOSTS = frozenset(
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section "
    "span".split()
)


def is_shadow_root(node: Node) -> bool:
    return node.tag == "template" and any(
        node.attrs.get(mode, "").lower() in ("open", "closed") for mode in _MODES
    )


def attach_shadows(root: Node) -> None:
    """Give each host its shadow tree for children, and move its own children into the slots.

        x-card                                x-card, a scope
        ├ template shadowrootmode             ├ h2 ─ slot name=t ─ b "Stock", slotted
        │ ├ h2 ─ slot name=t ─ "Untitled"  →  └ slot ─ "Simmer."
        │ └ slot
        ├ b slot=t "Stock"
        └ "Simmer."

    Children that no slot takes are not drawn. They go in a last, hidden slot.
    """
    for host in root.walk():
        if (host.tag in _HOSTS or "-" in host.tag) and SCOPE not in host.attrs:
            shadow = next(filter(is_shadow_root, host.children), None)
            if shadow:
                _attach(host, shadow)


def _attach(host: Node, shadow: Node) -> None:
    light = [child for child in host.children if child is not shadow]
    waiting = defaultdict(list)
    for child in light:
        waiting[child.attrs.get("slot", "")].append(child)
        if child.tag != TEXT_NODE:
            child.attrs[SLOTTED] = ""
    pending = shadow.children[::-1]
    while pending:
        node = pending.pop()
        if node.tag == "slot" and (assigned := waiting.pop(node.attrs.get("name", ""), None)):
            node.children = assigned
        elif node.tag != "template":  # the slots of an inner shadow tree are its own
            pending.extend(reversed(node.children))
    left = [child for child in light if child.attrs.get("slot", "") in waiting]
    host.children = shadow.children
    if any(child.tag != TEXT_NODE or child.val.strip() for child in left):
        host.children.append(Node("slot", "", left, {"style": "display:none!important"}))
    host.attrs[SCOPE] = "shadow"
