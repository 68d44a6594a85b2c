"""Fitting the two models. A build never refits them, or one new page would change every page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, json

from ..config.errors import PageError, UsageError
from ..config.load import load_topic
from ..config.settings import Resources
from ..tasks.layout import separators
from ..tasks.read.parse import Parser
from ..tasks.rules import bayes
from ..tasks.rules.labels import examples_from, read_labels
from ..tasks.xml import from_xml
from .engine.output import replace_file
from .engine.run import Run, apply_each
from .engine.summary import count
from .hosting.job import Plan, flow
from .model import Model, load_model
from .read import read_pages
from .rules import layout_rules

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
        labels: CSV files of labels, and corrected XML, for the Bayes classifier.
        sources: Unlabelled pages, for the separators.
        topic: A topic to check the labels against.
    """
    _claim_model(Path(out))
    also = [source for source in sources or () if Path(source).suffix.lower() in _LABELS]
    pages = [source for source in sources or () if source not in also]
    steps = Train(Path(out), [*(labels or ()), *also], pages, topic, parser)
    return Plan(steps, None, Resources(cache, workers))


def _claim_model(out: Path) -> None:
    """Only an earlier model, or an empty file, is replaced."""
    try:
        if out.exists() and out.stat().st_size:
            load_model(out)
    except UsageError:
        raise UsageError(f"{out} exists and is not a model; give another --out") from None


class Train(Struct, frozen=True):
    out: Path
    labels: Sequence[str | Path] = ()
    """CSV files of labels, and corrected XML files or folders of them."""
    sources: Sequence[str | Path] = ()
    topic: str | None = None
    parser: Parser = "lexbor"

    def __call__(self, run: Run) -> None:
        if not self.labels and not self.sources:
            raise UsageError("nothing to learn from: give labels, corrected XML or pages")
        model = Model(1, self._classifier(run), self._separators(run))
        if not run.all_refused():
            replace_file(self.out, json.encode(model))

    def _classifier(self, run: Run) -> bayes.Bayes | None:
        if not self.labels:
            return None
        concepts = list(load_topic(self.topic).concepts) if self.topic else None
        examples = sorted(one for path in self.labels for one in _examples(Path(path), concepts))
        fitted = run.once(bayes.fit, examples, name="fit-bayes").load()
        run.say(f"Learnt {len(fitted.classes)} classes from {count(len(examples), 'example')}")
        return fitted

    def _separators(self, run: Run) -> separators.Separators | None:
        if not self.sources:
            return None
        steps = layout_rules(self.parser, Model(1), until="style")
        layouts = apply_each(run, steps, read_pages(run, self.sources))["style"].distinct()
        run.say(f"Learnt separators from {count(len(layouts), 'page')}")
        return run.once(separators.fit, layouts, name="fit-separators").load()


def _examples(path: Path, concepts: list[str] | None) -> Iterator[bayes.Example]:
    if not path.is_dir() and path.suffix.lower() != ".xml":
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
