"""A PostgreSQL primary and its synchronous standby."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

from .network import Host
from .system import Disk, run, spawn, wait_for

AS_POSTGRES = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]


def program(name: str) -> Path:
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: int(path.parts[-3]))


class Server:
    def __init__(self, host: Host, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.host, self.disk, self.log = host, Disk(folder / host.name, cleanup), folder / f"{host.name}.log"
        shutil.chown(self.disk.folder, "postgres")
        self.data = self.disk.folder / "data"
        self.process: subprocess.Popen[bytes] | None = None
        cleanup.callback(self.kill)

    def tool(self, name: str, *words: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        return run(*self.host.command(*AS_POSTGRES, program(name), *words), check=check)

    def sql(self, statement: str, database: str = "postgres") -> str:
        return self.tool("psql", "-XAtc", statement, "-h", self.host.address, database).stdout.strip()

    def log_size(self) -> int:
        return int(self.sql("SELECT coalesce(max(index) + 1, 0) FROM vitakyc.audit_entries", "vitakyc"))

    def log_lines(self) -> list[bytes]:
        query = "SELECT line FROM vitakyc.audit_entries ORDER BY index"
        return self.sql(query, "vitakyc").encode().splitlines()

    def is_up(self) -> bool:
        return self.tool("pg_isready", "-h", self.host.address, check=False).returncode == 0

    def start(self) -> None:
        """Does nothing if it is running."""

        def has_started() -> bool:
            if not self.process or self.process.poll() is not None:
                words = [
                    *AS_POSTGRES,
                    program("postgres"),
                    "-D",
                    self.data,
                    "-h",
                    self.host.address,
                    "-k",
                    "",
                ]
                self.process = spawn(self.host.command(*words), self.log)
            return self.is_up()

        wait_for(has_started, self.host.name, 60)

    def kill(self) -> None:
        """As a power cut would: the postmaster and every process under it."""
        if not self.process:
            return
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            for child in run("ps", "-o", "pid=", "--ppid", self.process.pid, check=False).stdout.split():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(child), signal.SIGKILL)
            self.process.kill()
        self.process.wait()
        self.process = None

    def require_standby(self, names: str) -> None:
        self.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        self.sql("SELECT pg_reload_conf()")


class Database:
    def __init__(self, hosts: list[Host], folder: Path, cleanup: contextlib.ExitStack) -> None:
        self.primary, self.standby = (Server(host, folder, cleanup) for host in hosts)
        self.hosts = ",".join(host.address for host in hosts)
        self.primary.tool("initdb", "-D", self.primary.data, "-E", "UTF8", "-A", "trust")
        with (self.primary.data / "pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet trust\nhost replication all samenet trust\n")
        with (self.primary.data / "postgresql.conf").open("a") as settings:
            # The standby's usual pause of five seconds would hide the appliances' own time to recover.
            settings.write("wal_retrieve_retry_interval = 100ms\nwal_keep_size = 256MB\n")
        self.primary.start()
        self.primary.sql("CREATE ROLE vitakyc_owner LOGIN; CREATE ROLE vitakyc LOGIN")
        self.primary.sql("CREATE DATABASE vitakyc OWNER vitakyc_owner")
        self.rebuild_standby()

    def url(self, role: str) -> str:
        return f"postgresql://{role}@{self.hosts}/vitakyc?target_session_attrs=read-write"

    def rebuild_standby(self) -> None:
        shutil.rmtree(self.standby.data, ignore_errors=True)
        self.standby.tool(
            "pg_basebackup", "-D", self.standby.data, "-h", self.primary.host.address, "-Rc", "fast"
        )
        self.standby.start()
        self.primary.require_standby("*")
        self.wait_until_synchronous()

    def wait_until_synchronous(self) -> None:
        wait_for(
            lambda: self.primary.sql("SELECT sync_state FROM pg_stat_replication") == "sync", "the standby"
        )

    def promote(self) -> None:
        """What the bank's failover tool would do. The new primary is alone until its standby is rebuilt."""
        self.primary, self.standby = self.standby, self.primary
        self.primary.require_standby("")
        self.primary.sql("SELECT pg_promote()")
