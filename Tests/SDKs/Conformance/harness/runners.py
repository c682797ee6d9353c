"""An SDK's runner, as a process that speaks JSON lines or as a page in Chromium."""
import contextlib
import json
import os
import queue
import shlex
import signal
import subprocess
import threading
from pathlib import Path

from support.chromium import chromium
from support.system import ROOT


class Process:
    def __init__(self, command):
        self.command, self.process = command, None

    def launch(self, link, folder):
        self.folder, self.heard, self.replies = folder, [], queue.Queue()
        self.process = subprocess.Popen(
            self.command,
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )
        arguments = (self.process, self.heard, self.replies)
        self.listener = threading.Thread(target=listen, args=arguments, daemon=True)
        self.listener.start()

    def ask(self, command, timeout=60):
        print(json.dumps(command), file=self.process.stdin, flush=True)
        try:
            reply = self.replies.get(timeout=timeout)
        except queue.Empty:
            reply = None
        assert reply, f"the runner gave no answer; it said {self.heard[-5:]}"
        return reply

    def notices(self):
        return list(self.heard)

    def stored_bytes(self):
        return sum(file.stat().st_size for file in self.folder.rglob("*") if file.is_file())

    def kill(self):
        """Also ends its native module, a child process that would go on writing to the phone's folder."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.listener.join(timeout=10)


def listen(process, heard, replies):
    for line in process.stdout:
        try:
            message = dict(json.loads(line))
        except (ValueError, TypeError):
            message = {"log": line}
        (replies.put if "ok" in message or "error" in message else heard.append)(message)
    replies.put(None)


class Page:
    """Each scenario has a link on a new port, and so an origin with nothing stored."""

    def __init__(self, driver, script):
        self.driver, self.script = driver, script

    def launch(self, link, folder):
        link.pages["/runner"] = (
            "text/html",
            b'<link rel="icon" href="data:,"><script src="runner.js"></script>',
        )
        link.pages["/runner.js"] = ("text/javascript", self.script)
        self.driver.get(f"https://localhost:{link.port}/runner")

    def ask(self, command):
        script = "answer(JSON.parse(arguments[0])).then(JSON.stringify).then(arguments[1])"
        return json.loads(self.driver.execute_async_script(script, json.dumps(command)))

    def notices(self):
        return json.loads(self.driver.execute_script("return JSON.stringify(notices)"))

    def stored_bytes(self):
        return self.driver.execute_async_script(
            """
            indexedDB.open("vitakyc").onsuccess = ({target}) => {
              target.result.transaction("vault").objectStore("vault").getAll().onsuccess = ({target}) =>
                arguments[0](target.result.reduce((sum, record) => sum + record.data.byteLength, 0));
            }"""
        )

    def kill(self):
        self.driver.get("about:blank")


@contextlib.contextmanager
def runner(name, entry, trusted):
    """Builds the runner of one entry of runners.yaml."""
    out = ROOT / ".build/conformance" / name
    out.mkdir(parents=True, exist_ok=True)

    def words(command):
        return [word.replace("{out}", str(out)) for word in shlex.split(command)]

    builds = entry.get("build", [])
    for command in [builds] if isinstance(builds, str) else builds:
        subprocess.run(words(command), cwd=ROOT, check=True)
    if "command" in entry:
        yield Process(words(entry["command"]))
    else:
        with chromium(trusted) as driver:
            yield Page(driver, Path(words(entry["page_script"])[0]).read_bytes())
