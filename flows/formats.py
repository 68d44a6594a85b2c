"""Small steps that shape the results of tasks/ for output. Workers import this, so it is light."""

from collections.abc import Iterable

from msgspec import json

from ..tasks.layout.model import Heading, Layout
from ..tasks.layout.outline import outline
from ..tasks.rules.coverage import Coverage


def outline_json(layout: Layout, headings: list[Heading]) -> bytes:
    return json.format(json.encode(outline(layout, headings))) + b"\n"


def total_coverage(pages: Iterable[Coverage]) -> Coverage:
    return Coverage(*map(sum, zip(Coverage(0, 0), *pages, strict=True)))
