"""Fitting the two models. A build never refits them, or one new page would change every page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, json

from ..config.errors import PageError, UsageError
from ..config.load import load_topic
from ..tasks.layout import separators
from ..tasks.read.parse import Parser
from ..tasks.rules import bayes
from ..tasks.rules.labels import examples_from, read_labels
from ..tasks.xml import from_xml
from .engine.output import replace_file
from .engine.run import Run, apply_each
from .engine.summary import count
from .model import Model
from .read import read_pages
from .rules import layout_rules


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
