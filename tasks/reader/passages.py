"""What a reader is shown of a page: its main text, or of a long page the likeliest passages."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from math import log

from msgspec import Struct

from ...config.parts import Signs, Structure
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.templates import Sites
from ..extract.mention import Mentions
from ..extract.span import Span
from ..layout.model import Layout
from ..text.words import stems, stop_words

BUDGET = 8000
"""Characters in a request. A local server may silently cut a prompt of over 4,096 tokens."""
_LONGEST_LINE = 1500


class MainText(Struct):
    lines: list[str]
    rankings: dict[str, list[int]]
    """For each concept that is to be asked, the lines from the likeliest down."""

    def passages(self, concepts: Iterable[str]) -> list[str]:
        """The concepts take turns at adding their next line. The result is in reading order."""
        turns = chain.from_iterable(zip_longest(*(self.rankings[name] for name in concepts)))
        kept, room = [], BUDGET
        for at in dict.fromkeys(turns):
            if len(self.lines[at]) <= room:
                kept.append(at)
                room -= len(self.lines[at])
        return [self.lines[at] for at in sorted(kept)]


def main_text(
    document: Document,
    mentions: Mentions,
    page: Span,
    questions: Mapping[str, str],
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites | None,
) -> MainText:
    """A concept that the user has settled on this page is not asked."""
    c = Context(document, mentions, structure, signs, sites)
    lines = [
        (number, piece)
        for number in main_lines(document.layout)
        for piece in _pieces(c.lines[number].text[c.lines[number].start :])
    ]
    rankings, fixed = {}, settled(c)
    for concept in (name for name in questions if lines and name not in fixed):
        scores = likelihoods(c, page, concept, questions[concept], lines)
        rankings[concept] = sorted(range(len(lines)), key=scores.__getitem__, reverse=True)
    return MainText([text for _, text in lines], rankings)


def main_lines(layout: Layout) -> list[int]:
    """Without menus, footers, hidden text and what the topic ignores."""
    lines = enumerate(layout.lines)
    return [number for number, line in lines if line.zone in ("", "note") and not line.hidden]


def settled(c: Context) -> set[str]:
    """The concepts that `select`, or the correction of a page like this one, gives their text.
    A place within a sentence says too little of another page's sentence."""
    selected = c.document.layout.selected
    by_selector = (name for name, own in c.signs.items() if any(map(selected.get, own.select)))
    return {*by_selector, *(f.concept for f in c.site.corrected if not c.lines[f.first].prose)}


def likelihoods(
    c: Context, page: Span, concept: str, question: str, lines: list[tuple[int, str]]
) -> list[float]:
    """A score for each text, given with the number of its line. It counts the question's words by
    their rarity, the concept's mentions and the rules' guess. Neighbours share in it, as a value
    follows its label, and the top of the page breaks ties."""
    language, role = c.document.language, c.roles.of[concept]
    wanted = set(stems(f"{concept} {question}", language)) - stop_words(language)
    held = [sorted(wanted.intersection(stems(text, language))) for _, text in lines]
    counts = Counter(chain.from_iterable(held))
    guessed = {span.first for span in page.below() if span.concept == concept}
    own = [0.0]
    for (number, _), words in zip(lines, held, strict=True):
        mentions = *c.mentions.lines[number], *c.mentions.labels.get(number, ())
        is_mentioned = any(one.concept == concept for one in mentions) or c.forms(
            role.concept, number
        )
        rarity = sum(log(len(lines) / counts[word]) for word in words)
        own.append(rarity + 3 * bool(is_mentioned) + 5 * (number in guessed))
    around = zip(own, own[1:], [*own[2:], 0], strict=False)
    return [
        score + before / 2 + after / 4 + 20 / (20 + at)
        for at, (before, score, after) in enumerate(around)
    ]


def _pieces(text: str) -> list[str]:
    is_long = len(text) > _LONGEST_LINE
    return textwrap.wrap(text, _LONGEST_LINE, break_on_hyphens=False) if is_long else [text]
