"""The main job, step by step: pages in, a repository out."""

from pathlib import Path
from typing import Any

from ..config.load import load_topic
from ..config.settings import Resources, Rules
from ..config.thresholds import Thresholds
from ..config.topic import Topic
from ..tasks.read.parse import Parser
from ..tasks.review.coverage import Coverage, coverage, total_coverage
from ..tasks.train.advice import SAMPLE, advice
from ..tasks.xml import to_xml
from .correction_files import FOLDER, read_corrections
from .corrections import correct
from .engine.output import claim
from .engine.results import Pages, Result
from .engine.run import Run
from .engine.summary import table
from .hosting.job import Plan, flow
from .last_build import write_last_build
from .marks import read_marks
from .model import Model, load_model
from .read import convert_pages, page_names
from .reader import asked, load_reader
from .relevance import marked_pages, screen, set_aside
from .review import Built, review, with_layout
from .rules import conversion
from .schema import REPOSITORY, Delivered, frozen, repository
from .teacher import labelled, with_labels

FILES = ["xml/{}.xml", *REPOSITORY, "suggestions.csv", "report.html"]
MODEL = "model.json"
"""In the output folder. The review trains it, and builds use it, unless told otherwise."""


@flow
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
    corrections: str | None = None,
    reader: str | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
) -> Plan:
    """Convert HTML pages to concept XML, find their schema and map them onto it.

    Args:
        sources: Files, folders, globs and archives of pages.
        topic: `resume`, `recipe` or the path of a topic file.
        out: The folder to write.
        rules: `full` reads the layout first; `paper` follows Chung et al. to the letter.
        thresholds: What enters the schema, and in what form.
        parser: The HTML parser.
        model: A file from `unrender train`. By default `model.json` in the output folder, if
            that exists.
        schema_file: A DTD to map onto, in place of the discovered one.
        cache: The cache folder.
        workers: Worker processes; by default one for each core.
        dask: The address of a Dask scheduler.
        corrections: A folder of corrected XML, which wins over the rules. By default
            `corrections` in the output folder, if that exists.
        reader: What answers the concepts with `ask`: a chat endpoint's URL, or MODULE:FUNCTION.
        reader_model: The name of the model at that URL.
        reader_limit: The most pages that are sent to the reader; by default 1,000.
    """
    folder = Path(out)
    own_model = folder / MODEL if not model and (folder / MODEL).is_file() else None
    concepts, fitted = load_topic(topic), load_model(model or own_model)
    chosen = conversion(concepts, rules, parser, fitted)
    answering = load_reader(reader, reader_model, reader_limit, rules)
    dtd = frozen(schema_file, concepts.structure)
    claim(folder, FILES, page_names(sources, folder))

    kept = folder / FOLDER
    paths = [corrections or kept] if corrections or kept.is_dir() else []
    corrected, labels = with_labels(
        read_corrections(paths, concepts.structure, folder), model or own_model, concepts.structure
    )
    labels = labels if rules == "full" else {}
    marks = read_marks(paths)

    def steps(run: Run) -> Built | None:
        if own_model:
            run.say(f"Using the output folder's model, {own_model}")
        stages = with_layout(run, convert_pages(run, chosen, sources, folder), fitted)
        screening = screen(run, stages, concepts, fitted.relevance, marked_pages(run, marks))
        stages = labelled(run, chosen, stages, labels, concepts)
        if answering:
            stages = asked(run, answering, chosen, stages, concepts, screening)
        applied = correct(run, corrected, stages, concepts, folder)
        applied = applied._replace(labelled=list(applied.documents.only(labels).by_name()))
        write_last_build(run, concepts.structure, thresholds.model_dump(exclude_defaults=True))
        screening, applied = set_aside(run, screening, applied, stages, concepts)
        documents = applied.documents
        run.write_each("xml/{}.xml", run.each(to_xml, documents, name="xml"))
        identified = _tell_coverage(run, screening.on_topic(documents))
        if "decode" in stages:
            _advise(run, screening.on_topic(stages["decode"]), concepts, fitted)
        delivered = repository(run, documents, thresholds, concepts.structure, dtd, screening)
        if not delivered:
            return None
        _show_supports(run, delivered)
        return review(run, stages, applied, identified, delivered, concepts, thresholds, folder)

    return Plan(steps, folder, Resources(cache, workers, dask))


def _tell_coverage(run: Run, documents: Pages[Any]) -> Result[Coverage]:
    counts = run.each(coverage, documents)
    identified, tokens = (total := run.once(total_coverage, counts.distinct())).load()
    line = f"Identified {identified:,} of {tokens:,} tokens ({identified / (tokens or 1):.0%})"
    run.say(line)
    run.show("identified-tokens", line)
    return total


def _advise(run: Run, sections: Pages[Any], topic: Topic, model: Model) -> None:
    learnt = [name for level in model.sections for name in level.concepts]
    if line := run.once(advice, sections.distinct(SAMPLE), topic.structure, learnt).load():
        run.say(line)


def _show_supports(run: Run, delivered: Delivered) -> None:
    paths = delivered.paths.load().sort_values(["frequent", "path"], ascending=[False, True])
    columns = ["path", "documents", "support", "support_ratio", "frequent"]
    run.show("path-supports", table(columns, paths[columns].round(3).itertuples(index=False)))
