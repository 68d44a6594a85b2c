"""Score both sets of rules on labelled pages, and show what each component contributes.

    python benchmarks/accuracy.py FOLDER [--components]

FOLDER holds corpora/resume, corpora/recipe, corpora/outline and the scorer, tools/score.py.
"""

import argparse
import importlib
import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.layout.evidence import CUES
from unrender.tasks.sections.scores import OF_SPANS
from unrender.tasks.tree import Node

Figures = dict[str, dict[str, float]]
Change = Callable[[], AbstractContextManager[Any]]


def stub(name: str, result: object) -> Change:
    return partial(patch, f"unrender.tasks.{name}", result)


WITHOUT_RECORDS = [cue for cue in OF_SPANS if cue.__name__ != "records"]
WITHOUT: dict[str, Change] = {
    "CSS": stub("layout.css.cascade.Cascade.declarations", lambda *_: ()),
    "the header tree": partial(patch, "unrender.flows.rules.headers", lambda *_: []),
    "the partition tree": partial(patch, "unrender.flows.rules.partition", lambda *_: Node("")),
    "menus and footers": stub("layout.lines.mark_zones", lambda _: None),
    "labels, column headers and classes": stub("rules.full.identify._named", lambda *_: {}),
    "regularity among records": stub("rules.full.slots._agreement", lambda *_: (0, 0)),
    "sections known by their records": stub("sections.scores.OF_SPANS", WITHOUT_RECORDS),
    "splitting tokens by instances": stub("rules.full.phrases.pieces", lambda _, t, *__: t),
}


def names_only(topic: Topic) -> Topic:
    """The topic with no instances for its sections."""
    concepts = {
        name: concept.model_copy(update={"instances": ()}) if concept.kind == "section" else concept
        for name, concept in topic.concepts.items()
    }
    return topic.model_copy(update={"concepts": concepts})


def score(corpus: Path, ending: str, convert: Callable[[Path], str], change: Change) -> Figures:
    with TemporaryDirectory() as out, change():
        for page in corpus.glob("*.html"):
            Path(out, page.stem + ending).write_text(convert(page), "utf-8")
        figures: Figures = importlib.import_module("score").score(corpus, Path(out))
    return figures


def show(label: str, pages: Figures) -> None:
    names = dict.fromkeys(name for figures in pages.values() for name in figures)
    means = (f"{n} {fmean(p[n] for p in pages.values() if n in p):.3f}" for n in names)
    print(f"{label:<54}{'  '.join(means)}", flush=True)


def show_with_third(label: str, pages: Figures) -> None:
    show(label, pages)
    show("  every third page", dict(list(pages.items())[2::3]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--components", action="store_true")
    args = parser.parse_args()
    if not (args.folder / "tools/score.py").exists():
        parser.error(f"{args.folder} has no tools/score.py; see docs/accuracy.md")
    sys.path.insert(0, str(args.folder / "tools"))
    for name in ("resume", "recipe"):
        topic, run = api.load_topic(name), partial(score, args.folder / "corpora" / name, ".xml")
        full = partial(api.convert, topic=topic)
        show(f"{name}, paper rules", run(partial(full, rules="paper"), nullcontext))
        show_with_third(f"{name}, full rules", run(full, nullcontext))
        if args.components:
            for part, change in WITHOUT.items():
                show(f"  without {part}", run(full, change))
            bare = partial(api.convert, topic=names_only(topic))
            show("  without instances for sections", run(bare, nullcontext))
    outlines = args.folder / "corpora/outline"
    outline = partial(score, outlines, ".json", lambda page: json.dumps(api.outline(page)))
    show_with_third("outline", outline(nullcontext))
    for cue in CUES if args.components else ():
        others = [other for other in CUES if other is not cue]
        change = partial(patch, "unrender.tasks.layout.evidence.CUES", others)
        show(f"  without the cue {cue.__name__.strip('_')}", outline(change))


if __name__ == "__main__":
    main()
