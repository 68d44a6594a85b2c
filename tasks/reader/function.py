"""A reader that is a Python function: finding it by name, and telling it from any other."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import msgpack

from ...config.errors import UsageError

Function = Callable[[list[str], dict[str, str]], Any]

_first_seen: dict[int, tuple[object, list[bytes]]] = {}


def imported(name: str) -> Function:
    """MODULE:FUNCTION, from the environment or the working folder."""
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        function: Function = pkgutil.resolve_name(name)
    except Exception as error:
        raise UsageError(f"the reader {name} cannot be imported: {error}") from error
    if not callable(function):
        raise UsageError(f"the reader {name} is no function")
    return function


def name_of(function: object) -> str:
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    return f"{named.__module__}:{getattr(named, '__qualname__', '')}"


def identity(function: Function) -> list[object]:
    """Its code and the plain data that it refers to, such as a prompt or a model's name.

    Other data than text counts as it was first seen, or a log of calls would make each call new.
    """
    parts, owner = list(_parts(function, set())), getattr(function, "__self__", function)
    _, data = _first_seen.setdefault(id(owner), (owner, list(map(_plain, parts))))
    return [name_of(function), [part for part in parts if isinstance(part, str)], data]


def _parts(value: object, seen: set[int]) -> Iterator[object]:
    """Follows the functions of one module, but no library's."""
    if isinstance(value, partial):
        yield from (*_parts(value.func, seen), *value.args, *value.keywords.values())
    elif not inspect.isfunction(value):
        method = getattr(value, "__func__", type(value).__call__)
        yield from getattr(getattr(value, "__self__", value), "__dict__", {}).values()
        yield from _parts(method, seen) if inspect.isfunction(method) else ()
    elif id(value) not in seen:
        seen.add(id(value))
        yield from (*_code(value.__code__), *(value.__defaults__ or ()))
        yield from (value.__kwdefaults__ or {}).values()
        cells = (cell.cell_contents for cell in value.__closure__ or ())
        names = (name for name in _code(value.__code__) if isinstance(name, str))
        for used in *cells, *map(value.__globals__.get, names):
            is_own = inspect.isfunction(used) and used.__module__ == value.__module__
            yield from _parts(used, seen) if is_own else [used]


def _code(code: Any) -> Iterator[object]:
    """Not its source, which a notebook may lack, and in which a comment would count."""
    yield from (code.co_code, *code.co_names)
    for constant in code.co_consts:
        yield from _code(constant) if inspect.iscode(constant) else [constant]


def _plain(value: object) -> bytes:
    with suppress(TypeError, ValueError, OverflowError, RecursionError):
        return msgpack.encode(value, order="deterministic")
    return b""
