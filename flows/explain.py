"""One page through the rules again, keeping all that they weighed."""

from pathlib import Path

from ..config.load import load_topic
from ..tasks.extract.fields.context import Context
from ..tasks.extract.fields.group import Grouping
from ..tasks.extract.fields.score import Scorer
from ..tasks.extract.fields.title import find_title
from ..tasks.extract.sections.candidates import Evidence
from ..tasks.extract.sections.decode import Decoder
from ..tasks.read.parse import Parser
from ..tasks.review.explain import explain
from .apply import apply
from .model import load_model
from .rules import OBSERVED, full_rules


def explain_text(
    page: Path | bytes, text: str, topic: str, parser: Parser, model: Path | None
) -> str:
    loaded, trained = load_topic(topic), load_model(model)
    steps = full_rules(loaded, parser, trained)
    found = apply(steps | {"weighed": steps["group"]._replace(rule=Grouping)}, page)
    observed = Evidence(*(found[name] for name in (*OBSERVED, "title")))
    decoder = Decoder(observed, loaded.structure, trained.sections)
    run, parts = found["weighed"], (loaded.structure, loaded.signs, trained.sites)
    find_title(titles := Scorer(Context(found["tokenize"], found["identify"], *parts)))
    tree = run.page()
    return explain(
        text, found["consolidate"], decoder, tree, titles.candidates + run.scorer.candidates
    )
