"""What it cost to map a corpus, and which documents stand out."""

from collections.abc import Iterable
from statistics import fmean, quantiles

from msgspec import Struct

from .edits import Mapped

FAR = 3  # interquartile ranges above the third quartile: Tukey's outer fence
SLIGHT = 1  # a cost for each element up to which no document stands out, however tidy the rest


class Costs(Struct):
    documents: int
    valid: int
    """Those that needed no edit."""
    mean: float
    outliers: list[str]
    """The costliest for their size come first."""

    def figures(self) -> str:
        return f"{self.valid:,} of {self.documents:,} valid as they were, mean cost {self.mean:.1f}"

    def unusual(self) -> str:
        """A line that names the outliers, if there are any."""
        more = f" and {len(self.outliers) - 3:,} more" if len(self.outliers) > 3 else ""
        return f"Unlike the other pages: {', '.join(self.outliers[:3])}{more}" * bool(self.outliers)


def mapping_costs(documents: Iterable[tuple[str, Mapped]]) -> Costs:
    """Outliers go by cost for each element, so that length alone does not make one."""
    costs, relative = [], {}
    for name, mapped in documents:
        costs.append(mapped.cost)
        relative[name] = mapped.cost / mapped.elements
    fence = float("inf")
    if len(costs) > 1:
        low, _, high = quantiles(relative.values(), method="inclusive")
        fence = max(high + FAR * (high - low), SLIGHT)
    outliers = sorted((n for n in relative if relative[n] > fence), key=lambda n: -relative[n])
    return Costs(len(costs), costs.count(0), fmean(costs or [0]), outliers)
