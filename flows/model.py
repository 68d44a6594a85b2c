"""The file that `unrender train` writes and `--model` reads."""

from pathlib import Path
from typing import Literal

import msgspec

from ..config.errors import UsageError
from ..tasks.extract.bayes import Bayes
from ..tasks.extract.fields.templates import Sites
from ..tasks.extract.sections.trained import SectionModel
from ..tasks.layout.separators import Separators
from ..tasks.relevance.classifier import RelevanceModel
from .given import check_paths
from .migration import upgraded


class Model(msgspec.Struct, frozen=True):
    format: Literal[1, 2, 3] = 3
    """A model of an earlier format is upgraded as it is loaded."""
    bayes: Bayes | None = None
    """Names the text that no instance matches."""
    separators: Separators | None = None
    """Tells which markup parts a heading from its content."""
    sections: list[SectionModel] = []
    """The classifiers of sections, and what corrections add to their weights."""
    paper_bayes: Bayes | None = None
    """For the paper's rules, which can learn from corrected pages only through it."""
    sites: Sites | None = None
    """The templates that pages share, and what corrections showed of fields."""
    relevance: RelevanceModel | None = None
    """Tells off-topic pages."""


def load_model(path: str | Path | None) -> Model:
    if path is None:
        return Model()
    check_paths(model=path)
    try:
        return msgspec.json.decode(upgraded(Path(path).read_bytes()), type=Model)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is not a model from `unrender train`: {error}") from error
