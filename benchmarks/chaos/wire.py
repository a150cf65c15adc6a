"""Calling the destination: one connection, and one line of JSON each way."""

import json
import os
import socket
from typing import Any

HOST = "127.0.0.1"
PORT_VARIABLE = "CHAOS_DESTINATION_PORT"
TIMEOUT = 4.0  # seconds that either system waits for a call
SETTLE = 2.0  # seconds after a dropped connection within which its request lands, if it ever does
WRITES = ("refund", "void", "credit", "email", "hold", "release")
IDEMPOTENT = ("credit", "hold", "release")  # for these, the destination ignores an operation id that it has seen


def call(name: str, **args: Any) -> Any:
    """It has no deadline of its own, so a call that hangs outlives its caller's."""
    with socket.create_connection((HOST, int(os.environ[PORT_VARIABLE]))) as connection:
        connection.sendall(json.dumps([name, args, os.getpid()]).encode() + b"\n")
        with connection.makefile("rb") as answers:
            answer = answers.readline()
    if not answer:
        raise ConnectionError("the destination dropped the connection")
    return json.loads(answer)
