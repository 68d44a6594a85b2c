"""Models of formats 1 and 2, as format 3 has them.

Format 1 has no sections. Format 2 keys their weights by the features' English names, and lists
the explanations of the instances that it met.
"""

import re

from msgspec import Raw, Struct, json

from ..tasks.extract.linear import Weights


class _Header(Struct):
    format: int


class _Sections(Struct):
    concepts: Raw
    reasons: list[str]
    corpus: Raw
    corrections: Raw = Raw(b"{}")
    weights: Weights = {}


def upgraded(stored: bytes) -> bytes:
    if json.decode(stored, type=_Header).format not in (1, 2):
        return stored
    model = json.decode(stored, type=dict[str, Raw])
    sections = json.decode(model.get("sections", Raw(b"[]")), type=list[_Sections])
    return json.encode({**model, "format": 3, "sections": list(map(_sections, sections))})


def feature_id(name: str) -> str:
    return re.sub(r"\W+", "_", name.replace("'", "").replace("chance", "probability"))


def _sections(old: _Sections) -> dict[str, object]:
    return {
        "concepts": old.concepts,
        "instances": sorted({why.partition("'")[2][:-1] for why in old.reasons}),
        "corpus": old.corpus,
        "corrections": old.corrections,
        "weights": {
            trait.replace(" ", "_"): {feature_id(name): weight for name, weight in own.items()}
            for trait, own in old.weights.items()
        },
    }
