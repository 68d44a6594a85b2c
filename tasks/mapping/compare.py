"""The majority schema against the Data Guide and the lower bound, as targets for mapping."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, product

import pandas as pd

from ...config.parts import Structure
from ...config.thresholds import Thresholds
from ..schema.census import Census
from ..schema.discover import discover
from ..tree import Node
from .conform import conform
from .edits import COSTS

SAMPLE = 500  # documents; they come in the order of their digests, which is as good as random


def compare(
    census: Census, documents: Iterable[Node], thresholds: Thresholds, structure: Structure | None
) -> pd.DataFrame:
    """Each schema's size, the share of documents valid as they are, and the mean of their edits."""
    sample, rows = list(islice(documents, SAMPLE)), []
    for form, target in product(("rich", "paper"), ("majority", "dataguide", "lower-bound")):
        settings = thresholds.model_copy(update={"form": form, "target": target})
        schema = discover(census, settings, structure)
        totals = Counter(dict.fromkeys(["valid", "cost", *COSTS], 0))
        for tree in sample:
            mapped = conform(tree, schema, structure)
            totals.update({"valid": not mapped.edits, "cost": mapped.cost})
            totals.update(edit.kind for edit in mapped.edits)
        size = sum(len(list(element.content.names())) for element in schema.elements)
        means = {name: round(total / len(sample), 2) for name, total in totals.items()}
        rows.append(
            {"form": form, "target": target, "elements": len(schema.elements), "size": size} | means
        )
    return pd.DataFrame(rows)
