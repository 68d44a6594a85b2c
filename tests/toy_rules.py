"""Rules for the tests of the flows, in a module that worker processes can import."""

import os
from pathlib import Path

import pandas as pd
from msgspec import Struct

from unrender.config.errors import PageError


class Table(Struct):
    frame: pd.DataFrame


def length(data: bytes) -> int:
    if data == b"refuse":
        raise PageError("it asked for it")
    if data == b"crash":
        os._exit(1)
    if data == b"hog":
        raise MemoryError
    if data == b"slow":
        try:
            raise TimeoutError
        except TimeoutError:
            raise PageError("a pattern ran for too long") from None
    return 12 // len(data)


def process(data: bytes) -> int:
    return os.getpid()


def tabulate(lengths) -> Table:
    return Table(pd.DataFrame({"length": sorted(lengths)}))


def total(table: Table) -> int:
    return int(table.frame["length"].sum())


def describe(data: bytes, own: int, whole: int, word: str) -> str:
    return f"{data.decode()}: {own} {word} {whole}"


def listing(folder: Path, named) -> None:
    (folder / "names.txt").write_text(" ".join(name for name, _ in named))
