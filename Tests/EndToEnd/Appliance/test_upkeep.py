"""What keeps the records whole: the restore, the nightly check, and the pass over the lists."""
import json
import re
import shutil

import pytest

from support import wait_for
from support.cases import load_list
from support.operations import back_up, new_case, restore, sealed_folder, segments, tamper, wait_until_sealed
from support.system import ROOT


def misdate(segment):
    segment.chmod(0o644)
    segment.write_text(segment.read_text().replace('"time":"2', '"time":"1', 1))


@pytest.mark.parametrize("damage", [misdate, lambda segment: segment.unlink()], ids=["altered", "removed"])
def test_a_restore_takes_a_damaged_files_entries_from_the_backup_or_another_folder(new_appliance, damage):
    site = new_appliance()
    new_case(site)
    site.stop().start()
    new_case(site)
    # The backup holds all of the first file, and the start of the second.
    roll_back = back_up(site)
    for _ in range(2):
        new_case(site)
        site.stop().start()
    genuine = site.stop().lines()
    copy = shutil.copytree(sealed_folder(site), site.folder / "copy")
    first, second, *_ = segments(site)
    damage(first)
    misdate(second)
    roll_back()
    report = restore(site, "--dry-run")
    assert report["restored_size"] == len(genuine) and report["sealed_damage"]

    second.unlink()
    assert "sealed file" in site.command("audit", "restore", status=1).stderr
    assert restore(site, "--also", copy)["changed"]
    assert site.lines()[:len(genuine)] == genuine


@pytest.mark.parametrize("byte", [b"1", b"\0"], ids=["altered", "zero"])
def test_a_wrong_byte_in_the_only_file_loses_nothing(new_appliance, byte):
    site = new_appliance()
    new_case(site)
    roll_back = back_up(site)
    new_case(site)
    genuine = site.stop().lines()
    segment, = segments(site)
    segment.chmod(0o644)
    segment.write_bytes(segment.read_bytes().replace(b'"time":"2', b'"time":"' + byte, 1))
    roll_back()
    assert restore(site)["sealed_damage"]
    assert site.lines()[:len(genuine)] == genuine


def nightly_check(site, status):
    unit = (ROOT / "systemd/vitakyc-audit-check.service").read_text()
    options = re.search(r"^ExecStart=\S+ audit check --config \S+(.*)$", unit, re.MULTILINE)[1].split()
    return json.loads(site.command("audit", "check", "--json", *options, status=status).stdout)


def test_the_nightly_check_finds_a_deleted_file_and_an_altered_one(new_appliance):
    site = new_appliance()
    deleted, altered, _ = (new_case(site) for _ in range(3))
    assert nightly_check(site, 0)["checks"]["evidence"] == "pass"
    tamper(site, "DELETE FROM evidence WHERE upload = %s", *deleted.files)
    tamper(site, "UPDATE evidence SET bytes = set_bit(bytes, 0, 1 - get_bit(bytes, 0)) WHERE upload = %s",
           *altered.files)
    assert {finding["case"] for finding in nightly_check(site, 1)["findings"]} == {deleted.id, altered.id}
    unread = json.loads(site.command("audit", "check", "--json", "--skip-evidence", status=1).stdout)
    assert ([finding["case"] for finding in unread["findings"]], unread["files_read"]) == ([deleted.id], 0)


def test_a_disk_error_is_not_called_tampering(new_appliance):
    site = new_appliance({"audit": {"file_per_flush": True}})
    new_case(site)
    site.stop()
    # The system refuses to follow a link to itself, as it refuses to read a disk that fails.
    group, = sealed_folder(site).iterdir()
    group.rename(site.folder / "away")
    group.symlink_to(group)
    assert "cannot read" in site.command("audit", "check", status=2).stderr


def test_a_halted_appliance_leaves_the_screening_to_a_healthy_one(new_appliance):
    healthy = new_appliance()
    halted = new_appliance({"audit": {"max_lag_seconds": 1}}, beside=healthy)
    wait_until_sealed(halted)
    sealed_folder(halted).rename(halted.folder / "away")
    new_case(healthy)
    wait_for(lambda: not halted.caller("monitor").get("/readyz").ok, "the halt")
    load_list(healthy.stop(), ["Salma Bent Hédi Imaginari;1979"])
    monitor = halted.caller("monitor")
    wait_for(lambda: "\nvitakyc_rescreening 1" in monitor.get("/metrics").text, "its attempt")
    # Stopping lets that attempt end.
    halted.stop()
    assert not healthy.sql("SELECT FROM vitakyc.rescreening")
    healthy.start()
    wait_for(lambda: healthy.entries("rescreening.completed"), "the pass")
