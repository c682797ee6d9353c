"""Rotating the signing key and the master key while the appliances serve."""
import concurrent.futures
import json
import shutil

import pytest

from support import ok, tlog, wait_for
from support.operations import check, new_case, read_case, receipt, traffic, wait_until_sealed


def rotate(site, kind):
    return json.loads(site.command("keys", "rotate", kind, "--json").stdout)["id"]


def keys(site, kind, state):
    listed = json.loads(site.command("keys", "list", "--json").stdout)["keys"]
    return [key for key in listed if (key["kind"], key["state"]) == (kind, state)]


def key_file(site, key):
    path, = (site.folder / "keys").glob(f"{key['kind']}-{key['id']}.*")
    return path


def test_both_keys_rotate_under_traffic_and_the_old_ones_can_go(new_appliance):
    site = new_appliance()
    second = new_appliance(beside=site)
    with traffic(site, second) as cases:
        for kind in ("signing", "master", "signing"):
            assert [rotate(site, kind)] == [key["id"] for key in keys(site, kind, "active")]
    assert [key["sessions"] for key in keys(site, "master", "retired")] == [0]
    wait_until_sealed(site)
    wait_until_sealed(second)
    second.stop()
    site.stop()
    for key in keys(site, "signing", "retired") + keys(site, "master", "retired"):
        key_file(site, key).unlink()
    assert len(list((site.folder / "keys").iterdir())) == 4

    upload, = cases[0].files
    assert read_case(site.start(), cases[0], f"/evidence/{upload}").content == cases[0].files[upload]
    for case in (cases[0], new_case(second.start())):
        given = receipt(case)
        assert tlog.receipt(given, site.audit_key)["session"] == case.id
    assert tlog.latest_key(site.audit_key, given["rotations"]) == keys(
        site, "signing", "active")[0]["verifier_key"]
    rotations = [entry for entry in site.entries("key.rotated") if entry["data"]["kind"] == "signing"]
    assert given["rotations"] == [entry["data"]["statement"] for entry in rotations]
    assert [int(text.split("\n")[3]) for text in given["rotations"]] == [each["index"] for each in rotations]
    for appliance in (site, second):
        check(appliance)
        assert not [record for record in appliance.journal() if "alert" in record]


@pytest.mark.slow
def test_a_key_is_not_used_until_every_appliance_has_it(new_appliance, folder):
    site = new_appliance()
    own_keys = shutil.copytree(site.folder / "keys", folder / "keys")
    second = new_appliance({"keys_dir": str(own_keys)}, beside=site)

    def last_heard():
        return site.sql("SELECT seen_at FROM vitakyc.appliances WHERE name LIKE %s", f"%port {second.port})")

    def at_once(work, *kinds):
        with concurrent.futures.ThreadPoolExecutor() as threads:
            return list(threads.map(work, kinds))

    wait_for(last_heard, "the second appliance")
    kinds = ("signing", "master")
    for result in at_once(lambda kind: site.command("keys", "rotate", kind, status=1), *kinds):
        assert f"port {second.port}" in result.stderr and f"port {site.port}" not in result.stderr
    assert not site.entries("key.rotated")
    waiting = [key for kind in kinds for key in keys(site, kind, "waiting")]

    # A file that it cannot use must not make it pass for stopped.
    broken = own_keys / key_file(site, waiting[0]).name
    broken.write_text("half a copy")
    second.wait_for_record(broken.name)
    heard = last_heard()
    wait_for(lambda: last_heard() != heard, "the second appliance to be heard again")
    case = new_case(second)

    for key in waiting:
        shutil.copy(key_file(site, key), own_keys)
    assert at_once(lambda kind: rotate(site, kind), *kinds) == [key["id"] for key in waiting]
    ok(read_case(second, case))
    assert len(receipt(new_case(second))["rotations"]) == 1
    check(second)


def test_keys_rotate_with_no_appliance_running(new_appliance):
    site = new_appliance(start=False)
    site.init()
    rotate(site, "signing")
    given = receipt(new_case(site.start()))
    assert len(given["rotations"]) == 1 and tlog.receipt(given, site.audit_key)
    assert "signing or master" in site.command("keys", "rotate", "lookup", status=2).stderr
