"""Commands, processes and waiting."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Words = Sequence[object]


class CannotRun(Exception):
    """The test bench itself failed, which says nothing about the product."""


def run(*words: object, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(
        [str(word) for word in words],
        input=stdin,
        capture_output=True,
        text=True,
        cwd="/",
        start_new_session=True,
    )
    if check and result.returncode != 0:
        raise CannotRun(f"{' '.join(map(str, words))}: {result.stdout}{result.stderr}")
    return result


def spawn(words: Words, log: Path) -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches only the bench, which then stops things in order."""
    with log.open("ab") as output:
        return subprocess.Popen(
            [str(word) for word in words],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd="/",
            start_new_session=True,
        )


def comes_true(probe: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not probe():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def wait_for(probe: Callable[[], object], what: str, seconds: float = 30) -> None:
    if not comes_true(probe, seconds):
        raise CannotRun(f"gave up waiting for {what}")


class Disk:
    """A small file system of the bench's own, which can be filled at once."""

    def __init__(self, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.folder = folder
        folder.mkdir()
        cleanup.callback(run, "umount", "--lazy", folder, check=False)
        run("mount", "-t", "tmpfs", "-o", "size=8g,mode=755", "airgap", folder)

    def fill(self) -> None:
        # Shrinking to what is in use fails if a write got in between.
        wait_for(
            lambda: self.resize(run("df", "-B1", "--output=used", self.folder).stdout.split()[1]),
            "a full disk",
        )

    def free(self) -> None:
        self.resize("8g")

    def resize(self, size: str) -> bool:
        return run("mount", "-o", f"remount,size={size}", self.folder, check=False).returncode == 0
