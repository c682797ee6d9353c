"""The appliance's own index of each session's last entry, which stops a DBA from serving an older row."""
import contextlib
import shutil
import sqlite3

import pytest

from support import ok, refused, wait_for
from support.cases import CASES
from support.operations import erase, hold, keep_row, new_case, read_case, segments, tamper, wait_until_sealed


def index_file(site):
    return site.folder / f"{site.config.name}.index" / "index-1.sqlite"


def alter_index(site, statement):
    with contextlib.closing(sqlite3.connect(index_file(site))) as index, index:
        index.execute(statement)


def hide_entries(site, customer, kind):
    tamper(site, "UPDATE audit_entries SET session = NULL WHERE session = %s AND type = %s",
           customer.id, kind)


def listed(reply):
    return {item["id"] for item in ok(reply)["items"]}


@pytest.fixture(scope="module")
def scene(module_appliance):
    """A sound case, and one that was put back to before its hold, whose entry is hidden."""
    site = module_appliance({"audit": {"segment_bytes": 4096}})
    site.sound, site.older = new_case(site), new_case(site)
    ok(hold(site, site.sound))
    put_back = keep_row(site, site.older)
    ok(hold(site, site.older))
    hide_entries(site, site.older, "hold.placed")
    put_back()
    wait_until_sealed(site)
    return site


def assert_only_the_older_row_is_refused(site):
    wait_for(lambda: read_case(site, site.sound).ok, "the sound case")
    before = len(site.older.entries("security.alert"))
    refused(read_case(site, site.older), 503)
    assert "put back" in site.older.entries("security.alert")[before]["data"]["reason"]


def test_no_way_of_reading_serves_an_older_row(scene, folder):
    site, older = scene, scene.older
    assert_only_the_older_row_is_refused(site)
    refused(older.http.get(older.path), 503)
    refused(site.caller("core").get(f"{older.path}/retention"), 503)
    assert listed(site.caller("core").get(CASES)) == {site.sound.id}
    assert listed(site.staff("compliance").get("/kyc/v1/holds")) == {site.sound.id}
    for case, found in ((site.sound, {site.sound.id}), (older, set())):
        assert listed(site.staff("agent").post(f"{CASES}/search", {"q": case.id})) == found
    site.command("audit", "export", "--out", folder / "sound", "--case", site.sound.id)
    result = site.command("audit", "export", "--out", folder / "older", "--case", older.id, status=1)
    assert "put back" in result.stderr and not (folder / "older").exists()


def damage_the_sealed_copy_too(site):
    shutil.rmtree(index_file(site).parent)
    segment = segments(site)[0]
    segment.chmod(0o644)
    segment.write_text(segment.read_text().replace('"time":"2', '"time":"1', 1))


def fill_with_junk(site):
    for file in index_file(site).parent.iterdir():
        file.write_bytes(b"junk" * 4096)


def block_the_folder(site):
    shutil.rmtree(index_file(site).parent)
    index_file(site).parent.touch()


@pytest.mark.parametrize("damage, record", [
    pytest.param(lambda site: None, None, id="kept"),
    pytest.param(lambda site: shutil.rmtree(index_file(site).parent), None, id="missing"),
    pytest.param(fill_with_junk, "not a database", id="junk"),
    pytest.param(lambda site: alter_index(site, "UPDATE sessions SET last_entry = last_entry - 1"),
                 "checksum", id="wrong value"),
    pytest.param(lambda site: alter_index(site, "DELETE FROM sessions"), "it lacks entry", id="lost records"),
    pytest.param(lambda site: alter_index(site, "UPDATE tree SET peaks = randomblob(length(peaks))"),
                 "built again", id="another log's"),
    pytest.param(damage_the_sealed_copy_too, "do not lead to", id="sealed copy damaged too"),
    pytest.param(block_the_folder, "at each start", id="no folder"),
])
def test_the_index_outlives_a_restart_and_rebuilds_itself(scene, damage, record):
    damage(scene.stop())
    before = len(scene.journal())
    assert_only_the_older_row_is_refused(scene.start())

    def said():
        return [each["message"] for each in scene.journal()[before:] if "the index of" in each["message"]]

    if record:
        wait_for(lambda: any(record in message for message in said()), "the reason in the journal")
    else:
        assert not said()


def test_it_is_rebuilt_from_the_sealed_copy_when_the_database_has_lost_the_entry(new_appliance):
    site = new_appliance()
    site.sound, site.older = new_case(site), new_case(site)
    put_back = keep_row(site, site.older)
    erase(site, site.older)
    wait_until_sealed(site)
    tamper(site, "DELETE FROM audit_entries WHERE session = %s AND type = 'session.erased'", site.older.id)
    put_back()
    shutil.rmtree(index_file(site).parent, ignore_errors=True)
    site.wait_for_record("index.rebuilding", "removed")
    assert_only_the_older_row_is_refused(site)


def test_an_erasure_takes_the_digests_out_of_the_index(new_appliance):
    site = new_appliance()
    case = new_case(site)
    digests = [bytes(digest)[:8] for digest, in site.sql("SELECT digest FROM vitakyc.marks")]

    def kept():
        content = b"".join(file.read_bytes() for file in index_file(site).parent.iterdir())
        return any(digest in content for digest in digests)

    wait_for(kept, "the digests in the index")
    erase(site, case)
    wait_for(lambda: not kept(), "their removal")
