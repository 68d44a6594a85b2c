"""Changing a file of the user's, so that nothing but its content changes."""

import os
import shutil
import uuid
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from w3lib.encoding import read_bom


def replace_file(path: Path, data: bytes) -> None:
    """Write one file whole or not at all. It keeps its permissions, and links to it hold."""
    path = Path(os.path.realpath(path))
    if path.exists() and not _is_replaceable(path):
        path.write_bytes(data)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.touch(0o600 if path.exists() else 0o666)
        draft.write_bytes(data)
        move_over(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_over(draft: Path, path: Path) -> None:
    """Put the draft in the file's place, with the file's owner, mode and access lists."""
    with suppress(FileNotFoundError):
        old = path.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
        with suppress(OSError):  # Some file systems have no modes.
            shutil.copystat(path, draft)
            os.utime(draft)
    draft.replace(path)


def _is_replaceable(path: Path) -> bool:
    """A rename would part hard links, take over another's file or override write protection,
    and fails on a mounted file."""
    file, user = path.stat(), os.geteuid() if hasattr(os, "geteuid") else 0
    plain = (file.st_nlink, file.st_uid, file.st_dev) == (1, user, path.parent.stat().st_dev)
    return plain and path.is_file() and all(os.access(p, os.W_OK) for p in (path, path.parent))


def replace_text(path: Path, text: str) -> None:
    """Write a text file in the encoding and with the line ends that it has. A new one is UTF-8."""
    old = path.read_bytes() if path.is_file() else b""
    encoding, mark = _encoding(old)
    text = with_line_ends(text, old)
    try:
        data = mark + text.encode(encoding)
    except UnicodeEncodeError:
        data = text.encode()
    replace_file(path, data)


def with_line_ends(text: str, old: bytes) -> str:
    """Each line that the old file has too ends as it did there, and the others as most did."""
    encoding, mark = _encoding(old)
    if b"\r" not in old:
        return text
    was = old.removeprefix(mark).decode(encoding, "replace").encode().splitlines(keepends=True)
    bare = [line.rstrip(b"\r\n") for line in was]
    ends = [line.removeprefix(words) for line, words in zip(was, bare, strict=True)]
    usual = max(counts := Counter(filter(None, ends)), key=counts.__getitem__, default=b"\n")
    *lines, last = text.encode().split(b"\n")
    kept = {
        new + offset: ends[start + offset]
        for start, new, size in SequenceMatcher(None, bare, lines).get_matching_blocks()
        for offset in range(size)
    }
    ended = (line + (kept.get(number) or usual) for number, line in enumerate(lines))
    return b"".join([*ended, last]).decode()


def _encoding(data: bytes) -> tuple[str, bytes]:
    """Its name and its byte order mark."""
    name, mark = read_bom(data)
    if name and mark:
        return name, mark
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252", b""
    return "utf-8", b""
