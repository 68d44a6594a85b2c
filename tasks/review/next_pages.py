"""The order in which pages are offered for correction.

A correction spreads over its page's template, so each template needs one. After that, the pages
that the rules are least sure of are the likeliest to be wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, islice
from statistics import fmean

from msgspec import Struct

from ...config.parts import Structure
from ..attributes import CONFIDENCE
from ..extract.fields.templates import Outline
from ..train.sites import grouped
from ..tree import ENTRY, OTHER, SECTION, TEXT, Node


class NextPages(Struct):
    templates: list[list[str]]
    """The largest first, and in each the most typical page first."""
    doubtful: list[str]
    """All pages, the least confident first."""

    def after(self, corrected: Collection[str], most: int) -> list[str]:
        done = set(corrected)
        firsts = [pages[0] for pages in self.templates if done.isdisjoint(pages)]
        done.update(firsts)
        return list(islice(chain(firsts, (n for n in self.doubtful if n not in done)), most))


def page_confidence(document: Node, structure: Structure) -> float:
    """The mean over its concepts. An unnamed section counts as 0, as does a `one` field that the
    page lacks."""
    found: dict[str, list[float]] = defaultdict(list)
    for node in (node for part in document.children if part.tag != OTHER for node in part.walk()):
        if node.tag not in (TEXT, ENTRY):
            found[node.tag].append(float(node.attrs.get(CONFIDENCE, 1)) * (node.tag != SECTION))
    lacking = [0.0 for role in structure.roles if role.one and role.concept not in found]
    return fmean([*map(fmean, found.values()), *lacking] or [0])


def next_pages(
    outlines: Iterable[tuple[str, Outline]], confidences: Iterable[tuple[str, float]]
) -> NextPages:
    """Each page comes with its name. The outlines may be those of a sample."""
    confidence, names = dict(confidences), defaultdict(list)
    for name, outline in outlines:
        names[outline].append(name)

    def by_merit(pages: list[Outline]) -> list[str]:
        """A page that has all the usual parts of its template can teach them all."""
        counts = Counter(sign for page in pages for sign in page.paths | page.texts)
        usual = {sign for sign, count in counts.items() if 2 * count >= len(pages)}
        ranks = (
            (-len(usual & (page.paths | page.texts)), confidence.get(name, 1), name)
            for page in pages
            for name in names[page]
        )
        return [name for *_, name in sorted(ranks)]

    templates = [own for own in map(by_merit, grouped(names)) if len(own) > 1]
    return NextPages(
        sorted(templates, key=lambda pages: (-len(pages), pages[0])),
        sorted(confidence, key=lambda name: (confidence[name], name)),
    )
