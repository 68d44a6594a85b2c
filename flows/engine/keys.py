"""A digest of all the code behind a step, so that editing a helper reruns the steps that use it.

Prefect's and joblib's own digests cover the text of one function. This one covers its module,
every module of ours that it imports at any remove, their packages' `__init__.py`, the data files
that those may open, and the versions of Python and of the libraries that they import, or that those
require.
"""

import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

from .codec import digest, fingerprint

_ROOT = Path(__file__).parents[2]
_STARTED = time.time()
# The packages behind an import, where they have another name, or one is used but not required.
_DISTRIBUTIONS = {
    "pandas": ["pandas", "pyarrow"],
    "ruamel": ["ruamel.yaml"],
    "sklearn": ["scikit-learn"],
    "Stemmer": ["pystemmer"],
}

# Parsing every module would take longer than a whole rebuild. A false match only adds to a digest.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_REQUIRED = re.compile(r"^Requires-Dist: ([\w.-]+)(?!.*\bextra\b)", re.MULTILINE)
_IN_A_PATH = re.compile(r"""["'/.](\w+)(?=["'/])""")
_OWN_FOLDER = re.compile(r"__file__|__package__|importlib.resources")


@cache
def code_digest(function: Callable[..., object]) -> bytes:
    found = {".codec": _read(Path(__file__).with_name("codec.py")), **_libraries("msgspec")}
    waiting = [function.__module__]
    while waiting:
        if (module := waiting.pop()) not in found:
            found[module], imports = _ours(module, _path(module) or _file_of(function))
            waiting += filter(_path, imports)
            for name in imports:
                found |= {} if "." in name else _libraries(name)
    return fingerprint([function.__qualname__, sys.version_info[:2], found])


def _file_of(function: Callable[..., object]) -> Path:
    return Path(function.__code__.co_filename)


@cache
def _path(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package != "unrender" or not parts:
        return None
    stem = _ROOT.joinpath(*parts)
    return next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)


@cache
def _ours(module: str, path: Path) -> tuple[bytes, set[str]]:
    """A module's digest, with its data files, and the names of what it may import."""
    source = _read(path).decode()
    data = [*_data_of(source, path.parent)]
    contents = fingerprint({file.relative_to(_ROOT).as_posix(): _read(file) for file in data})
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    parents = filter(_path, [module.rpartition(".")[0]])
    return digest(source.encode(), contents), {*parents, *_imports(package, source)}


def _data_of(source: str, folder: Path) -> Iterator[Path]:
    """The files that a module names, by themselves or their folder, or may look for beside it."""
    named, looks = set(_IN_A_PATH.findall(source)), _OWN_FOLDER.search(source)
    for file in _data_files():
        if file.name in source or file.parts[-2] in named or (looks and folder in file.parents):
            yield file


@cache
def _read(path: Path) -> bytes:
    """A file edited since we started may not be what we run, so it matches no other run."""
    edited = _STARTED < path.stat().st_mtime < time.time()
    return path.read_bytes() + f"#{_STARTED}".encode() * edited


@cache
def _data_files() -> list[Path]:
    """All that ships with us and is not code."""
    files = (file for top in ("config", "flows", "tasks") for file in (_ROOT / top).rglob("*.*"))
    return sorted(
        file
        for file in files
        if file.suffix not in {".py", ".pyc", ".typed"}
        and not file.name.startswith(".")
        and file.is_file()
    )


def _imports(package: str, source: str) -> Iterator[str]:
    for origin, names, plain in _IMPORT.findall(source):
        base = resolve_name(origin or plain, package)
        if base.startswith("unrender."):
            yield base
            yield from (f"{base}.{name}" for name in re.findall(r"\w+", names))
        elif (library := base.partition(".")[0]) not in sys.stdlib_module_names:
            yield library


@cache
def _libraries(name: str) -> dict[str, bytes]:
    """A digest of each release behind an import: the library's, and those that it requires."""
    found: dict[str, bytes] = {}
    waiting = [*_DISTRIBUTIONS.get(name, [name])]
    while waiting:
        if (library := waiting.pop()) not in found:
            found[library] = digest((text := _metadata(library)).encode())
            waiting += _REQUIRED.findall(text)
    return found


@cache
def _metadata(library: str) -> str:
    try:
        return metadata.distribution(library).read_text("METADATA") or metadata.version(library)
    except metadata.PackageNotFoundError:
        return ""
