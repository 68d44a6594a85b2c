"""The layout changer: for one page in this process, and for a folder as cached steps."""

import os
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..config.errors import UsageError
from ..config.load import load_topic
from ..config.settings import Resources
from ..config.topic import Topic
from ..tasks.read.parse import Parser
from ..tasks.relayout.design import design
from ..tasks.relayout.document import document
from ..tasks.relayout.legible import RULES
from ..tasks.relayout.model import Design
from ..tasks.relayout.restyle import Restyled, restyle
from ..tasks.relayout.save import alignments, notes, save
from ..tasks.relayout.urls import locate
from .apply import apply
from .engine.output import claim
from .engine.run import Run, apply_each
from .engine.step import Step, step
from .hosting.job import Plan, flow
from .model import Model, load_model
from .read import page_names, read_pages
from .rules import check_choices, full_rules, layout_rules

_NAMES_SHOWN = 5
_MARK = f"<style>{RULES.splitlines()[0]}".encode()


@flow
def relayout(
    source: str,
    like: str,
    out: str,
    topic: str | None = None,
    parser: Parser = "lexbor",
    model: str | None = None,
    cache: str | None = None,
    workers: int | None = None,
) -> Plan:
    """Give each page of a folder the markup, styles and section order of one page.

    Args:
        source: A folder or an archive of pages.
        like: The page to imitate.
        out: The folder to write.
        topic: A topic whose concepts align the pages, in place of their headings' words.
    """
    changer, folder = Relayout.of(like, topic, parser, model), Path(out)
    _spare(folder, Path(source))
    claim(folder, ["{}.html", "alignment.txt", "run.json"], page_names([source], folder))
    steps = partial(changer.folder, source=Path(source), out=folder, lent=changer.design())
    return Plan(steps, folder, Resources(cache, workers))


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
            _spare_foreign(out)
        steps = self._reading() | {"restyle": step(restyle, ["document"], self.design())}
        result: Restyled = apply(steps, page)["restyle"]
        folder = _folder(out or page)
        home = _seen_from(folder, _folder(page)) if isinstance(page, Path) else "."
        html = locate(result.html, home, _seen_from(folder, _folder(self.like)))
        return replace(result, html=html)

    def folder(self, run: Run, source: Path, out: Path, lent: Design) -> None:
        """NAME.html for each page of a folder or an archive, and the alignments in one file."""
        pages = read_pages(run, [source], out)
        documents = apply_each(run, self._reading(), pages)["document"]
        results = run.each(restyle, documents, lent).named()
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

    def _reading(self) -> dict[str, Step]:
        """From a page to its document: by its headings or, with a topic, by its concepts."""
        inputs = ["parse", "style", "headers"]
        if not self.topic:
            steps = layout_rules(self.parser, self.model)
            return steps | {"document": step(document, [*inputs, "partition"])}
        steps = full_rules(self.topic, self.parser, self.model)
        del steps["consolidate"]
        return steps | {"document": step(document, [*inputs, "group"], self.topic.structure)}

    def design_steps(self) -> dict[str, Step]:
        return self._reading() | {"design": step(design, ["parse", "style", "document"])}

    def design(self) -> Design:
        lent: Design = apply(self.design_steps(), self.like)["design"]
        return lent


def _folder(page: Path | bytes) -> Path:
    return page.parent if isinstance(page, Path) else Path()


def _seen_from(folder: Path, target: Path) -> str:
    return Path(os.path.relpath(target.resolve(), folder.resolve())).as_posix()


def _spare(out: Path, *inputs: Path | bytes) -> None:
    if out.exists() and any(isinstance(x, Path) and x.exists() and x.samefile(out) for x in inputs):
        raise UsageError(f"{out} is one of the inputs; write the result somewhere else")


def _spare_foreign(out: Path) -> None:
    """One page's file has no ledger beside it, so an earlier result is known by its own rules."""
    if out.is_file() and (old := out.read_bytes()) and _MARK not in old:
        raise UsageError(
            f"{out} would be replaced, but unrender did not write it. "
            "Move it, or give another --out"
        )
