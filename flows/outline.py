"""Header trees for a pile of pages, which need no topic."""

from collections.abc import Sequence
from pathlib import Path

from ..tasks.layout.outline import markdown
from ..tasks.read.parse import Parser
from .engine.run import Run
from .formats import outline_json
from .model import Model
from .read import convert_pages
from .rules import layout_rules


def outlines(
    run: Run, sources: Sequence[str | Path], out: Path, parser: Parser, model: Model
) -> None:
    steps = layout_rules(parser, model, until="headers")
    stages = convert_pages(run, steps, sources, out)
    layouts, headings = stages["style"], stages["headers"]
    run.write_each("{}.json", run.each(outline_json, layouts, headings, name="outline"))
    run.write_each("{}.md", run.each(markdown, layouts, headings))
