"""The layout changer: for one page in this process, and for a folder as cached steps."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..config.errors import UsageError
from ..config.load import load_topic
from ..config.parts import Structure
from ..config.topic import Topic
from ..tasks.read.parse import Parser
from ..tasks.read.sources import find_pages
from ..tasks.relayout.design import design
from ..tasks.relayout.document import document
from ..tasks.relayout.model import Design, Document
from ..tasks.relayout.restyle import Restyled, restyle
from ..tasks.relayout.save import alignments, notes, save
from ..tasks.relayout.urls import locate
from ..tasks.tree import Node
from .convert import apply
from .model import Model, load_model
from .read import read_pages
from .rules import Step, check_choices, full_rules, layout_rules, step
from .steps import Run, apply_each

_NAMES_SHOWN = 5


class Relayout(Struct):
    """Gives pages the design of the page `like`."""

    like: Path | bytes
    topic: Topic | None
    parser: Parser
    model: Model

    @classmethod
    def of(
        cls,
        like: str | Path | bytes,
        topic: str | Path | Topic | None = None,
        parser: Parser = "lexbor",
        model: str | Path | None = None,
    ) -> "Relayout":
        check_choices("full", parser)
        loaded = topic if topic is None or isinstance(topic, Topic) else load_topic(topic)
        return cls(
            like if isinstance(like, bytes) else Path(like), loaded, parser, load_model(model)
        )

    def page(self, page: Path | bytes, out: Path | None = None) -> Restyled:
        """Its relative addresses are right for the file `out`, or else for one beside the page."""
        if out:
            _spare(out, page, self.like)
        steps = {"read": step(self._document), "restyle": step(restyle, self._design())}
        result: Restyled = apply(self._parse() | steps, page)
        folder = _folder(out or page)
        home = _seen_from(folder, _folder(page)) if isinstance(page, Path) else "."
        html = locate(result.html, home, _seen_from(folder, _folder(self.like)))
        return replace(result, html=html)

    def check(self, source: Path, out: Path) -> None:
        """Fail on a wrong call before a server is started for it."""
        _spare(out, source)
        next(find_pages([source]), None)
        self._design()

    def folder(self, run: Run, source: Path, out: Path) -> None:
        """NAME.html for each page of a folder or an archive, and the alignments in one file."""
        _spare(out, source)
        cut = self._design()
        pages = read_pages(run, [source], out)
        dom, *_, analysed = apply_each(run, self._parse() | self._rules(), pages).values()
        documents = run.each(document, dom, analysed, self._structure)
        results = run.each(restyle, documents, cut).named()
        root = _seen_from(out, source if source.is_dir() else source.parent)
        homes = {
            name: f"{root}/{origin}".rpartition("/")[0] for name, (origin, _) in run.origins.items()
        }
        for name, (origin, _) in run.origins.items():
            _spare(out / f"{name}.html", source / origin, source, self.like)
        other = _seen_from(out, _folder(self.like))
        run.write_all("", run.files(save, results, homes if source.is_dir() else {}, other))
        run.write("alignment.txt", run.once(alignments, results))
        for note, names in run.once(notes, results).load().items():
            more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
            run.say(f"{', '.join(names[:_NAMES_SHOWN])}{more}: {note}")

    @property
    def _structure(self) -> Structure | None:
        return self.topic.structure if self.topic else None

    def _parse(self) -> dict[str, Step]:
        return layout_rules(self.parser, self.model, "parse")

    def _rules(self) -> dict[str, Step]:
        """From a DOM tree to its partitions or, with a topic, to its sections and fields."""
        steps = layout_rules(self.parser, self.model)
        steps |= full_rules(self.topic, self.parser, self.model) if self.topic else {}
        return {name: rule for name, rule in steps.items() if name not in ("parse", "consolidate")}

    def _analyse(self, dom: Node) -> Any:
        value = dom
        for rule, parts, _ in self._rules().values():
            value = rule(value, *parts)
        return value

    def _document(self, dom: Node) -> Document:
        return document(dom, self._analyse(dom), self._structure)

    def _cut(self, dom: Node) -> Design:
        page = self._analyse(dom)
        return design(dom, page, document(dom, page, self._structure))

    def _design(self) -> Design:
        cut: Design = apply(self._parse() | {"design": step(self._cut)}, self.like)
        return cut


def _folder(page: Path | bytes) -> Path:
    return page.parent if isinstance(page, Path) else Path()


def _seen_from(folder: Path, target: Path) -> str:
    return Path(os.path.relpath(target.resolve(), folder.resolve())).as_posix()


def _spare(out: Path, *inputs: Path | bytes) -> None:
    if out.exists() and any(isinstance(x, Path) and x.exists() and x.samefile(out) for x in inputs):
        raise UsageError(f"{out} is one of the inputs; write the result somewhere else")
