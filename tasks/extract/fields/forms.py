"""The form of a value, which `train` learns on some sites and expects on others."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from math import sqrt

from ..linear import Features

SURE_ENOUGH = 0.7
"""The probability from which a value shows its field's form."""
_FEWEST_SITES = 3
_LENGTH = 12
_PART = re.compile(r"\d+|[^\W\d_]+")
_REPEATED = re.compile(r"(\w )\1+")


def form_of(text: str) -> str:
    """'Ivo Tan' gives 'N N', and 'KX-1200' gives 'A-99'."""
    return _REPEATED.sub(r"\1\1", _PART.sub(_sign, text[:60]))[:_LENGTH]


def _sign(part: re.Match[str]) -> str:
    if part[0].isdigit():
        return "9" if len(part[0]) < 4 else "99"
    return "A" if part[0].isupper() else "N" if part[0][0].isupper() else "a"


def usual_forms(seen: Iterable[tuple[Hashable, str]]) -> dict[str, float]:
    """The share of each form among one field's, given with their sites. Each site counts once."""
    by_site: dict[Hashable, list[str]] = defaultdict(list)
    for site, form in seen:
        by_site[site].append(form)
    shares: dict[str, float] = defaultdict(float)
    for own in by_site.values() if len(by_site) >= _FEWEST_SITES else ():
        for form, count in Counter(own).items():
            shares[form] += count / len(own) / (len(by_site) + 1)
    return {form: round(shares[form], 2) for form in sorted(shares) if shares[form] >= 0.01}


def form_features(usual: Mapping[str, float], text: str) -> Features:
    if not usual:
        return {}
    return {"its_forms_are_known": 1.0, "of_a_usual_form": sqrt(usual.get(form_of(text), 0))}
