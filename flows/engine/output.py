"""The output folder. It holds whole files only, and loses only files that we wrote."""

import json
import shutil
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from .codec import file_digest
from .store import Ref

# Our bookkeeping within an output folder, which also marks the folder as one.
MARK = ".unrender"


def publish(out: Path, files: Mapping[str, Ref | bytes], flow: str) -> None:
    """Make `out` hold these files in place of the flow's earlier ones.

    Everything is written aside first, so a full disk leaves the last output as it was. The
    ledger names a file before the file exists, so a killed run leaves none that is forgotten.
    """
    drafts, ledger = out / MARK / "drafts", out / MARK / f"{flow}.json"
    drafts.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(out / MARK / "lock"):
        drafts.mkdir(exist_ok=True)
        try:
            changed = [name for name, content in files.items() if _differs(out / name, content)]
            for number, name in enumerate(changed):
                if isinstance(content := files[name], bytes):
                    (drafts / str(number)).write_bytes(content)
                else:
                    content.copy_to(drafts / str(number))
            stale = _read_ledger(ledger) - files.keys()
            _write_ledger(ledger, [*files, *stale], drafts)
            for name in stale:
                _remove(out, Path(name))
            for number, name in enumerate(changed):
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (drafts / str(number)).replace(out / name)
            _write_ledger(ledger, files, drafts)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def replace_file(path: Path, data: bytes) -> None:
    """Write one file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _differs(path: Path, content: Ref | bytes) -> bool:
    try:
        if isinstance(content, bytes):
            return path.read_bytes() != content
        return path.stat().st_size != content.size or file_digest(path) != content.digest
    except OSError:
        return True


def _read_ledger(ledger: Path) -> set[str]:
    try:
        return set(json.loads(ledger.read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _write_ledger(ledger: Path, names: Iterable[str], drafts: Path) -> None:
    (drafts / "ledger").write_text(json.dumps({"format": 1, "files": sorted(names)}, indent=0))
    (drafts / "ledger").replace(ledger)


def _remove(out: Path, name: Path) -> None:
    """Remove a file, and the folders that this empties."""
    if (out / name).parent.resolve().is_relative_to(out.resolve()):
        with suppress(OSError):
            (out / name).unlink(missing_ok=True)
            for folder in name.parents[:-1]:
                (out / folder).rmdir()
