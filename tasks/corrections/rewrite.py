"""A corrected page's document, which takes the place of the one that the rules made."""

from msgspec.structs import replace

from ...config.parts import Structure
from ..extract.consolidate import consolidate
from ..layout.model import Heading, Layout
from ..tree import TEXT_NODE, Node
from .align import Aligned

LEAST_FIT = 0.5
"""A page that has less of its correction's text is another page now, and is left to the rules."""
_LISTED = 3


def rewrite(
    aligned: Aligned, layout: Layout, headings: list[Heading], structure: Structure
) -> Node:
    """The page's own text under the user's tags, with every attribute that the rules would give.

    The user also has the last word on what stands apart, where the layout saw a menu or a footer.
    """
    apart, unseen = set(aligned.apart), set(aligned.unseen)
    lines = [
        line if n in unseen else replace(line, zone=(line.zone or "menu") if n in apart else "")
        for n, line in enumerate(layout.lines)
    ]
    return consolidate(replace(layout, lines=lines), headings, aligned.page, structure)


def as_written(corrected: Node) -> Node:
    """For the paper's rules, whose trees do not follow the page's lines."""
    texts = [corrected.val, *(node.val for node in corrected.children if node.tag == TEXT_NODE)]
    children = [as_written(node) for node in corrected.children if node.tag != TEXT_NODE]
    return Node(
        corrected.tag, " ".join(filter(None, map(str.strip, texts))), children, corrected.attrs
    )


def remarks(aligned: Aligned) -> str:
    """What did not fit, in one line. It is empty if all did."""
    if aligned.fit < LEAST_FIT:
        return f"not used, as the page has only {aligned.fit:.0%} of its text"
    told = [str(misfit) for misfit in aligned.misfits[:_LISTED]]
    if more := len(aligned.misfits[_LISTED:]):
        told.append(f"{more:,} more do not fit")
    if count := len(aligned.changed):
        told.append(f"the rules decide on {count:,} changed line{'s' * (count > 1)}")
    if count := len({*aligned.unseen} - {*aligned.changed}):
        told.append(f"it lacks {count:,} line{'s' * (count > 1)} of the page, kept as plain text")
    return "; ".join(told)
