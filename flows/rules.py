"""The rules that turn a page into a concept tree, in order. To add one, add a line.

Each is given only what it reads, of earlier results and of the topic, as those key its cache. It
returns only what it adds.
"""

from typing import get_args

from ..config.errors import UsageError
from ..config.settings import Rules
from ..config.topic import Topic
from ..tasks.layout.headers import headers
from ..tasks.layout.lines import lines
from ..tasks.layout.partition import partition
from ..tasks.read.parse import Parser, parse
from .engine.step import PAGE, Step, step
from .model import Model

OBSERVED = ["tokenize", "identify", "candidates", "match"]
"""The steps whose results the decoder reads, in the order of `Evidence`."""
GROUPED = ["tokenize", "identify", "title", "records"]
"""Those that `group` reads."""


def conversion(topic: Topic, rules: Rules, parser: Parser, model: Model) -> dict[str, Step]:
    check_choices(rules, parser)
    return {"full": full_rules, "paper": paper_rules}[rules](topic, parser, model)


def check_choices(rules: Rules, parser: Parser) -> None:
    for name, given, kind in (("rules", rules, Rules), ("parser", parser, Parser)):
        if given not in get_args(kind):
            raise UsageError(f"{name} must be one of {', '.join(get_args(kind))}, not {given!r}")


def layout_rules(
    parser: Parser, model: Model, until: str = "partition", topic: Topic | None = None
) -> dict[str, Step]:
    """Hadi et al. Of a topic only the language and the selectors are read, so these outlast
    other edits."""
    read = (topic.language, topic.ignore, topic.selectors) if topic else (None, (), ())
    steps = {
        "parse": step(parse, [PAGE], parser),
        "style": step(lines, ["parse"], *read),
        "headers": step(headers, ["style"], model.separators),
        "partition": step(partition, ["style", "headers"]),
    }
    return up_to(steps, until)


def up_to(steps: dict[str, Step], last: str) -> dict[str, Step]:
    return dict(list(steps.items())[: list(steps).index(last) + 1])


def full_rules(topic: Topic, parser: Parser, model: Model) -> dict[str, Step]:
    """Layout decides where things begin and end; concepts decide what they are called."""
    from ..tasks.extract import consolidate, identify, tokenize
    from ..tasks.extract.fields import group, title
    from ..tasks.extract.narrowing import terms_on_the_page
    from ..tasks.extract.records import find
    from ..tasks.extract.sections import decode, headings, near_matches

    structure, signs = topic.structure, topic.signs
    return layout_rules(parser, model, topic=topic) | {
        "tokenize": step(tokenize.tokenize, ["style", "headers", "partition"]),
        "identify": step(identify.identify, ["tokenize"], topic.terms, model.bayes).narrowed(
            identify.wording, terms_on_the_page
        ),
        "candidates": step(headings.candidates, ["tokenize"]),
        "match": step(near_matches.match, ["candidates"], near_matches.section_terms(topic)),
        "title": step(title.title, ["tokenize", "identify"], structure, signs, model.sites),
        "decode": step(decode.decode, [*OBSERVED, "title"], structure, signs, model.sections),
        "records": step(
            find.records, ["tokenize", "identify", "title", "decode"], structure, signs
        ),
        "group": step(group.group, GROUPED, structure, signs, model.sites),
        "consolidate": step(consolidate.consolidate, ["style", "headers", "group"], structure),
    }


def paper_rules(topic: Topic, parser: Parser, model: Model) -> dict[str, Step]:
    """Chung et al., section 2.3."""
    from ..tasks.paper import consolidate, group, identify, tokenize

    bayes = model.paper_bayes or model.bayes
    return {
        "parse": step(parse, [PAGE], parser),
        "tokenize": step(tokenize.tokenize, ["parse"], topic.delimiters),
        "identify": step(
            identify.identify, ["tokenize"], topic.terms, topic.paper_structure, bayes
        ),
        "group": step(group.group, ["identify"], topic.weights),
        "consolidate": step(
            consolidate.consolidate, ["group"], topic.paper_structure, topic.list_tags
        ),
    }
