"""Jobs on this machine share their imports, which take each of them five seconds otherwise.

A server imports what a job needs and then forks. The child does the job with the environment, folder and streams of
the process that Snakemake started, which only waits, and it dies if that process does. A job that finds no server, as
on a cluster, runs by itself.
"""

import atexit
import faulthandler
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from select import select

SERVERS = "PELLUCID_FORK_SERVERS"
"""The variable that names the folder of their sockets."""
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS")
"""Libraries read these as they load, so each number of threads has a server of its own."""
STREAMS = (1, 2)


def start_servers(command: Sequence[str], thread_counts: Iterable[int]) -> None:
    """For the jobs that this process starts. `command` calls `serve`, with the number that is added to it."""
    folder = tempfile.mkdtemp(prefix="pellucid-")  # Only its owner can enter
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ[SERVERS] = folder
    for threads in thread_counts:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:  # As when the path is too long for one
            listener.bind(f"{folder}/{threads}")
            listener.listen()
            server = subprocess.Popen(
                [*command, str(listener.fileno())],
                env=os.environ | dict.fromkeys(THREADS, str(threads)),
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(server.kill)


def delegate(arguments: Sequence[str]) -> int | None:
    """Have a server run the job. Returns its exit status, or None if no server took it."""
    if SERVERS not in os.environ:
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(f"{os.environ[SERVERS]}/{os.environ.get(THREADS[0])}")
            socket.send_fds(connection, [b"."], STREAMS)
            connection.sendall(json.dumps([arguments, dict(os.environ), str(Path.cwd())]).encode() + b"\n")
            if not connection.recv(1):
                return None
        except OSError:
            return None
        if status := connection.recv(1):
            return status[0]
    print("Error: the job was killed. Unless a crash is shown above, memory may have run out.", file=sys.stderr)
    return 128 + signal.SIGKILL


def serve(descriptor: int, load: Callable[[list[str]], None], run: Callable[[list[str]], int]) -> None:
    """Call `load` here and then `run` in a child, for each job, until the process that started the server ends."""
    listener = socket.socket(fileno=descriptor)
    while sys.stdin not in select([sys.stdin, listener], [], [])[0]:
        connection, _ = listener.accept()
        try:
            streams = socket.recv_fds(connection, 1, len(STREAMS))[1]
            with connection.makefile("rb") as request:
                arguments, environment, folder = json.loads(request.readline())
        except (OSError, ValueError):  # The job was stopped while it was asking
            connection.close()
            continue
        with suppress(Exception):  # The child meets the same error, and can show it
            load(arguments)
        if os.fork() == 0:
            listener.close()
            _take_over(streams, environment, folder)
            _run_for(connection, run, arguments)
            return
        for inherited in (connection.detach(), *streams):
            os.close(inherited)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:  # Clear away the finished ones
                pass


def _take_over(streams: Sequence[int], environment: dict[str, str], folder: str) -> None:
    for stream, number in zip(streams, STREAMS, strict=True):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.update(environment)
    os.chdir(folder)
    faulthandler.enable()


def _run_for(client: socket.socket, run: Callable[[list[str]], int], arguments: list[str]) -> None:
    def die_with_client() -> None:
        with suppress(OSError):
            client.recv(1)
        if not finished.is_set():
            os.kill(os.getpid(), signal.SIGKILL)

    finished = threading.Event()
    client.sendall(b".")
    threading.Thread(target=die_with_client, daemon=True).start()
    try:
        status = run(arguments)
    except BaseException:
        traceback.print_exc()
        status = 1
    finished.set()
    client.sendall(bytes([status]))
