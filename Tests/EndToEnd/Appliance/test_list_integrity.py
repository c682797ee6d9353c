"""What whoever runs the database can do to the lists, and what a restore or a new key does to them."""
import pytest

from support import refused
from support.lists import ROWS, as_csv, crowd, load, show
from support.operations import back_up, check, findings, restore, tamper

OLD, NEW = as_csv(ROWS[:2]), as_csv(ROWS)


@pytest.fixture
def site(new_appliance):
    site = new_appliance(start=False)
    site.init()
    site.old, site.new = (load(site, content)["version"] for content in (OLD, NEW))
    return site


def test_altered_content_is_refused_and_found_and_the_file_mends_it(site):
    tamper(site, "DELETE FROM list_pieces WHERE version = %s", site.new)
    assert "missing or altered" in site.command("lists", "show", "--people", "interne", status=1).stderr
    assert [(each["check"], each["entry"]) for each in findings(site)] == [("lists", 1)]
    assert "FAIL     lists" in site.command("doctor", status=1).stdout
    assert load(site, NEW)["changed"] and len(show(site, "--people", "interne")["people"]) == 3
    check(site)


def test_the_last_entry_can_be_neither_hidden_nor_replaced(site):
    tamper(site, "UPDATE audit_entries SET type = 'other' WHERE index = 1")
    assert show(site)["items"][0]["version"] == site.new
    tamper(site, "UPDATE audit_head SET list_edition = 0")
    assert "head was altered" in site.command("lists", "show", status=1).stderr
    tamper(site, "UPDATE audit_head SET list_edition = 1")
    officer = site.start().staff("compliance")
    for line in ("replace(line, '{new}', '{old}')", "(SELECT line FROM audit_entries WHERE index = 0)"):
        tamper(site, f"UPDATE audit_entries SET line = {line.format(**vars(site))} WHERE index = 1")
        refused(officer.get("/kyc/v1/lists"), 503)
    site.wait_for_record("E_INTEGRITY")


@pytest.mark.slow
def test_a_restore_names_the_lists_that_the_backup_lacks(site):
    roll_back = back_up(site)
    load(site, as_csv(ROWS + crowd(1)))
    latest = as_csv(ROWS + crowd(2))
    load(site, latest)
    roll_back()
    assert "rolled back" in site.command("lists", "show", status=1).stderr
    assert restore(site)["lists_lost"] == ["interne", "interne"] and not restore(site)["changed"]
    # The older version that the backup holds does not come back into force.
    site.command("lists", "show", "--people", "interne", status=1)
    assert [(each["check"], each["entry"]) for each in findings(site)] == [("lists", 3)]
    load(site, latest)
    check(site)
