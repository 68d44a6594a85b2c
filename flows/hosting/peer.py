"""Which user holds the other end of a loopback connection. Only Linux tells."""

import os
import platform
import socket
import struct
import sys
from contextlib import suppress
from functools import cache

Address = tuple[str, int]

# From sock_diag(7). It finds one socket at once, where /proc/net/tcp would list them all.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_REQUEST = struct.Struct("=IHH8x BB2xi 4s16s16s4xq")  # nlmsghdr, inet_diag_req_v2
_ANSWER = struct.Struct("=4xH10x xB2x 48x 12xII")  # nlmsghdr, inet_diag_msg
_ALL_STATES = _NO_COOKIE = -1
_LISTENING = 10


def is_own(client: Address, server: Address) -> bool:
    """Whether this process's user has the client's socket open."""
    if sys.platform == "linux":
        with suppress(OSError, struct.error):
            kind, state, user, inode = _ANSWER.unpack_from(_describe(client, server))
            # A closed socket has no inode and shows as root's. A listener is another socket.
            is_open = kind == _SOCK_DIAG_BY_FAMILY and inode != 0 and state != _LISTENING
            return bool(is_open and user == os.geteuid())
    return False


@cache
def can_tell_users() -> bool:
    """By trying. Under WSL the browser runs on Windows, and comes through a relay of root's."""
    if sys.platform != "linux" or "microsoft" in platform.release().lower():
        return False
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        return is_own(client.getsockname(), server.getsockname())


def _describe(client: Address, server: Address) -> bytes:
    request = _REQUEST.pack(
        *(_REQUEST.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST),
        *(socket.AF_INET, socket.IPPROTO_TCP, _ALL_STATES),
        struct.pack("!HH", client[1], server[1]),
        *(socket.inet_aton(client[0]), socket.inet_aton(server[0]), _NO_COOKIE),
    )
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(request)
        return kernel.recv(4096, socket.MSG_DONTWAIT)
