"""The sealed copy of the log, outside the database."""
import json
import os
import shutil

import pytest

from support import ok, refused, run, tlog, vitakyc, wait_for
from support.operations import (
    check, findings, new_case, sealed_folder, sealed_lines, segments, tamper, traffic,
    wait_until_ready, wait_until_sealed)

FILE_PER_FLUSH = {"audit": {"file_per_flush": True}}


def is_closed(segment):
    return not segment.stat().st_mode & 0o222


def with_several_segments(new_appliance, **audit):
    site = new_appliance({"audit": {"segment_bytes": 4096, **audit}})
    while len(segments(site)) < 3:
        new_case(site)
    wait_until_sealed(site)
    return site


def assert_writes_stop_and_resume(site, mend):
    wait_for(lambda: site.customer().open().status_code == 503, "writes to stop")
    refused(site.caller("monitor").get("/readyz"), 503)
    site.wait_for_record("E_SEALING")
    mend()
    wait_until_ready(site)
    new_case(site)
    wait_until_sealed(site)
    assert "E_SEALING" in [alert["data"]["code"] for alert in site.entries("security.alert")]
    check(site)


def test_each_commit_is_sealed_unasked_under_a_checkpoint(new_appliance):
    site = new_appliance()
    for _ in range(3):
        site.customer().begin()
        wait_until_sealed(site)
    segment, = segments(site)
    opening, *rest = segment.read_text().splitlines()
    assert json.loads(opening) == {"format": 1, "first": 0, "peaks": []}
    lines = []
    for line in rest:
        if note := json.loads(line).get("checkpoint"):
            assert tlog.checkpoint(note, site.audit_key) == (len(lines), tlog.root(lines))
        else:
            lines.append(line)
    assert lines == site.lines() and not is_closed(segment)
    wait_for(lambda: note in [record.get("checkpoint") for record in site.journal()], "the journal")


def test_stopping_seals_everything_and_closes_the_segment(new_appliance):
    site = new_appliance()
    new_case(site)
    site.stop()
    assert sealed_lines(site) == site.lines() and all(map(is_closed, segments(site)))
    assert [record["size"] for record in site.journal() if "checkpoint" in record][-1] == len(site.lines())
    check(site)


def test_segments_close_by_size_and_are_never_rewritten(new_appliance):
    site = with_several_segments(new_appliance)
    before = {segment: segment.read_bytes() for segment in segments(site)}
    *closed, _ = before
    assert all(is_closed(segment) and len(before[segment]) >= 4096 for segment in closed)
    new_case(site.stop().start())
    wait_until_sealed(site)
    assert before == {segment: segment.read_bytes() for segment in before}
    check(site)


def test_an_idle_segment_closes_by_time(new_appliance):
    site = new_appliance({"audit": {"segment_seconds": 1}})
    ok(site.customer().open(), 201)
    wait_until_sealed(site)
    first, = segments(site)
    wait_for(lambda: is_closed(first), "the segment to close")
    ok(site.customer().open(), 201)
    wait_until_sealed(site)
    assert len(segments(site)) == 2


def test_each_flush_can_be_a_file(new_appliance):
    site = new_appliance(FILE_PER_FLUSH)
    for _ in range(3):
        ok(site.customer().open(), 201)
        wait_until_sealed(site)
    site.stop()
    assert [segment.read_text().count('{"checkpoint"') for segment in segments(site)] == [1, 1, 1]
    assert all(map(is_closed, segments(site)))
    check(site)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_seals_belongs_to_the_folders_owner(new_appliance):
    site = new_appliance(FILE_PER_FLUSH, start=False)
    site.init()
    os.chown(sealed_folder(site), 4242, 4242)
    site.command("keys", "rotate", "signing")
    assert [(path.stat().st_uid, path.stat().st_gid) for path in sealed_folder(site).rglob("*")] == [
        (4242, 4242)] * 2


@pytest.mark.parametrize("tear", [lambda whole: whole[:-40], lambda whole: whole[:-300] + bytes(299) + b"\n"],
                         ids=["cut", "zeros"])
def test_a_tail_torn_by_a_crash_is_left_alone_and_sealed_again(new_appliance, tear):
    site = new_appliance()
    new_case(site)
    wait_until_sealed(site)
    segment, = segments(site.kill())
    torn = tear(segment.read_bytes())
    segment.write_bytes(torn)
    new_case(site.start())
    wait_until_sealed(site)
    assert segment.read_bytes() == torn and is_closed(segment)
    assert not [record for record in site.journal() if "alert" in record]
    check(site)


def alter(segment):
    """Backdates the first entry, since a finding names where the damaged flush starts."""
    segment.chmod(0o644)
    segment.write_text(segment.read_text().replace('"time":"2', '"time":"1', 1))


@pytest.mark.parametrize("damage", [alter, lambda segment: segment.unlink()], ids=["altered", "removed"])
def test_a_damaged_sealed_file_is_a_finding_and_restores_nothing_unverified(new_appliance, damage):
    site = with_several_segments(new_appliance)
    segment = segments(site)[1]
    first = json.loads(segment.read_text().partition("\n")[0])["first"]
    damage(segment)
    finding, = findings(site)
    assert finding["check"] == "sealed_copies" and f"entry {first}" in finding["finding"]
    tamper(site, "UPDATE audit_entries SET line = line || ' ' WHERE index = %s", first)
    assert site.command("audit", "restore", status=None).returncode != 0
    assert not site.entries("audit.restored")


def test_an_altered_last_file_halts_writes_at_start(new_appliance):
    site = new_appliance()
    new_case(site)
    segment, = segments(site.stop())
    alter(segment)
    refused(site.start().customer().open(), 503)
    site.wait_for_record("E_INTEGRITY", segment.name)
    segment.rename(site.folder / "evidence")
    wait_until_sealed(site)
    check(site)


def test_a_removed_open_file_raises_an_alert_and_is_sealed_again(new_appliance):
    site = new_appliance()
    new_case(site)
    wait_until_sealed(site)
    segments(site)[-1].unlink()
    site.wait_for_record("E_SEALING", "now ends at 0")
    wait_until_sealed(site)
    check(site)


def test_a_missing_folder_stops_writes_past_the_lag(new_appliance):
    site = new_appliance({"audit": {"max_lag_seconds": 1}})
    new_case(site)
    away = sealed_folder(site).rename(site.folder / "away")
    assert "missing" in findings(site)[0]["finding"]
    assert_writes_stop_and_resume(site, lambda: away.rename(sealed_folder(site)))


@pytest.fixture
def small_disk(folder):
    if run("mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", folder, status=None).returncode:
        pytest.skip("a tmpfs cannot be mounted here")
    yield folder
    run("umount", "--lazy", folder)


def test_a_full_folder_stops_writes_past_the_lag(small_disk, new_appliance):
    site = new_appliance({"audit": {"max_lag_seconds": 1, "sealed_dir": str(small_disk)}})
    new_case(site)
    wait_until_sealed(site)
    filler = small_disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free))
    assert_writes_stop_and_resume(site, filler.unlink)
    assert len(segments(site)) == 2
    # Each attempt is on a new file, and must not be a new alert for the SIEM.
    refusals = [record for record in site.journal() if "No space" in record["message"]]
    assert sum("repeats_skipped" not in record for record in refusals) == 1


@pytest.fixture
def lockable(folder):
    if run("chattr", "+a", folder, status=None).returncode:
        pytest.skip("immutable flags need root and a file system that has them")
    try:
        run("chattr", "-a", folder)
        yield folder
    finally:
        run("chattr", "-R", "-ia", folder)


def test_locked_files_resist_root_and_sealing_goes_on(lockable, new_appliance):
    site = with_several_segments(new_appliance, sealed_dir=str(lockable))
    closed = list(filter(is_closed, segments(site)))
    for count in (len(closed), 0):
        assert json.loads(vitakyc("audit", "lock", lockable, "--json").stdout) == {"locked": count}
    for damage in (lambda: alter(closed[0]), closed[0].unlink, segments(site)[-1].unlink):
        with pytest.raises(PermissionError):
            damage()
    for _ in range(3):
        new_case(site)
    wait_until_sealed(site)
    check(site)


@pytest.mark.slow
def test_two_busy_appliances_each_seal_the_whole_log_and_check_finds_nothing(new_appliance):
    first = new_appliance({"audit": {"segment_bytes": 4096}})
    second = new_appliance(FILE_PER_FLUSH, beside=first)
    with traffic(first, second, first):
        sizes = [check(site)["entries"] for site in (first, second) * 2]
    assert sizes[0] < sizes[-1]
    for site in (first, second):
        wait_until_sealed(site)
        assert set(check(site)["checks"].values()) == {"pass"}
        assert not [record for record in site.journal() if "alert" in record]
