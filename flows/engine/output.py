"""The output folder. It holds whole files only, and replaces or loses only files that we wrote."""

import os
import shutil
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from posixpath import dirname

from filelock import FileLock

from ...config.errors import UsageError
from .codec import digest, file_digest
from .edits import keep_edits
from .files import move_over
from .ledger import MARK, ledger_of, read_ledger, write_ledger, written
from .store import Ref


def claim(out: Path, files: Sequence[str], pages: Iterable[str]) -> None:
    """Refuse, before any work, a folder where one of these files would replace one of the user's.

    `{}` in a file's path stands for each of the pages' names. Finding those may mean unpacking
    archives, so they are asked for only if the user has something in that part of the folder.
    """
    ours = set(written(out))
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
    out: Path,
    files: Mapping[str, Ref | bytes],
    flow: str,
    summary: list[str],
    spared: Iterable[Path] = (),
) -> bool:
    """Make `out` hold these files in place of the flow's earlier ones. True if any changed.

    Everything is written aside first, so a full disk leaves the last output as it was. The
    ledger names a file before the file exists, so a killed run leaves none that is forgotten.
    """
    with _drafts(out) as drafts:
        ours, ledger = written(out), ledger_of(out, flow)
        _refuse_foreign(out, files, ours)
        inputs = {os.path.relpath(file.resolve(), out.resolve()) for file in spared}
        changed = [n for n in files if n not in inputs and _differs(out / n, files[n])]
        for number, name in enumerate(changed):
            _write(drafts / str(number), files[name])
        stale = [name for name in read_ledger(ledger) if name not in files and _is_in(out, name)]
        summary += keep_edits(out, [*changed, *stale], ours, ledger)

        after = {n: ours.get(n, []) if n in inputs else [_digest(files[n])] for n in files}
        between = {name: ours.get(name, []) + after.get(name, []) for name in [*changed, *stale]}
        if between:
            write_ledger(ledger, after | between, drafts)
        for name in stale:
            _remove(out, Path(name))
        for number, name in enumerate(changed):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            move_over(drafts / str(number), out / name)
        write_ledger(ledger, after, drafts)
    return bool(between)


@contextmanager
def _drafts(out: Path) -> Iterator[Path]:
    """A scratch folder, which one run has at a time. It is private, as drafts get modes last."""
    (out / MARK).mkdir(parents=True, exist_ok=True)
    with FileLock(out / MARK / "lock"):
        (drafts := out / MARK / "drafts").mkdir(0o700, exist_ok=True)
        try:
            yield drafts
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def _files_below(out: Path, folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(out / folder):
        folders[:] = [name for name in folders if name != MARK]
        prefix = f"{Path(parent).relative_to(out).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in names)


def _refuse_foreign(out: Path, names: Iterable[str], ours: Container[str]) -> None:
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


def _digest(content: Ref | bytes) -> str:
    return (digest(content) if isinstance(content, bytes) else content.digest).hex()


def _write(path: Path, content: Ref | bytes) -> None:
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        content.copy_to(path)


def _is_in(out: Path, name: str) -> bool:
    return (out / name).parent.resolve().is_relative_to(out.resolve())


def _remove(out: Path, name: Path) -> None:
    """Remove a file, and the folders that this empties."""
    with suppress(OSError):
        (out / name).unlink(missing_ok=True)
        for folder in name.parents[:-1]:
            (out / folder).rmdir()
