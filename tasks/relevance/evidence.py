"""How plainly a page shows each concept of the topic. Extraction has no part in it, since that
finds a best guess on any page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import prod

from ...config.parts import ROOT, Signs, Structure, Term
from ..extract.document import Document
from ..extract.lexicon import lexicon
from ..extract.mention import Mention, Mentions
from ..extract.roles import roles_of
from ..layout.model import Line

Evidence = dict[str, float]
"""From 0 to 1 for each concept that could show, and under `ROOT` for the topic's own name."""

# How far each place shows that the page has the concept. They combine as independent probabilities.
_STRENGTH = {"names": 0.9, "stated": 0.5, "line": 0.4, "markup": 0.4, "heading": 0.3, "text": 0.3}
_SHORT_PAGE = 100  # words; on a longer one, a mention in the text is likelier an accident
_LONGEST_HEADING = 60  # characters


def evidence(
    page: Document, mentions: Mentions, structure: Structure, signs: tuple[Signs, ...]
) -> Evidence:
    """Any page has a title, and only a reader can tell whether it answers a question, so the main
    field and the concepts with `ask` are left out."""
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for concept, place in (
        *_in_text(page, mentions, structure),
        *_in_markup(page, mentions, signs),
    ):
        places[concept][place] += 1
    places[ROOT] = Counter(_of_name(page, structure.name))
    size = sum(line.text.count(" ") + 1 for line in page.lines if not line.zone)
    asked = {one.concept for one in signs if one.is_asked}
    concepts = [r.concept for r in structure.roles if not (r.main or r.concept in asked)]
    return {concept: _strength(places[concept], size) for concept in (ROOT, *concepts)}


def total(found: Evidence) -> float:
    """Roughly, how many concepts a page shows."""
    return sum(found.values())


def _strength(places: Counter[str], size: int) -> float:
    in_text = min(places["text"] * _SHORT_PAGE / (size + _SHORT_PAGE), 1)
    missed = (1 - _STRENGTH[place] * (in_text if place == "text" else 1) for place in places)
    return round(1 - prod(missed), 2)


def _in_text(page: Document, mentions: Mentions, structure: Structure) -> Iterator[tuple[str, str]]:
    headings, of_type = {heading.line for heading in page.headings}, roles_of(structure).of_type
    for number, line in enumerate(page.lines):
        for mention in (*mentions.lines[number], *mentions.labels.get(number, ())):
            yield mention.concept, _place(mention, line, number in headings)
        for token in page.tokens[number]:
            if token.type:
                yield from ((concept, "text") for concept in of_type.get(token.type, ()))


def _place(mention: Mention, line: Line, is_heading: bool) -> str:
    """
    <h2>Grading</h2>, <p>Grading: exam 60%      names
    <p>Grading                                  line
    <h2>On the grading of late essays</h2>      heading
    <p>Ask about the grading.                   text
    """
    fills = len(line.text) - line.start <= 2 * (mention.end - mention.start + 1)
    if line.zone:
        return "text"
    if mention.kind != "instance":
        return "line" if fills and mention.kind == "pattern" else "text"
    if (fills and is_heading) or line.text[mention.end :].lstrip().startswith((":", "：")):
        return "names"
    if fills:
        return "text" if all(run.href for run in line.runs) else "line"
    return "heading" if is_heading and len(line.text) < _LONGEST_HEADING else "text"


def _in_markup(
    page: Document, mentions: Mentions, signs: tuple[Signs, ...]
) -> Iterator[tuple[str, str]]:
    yield from ((concept, "stated") for concept in mentions.stated)
    yield from ((concept, "text") for named in mentions.named.values() for concept in named)
    for fits in mentions.markup.values():
        yield from ((concept, "markup") for concept in fits if fits[concept] in ("name", "label"))
    for one in signs:
        if any(map(page.layout.selected.get, one.select)):
            yield one.concept, "names"


def _of_name(page: Document, name: str) -> Iterator[str]:
    """A course's page tends to say 'course'."""
    finder = lexicon((Term(ROOT, (name,)),), page.language)
    if finder.instances(page.layout.metadata.get("title", "")):
        yield "names"
    yield from ("text" for line in page.lines if not line.zone and finder.instances(line.text))
