"""Sections that are lists of one concept."""

from .candidates import Candidate
from .model import Field, Identified, Section
from .roles import Roles


def item_sections(
    page: Identified, roles: Roles, candidates: list[Candidate]
) -> tuple[list[Section], list[Field]]:
    return [], []
