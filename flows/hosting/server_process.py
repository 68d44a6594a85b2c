"""Prefect's server, on a socket that our parent opened, for as long as our parent lives.

Prefect's own temporary server would outlive a killed build.
"""

import gc
import os
import socket
import sys
import threading


def main() -> None:
    gc.disable()  # Starting makes millions of objects and next to no garbage.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import uvicorn
    from prefect.server.api.server import create_app

    config = uvicorn.Config(create_app(final=True), log_level="critical", lifespan="on")
    gc.freeze()
    gc.enable()
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)  # The database is SQLite, which needs no goodbye.


if __name__ == "__main__":
    main()
