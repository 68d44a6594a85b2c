"""The made-up pages, as labelled ones."""

from collections.abc import Iterator
from random import Random

import made_fields
import made_lists
from labelled import Labelled

_RESUME = frozenset(["name", "email", "position", "organization", "date", "degree"])


def made_pages() -> Iterator[Labelled]:
    random = Random(0)
    for number in range(900):
        topic, html, true = (made_fields.page if number % 12 else made_fields.in_order)(random)
        yield Labelled(
            "made",
            f"page {number}",
            html.encode(),
            topic,
            [("", true)],
            frozenset(topic.concepts),
            0.9,
        )
    for number in range(600):
        topic, html, records = (made_lists.listing if number % 3 else made_lists.resume)(random)
        concepts = _RESUME if topic.name == "resume" else frozenset(topic.concepts)
        yield Labelled(
            "made", f"list {number}", html.encode(), topic, records, concepts, 0.5, listing=True
        )
