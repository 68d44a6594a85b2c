"""The instances that could show on a page. Handed only those, `identify` keeps its cached result
through any edit of the others."""

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Term
from .lexicon import analysed


class Wording(Struct, array_like=True, gc=False):
    """What a lexicon could meet on a page, in sorted order. No topic is read."""

    words: list[str]
    hints: list[str]
    """The stems by which its headings could resemble an instance."""


def within_reach(page: Wording, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The terms, less the instances that neither stand on the page nor resemble a heading.

    page says "Oak College":  institution: college, polytechnic  →  institution: college
    """
    said, hinted = set(page.words), set(page.hints)

    def could_show(instance: str) -> bool:
        phrase, stems = analysed(instance)
        return said.issuperset(phrase) or not hinted.isdisjoint(stems)

    return tuple(replace(t, instances=tuple(filter(could_show, t.instances))) for t in terms)
