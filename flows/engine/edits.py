"""Copies of outputs that were edited by hand, made before a run replaces or removes them."""

import shutil
from collections.abc import Iterable
from itertools import count as numbers
from pathlib import Path

from .codec import file_digest
from .ledger import MARK, Digests
from .summary import count

_NAMED = 5  # files that the summary names


def keep_edits(out: Path, names: Iterable[str], ours: Digests, ledger: Path) -> list[str]:
    """Copy those of the files that are not as we left them. Returns lines for the summary.

    Where the ledger has no digest, a file's time is only a hint, so it is copied either way.
    """
    edited, unsure = list[str](), list[str]()
    since = ledger.stat().st_mtime_ns if ledger.exists() else 0
    for name in sorted(names):
        if name.startswith(f"{MARK}/") or not (file := out / name).is_file():
            continue
        if digests := ours.get(name):
            edited += [name] * (file.is_symlink() or file_digest(file).hex() not in digests)
        elif file.lstat().st_mtime_ns > since > 0:
            edited.append(name)
        elif name != "run.json":
            unsure.append(name)
    if not edited and not unsure:
        return []
    folder = _copy(out, [*edited, *unsure])
    listed = ", ".join(edited[:_NAMED]) + ", ..." * (len(edited) > _NAMED)
    lines = [
        f"Kept a copy of {count(len(edited), 'file')} edited by hand ({listed}) in {folder}",
        f"Kept a copy of {count(len(unsure), 'file')} from an earlier unrender, which noted no "
        f"checksums, in {folder}",
    ]
    return [line for line, files in zip(lines, (edited, unsure), strict=True) if files]


def _copy(out: Path, names: list[str]) -> Path:
    """Into a new folder, so that no copy replaces an earlier one."""
    folder = next(path for n in numbers(1) if not (path := out / MARK / "kept" / str(n)).exists())
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(out / name, folder / name)
    return folder
