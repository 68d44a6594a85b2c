"""The output folder. It holds whole files only, and replaces or loses only files that we wrote."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import dirname

from filelock import FileLock

from ...config.errors import UsageError
from .codec import file_digest
from .files import move_over
from .store import Ref

# Our bookkeeping within an output folder, which also marks the folder as one.
MARK = ".unrender"


def claim(out: Path, files: Sequence[str], pages: Iterable[str]) -> None:
    """Refuse, before any work, a folder where one of these files would replace one of the user's.

    `{}` in a file's path stands for each of the pages' names. Finding those may mean unpacking
    archives, so they are asked for only if the user has something in that part of the folder.
    """
    ours = _ours(out)
    wanted = [*files]
    patterns = [
        file
        for file in files
        if "{}" in file and not ours.issuperset(_files_below(out, file.partition("{}")[0]))
    ]
    if patterns:
        wanted += [pattern.format(page) for page in pages for pattern in patterns]
    _refuse_foreign(out, wanted, ours)


def publish(
    out: Path, files: Mapping[str, Ref | bytes], flow: str, spared: Iterable[Path] = ()
) -> bool:
    """Make `out` hold these files in place of the flow's earlier ones. True if any changed.

    Everything is written aside first, so a full disk leaves the last output as it was. The
    ledger names a file before the file exists, so a killed run leaves none that is forgotten.
    """
    drafts, ledger = out / MARK / "drafts", out / MARK / f"{flow}.json"
    drafts.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(out / MARK / "lock"):
        _refuse_foreign(out, files, _ours(out))
        kept = {os.path.relpath(file.resolve(), out.resolve()) for file in spared}
        drafts.mkdir(0o700, exist_ok=True)  # A draft gets its mode last.
        try:
            changed = [
                name
                for name, content in files.items()
                if name not in kept and _differs(out / name, content)
            ]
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
                move_over(drafts / str(number), out / name)
            _write_ledger(ledger, files, drafts)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
    return bool(changed or stale)


def _ours(out: Path) -> set[str]:
    ledgers = (file for file in (out / MARK).glob("*.json") if file.stem != "snapshot")
    return set().union(*map(_read_ledger, ledgers))


def _files_below(out: Path, folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(out / folder):
        folders[:] = [name for name in folders if name != MARK]
        prefix = f"{Path(parent).relative_to(out).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in names)


def _refuse_foreign(out: Path, names: Iterable[str], ours: set[str]) -> None:
    new = {name for name in names if name not in ours}
    folders = {folder for parent in {*map(dirname, new)} for folder in Path(parent, "_").parents}
    foreign = [out / name for name in new if os.path.lexists(f"{out}/{name}")]
    foreign += [out / folder for folder in folders if (out / folder).is_file()]
    if foreign:
        more = f" and {len(foreign) - 1:,} more" * (len(foreign) > 1)
        raise UsageError(
            f"{min(foreign)}{more} would be replaced, but unrender did not write "
            f"{'them' if more else 'it'}. Move {'them' if more else 'it'}, or give another --out"
        )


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
