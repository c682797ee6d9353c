"""The notify, watchdog and socket protocols of systemd, spoken directly."""
import contextlib
import os
import re
import signal
import socket
import subprocess
import time

import pytest

from support import ok, run, wait_for
from support.system import BINARY, ROOT


class Manager:
    """Starts an appliance as systemd does, and hears what it says."""

    def __init__(self, site):
        self.site, self.messages = site, []
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(str(site.folder / "notify"))
        self.socket.settimeout(20)

    def start(self, listener=None, **variables):
        variables = {**os.environ, "NOTIFY_SOCKET": self.socket.getsockname(), **variables}
        # Only the process itself knows its id, and the listener must be its fourth descriptor.
        passing = "export LISTEN_PID=$$ LISTEN_FDS=1; exec 3<&0 </dev/null;" if listener else ""
        command = ["sh", "-c", f'{passing} exec "$@"', "sh", BINARY, "serve", "--config", self.site.config]
        with open(self.site.log_file, "ab") as log:
            self.site.process = subprocess.Popen(command, env=variables, stdin=listener, stderr=log)
        return self.hear("READY")

    def hear(self, name, containing=""):
        while True:
            message = dict(line.split("=", 1) for line in self.socket.recv(65536).decode().split("\n"))
            self.messages.append(message)
            if name in message and containing in message[name]:
                return message


@pytest.fixture
def manager(new_appliance):
    site = new_appliance(start=False)
    site.init()
    manager = Manager(site)
    with manager.socket:
        yield manager


def test_ready_is_said_once_requests_are_answered_and_stopping_at_the_end(manager):
    assert manager.start()["STATUS"] == "Serving TN-BANQUEX"
    manager.site.customer().begin()
    manager.site.stop()
    assert manager.hear("STOPPING")["STOPPING"] == "1"


@pytest.mark.parametrize(
    "changes, status", [({}, "Serving TN-BANQUEX"), ({"lisen": "x"}, "reload was refused")])
def test_a_reload_is_announced_and_always_ends_in_ready(manager, changes, status):
    manager.start()
    manager.site.configure(changes)
    before = time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000
    manager.site.process.send_signal(signal.SIGHUP)
    announced = int(manager.hear("RELOADING")["MONOTONIC_USEC"])
    assert before <= announced <= time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000
    assert status in manager.hear("READY")["STATUS"]


def test_the_units_reload_command_fails_when_the_files_are_refused(manager):
    site = manager.site
    manager.start(RUNTIME_DIRECTORY=str(site.folder))
    command = re.search(r"ExecReload=(.+)", (ROOT / "systemd/vitakyc.service").read_text())[1]
    command = command.replace("/usr/libexec/vitakyc", str(ROOT / "systemd/package"))
    variables = {**os.environ, "MAINPID": str(site.process.pid), "RUNTIME_DIRECTORY": str(site.folder)}
    site.configure({"lisen": "x"})
    assert "lisen is unknown" in run("sh", "-c", command, env=variables, status=1).stderr
    site.configure({"lisen": None, "default_locale": "en"})
    run("sh", "-c", command, env=variables)
    assert ok(site.caller("gateway").get("/kyc/v1/config"))["default_locale"] == "en"


def test_the_watchdog_is_fed_while_the_database_is_away(manager):
    site = manager.site
    manager.start(WATCHDOG_USEC="400000")
    site.demo.sql(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS false")
    site.drop_connections()
    manager.hear("STATUS", "Refusing writes")
    for _ in range(10):
        assert manager.hear("WATCHDOG")["WATCHDOG"] == "1"
    site.demo.sql(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS true")
    manager.hear("STATUS", "Serving")


def test_a_connection_made_during_a_restart_waits_and_is_served(manager):
    site = manager.site
    with socket.create_server(("127.0.0.1", 0)) as listener:
        site.port = listener.getsockname()[1]
        manager.start(listener)
        customer = site.customer().begin()
        site.stop()
        with contextlib.closing(socket.create_connection(("127.0.0.1", site.port), timeout=15)) as waiting:
            manager.start(listener)
            waiting.sendall(b"not a handshake\r\n\r\n")
            site.wait_for_record("connection.refused")
        assert customer.states()["consent"] == "completed"


def test_a_secret_can_come_from_the_credentials_folder(manager):
    site = manager.site
    site.configure({"database": {"password_file": "$CREDENTIALS_DIRECTORY/password"}})
    manager.start(CREDENTIALS_DIRECTORY=str(site.folder))
    wait_for(lambda: site.caller("monitor").get("/readyz").status_code == 200, "readiness")
    ok(site.customer().open(), 201)
