"""A folder of XML from anywhere, as documents to find a schema in."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from ...config.errors import PageError, UsageError
from ..tree import TEXT, Node
from ..xml import from_element, parse_xml
from .namespaces import rename

MAX_BYTES = 20_000_000


def find_xml(
    folder: Path, exclude: Iterable[Path]
) -> Iterator[tuple[str, str, Callable[[], bytes]]]:
    """Each file's name, its path within the folder, and a function that reads it."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder")
    excluded = [path for path in map(Path.resolve, exclude) if not folder.is_relative_to(path)]
    names: set[str] = set()
    for path in sorted(folder.rglob("*.[xX][mM][lL]")):
        origin = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        hidden = any(part.startswith(".") for part in origin.split("/"))
        if path.is_file() and not hidden and not any(map(path.is_relative_to, excluded)):
            name = origin.rpartition(".")[0]
            while name.casefold() in names:
                name += "_"
            names.add(name.casefold())
            yield name, origin, partial(read_xml, path)


def read_xml(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PageError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise PageError(f"cannot be read: {error.strerror}") from error


def load_xml(data: bytes, renamed: dict[str, str]) -> Node:
    """The document, clear of our own names: `text` is a bare value, and `concept` a homonym's."""
    rename(root := parse_xml(data), renamed)
    tree = from_element(root)
    for node in tree.walk():
        if node.tag == TEXT and (node.children or node is tree):
            node.tag = "text-block"
        if "concept" in node.attrs:
            node.attrs["own-concept"] = node.attrs.pop("concept")
    return tree
