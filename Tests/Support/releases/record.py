"""Records what a release stores, for test_upgrade.py. Run it from a checkout of that release:

    VITAKYC=PROGRAM PYTHONPATH=Tests/Support python3 Tests/Support/releases/record.py FORMAT.tar.xz

A recording is never made again. Its keys protect only these invented customers.
"""
import json
import shutil
import sys
import tarfile
from pathlib import Path

from support import Appliance, Demo, ok, temporary_folder, wait_for
from support.cases import CASES, FeedReader, applicant, case_of, decide, load_list, settle
from support.exports import Export
from support.operations import (
    PURGES, back_up, erase, hold, postgres_tool, receipt, restore, retention, wait_until_emptied,
    wait_until_sealed, withdraw)

LISTED = {"given_name": "Mohamed", "family_name": "Fictivi", "birth_date": "1984-03-12"}


def end_relationship(customer, body=None):
    ok(customer.site.caller("core").post(f"{CASES}/{customer.id}/relationship-end", body))
    return customer


def sent_back(customer):
    ok(decide(customer, "resubmit", steps=["document"]))
    return customer


def make_sessions(site):
    """By name. Some are in states that only this release's rules allow."""
    made = {}

    def case(name, product="COMPTE_BASIQUE", **identity):
        made[name] = applicant(site, product, **{"birth_date": f"{1950 + len(made)}-07-04", **identity})
        return made[name].finish()

    made["restored"] = site.customer("COMPTE_BASIQUE").begin()
    roll_back = back_up(site)
    settle(made["restored"].finish())
    wait_until_sealed(site)
    site.stop()
    roll_back()
    restore(site)
    site.configure({"onboarding": {"draft_seconds": 1}}).start()
    made["expired"] = site.customer().begin()
    wait_for(lambda: made["expired"].entries("session.expired"), "the expiry")
    # So that the drafts are still open whenever the recording is read.
    site.stop().configure({"onboarding": {"draft_seconds": 2**31}}).start()

    settle(case("approved_with_no_list"))
    end_relationship(case("ended_in_review", given_name="Salma", family_name="Imaginari"))
    load_list(site, ["Mohamed Ben Ali Fictivi;12/03/1984", "Salma Imaginari;1953"])
    wait_for(lambda: site.entries("rescreening.completed"), "the rescreening")
    erase(site, case("erased"))
    wait_until_emptied(site, made["erased"])
    settle(case("approved", given_name_ar="ياسمين", phone="20123456"))
    for kind in ("signing", "master"):
        site.command("keys", "rotate", kind)
    settle(case("rejected"), "reject")
    case("in_review")
    ok(decide(case("to_confirm"), "approve"))
    sent_back(case("sent_back"))
    settle(sent_back(case("second_round")).finish())
    ok(hold(site, case("held")))
    end_relationship(settle(case("ended")))
    end_relationship(settle(case("ended_in_1970")), {"date": "1970-01-01"})
    withdraw(site, case("withdrawn"))
    withdraw(site, case("withdrawn_with_a_hit", **LISTED))
    ok(sent_back(case("sent_back_and_cancelled")).post("cancel"))
    made["draft"] = applicant(site).complete("document")
    made["cancelled"] = applicant(site)
    ok(hold(site, made["cancelled"]))
    ok(made["cancelled"].post("cancel"))

    site.stop().configure({"pictures": {"socket": "absent.sock"}}).start()
    case("worker_was_away", "COMPTE_COURANT")
    made["submitted"] = applicant(site).complete("document")
    return made


def read_back(site, customer):
    facts = {
        "id": customer.id, "sub": customer.sub, "product": customer.product, "session": customer.session(),
        "retention": retention(site, customer)}
    if customer.entries("session.submitted"):
        facts["case"] = case_of(customer)
        facts["receipt"] = receipt(customer)
    return facts


def record(site, out):
    made = make_sessions(site)
    officer = site.staff("compliance")
    purge, = ok(officer.get(PURGES))["items"]
    facts = {
        "tenant": site.tenant, "audit_key": site.audit_key,
        "sessions": {name: read_back(site, customer) for name, customer in made.items()},
        "lists": ok(officer.get("/kyc/v1/lists")), "purge": purge,
        "manifest": ok(officer.get(f"{PURGES}/{purge['id']}/manifest"))}
    feed = FeedReader(site).catch_up()
    facts["feed"] = {"items": feed.items, "cursor": feed.cursor}

    (out / "exports").mkdir()
    today = site.entries()[-1]["time"][:10]
    scopes = {
        "log": [], "period": ["--from", today, "--to", today], "case": ["--case", made["second_round"].id],
        "customer": ["--case", made["approved"].id, "--for-customer"]}
    for name, options in scopes.items():
        Export.make(site, out / "exports" / name, *options)

    # The checks read this table and a submission does not, so this case stays submitted.
    site.sql(f"REVOKE SELECT ON vitakyc.steps FROM {site.database}_daemon")
    ok(made["submitted"].post("submit"))
    facts["sessions"]["submitted"]["session"] = made["submitted"].session()
    wait_until_sealed(site)
    site.stop()
    postgres_tool("pg_dump", site.admin_url, "--no-owner", "--no-acl", "--file", out / "dump.sql")
    for name in ("keys", "sealed"):
        shutil.copytree(site.folder / name, out / name)
    (out / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1))


if __name__ == "__main__":
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo) as appliance:
        (folder / "out").mkdir()
        record(appliance.start(), folder / "out")
        with tarfile.open(Path(sys.argv[1]), "x:xz") as archive:
            for path in sorted((folder / "out").iterdir()):
                archive.add(path, path.name)
