"""Fitting a model. A build never refits it, or one new page would change every page."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import json
from msgspec.structs import replace

from ..config.errors import UsageError
from ..config.load import load_topic
from ..config.parts import Structure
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
from ..tasks.schema.foreign import find_xml
from ..tasks.train.examples import examples_from, read_labels
from .correction_files import Correction, read_corrections
from .corrections import Corrected, corrected_pages, note_mends
from .engine.files import replace_file
from .engine.results import Corpus, Pages
from .engine.run import Run, apply_each
from .engine.summary import count
from .hosting.job import Plan, flow
from .marks import MARKS, Marks, marks_file, read_marks
from .model import Model, load_model
from .read import read_pages
from .reader import Reader, load_reader
from .relevance import learn_relevance, marked_pages, screen
from .rules import GROUPED, OBSERVED, full_rules, layout_rules, up_to
from .teacher import teach, with_labels

SAMPLE = 300
"""So many pages teach sections and templates, besides corrected ones. It bounds the cost."""
RELEVANCE_SAMPLE = 1500
"""More pages teach which are on the topic, as few of them may be."""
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
    reader: str | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
) -> Plan:
    """Fit a model for the `model` parameter of the other flows.

    Args:
        out: The model file to write.
        labels: Corrected XML, and CSV files of labels for the Bayes classifier.
        sources: The pages to learn from. They need no labels.
        topic: The topic whose concepts are learnt, and which the labels must keep to.
        reader: What labels some of the pages: a chat endpoint's URL, or MODULE:FUNCTION.
        reader_model: The name of the model at that URL.
        reader_limit: The most pages that are sent to the reader; by default 1,000.
    """
    _claim_model(Path(out))
    also = [source for source in sources or () if Path(source).suffix.lower() in _LABELS]
    pages = [source for source in sources or () if source not in also]
    paths = [Path(path) for path in [*(labels or ()), *also]]
    if not paths and not pages:
        raise UsageError("nothing to learn from: give labels, corrected XML or pages")
    concepts = load_topic(topic) if topic else None
    marks = read_marks(paths)
    if marks and not (concepts and pages) and all(map(_only_marks, paths)):
        raise UsageError(f"to learn from {MARKS}, give the pages and --topic too")
    paths = [path for path in paths if not _only_marks(path)]
    # Placed on their pages, corrections teach the full rules far more than as bare texts.
    placed = [path for path in paths if concepts and pages and _is_xml(path)]
    corrections = [one for path in placed for one in _read(path, concepts, Path(out).parent)]
    if (teacher := load_reader(reader, reader_model, reader_limit)) and not (concepts and pages):
        raise UsageError("a reader labels pages by a topic: give pages and --topic")
    if concepts and pages:
        corrections, _ = with_labels(corrections, out, concepts.structure)

    def steps(run: Run) -> None:
        model = _from_labels(
            run, [one for one in paths if one not in placed], corrections, concepts
        )
        if pages:
            model = _from_pages(
                run, model, pages, corrections, marks, concepts, parser, teacher, Path(out)
            )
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


def _from_labels(
    run: Run, unplaced: list[Path], placed: list[Correction], topic: Topic | None
) -> Model:
    texts = sorted(one for path in unplaced for one in _examples(path, topic))
    model = Model(bayes=_classifier(run, texts) if unplaced else None)
    corrected = [one for correction in placed for one in _corrected_examples(correction, topic)]
    if len({one.concept for one in corrected}) > 1:
        model = replace(model, paper_bayes=_classifier(run, sorted(texts + corrected)))
    return model


def _from_pages(
    run: Run,
    model: Model,
    sources: list[str],
    corrections: list[Correction],
    marks: Marks,
    topic: Topic | None,
    parser: Parser,
    reader: Reader | None,
    out: Path,
) -> Model:
    pages = read_pages(run, sources)
    layouts = apply_each(run, layout_rules(parser, model, "style", topic), pages)["style"]
    model = replace(model, separators=_separators(run, layouts))
    if not topic:
        return model
    corrected = corrected_pages(run, corrections, layouts, topic.structure)
    steps = full_rules(topic, parser, model)
    marked = dict.fromkeys(corrected.aligned.refs, True) | marked_pages(run, marks)
    stages = apply_each(run, up_to(steps, "identify"), _sample(pages, marked, RELEVANCE_SAMPLE))
    model = replace(model, relevance=learn_relevance(run, stages, topic, marked))
    screening = screen(run, stages, topic, model.relevance, marked)
    pages, layouts = screening.on_topic(pages), screening.on_topic(layouts)
    aligned = teach(run, reader, steps, pages, layouts, corrected.aligned, topic, out)
    aligned = screening.on_topic(aligned)
    stages = apply_each(run, up_to(steps, "title"), _sample(pages, aligned.refs, SAMPLE))
    model = replace(model, sections=_sections(run, stages, aligned, topic))
    steps = full_rules(topic, parser, model)  # Fields are learnt in the sections that it now finds.
    for name in ("decode", "records"):
        rule, inputs, parts, _ = steps[name]
        stages[name] = run.each(rule, *(stages[one] for one in inputs), *parts, name=name)
    return replace(model, sites=_sites(run, stages, corrected._replace(aligned=aligned), topic))


def _classifier(run: Run, examples: list[bayes.LabelledText]) -> bayes.Bayes:
    fitted = run.once(bayes.fit, examples, name="fit-bayes").load()
    run.say(f"Learnt {len(fitted.classes)} classes from {count(len(examples), 'example')}")
    return fitted


def _separators(run: Run, layouts: Pages[Layout]) -> separators.Separators:
    run.say(f"Learnt separators from {count(len(layouts.distinct()), 'page')}")
    return run.once(separators.fit, layouts.distinct(), name="fit-separators").load()


def _sample(pages: Pages[Page], labelled: Collection[bytes], most: int) -> Pages[Page]:
    """The labelled pages, and others that are chosen by their content alone."""
    return pages.only([*labelled, *pages.only(pages.refs.keys() - set(labelled)).sample(most).refs])


def _sections(
    run: Run, stages: Mapping[str, Pages[Any]], corrected: Pages[Aligned], topic: Topic
) -> list[SectionModel]:
    from ..tasks.train.sections import corrected_input, learn_sections, training_input

    pages = run.each(training_input, *(stages[name] for name in OBSERVED), stages["title"])
    pages.refs |= run.each(corrected_input, pages, corrected).refs
    inputs = replace(pages, corpus=Corpus()).distinct()
    learnt = run.once(learn_sections, inputs, topic.structure, name="fit-sections").load()
    if concepts := {name for model in learnt for name in model.concepts}:
        source = f"{count(len(inputs), 'page')}, {len(corrected.refs) or 'none'} of them corrected"
        run.say(f"Learnt the wording of {count(len(concepts), 'section')} from {source}")
    return learnt


def _sites(
    run: Run, stages: Mapping[str, Pages[Any]], corrected: Corrected, topic: Topic
) -> Sites | None:
    from ..tasks.train import sites as learn

    def of_all(pages: Pages[Any]) -> object:
        return replace(pages, corpus=Corpus()).distinct()

    pages, parts = [stages[name] for name in GROUPED], (topic.structure, topic.signs)
    sites = run.once(learn.find_templates, of_all(run.each(learn.outline, stages["style"]))).load()
    if sites.templates or any(concept.one for concept in topic.concepts.values()):
        ballots = run.each(learn.vote, *pages, *parts, sites)
        sites = run.once(learn.agree, of_all(ballots), sites, name="fit-slots").load()
    if fields := {concept for concept, _, _ in sites.forms}:
        run.say(f"Learnt the usual form of {count(len(fields), 'field')}")
    if sites.templates:
        sharing = count(sum(template.pages for template in sites.templates), "page")
        run.say(f"Learnt {count(len(sites.templates), 'template')} that {sharing} share")
    if corrected.aligned.refs:
        lessons = run.each(learn.compare, *pages, corrected.aligned, *parts, sites)
        note_mends(run, corrected, {name: one.mends for name, one in lessons.named()})
        sites = run.once(learn.learn, of_all(lessons), sites, name="fit-fields").load()
        slots = sum(len(one.corrected) + len(one.refused) for one in sites.templates)
        slots += sum(len(own.fields) + len(own.refused) for t in sites.templates for own in t.lists)
        labels = count(len(sites.labels), "label")
        run.say(f"Learnt {count(slots, 'slot')} and {labels} of fields from corrections")
    return sites if sites.templates or sites.forms else None


def _only_marks(path: Path) -> bool:
    return bool(marks_file(path)) and not (path.is_dir() and any(find_xml(path, [])))


def _is_xml(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".xml"


def _read(path: Path, topic: Topic | None, out: Path | None = None) -> list[Correction]:
    if found := read_corrections([path], topic.structure if topic else Structure("", ()), out):
        return found
    raise UsageError(f"no XML files in {path}")


def _examples(path: Path, topic: Topic | None) -> Iterator[bayes.LabelledText]:
    """With no page to place it on, a tag that never was a concept is taken for a slip."""
    if not _is_xml(path):
        yield from read_labels(path, _concepts(topic))
        return
    for one in _read(path, topic):
        known = {*(_concepts(topic) or ()), *one.provenance.concepts, bayes.UNKNOWN}
        if topic and (odd := {example.concept for example in examples_from(one.tree)} - known):
            raise UsageError(f"{one.file}: <{min(odd)}> is not a concept of the topic")
        yield from _corrected_examples(one, topic)


def _corrected_examples(correction: Correction, topic: Topic | None) -> list[bayes.LabelledText]:
    """Text that it leaves unnamed may be of a concept that came later."""
    examples = examples_from(correction.tree)
    if not topic:
        return examples
    is_whole = all(role.concept in correction.provenance.concepts for role in topic.structure.roles)
    known = {*(_concepts(topic) or ()), *[bayes.UNKNOWN] * is_whole}
    return [example for example in examples if example.concept in known]


def _concepts(topic: Topic | None) -> list[str] | None:
    roles = topic.structure.roles if topic else ()
    return [name for role in roles for name in (role.concept, *role.parts)] or None
