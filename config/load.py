"""Reading a topic file."""

from pathlib import Path

from ruamel.yaml import YAML

from .topic import Topic


def load_topic(topic: str | Path) -> Topic:
    """Read a topic file, or the shipped topic of that name."""
    shipped = Path(__file__).with_name(f"{Path(topic).name}.yaml")
    path = shipped if shipped.exists() else Path(topic)
    return Topic.model_validate(YAML(typ="safe").load(path))
