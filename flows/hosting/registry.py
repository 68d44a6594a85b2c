"""The servers that we have running, as folders in PREFECT_HOME/unrender-private/servers/MACHINE/.

    alive.lock   held by the server for its life
    address      where it listens
    password     what it asks for, if anything
    notice       what it has to tell the user who started it
    keep         the seconds that it stays with no client. Delete this, and it stops
    NAME.lease   held by each client

The system frees a lock however its holder ends, so nothing here trusts a process id or a goodbye.
"""

import shutil
import socket
import time
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

POLL_SECONDS = 0.1
OWN = "unrender-private"
"""Our folder in PREFECT_HOME, which no other user can enter."""
DATABASE, TOKEN, LOG = Path(OWN, "prefect.db"), Path(OWN, "token"), Path(OWN, "server.log")
SERVE = "serve"
"""The name of the lease that `unrender serve` holds."""


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.life = folder, FileLock(folder / "alive.lock")

    @property
    def address(self) -> str | None:
        return self._read("address")

    @address.setter
    def address(self, address: str) -> None:
        self._write("address", address)

    @property
    def password(self) -> str | None:
        return self._read("password")

    @password.setter
    def password(self, password: str) -> None:
        self._write("password", password)

    @property
    def notice(self) -> str | None:
        return self._read("notice")

    @notice.setter
    def notice(self, notice: str) -> None:
        self._write("notice", notice)

    @property
    def keep(self) -> float | None:
        """None once it has been told to stop."""
        return float(seconds) if (seconds := self._read("keep")) else None

    @keep.setter
    def keep(self, seconds: float) -> None:
        self._write("keep", str(seconds))

    def lease(self, name: str = "") -> FileLock:
        return FileLock(self.folder / f"{name or uuid.uuid4().hex}.lease")

    def is_alive(self) -> bool:
        return _is_held(self.folder / "alive.lock")

    def is_served(self) -> bool:
        return _is_held(self.folder / f"{SERVE}.lease")

    def is_leased(self) -> bool:
        return any(map(_is_held, self.folder.glob("*.lease")))

    def tell_to_stop(self) -> None:
        (self.folder / "keep").unlink(missing_ok=True)

    def wait_for_end(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (alive := self.is_alive()) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        return not alive

    def _read(self, name: str) -> str | None:
        with suppress(OSError):
            return (self.folder / name).read_text("utf-8")
        return None

    def _write(self, name: str, text: str) -> None:
        (draft := self.folder / f"{name}.draft").write_text(text, "utf-8")
        draft.replace(self.folder / name)


class Registry:
    """Hold `gate` to find, start or end a server, so that none ends as a client arrives."""

    def __init__(self, home: Path, name: str = f"{OWN}/servers") -> None:
        self.home = home
        self.folder = home / name / socket.gethostname()
        self.gate = FileLock(self.folder / "gate.lock")

    def unguarded(self) -> list[Server]:
        """Those of earlier releases that still run. They obey every user of the machine."""
        return [s for s in Registry(self.home, "unrender-servers").servers() if s.is_alive()]

    def servers(self) -> list[Server]:
        return [Server(path) for path in sorted(self.folder.glob("*-*"))]

    def living(self) -> list[Server]:
        """Those that take clients, `unrender serve`'s first. Dead ones are cleared away."""
        for server in self.servers():
            if not server.is_alive():
                shutil.rmtree(server.folder, ignore_errors=True)
        found = [server for server in self.servers() if server.keep is not None and server.address]
        return sorted(found, key=lambda server: not server.is_served())

    def add(self, kind: str, keep: float) -> Server:
        server = Server(self.folder / f"{kind}-{uuid.uuid4().hex[:8]}")
        server.folder.mkdir(parents=True)
        server.keep = keep
        return server


def _is_held(lock: Path) -> bool:
    try:
        if lock.exists():
            with FileLock(lock, timeout=0):
                pass
    except Timeout:
        return True
    except OSError:  # Its folder has just been deleted.
        pass
    return False
