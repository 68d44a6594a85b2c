"""A page's relevance by a trained model: a linear function of its words and its evidence."""

import re
from itertools import islice
from math import exp, hypot

from msgspec import Struct

from ..extract.document import Document
from ..extract.sections.bags import wording_of
from .evidence import Evidence, total

PageFeatures = dict[str, list[str]]
"""By view. Each feature starts with its view's name."""

_VIEWS = {"text": 1, "heading": 0.5, "class": 0.3, "stated": 0.3}  # the length of each one's vector
_MOST_FEATURES = 600  # of a view
_READ = 12_000  # characters of a page
_CLASS_WORD = re.compile(r"[A-Za-z][a-z]{2,}")
_SHARPNESS = 10  # the log-odds between a typical page off the topic and one on it


class RelevanceModel(Struct, frozen=True):
    """It has no weights if training found no off-topic pages."""

    rarity: dict[str, float] = {}
    """Each feature's inverse document frequency."""
    weights: dict[str, float] = {}
    offset: float = 0
    evidence_weight: float = 0
    most_evidence: float = 0
    """More than this adds nothing, or a page with many concepts would never be off the topic."""


def page_features(page: Document) -> PageFeatures:
    lines, layout = page.lines, page.layout
    headings = (
        lines[h.line].text[h.start : h.end] for h in page.headings if not lines[h.line].zone
    )
    texts = {
        "text": "\n".join(line.text for line in lines if not line.zone),
        "heading": "\n".join([layout.metadata.get("title", ""), *headings]),
    }
    found = {view: wording_of(text[:_READ], page.language) for view, text in texts.items()}
    found["class"] = _CLASS_WORD.findall(" ".join(box.names for box in page.boxes)[:_READ].lower())
    found["stated"] = [statement.property for statement in layout.stated]
    return {
        view: [f"{view} {word}" for word in islice(dict.fromkeys(words), _MOST_FEATURES)]
        for view, words in found.items()
    }


def vector(features: PageFeatures, rarity: dict[str, float]) -> dict[str, float]:
    """TF-IDF, where a feature counts once and each view has a fixed length."""
    found: dict[str, float] = {}
    for view, names in features.items():
        known = {name: rarity[name] for name in names if name in rarity}
        length = hypot(*known.values()) or 1
        found |= {name: _VIEWS[view] * value / length for name, value in known.items()}
    return found


def classify(page: Document, found: Evidence, model: RelevanceModel) -> float:
    return probability(page_features(page), found, model)


def probability(features: PageFeatures, found: Evidence, model: RelevanceModel) -> float:
    """That the page is on the topic."""
    values = vector(features, model.rarity)
    score = model.offset + sum(model.weights[name] * value for name, value in values.items())
    score += model.evidence_weight * min(total(found), model.most_evidence)
    return round(1 / (1 + exp(_SHARPNESS * (0.5 - score))), 2)
