"""Schema discovery in one call. flows/schema.py runs the same steps as cached tasks."""

from ...config.parts import Structure
from ...config.thresholds import Thresholds
from .census import Census
from .declare import Form, content_models
from .majority import bounds, majority, support
from .model import Schema
from .order import order, repeat
from .unify import unify


def discover(census: Census, thresholds: Thresholds, structure: Structure | None = None) -> Schema:
    paths = majority(support(census, thresholds.repetition), *bounds(thresholds, structure))
    paths = unify(paths, thresholds.similarity)
    children = repeat(order(paths), thresholds.multiplicity)
    return content_models(children, paths, census, Form.of(thresholds, structure))
