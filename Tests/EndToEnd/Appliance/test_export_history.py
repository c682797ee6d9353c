"""Exports over time: kept checkpoints, receipts, new keys, a database that fails, and long logs."""
import json
import os
import signal
import subprocess

import pytest

from support import ok, run, vitakyc, wait_for
from support.exports import Export, checkpoint, line, seal
from support.system import BINARY

LONG_AGO = ("--from", "2020-01-01", "--to", "2020-12-31")
AS_SUPERUSER = "SET session_replication_role = replica; "


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


@pytest.fixture(scope="module")
def case(site):
    return site.customer("COMPTE_BASIQUE").onboard()


def test_any_later_export_extends_the_checkpoint_of_any_earlier_one(site, case, folder):
    earlier = []
    for number, options in enumerate([(), LONG_AGO, ("--case", case.id)] * 2):
        site.customer().begin()
        export = Export.make(site, folder / str(number), *options)
        for kept in [*earlier, export]:
            assert export.verify("--since", kept / "checkpoint")["since"] == kept.verify()["tree_size"]
        earlier.append(export)
    assert "older" in earlier[0].finding("--since", export.folder)


def test_a_checkpoint_from_elsewhere_needs_an_export_made_for_it(site, case, folder):
    kept = folder / "kept"
    site.customer().begin()
    kept.write_bytes(site.caller("core").get("/kyc/v1/audit/checkpoint").content)
    site.customer().begin()
    assert "audit export --since" in Export.make(site, folder / "without", *LONG_AGO).finding("--since", kept)
    Export.make(site, folder / "with", *LONG_AGO, "--since", kept).verify("--since", kept)
    Export.make(site, folder / "whole").verify("--since", kept)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_checkpoint_is_read_however_it_was_saved(site, folder, encoding):
    export = Export.make(site, folder / "export")
    (folder / "kept").write_text((export / "checkpoint").read_text().strip(), encoding, newline="\r\n")
    export.verify("--since", folder / "kept")


def test_a_rewritten_history_and_a_foreign_checkpoint_are_findings(demo, site, case, folder):
    export, kept = Export.make(site, folder / "export"), folder / "kept"
    kept.write_text(checkpoint(site, [export.lines()[0], line(1, "2025-01-01T00:00:00.000Z")]))
    assert "history was rewritten" in export.finding("--since", kept)
    assert "not signed by a key of this log" in export.finding("--since", demo.export(folder / "foreign"))
    for wrong in (export / "manifest", folder / "absent"):
        vitakyc("audit", "verify", export.folder, "--key", site.audit_key, "--since", wrong, status=2)


def test_a_receipt_verifies_however_it_was_saved(demo, site, case, folder):
    receipt, file = ok(case.http.get(f"{case.path}/receipt")), folder / "reçu.json"

    def verify(key=site.audit_key, status=0):
        return json.loads(vitakyc("audit", "verify", file, "--key", key, "--json", status=status).stdout)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(json.dumps(receipt, indent=2, ensure_ascii=False), encoding, newline="\r\n")
        assert (verify()["type"], verify()["session"]) == ("session.submitted", case.id)
    assert "signed neither" in verify(demo.audit_key, 1)["finding"]
    file.write_text(json.dumps({**receipt, "entry": receipt["entry"].replace(case.id, "ksn_other")}))
    assert "is not entry" in verify(status=1)["finding"]
    file.write_text("PK")
    assert "not a receipt" in verify(status=1)["finding"]


def test_the_first_key_verifies_exports_under_later_keys(new_appliance, folder):
    site = new_appliance()
    first = Export.make(site, folder / "first")
    for _ in range(2):
        site.command("keys", "rotate", "signing")
    later = Export.make(site, folder / "later", *LONG_AGO)
    new_key = later.verify("--since", first.folder)["key"]
    assert new_key != site.audit_key and new_key in later.report()
    later.verify("--since", first.folder, key=new_key)


def test_a_case_is_exported_after_a_restore(new_appliance, folder):
    site = new_appliance()
    behind = site.customer().begin()
    site.sql("CREATE TABLE old_sessions AS TABLE vitakyc.sessions")
    behind.complete("identity")
    lost = site.customer().begin()
    site.stop().sql(AS_SUPERUSER + """
        DELETE FROM vitakyc.sessions; INSERT INTO vitakyc.sessions TABLE old_sessions;
        DELETE FROM vitakyc.steps WHERE session = %s OR name = 'identity';
        DELETE FROM vitakyc.usage WHERE session = %s""", lost.id, lost.id)
    site.command("audit", "export", "--out", folder / "refused", "--case", behind.id, status=1)
    site.command("audit", "restore")
    site.start()
    for customer, kind in ((behind, "session.restored"), (lost.begin(), "session.lost")):
        export = Export.make(site, folder / kind, "--case", customer.complete("identity").id)
        assert export.verify()["disclosures"] == 3
        assert export.entries() == customer.entries() and customer.entries(kind)


def test_after_a_rollback_the_sealed_copies_are_exported_and_no_case_is(new_appliance, folder):
    site = new_appliance()
    customer = site.customer().begin()
    site.sql("CREATE TABLE old_head AS TABLE vitakyc.audit_head")
    size = len(site.lines())
    site.customer().begin()
    lines = site.stop().lines()
    site.sql(AS_SUPERUSER + """
        DELETE FROM vitakyc.audit_entries WHERE index >= %s; DELETE FROM vitakyc.audit_head;
        INSERT INTO vitakyc.audit_head TABLE old_head""", size)
    export = Export.make(site, folder / "export")
    assert "warning" in export.result.stderr and "non inscrit au journal" in export.report()
    assert export.lines() == [text.encode() for text in lines]
    assert export.verify()["recorded"] is export.proof()["recorded"] is False
    assert "not recorded" in vitakyc("audit", "verify", export.folder, "--key", site.audit_key).stdout
    site.command("audit", "export", "--out", folder / "case", "--case", customer.id, status=1)
    assert os.listdir(folder) == ["export"] and len(site.lines()) == size


def test_edited_entries_are_not_exported_but_their_sealed_copies_are(new_appliance, folder):
    site = new_appliance()
    site.customer().onboard()
    site.customer().onboard()
    lines = site.stop().lines()
    site.sql(AS_SUPERUSER + "UPDATE vitakyc.audit_entries SET line = line || ' ' WHERE index = 1")
    refusal = site.command("audit", "export", "--out", folder / "export", status=1).stderr
    assert "audit check" in refusal and "--sealed" in refusal and not os.listdir(folder)
    site.configure({"database": {"url": f"host={folder} user=nobody"}})
    export = Export.make(site, folder / "export", "--sealed")
    assert export.lines()[:len(lines)] == [text.encode() for text in lines] and export.verify()


def long_log(count):
    return [line(index, "2025-01-01T00:00:00.000Z", data={"digest": "0" * 600}) for index in range(count)]


def test_an_interrupted_export_leaves_nothing(new_appliance, folder):
    site = new_appliance().stop()
    seal(site, long_log(20_000))
    command = [BINARY, "audit", "export", "--config", site.config, "--out", folder / "export", "--sealed"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: list(folder.glob(".export*/entries.jsonl")), "the first file")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 2 and "interrupted" in process.stderr.read()
    assert not os.listdir(folder)


@pytest.mark.slow
def test_ten_times_the_entries_take_no_more_memory(new_appliance, folder):
    site = new_appliance().stop()

    def peak(*arguments):
        return int(run("time", "--format=%M", BINARY, "audit", *arguments).stderr.split()[-1]) * 1024
    peaks = []
    for count in (4_000, 40_000):
        seal(site, long_log(count))
        out = folder / str(count)
        peaks.append((
            peak("export", "--config", site.config, "--out", out, "--sealed", "--from", "2025-01-01", "--to",
                 "2025-01-01"),
            peak("verify", out, "--key", site.audit_key)))
    assert (out / "entries.jsonl").stat().st_size > 24 << 20
    # A peak varies by some 4 MB from one run to the next.
    assert all(large - small < 8 << 20 for small, large in zip(*peaks)), peaks
