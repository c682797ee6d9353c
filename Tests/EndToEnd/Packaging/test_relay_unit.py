"""The relay in its sandbox, set up as docs/integrator/relay.md says."""

import contextlib
import shutil
import sqlite3
import sys

from bank import CONFIG
from runbook import Runbook
from support import pki, wait_for
from support.system import spawn, stop

RELAY, UNIT = Runbook("integrator/relay.md"), "vitakyc-relay.service"


def test_the_relay_is_off_until_it_is_set_up_and_then_delivers(bank, machine, tmp_path):
    assert (machine.show(UNIT, "UnitFileState"), machine.show(UNIT, "ActiveState")) == (
        "disabled",
        "inactive",
    )
    own = pki.issue(tmp_path, bank.ca, "relay", dns=["core.banquex.example", "relay.banquex.example"])
    shutil.copy(own.cert, machine.path("/root/received/relay.crt"))
    shutil.copy(own.key, machine.path("/root/received/relay.key"))
    machine.shell(
        f"""echo 127.0.0.1 core.banquex.example localhost >>/etc/hosts
        sed -i 's|// feed:|feed:|' {CONFIG}; systemctl restart vitakyc"""
    )
    RELAY.follow("Turning it on", machine)

    script, database = tmp_path / "receiver.py", tmp_path / "webhooks.db"
    script.write_text(*RELAY.blocks("A receiver", "python"))
    files = [own.cert, own.key, machine.path("/etc/vitakyc/relay/secret"), database]
    receiver = spawn([sys.executable, script, 9443, *files], tmp_path / "receiver.log")
    try:
        customer = bank.customer().onboard()
        wait_for(
            lambda: machine.records(f"_SYSTEMD_UNIT={UNIT}", "EVENT=webhook_delivered"), "a delivery", 30
        )
    finally:
        stop(receiver)
    with contextlib.closing(sqlite3.connect(database)) as store:
        assert customer.id in store.execute("SELECT body FROM webhooks").fetchone()[0]

    as_relay = "setpriv --reuid vitakyc-relay --regid vitakyc-relay --init-groups"
    machine.shell(f"{as_relay} ls /etc/vitakyc/relay")
    for folder in ("keys", "tls", "secrets"):
        machine.shell(f"{as_relay} ls /etc/vitakyc/{folder}", status=2)
