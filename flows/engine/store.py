"""The cache on disk: CACHE/steps/STEP-KEY/NAME.pack.

A store holds what one step made with one version of its code and parts. A pack holds one batch
of those results, then an index of them by their input, then a checksum of the index. Packs are
written whole, renamed into place and never changed, so the cache needs no lock, on any machine.
"""

import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, msgpack

from ...config.errors import UnrenderError
from ...config.settings import make_private
from .codec import digest, file_digest

_FOOTER = 8 + 16  # the index's length and checksum
_CHUNK = 1 << 20


class DamageError(UnrenderError):
    """A result that the index promised is altered or gone. Running again computes it afresh."""


class Refusal(Struct, frozen=True, array_like=True, tag=True):
    """Why a page has no result. One that is not `lasting` is tried again by the next run."""

    cause: str
    lasting: bool = True


class Ref(Struct, array_like=True, tag=True, gc=False):
    """Where a result lies, and the digest that it must have."""

    digest: bytes
    offset: int
    size: int
    pack: str = ""

    def read(self) -> bytes:
        with suppress(OSError), open(self.pack, "rb", buffering=0) as file:  # noqa: PTH123
            file.seek(self.offset)
            if digest(data := file.read(self.size)) == self.digest:
                return data
        raise self._damage()

    def copy_to(self, path: Path) -> None:
        """A large result, such as a table of the whole corpus, is never held in memory."""
        if self.size <= _CHUNK:
            path.write_bytes(self.read())
            return
        with path.open("wb") as copy:
            copy.writelines(self._chunks())
        if file_digest(path) != self.digest:
            raise self._damage()

    def _chunks(self) -> Iterator[bytes]:
        with suppress(OSError), Path(self.pack).open("rb") as file:
            file.seek(self.offset)
            for done in range(0, self.size, _CHUNK):
                yield file.read(min(_CHUNK, self.size - done))

    def _damage(self) -> DamageError:
        return DamageError(f"the cache file {self.pack} is damaged or gone")


Index = dict[bytes, Ref | Refusal]


class StepStore(Struct, frozen=True):
    folder: Path

    def index(self) -> Index:
        return {
            key: entry
            for pack in sorted(self.folder.glob("*.pack"))  # The latest wins.
            for key, entry in self._index_of(pack).items()
            if isinstance(entry, Ref) or entry.lasting
        }

    def add(self, results: Iterable[tuple[bytes, bytes | Path | Refusal]]) -> Index:
        """Store results or files, each under its key, as one pack."""
        make_private(self.folder.parent.parent)  # The cache may be deleted at any time.
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{time.time_ns():016x}{uuid.uuid4().hex[:16]}.draft"
        index: Index = {}
        try:
            with draft.open("wb") as file:
                for key, result in results:
                    if isinstance(result, Refusal):
                        index[key] = result
                    elif isinstance(result, Path):
                        index[key] = Ref(file_digest(result), file.tell(), result.stat().st_size)
                        with result.open("rb") as content:
                            shutil.copyfileobj(content, file)
                    else:
                        index[key] = Ref(digest(result), file.tell(), file.write(result))
                table = msgpack.encode(index)
                file.write(table + len(table).to_bytes(8) + self._checksum(table))
            return _located(index, draft.replace(draft.with_suffix(".pack")))
        except FileNotFoundError as error:
            raise DamageError(f"{self.folder} was deleted during the run") from error
        finally:
            draft.unlink(missing_ok=True)

    def drop_damaged(self) -> None:
        for pack in self.folder.glob("*.pack"):
            try:
                for entry in self._index_of(pack).values():
                    if isinstance(entry, Ref):
                        entry.read()
            except DamageError:
                pack.unlink(missing_ok=True)

    def _index_of(self, pack: Path) -> Index:
        with suppress(OSError), pack.open("rb") as file:
            end = file.seek(-_FOOTER, os.SEEK_END)
            length, checksum = int.from_bytes(file.read(8)), file.read()
            file.seek(max(end - length, 0))
            if self._checksum(table := file.read(min(length, end))) == checksum:
                return _located(msgpack.decode(table, type=Index), pack)
        return {}

    def _checksum(self, table: bytes) -> bytes:
        return digest(self.folder.name.encode(), table)


def mark_used(entries: Iterable[Ref | Refusal]) -> None:
    """Pruning goes by when a pack was last used."""
    for pack in {entry.pack for entry in entries if isinstance(entry, Ref)}:
        with suppress(OSError):
            os.utime(pack)


def _located(index: Index, pack: Path) -> Index:
    path = str(pack)
    for entry in index.values():
        if isinstance(entry, Ref):
            entry.pack = path
    return index
