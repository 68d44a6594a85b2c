"""The Prefect flows. `unrender serve` deploys each as NAME/default, with a typed form."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from prefect import flow, get_run_logger

from ..config.load import load_topic
from ..config.settings import Resources, Rules, cache_folder
from ..config.thresholds import Thresholds
from ..tasks.read.parse import Parser
from .build import Build
from .engine.execute import execute
from .engine.record import Record
from .engine.run import Run
from .engine.summary import problems, summarize
from .hosting.tasks import PrefectTracker
from .model import load_model
from .outline import outlines
from .relayout import Relayout
from .rules import conversion
from .schema import xml_repository
from .train import Train


@flow(name="build", persist_result=False)
def build(
    sources: list[str],
    topic: str,
    out: str,
    rules: Rules = "full",
    thresholds: Thresholds = Thresholds(),  # noqa: B008
    parser: Parser = "lexbor",
    model: str | None = None,
    schema_file: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
    dask: str | None = None,
) -> Record:
    """Convert HTML pages to concept XML, find their schema and map them onto it.

    Args:
        sources: Files, folders, globs and archives of pages.
        topic: `resume`, `recipe` or the path of a topic file.
        out: The folder to write.
        rules: `full` reads the layout first; `paper` follows Chung et al. to the letter.
        thresholds: What enters the schema, and in what form.
        parser: The HTML parser.
        model: A file from `unrender train`.
        schema_file: A DTD to map onto, in place of the discovered one.
        cache: The cache folder.
        workers: Worker processes; by default one for each core.
        dask: The address of a Dask scheduler.
    """
    dtd = Path(schema_file) if schema_file else None
    concepts, fitted = load_topic(topic), load_model(model)
    chosen = conversion(concepts, rules, parser, fitted)
    steps = Build(sources, concepts, Path(out), chosen, thresholds, fitted, dtd)
    return _tracked(steps, Path(out), Resources(cache, workers, dask), "build")


@flow(name="outline", persist_result=False)
def outline(
    sources: list[str],
    out: str,
    parser: Parser = "lexbor",
    model: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
    dask: str | None = None,
) -> Record:
    """Write each page's header tree as JSON and Markdown."""
    steps = partial(
        outlines, sources=sources, out=Path(out), parser=parser, model=load_model(model)
    )
    return _tracked(steps, Path(out), Resources(cache, workers, dask), "outline")


@flow(name="schema", persist_result=False)
def schema(
    folder: str,
    out: str,
    topic: str | None = None,
    thresholds: Thresholds = Thresholds(),  # noqa: B008
    schema_file: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
) -> Record:
    """Find the schema of any folder of XML, map the files onto it and write their tables."""
    steps = partial(
        xml_repository,
        folder=Path(folder),
        out=Path(out),
        thresholds=thresholds,
        structure=load_topic(topic).structure if topic else None,
        schema_file=Path(schema_file) if schema_file else None,
    )
    return _tracked(steps, Path(out), Resources(cache, workers), "schema")


@flow(name="train", persist_result=False)
def train(
    out: str,
    labels: list[str] | None = None,
    sources: list[str] | None = None,
    topic: str | None = None,
    parser: Parser = "lexbor",
    cache: str | None = None,
    workers: int | None = None,
) -> Record:
    """Fit a model for the `model` parameter of the other flows.

    Args:
        out: The model file to write.
        labels: CSV files of labels, and corrected XML, for the Bayes classifier.
        sources: Unlabelled pages, for the separators.
        topic: A topic to check the labels against.
    """
    steps = Train(Path(out), labels or (), sources or (), topic, parser)
    return _tracked(steps, None, Resources(cache, workers), "train")


@flow(name="relayout", persist_result=False)
def relayout(
    source: str,
    like: str,
    out: str,
    topic: str | None = None,
    parser: Parser = "lexbor",
    model: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
) -> Record:
    """Give each page of a folder the markup, styles and section order of one page.

    Args:
        source: A folder or an archive of pages.
        like: The page to imitate.
        out: The folder to write.
        topic: A topic whose concepts align the pages, in place of their headings' words.
    """
    changer = Relayout.of(like, topic, parser, model)
    steps = partial(changer.folder, source=Path(source), out=Path(out))
    return _tracked(steps, Path(out), Resources(cache, workers), "relayout")


def _tracked(
    steps: Callable[[Run], object], out: Path | None, resources: Resources, name: str
) -> Record:
    record = execute(steps, out, resources, PrefectTracker(cache_folder(resources.cache)), name)
    get_run_logger().info("\n".join([*summarize(record), *problems(record)]))
    return record


FLOWS = (build, schema, train, outline, relayout)
