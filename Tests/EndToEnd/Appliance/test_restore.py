"""`audit restore`, after the database has come back from a backup."""
import pytest

from support import ok, refused, tlog
from support.operations import (
    back_up, check, erase, findings, hold, new_case, read_case, receipt, restore, retention, sealed_folder,
    sealed_lines, segments, wait_until_emptied, wait_until_ready, wait_until_sealed)


def displaced(site):
    return [line for line, in site.sql("SELECT line FROM vitakyc.audit_displaced ORDER BY index")]


def assert_in_service(*sites):
    for site in sites:
        wait_until_ready(site)
        tlog.receipt(receipt(new_case(site)), site.audit_key)
    for site in sites:
        wait_until_sealed(site)
        check(site)


def test_the_log_comes_back_with_its_holds_and_erasures(new_appliance):
    site = new_appliance()
    untouched, held, released, erased = (new_case(site) for _ in range(4))
    draft = site.customer("COMPTE_BASIQUE").begin()
    ok(hold(site, released))
    roll_back, backed_up = back_up(site), len(site.lines())
    ok(hold(site, held))
    ok(hold(site, released, "DELETE"))
    erase(site, erased)
    draft.finish()
    lost = new_case(site)
    kept, genuine = receipt(lost), site.lines()
    roll_back()

    foreseen = restore(site, "--dry-run")
    assert not foreseen["changed"] and site.lines() == genuine[:backed_up]
    report = restore(site)
    assert report == {**foreseen, "changed": True} == {
        "changed": True, "database_size": backed_up, "restored_size": len(genuine), "lines_displaced": 0,
        "entries_put_back": len(genuine) - backed_up, "cases_lost": [lost.id], "cases_forged": [],
        "lists_lost": [], "cases_behind": sorted(case.id for case in (held, released, erased, draft))}
    logged, = (entry["data"] for entry in site.entries("audit.restored"))
    assert (logged["database_head"]["size"], logged["restored_head"]["size"]) == (backed_up, len(genuine))
    assert logged["cases"] == report["cases_behind"] + [lost.id] and lost.entries("session.lost")
    assert site.lines()[:len(genuine)] == genuine
    assert site.lines()[tlog.receipt(kept, site.audit_key)["index"]] == kept["entry"]
    assert not restore(site)["changed"]

    assert_in_service(site)
    assert retention(site, held)["held_since"] and not retention(site, released)["held_since"]
    assert ok(read_case(site, erased))["identity"] is None
    wait_until_emptied(site, erased)
    assert ok(read_case(site, untouched))["identity"]
    refused(read_case(site, lost), 404)
    for customer in (draft.finish(), lost.onboard()):
        assert tlog.receipt(receipt(customer), site.audit_key)["index"] > len(genuine)
    check(site)


@pytest.mark.slow
def test_the_longest_folder_of_two_appliances_is_used(new_appliance):
    first = new_appliance()
    second = new_appliance(beside=first)
    new_case(first)
    roll_back = back_up(first)
    first.stop()
    lost = new_case(second)
    genuine = second.stop().lines()
    roll_back()
    assert not restore(first, "--dry-run")["entries_put_back"]
    assert restore(first, "--also", sealed_folder(second))["cases_lost"] == [lost.id]
    assert first.lines()[:len(genuine)] == genuine and not displaced(first)
    assert_in_service(first.start(), second.start())


@pytest.mark.parametrize("database_wins", [True, False], ids=["database wins", "database loses"])
@pytest.mark.slow
def test_a_losing_branch_is_kept_and_its_appliance_rejoins(new_appliance, database_wins):
    first = new_appliance()
    second = new_appliance(beside=first)
    held, erased, held_later = (new_case(first) for _ in range(3))
    wait_until_sealed(second)
    second.stop()
    roll_back, common = back_up(first), len(first.lines())
    ok(hold(first, held))
    erase(first, erased)
    lost = [new_case(first) for _ in range(1 if database_wins else 3)]
    first.stop()
    roll_back()
    # The second appliance never saw what was rolled back, so it goes on writing.
    ok(hold(second.start(), held_later))
    later = [new_case(second) for _ in range(3 if database_wins else 1)]
    second.stop()
    refused(first.start().customer().open(), 503)
    first.wait_for_record("E_INTEGRITY")
    assert common in [finding["entry"] for finding in findings(first.stop())]

    winner, loser = (second, first) if database_wins else (first, second)
    won, given_up = sealed_lines(winner), sealed_lines(loser)[common:]
    evidence = {segment: segment.read_bytes() for segment in segments(loser)}
    report = restore(first, "--also", sealed_folder(second))
    assert set(report["cases_lost"]) == {case.id for case in lost}
    behind = [held, erased] + ([] if database_wins else [held_later, *later])
    assert set(report["cases_behind"]) == {case.id for case in behind}
    assert first.lines()[:len(won)] == won and displaced(first) == given_up
    assert [head["common"] for head in first.entries("audit.restored")[0]["data"]["abandoned"]] == [common]
    assert not restore(first, "--also", sealed_folder(second))["changed"]

    assert_in_service(first.start(), second.start())
    assert evidence == {segment: segment.read_bytes() for segment in evidence}
    assert retention(first, held)["held_since"] and retention(first, held_later)["held_since"]
    wait_until_emptied(first, erased)


def test_another_installations_folder_is_refused(new_appliance, demo):
    site = new_appliance()
    new_case(site)
    before = site.lines()
    result = site.command("audit", "restore", "--also", demo.facts["worm_dir"], status=None)
    assert result.returncode != 0 and "another installation" in result.stderr
    assert site.lines() == before
