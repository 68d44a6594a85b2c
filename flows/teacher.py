"""Labels by the reader. Each is a correction that names its reader, beside the model's file."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..config.parts import Structure
from ..config.topic import Topic
from ..tasks.corrections.align import Aligned
from ..tasks.layout.model import Layout
from ..tasks.read.page import Page
from ..tasks.reader.teacher import (
    as_answers,
    pages_to_label,
    questions_for,
    template_of,
)
from ..tasks.train.sites import TEMPLATE_SAMPLE, find_templates, outline
from ..tasks.xml import to_xml
from .correction_files import Correction, Provenance, note, read_corrections
from .corrections import corrected_pages
from .engine.codec import digest
from .engine.files import replace_file
from .engine.results import Corpus, Pages
from .engine.run import Run, apply_each
from .engine.summary import count
from .reader import Reader, Stages, Steps, answered, ask_pages


def labels_of(model: str | Path) -> Path:
    return Path(model).with_name(f"{Path(model).stem}-labels")


def with_labels(
    corrections: Sequence[Correction], model: str | Path | None, structure: Structure
) -> tuple[list[Correction], dict[bytes, Correction]]:
    """What people wrote, and the model's labels by the ids of their pages. A label that a person
    has edited is a correction."""
    folders = [labels_of(model)] if model and labels_of(model).is_dir() else []
    found = [*corrections, *read_corrections(folders, structure)]
    files = {one.file.resolve(): one for one in found}.values()
    labels = {bytes.fromhex(one.provenance.page): one for one in files if one.provenance.reader}
    return [one for one in files if not one.provenance.reader], labels


def labelled(
    run: Run, steps: Steps, stages: Stages, labels: Mapping[bytes, Correction], topic: Topic
) -> Stages:
    """The stages of a build, in which each label answers for its page as its reader did."""
    found = {
        id: as_answers(one.tree, one.provenance.concepts, one.provenance.reader, topic.structure)
        for id, one in labels.items()
        if id in stages["consolidate"].refs
    }
    if not found:
        return stages
    run.say(f"Model-labelled: {count(len(found), 'page')}")
    return answered(run, steps, stages, found, questions_for(topic))


def teach(
    run: Run,
    reader: Reader | None,
    steps: Steps,
    pages: Pages[Page],
    layouts: Pages[Layout],
    corrected: Pages[Aligned],
    topic: Topic,
    model: Path,
) -> Pages[Aligned]:
    """The corrected pages, and those that the reader labels now or has labelled before."""
    _, labels = with_labels([], model, topic.structure)
    if not (reader or labels):
        return corrected
    templates = _untaught(run, layouts, corrected, labels)
    if reader:
        pages = pages.only(pages_to_label(templates, labels)[: reader.limit])
        concepts = {name: topic.structure.role(name).kind for name in questions_for(topic)}
        for id, xml in _labels(run, reader, steps, pages, topic).items():
            file = labels[id].file if id in labels else _new_file(model, pages.corpus, id)
            replace_file(file, xml)
            note(file, Provenance(digest(xml).hex(), id.hex(), concepts, [], reader.name))
        _, labels = with_labels([], model, topic.structure)
    kept = [one for id, one in labels.items() if id in templates]
    run.say(f"Model-labelled: {count(len(kept), 'page')}, in {labels_of(model)}")
    aligned = corrected_pages(run, kept, layouts, topic.structure).aligned
    return replace(corrected, refs=aligned.refs | corrected.refs)


def _untaught(
    run: Run, layouts: Pages[Layout], corrected: Pages[Aligned], labelled: Iterable[bytes]
) -> dict[bytes, int | None]:
    """The template of each page that no person has spoken for. A correction that knows every
    concept speaks for its whole template."""
    others = layouts.sample(TEMPLATE_SAMPLE).refs
    outlines = run.each(outline, layouts.only([*corrected.refs, *labelled, *others]))
    sites = run.once(find_templates, replace(outlines, corpus=Corpus()).distinct())
    templates = dict(run.each(template_of, outlines, sites).items())
    taught = {templates[id] for id, one in corrected.items() if not one.undecided} - {None}
    return {id: at for id, at in templates.items() if id not in corrected.refs and at not in taught}


def _labels(
    run: Run, reader: Reader, steps: Steps, pages: Pages[Page], topic: Topic
) -> Pages[bytes]:
    """The XML of each page that the reader answers in full."""
    stages, questions = apply_each(run, steps, pages), questions_for(topic)
    found, unanswered = ask_pages(run, reader, steps, stages, pages.refs, questions)
    whole = {id: one for id, one in found.items() if id not in unanswered}
    trees = answered(run, steps, stages, whole, questions)["consolidate"]
    return run.each(to_xml, trees.only(whole), name="label")


def _new_file(model: Path, corpus: Corpus, id: bytes) -> Path:
    name = next(name for name, own in corpus.ids.items() if own == id)
    file = labels_of(model) / f"{name}.xml"
    return file.with_stem(f"{file.stem}-{id.hex()[:8]}") if file.exists() else file
