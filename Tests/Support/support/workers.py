"""The picture worker, and a socket that a test puts in its place or in front of it."""
import contextlib
import json
import socket
import socketserver
import threading
from pathlib import Path

import pytest

from .system import ROOT, spawn, stop, wait_for


def built(name, target):
    path = ROOT / ".build" / name
    if not path.exists():
        pytest.skip(f'.build/{name} is absent; "make {target}" makes it')
    return path


class Worker:
    def __init__(self, folder, *options, models=True):
        self.socket, self.log = folder / "worker.sock", folder / "worker.log"
        self.command = [built("pictures/vitakyc-pictures", "pictures"), "serve", "--socket", self.socket]
        self.command += [*options, *(["--models", built("face-models", "face-models")] if models else [])]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        stop(self.process)

    def start(self):
        self.socket.unlink(missing_ok=True)
        self.process = spawn(self.command, self.log)
        wait_for(lambda: self.socket.exists() or self.process.poll() is not None, "the worker", 60)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def jobs(self):
        """The ids of the processes that it has started."""
        pid = self.process.pid
        return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def ask(self, request, content, midway=lambda: None):
        """What it answers, if anything. `midway` runs while the job waits for its last byte."""
        with socket.socket(socket.AF_UNIX) as link, contextlib.suppress(OSError):
            link.connect(str(self.socket))
            link.sendall(json.dumps(request).encode() + b"\n" + content[:-1])
            midway()
            with contextlib.suppress(OSError):
                link.sendall(content[-1:])
            answer = b""
            with contextlib.suppress(OSError):
                while block := link.recv(1 << 16):
                    answer += block
            return answer
        return b""


@contextlib.contextmanager
def stand_in(path, answer):
    """Listens as a worker does, and replies with the bytes of `answer(request, content)`."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError):
                request = json.loads(self.rfile.readline())
                self.wfile.write(answer(request, self.rfile.read(request.get("size", 0))))

    with socketserver.ThreadingUnixStreamServer(str(path), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield path
        finally:
            server.shutdown()
            path.unlink()
