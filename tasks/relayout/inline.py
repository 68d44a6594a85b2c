"""Setting several parts side by side in one slot."""

from itertools import pairwise

from ..tree import Node
from .content import text
from .model import Part, Slot


def joined(parts: list[Part]) -> list[Node]:
    nodes = list(parts[0].nodes)
    for before, part in pairwise(parts):
        glue = part.glue.translate(dict.fromkeys(b"()[]"))
        if glue == "\n":
            nodes.append(Node("br"))
        elif not glue.strip() and before.role and part.role and part.text[:1].isalnum():
            nodes.append(text(" " if part.text[0].islower() or before.text[-1:] == ":" else ", "))
        else:
            nodes.append(text(glue or " "))
        nodes += part.nodes
    return nodes


def dressed(parts: list[Part], slot: Slot) -> list[Node]:
    """The parts with the slot's brackets or colon, in capitals if it was typed in them."""
    nodes, words = joined(parts), parts[-1].text
    opening, closing = slot.around
    if words and closing and not words.endswith((closing, ":")):
        nodes = [text(opening), *nodes, text(closing)]
    if slot.capitals and not words.isupper():
        return [Node("span", "", nodes, {"style": "text-transform:uppercase"})]
    return nodes
