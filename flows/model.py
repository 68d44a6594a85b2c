"""The file that `unrender train` writes and `--model` reads."""

from pathlib import Path
from typing import Literal

import msgspec

from ..config.errors import UsageError
from ..tasks.layout.separators import Separators
from ..tasks.rules.bayes import Bayes


class Model(msgspec.Struct, frozen=True):
    format: Literal[1]
    bayes: Bayes | None = None
    """Names the text that no instance matches."""
    separators: Separators | None = None
    """Tells which markup parts a heading from its content."""


def load_model(path: str | Path | None) -> Model:
    if path is None:
        return Model(1)
    try:
        return msgspec.json.decode(Path(path).read_bytes(), type=Model)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is not a model from `unrender train`: {error}") from error
