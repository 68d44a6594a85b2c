"""Header trees for a pile of pages, which need no topic."""

from pathlib import Path

from ..config.settings import Resources
from ..tasks.layout.markdown import markdown
from ..tasks.layout.outline import outline_json
from ..tasks.read.parse import Parser
from .engine.output import claim
from .engine.run import Run
from .hosting.job import Plan, flow
from .model import load_model
from .read import convert_pages, page_names
from .rules import layout_rules


@flow
def outline(
    sources: list[str],
    out: str,
    parser: Parser = "lexbor",
    model: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
    dask: str | None = None,
) -> Plan:
    """Write each page's header tree as JSON and Markdown."""
    folder, rules = Path(out), layout_rules(parser, load_model(model), until="headers")
    claim(folder, ["{}.json", "{}.md"], page_names(sources, folder))

    def steps(run: Run) -> None:
        stages = convert_pages(run, rules, sources, folder)
        layouts, headings = stages["style"], stages["headers"]
        run.write_each("{}.json", run.each(outline_json, layouts, headings, name="outline"))
        run.write_each("{}.md", run.each(markdown, layouts, headings))

    return Plan(steps, folder, Resources(cache, workers, dask))
