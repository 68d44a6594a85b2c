"""Results as bytes. Nothing is pickled, so reading a cache never runs code from it."""

import hashlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

from msgspec import msgpack


def digest(*chunks: bytes) -> bytes:
    return hashlib.sha256(b"".join(chunks)).digest()[:16]


def file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()[:16]


def fingerprint(value: object) -> bytes:
    """A digest that is the same for equal values, in every process."""
    return digest(msgpack.encode(value, enc_hook=_flatten, order="deterministic"))


def result_type(function: Callable[..., object]) -> Any:
    return get_type_hints(function)["return"]


def encode(value: object) -> bytes:
    """Bytes and text stay as they are, so that their digest is also that of the output file."""
    if isinstance(value, str):
        return value.encode()
    return value if isinstance(value, bytes) else msgpack.encode(value, enc_hook=_flatten)


def decode(data: bytes, kind: Any) -> Any:
    if kind is str:
        return data.decode()
    return data if kind is bytes else msgpack.decode(data, type=kind, dec_hook=_restore)


# pandas and pydantic are told by their methods, which spares the workers importing them.
def _flatten(value: Any) -> object:
    if hasattr(value, "to_parquet"):
        return value.to_parquet()
    if hasattr(value, "model_dump"):
        return value.model_dump()
    raise NotImplementedError(f"cannot cache a {type(value).__name__}")


def _restore(kind: Any, value: Any) -> object:
    if hasattr(kind, "to_parquet"):
        import pandas

        return pandas.read_parquet(io.BytesIO(value))
    return kind.model_validate(value)
