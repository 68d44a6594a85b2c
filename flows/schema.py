"""From concept trees to a repository: the schema, the conformed documents and the tables."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..config.errors import UsageError
from ..config.load import load_topic
from ..config.parts import Structure
from ..config.settings import Resources
from ..config.thresholds import Thresholds
from ..tasks.mapping.compare import compare
from ..tasks.mapping.conform import conform, conformed_xml
from ..tasks.mapping.costs import Costs, mapping_costs
from ..tasks.publish.findings import findings, pages_by_concept
from ..tasks.publish.plan import TablePlan, plan_tables
from ..tasks.publish.rows import PageRows, rows
from ..tasks.publish.slices import Listing, table_slice
from ..tasks.publish.tables import write_tables
from ..tasks.schema.census import count_paths
from ..tasks.schema.declare import Form, content_models
from ..tasks.schema.foreign import find_xml, load_xml
from ..tasks.schema.frozen import read_dtd
from ..tasks.schema.majority import bounds, majority, paths_file, search_summary, support
from ..tasks.schema.model import Schema
from ..tasks.schema.namespaces import names_in, tell_apart
from ..tasks.schema.order import order, repeat
from ..tasks.schema.paths import label_paths
from ..tasks.schema.unify import unify
from ..tasks.schema.write import to_dtd, to_xsd
from ..tasks.tree import Node
from .engine.output import claim
from .engine.results import Pages, Result
from .engine.run import Run
from .hosting.job import Plan, flow
from .read import read
from .relevance import Screening

REPOSITORY = [
    *("conformed/{}.xml", "schema.dtd", "schema.xsd", "paths.parquet", "run.json"),
    *("tables/documents.csv", "tables/documents.parquet"),
]
"""The files of every repository. The other tables have no names until the schema is known."""


@flow
def schema(
    folder: str,
    out: str,
    topic: str | None = None,
    thresholds: Thresholds = Thresholds(),  # noqa: B008
    schema_file: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
) -> Plan:
    """Find the schema of any folder of XML, map the files onto it and write their tables."""
    source, target = Path(folder), Path(out)
    structure = load_topic(topic).structure if topic else None
    dtd = frozen(schema_file, structure)
    ours = [target.resolve() / name for name in ("conformed", "tables")]
    if any(map(source.resolve().is_relative_to, ours)):
        raise UsageError(f"{folder} would be overwritten. Give another --out")
    claim(target, REPOSITORY, (name for name, _, _ in find_xml(source, [target, *ours])))

    def steps(run: Run) -> None:
        files = read(run, find_xml(source, [target, *ours, run.cache]), bytes)
        if not run.record.pages:
            raise UsageError(f"no XML files in {folder}")
        renamed = run.once(tell_apart, run.each(names_in, files, name="names").distinct())
        repository(
            run, run.each(load_xml, files, renamed, name="parse"), thresholds, structure, dtd
        )

    return Plan(steps, target, Resources(cache, workers))


class Frozen(NamedTuple):
    """A DTD that the user gave, to map onto in place of the discovered one."""

    file: Path
    schema: Schema


def frozen(file: str | None, structure: Structure | None) -> Frozen | None:
    if not file:
        return None
    return Frozen(Path(file), read_dtd(Path(file), structure.name if structure else None))


class Delivered(NamedTuple):
    """For later steps, such as the report."""

    paths: Result[pd.DataFrame]
    dtd: Result[str]
    frozen: Schema | None
    screening: Screening


def repository(
    run: Run,
    documents: Pages[Node],
    thresholds: Thresholds,
    structure: Structure | None = None,
    given: Frozen | None = None,
    screening: Screening = Screening({}),  # noqa: B008
) -> Delivered | None:
    """Discover the schema, unless a DTD is given, and map the documents onto it. Off-topic pages
    do not count toward it, if there are others."""
    if not documents.refs:  # every page was refused
        return None
    counted = on_topic if (on_topic := screening.on_topic(documents)).distinct() else documents
    profiles = run.each(label_paths, counted, name="paths")
    census = run.once(count_paths, profiles.distinct())
    paths = run.once(support, census, thresholds.repetition)
    paths = run.once(majority, paths, *bounds(thresholds, structure))
    run.write("paths.parquet", run.once(paths_file, paths))
    run.show("label-paths", search_summary(paths.load()))

    schema: Schema | Result[Schema]
    if given:
        schema = given.schema
        run.spare(given.file)
    else:
        unified = run.once(unify, paths, thresholds.similarity)
        children = run.once(repeat, run.once(order, unified), thresholds.multiplicity)
        schema = run.once(content_models, children, unified, census, Form.of(thresholds, structure))
    run.write("schema.dtd", dtd := run.once(to_dtd, schema, name="dtd"))
    run.write("schema.xsd", run.once(to_xsd, schema, name="xsd"))
    run.show("schema", f"```\n{dtd.load()}```")

    mapped = run.each(conform, documents, schema, structure, name="map")
    run.write_each("conformed/{}.xml", run.each(conformed_xml, mapped))
    costs = run.once(mapping_costs, mapped.only(counted.refs).named()).load()
    if structure:
        counts = run.once(pages_by_concept, profiles.named())
        for line in run.once(findings, counts, schema, structure).load():
            run.say(line)
    if unusual := costs.unusual():
        run.say(unusual)
    run.show("mapping", costs.figures())

    plan = run.once(plan_tables, schema, structure)
    _write_tables(run, run.each(rows, documents, mapped, plan), plan, costs, screening)

    if thresholds.compare:
        _tell(run, run.once(compare, census, counted.distinct(), thresholds, structure).load())
    return Delivered(paths, dtd, given.schema if given else None, screening)


def _write_tables(
    run: Run, records: Pages[PageRows], plan: Result[TablePlan], costs: Costs, screening: Screening
) -> None:
    outliers = set(costs.outliers)

    def listing(name: str) -> Listing:
        origin, id = run.origins[name]
        return Listing(name, origin, name in outliers, *screening.of(id))

    slices = run.each_group(table_slice, records.groups(listing), plan)
    run.write_all("tables", run.files(write_tables, slices, plan, name="tables"))


def _tell(run: Run, comparison: pd.DataFrame) -> None:
    run.write("comparison.csv", comparison.to_csv(index=False))
    run.show("schema-comparison", f"```\n{(table := comparison.to_string(index=False))}\n```")
    for line in table.splitlines():
        run.say(line)
