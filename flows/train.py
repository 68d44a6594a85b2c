"""Fitting a model. A build never refits it, or one new page would change every page."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import json
from msgspec.structs import replace

from ..config.errors import PageError, UsageError
from ..config.load import load_topic
from ..config.settings import Resources
from ..config.topic import Topic
from ..tasks.corrections.align import Aligned
from ..tasks.extract import bayes
from ..tasks.extract.fields.templates import Sites
from ..tasks.extract.sections.trained import SectionModel
from ..tasks.layout import separators
from ..tasks.layout.model import Layout
from ..tasks.read.page import Page
from ..tasks.read.parse import Parser
from ..tasks.train.examples import examples_from, read_labels
from ..tasks.xml import from_xml
from .correction_files import read_corrections
from .corrections import corrected_pages
from .engine.files import replace_file
from .engine.results import Corpus, Pages
from .engine.run import Run, apply_each
from .engine.summary import count
from .hosting.job import Plan, flow
from .model import Model, load_model
from .read import read_pages
from .rules import GROUPED, OBSERVED, full_rules, layout_rules

SAMPLE = 300
"""So many pages teach sections and templates, besides corrected ones. It bounds the cost."""
_LABELS = {".csv", ".tsv", ".txt", ".xml"}


@flow
def train(
    out: str,
    labels: list[str] | None = None,
    sources: list[str] | None = None,
    topic: str | None = None,
    parser: Parser = "lexbor",
    cache: str | None = None,
    workers: int | None = None,
) -> Plan:
    """Fit a model for the `model` parameter of the other flows.

    Args:
        out: The model file to write.
        labels: Corrected XML, and CSV files of labels for the Bayes classifier.
        sources: The pages to learn from. They need no labels.
        topic: The topic whose concepts are learnt, and which the labels must keep to.
    """
    _claim_model(Path(out))
    also = [source for source in sources or () if Path(source).suffix.lower() in _LABELS]
    pages = [source for source in sources or () if source not in also]
    paths = [Path(path) for path in [*(labels or ()), *also]]
    if not paths and not pages:
        raise UsageError("nothing to learn from: give labels, corrected XML or pages")
    concepts = load_topic(topic) if topic else None
    # Placed on their pages, corrections teach the full rules far more than as bare texts.
    placed = [path for path in paths if concepts and pages and _is_xml(path)]

    def steps(run: Run) -> None:
        model = _from_labels(run, paths, placed, concepts)
        if pages:
            model = _from_pages(run, model, pages, placed, concepts, parser)
        if not run.all_refused():
            replace_file(Path(out), json.encode(model))

    return Plan(steps, None, Resources(cache, workers))


def _claim_model(out: Path) -> None:
    """Only an earlier model, or an empty file, is replaced."""
    try:
        if out.exists() and out.stat().st_size:
            load_model(out)
    except UsageError:
        raise UsageError(f"{out} exists and is not a model; give another --out") from None


def _from_labels(run: Run, paths: list[Path], placed: list[Path], topic: Topic | None) -> Model:
    texts = _all_examples([path for path in paths if path not in placed], topic)
    model = Model(bayes=_classifier(run, texts) if len(placed) < len(paths) else None)
    if len({one.concept for one in _all_examples(placed, topic)}) > 1:
        model = replace(model, paper_bayes=_classifier(run, _all_examples(paths, topic)))
    return model


def _from_pages(
    run: Run,
    model: Model,
    sources: list[str],
    placed: list[Path],
    topic: Topic | None,
    parser: Parser,
) -> Model:
    pages = read_pages(run, sources)
    layouts = apply_each(run, layout_rules(parser, model, "style", topic), pages)["style"]
    model = replace(model, separators=_separators(run, layouts))
    if not topic:
        return model
    corrections = read_corrections(placed, topic.structure)
    corrected = corrected_pages(run, corrections, layouts, topic.structure).aligned
    steps = full_rules(topic, parser, model)
    observing = {
        name: steps[name] for name in ("parse", "style", "headers", "partition", *OBSERVED)
    }
    stages = apply_each(run, observing, _sample(pages, corrected))
    model = replace(model, sections=_sections(run, stages, corrected, topic))
    steps = full_rules(topic, parser, model)  # Fields are learnt in the sections that it now finds.
    for name in ("title", "decode", "records"):
        rule, inputs, parts, _ = steps[name]
        stages[name] = run.each(rule, *(stages[one] for one in inputs), *parts, name=name)
    return replace(model, sites=_sites(run, stages, corrected, topic))


def _all_examples(paths: list[Path], topic: Topic | None) -> list[bayes.LabelledText]:
    roles = topic.structure.roles if topic else ()
    concepts = [name for role in roles for name in (role.concept, *role.parts)] or None
    return sorted(one for path in paths for one in _examples(path, concepts))


def _classifier(run: Run, examples: list[bayes.LabelledText]) -> bayes.Bayes:
    fitted = run.once(bayes.fit, examples, name="fit-bayes").load()
    run.say(f"Learnt {len(fitted.classes)} classes from {count(len(examples), 'example')}")
    return fitted


def _separators(run: Run, layouts: Pages[Layout]) -> separators.Separators:
    run.say(f"Learnt separators from {count(len(layouts.distinct()), 'page')}")
    return run.once(separators.fit, layouts.distinct(), name="fit-separators").load()


def _sample(pages: Pages[Page], corrected: Pages[Aligned]) -> Pages[Page]:
    """The corrected pages, and others that are chosen by their content alone."""
    others = sorted(pages.refs.keys() - pages.corpus.repeats - corrected.refs.keys())
    return replace(pages, refs={id: pages.refs[id] for id in [*corrected.refs, *others[:SAMPLE]]})


def _sections(
    run: Run, stages: Mapping[str, Pages[Any]], corrected: Pages[Aligned], topic: Topic
) -> list[SectionModel]:
    from ..tasks.train.sections import corrected_input, learn_sections, training_input

    pages = run.each(training_input, *(stages[name] for name in OBSERVED))
    pages.refs |= run.each(corrected_input, pages, corrected).refs
    inputs = replace(pages, corpus=Corpus()).distinct()
    learnt = run.once(learn_sections, inputs, topic.structure, name="fit-sections").load()
    if concepts := {name for model in learnt for name in model.concepts}:
        source = f"{count(len(inputs), 'page')}, {len(corrected.refs) or 'none'} of them corrected"
        run.say(f"Learnt the wording of {count(len(concepts), 'section')} from {source}")
    return learnt


def _sites(
    run: Run, stages: Mapping[str, Pages[Any]], corrected: Pages[Aligned], topic: Topic
) -> Sites | None:
    from ..tasks.train import sites as learn

    def of_all(pages: Pages[Any]) -> object:
        return replace(pages, corpus=Corpus()).distinct()

    pages, parts = [stages[name] for name in GROUPED], (topic.structure, topic.signs)
    sites = run.once(learn.find_templates, of_all(run.each(learn.outline, stages["style"]))).load()
    if sites.templates:
        ballots = run.each(learn.vote, *pages, *parts, sites)
        sites = run.once(learn.agree, of_all(ballots), sites, name="fit-slots").load()
        sharing = count(sum(template.pages for template in sites.templates), "page")
        run.say(f"Learnt {count(len(sites.templates), 'template')} that {sharing} share")
    if corrected.refs:
        lessons = run.each(learn.compare, *pages, corrected, *parts, sites)
        sites = run.once(learn.learn, of_all(lessons), sites, name="fit-fields").load()
        slots = sum(len(one.corrected) + len(one.refused) for one in sites.templates)
        labels = count(len(sites.labels), "label")
        run.say(f"Learnt {count(slots, 'slot')} and {labels} of fields from corrections")
    return sites if sites.templates else None


def _is_xml(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".xml"


def _examples(path: Path, concepts: list[str] | None) -> Iterator[bayes.LabelledText]:
    if not _is_xml(path):
        yield from read_labels(path, concepts)
        return
    files = sorted(path.rglob("*.[xX][mM][lL]")) if path.is_dir() else [path]
    if not files:
        raise UsageError(f"no XML files in {path}")
    for file in files:
        try:
            examples = examples_from(from_xml(file.read_bytes()))
        except (PageError, OSError) as error:
            raise UsageError(f"{file}: {error}") from error
        for example in examples:
            if concepts and example.concept not in [*concepts, bayes.UNKNOWN]:
                raise UsageError(f"{file}: <{example.concept}> is not a concept of the topic")
        yield from examples
