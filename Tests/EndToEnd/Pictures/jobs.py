"""A caller of the picture worker, as the daemon is one."""

import contextlib
import io
import json
import socket
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from support.system import ROOT, stop, wait_for


def made(name, target):
    if not (ROOT / ".build" / name).exists():
        pytest.skip(f'.build/{name} is absent; "make {target}" makes it')
    return ROOT / ".build" / name


def program():
    return made("pictures/vitakyc-pictures", "pictures")


def models():
    return made("face-models", "face-models")


def orl():
    return made("orl", "orl")


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


class Caller:
    def __init__(self, path, process, log):
        self.path, self.process, self.log = path, process, log

    def begin(self, opening):
        link = socket.socket(socket.AF_UNIX)
        link.settimeout(120)
        link.connect(str(self.path))
        # A refusal may come before the worker has read it all.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            link.sendall(opening)
        return link

    @staticmethod
    def answer(link):
        with link, link.makefile("rb") as reply:
            head = json.loads(reply.readline())
            return head, reply.read(head.get("size", 0))

    def exchange(self, content, **request):
        line = json.dumps({"size": len(content), **request}).encode()
        return self.answer(self.begin(line + b"\n" + content))

    def ask(self, content=b"", job="convert", **request):
        return self.exchange(content, job=job, **request)[0]

    def convert(self, content, **request):
        head, jpeg = self.exchange(content, job="convert", **request)
        assert head["ok"], head
        picture = Image.open(io.BytesIO(jpeg))
        assert (picture.format, picture.size) == ("JPEG", (head["width"], head["height"]))
        return picture

    def measure(self, content, subject="selfie", **request):
        content = content if isinstance(content, bytes) else saved(content, compress_level=1)
        head = self.ask(content, "measure", subject=subject, **request)
        assert head["ok"], head
        return head

    def jobs(self):
        pid = self.process.pid
        return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


@contextlib.contextmanager
def serving(folder, *options, **settings):
    path, log = folder / "socket", folder / "log"
    with open(log, "w") as errors:
        process = subprocess.Popen(
            [program(), "serve", "--socket", path, *options], stderr=errors, **settings
        )
    try:
        wait_for(lambda: log.read_text().endswith("face models.\n") or process.poll(), "the worker", 120)
        assert process.poll() is None, log.read_text()
        yield Caller(path, process, log)
    finally:
        stop(process)
