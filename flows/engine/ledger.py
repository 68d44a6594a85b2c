"""The lists of the files that each flow wrote into an output folder, with their digests."""

from pathlib import Path

from msgspec import DecodeError, Struct, json

# Our bookkeeping within an output folder, which also marks the folder as one.
MARK = ".unrender"
SNAPSHOT = f"{MARK}/snapshot.json"
LAST_BUILD = f"{MARK}/last-build.json"

Digests = dict[str, list[str]]
"""By file name, the contents that we may have left there: two while a file is being replaced."""


class _Ledger(Struct):
    format: int
    files: Digests | list[str]
    """Format 1 has only the names."""


def ledger_of(out: Path, flow: str) -> Path:
    return out / MARK / f"{flow}.json"


def read_ledger(ledger: Path) -> Digests:
    try:
        files = json.decode(ledger.read_bytes(), type=_Ledger).files
    except (OSError, DecodeError):
        return {}
    return files if isinstance(files, dict) else {name: [] for name in files}


def write_ledger(ledger: Path, files: Digests, drafts: Path) -> None:
    (drafts / "ledger").write_bytes(json.encode(_Ledger(2, files), order="sorted"))
    (drafts / "ledger").replace(ledger)


def written(out: Path) -> Digests:
    """By any flow, since several may share a folder."""
    ours: Digests = {}
    for ledger in sorted({*(out / MARK).glob("*.json")} - {out / SNAPSHOT, out / LAST_BUILD}):
        for name, digests in read_ledger(ledger).items():
            ours[name] = ours.get(name, []) + digests
    return ours
